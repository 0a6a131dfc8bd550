package subject

import (
	"errors"
	"fmt"
	"slices"

	"xcheck/driver/data/job"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
)

var errMisfit = errors.New("its arguments do not fit the parameters")

// FromFormal reads arguments that are written as values of the model.
func (s *Subject) FromFormal(args []jsvalue.Value) ([]value.Value, error) {
	if len(args) != len(s.Target.Params) {
		return nil, errMisfit
	}
	values := make([]value.Value, len(args))
	for i, param := range s.Target.Params {
		var err error
		values[i], err = s.Types.FromFormal(param.Type, args[i])
		if err != nil {
			return nil, fmt.Errorf("%w: %w", errMisfit, err)
		}
	}
	return values, nil
}

// Read returns the calls of a saved case.
func (s *Subject) Read(c job.Case) (Case, error) {
	var calls Case
	for i, args := range c.EarlierCalls {
		var how report.Step
		if i < len(c.EarlierSteps) {
			how = c.EarlierSteps[i]
		}
		step, err := s.readStep(args, how)
		if err != nil {
			return nil, err
		}
		calls = append(calls, step)
	}
	last, err := s.readLast(c)
	return append(calls, Step{Args: last}), err
}

func (s *Subject) readStep(args []jsvalue.Value, how report.Step) (Step, error) {
	isNamed := func(sibling job.Sibling) bool { return sibling.Target.Name == how.Target }
	step := Step{Callee: slices.IndexFunc(s.Job.Siblings, isNamed) + 1, Overlap: how.Overlap}
	if how.Target != "" && step.Callee == 0 {
		return step, fmt.Errorf("it calls %s, which can no longer be called", how.Target)
	}
	callee, isRead := s.Callee(step.Callee), false
	step.Args, isRead = fromRuntime(s.Types, callee.Target.Params, args)
	switch {
	case !isRead || step.Overlap < 0 || step.Overlap > 0 && !s.MayOverlap(step.Callee):
		return step, errMisfit
	case step.IsCompany() && !callee.Admits(step.Args):
		return step, errors.New("the model does not accept one of its earlier calls")
	}
	return step, nil
}

// MayOverlap reports whether a call of a callee can overlap one of the target: a class can have a second
// object, and two functions can be in flight together.
func (s *Subject) MayOverlap(callee int) bool {
	if s.Target.Object != nil {
		return callee == 0 && !s.Target.Object.IsReducer()
	}
	return s.Callee(callee).Target.Object == nil
}

func (s *Subject) readLast(c job.Case) ([]value.Value, error) {
	if c.Category.Check() == report.Contract {
		args, ok := fromRuntime(s.Types, s.Target.Params, c.Args)
		if !ok {
			return nil, errMisfit
		}
		return args, nil
	}
	args, err := s.FromFormal(c.Args)
	if err != nil || c.RuntimeArgs == nil {
		return args, err
	}
	spelled, ok := fromRuntime(s.Types, s.Target.Params, c.RuntimeArgs)
	rounded, isExact := s.Space.Rounded(args), s.Space.IsExact(args)
	for i, param := range s.Target.Params {
		if !ok || !s.Types.Equal(param.Type, rounded[i], spelled[i]) {
			return nil, errors.New("its JavaScript arguments are not what its arguments round to")
		}
		if isExact {
			s.respell(param.Type, &args[i], spelled[i])
		}
	}
	return args, nil
}

// respell gives a value the spellings of an equal one, whose object keys a case file has sorted.
func (s *Subject) respell(id value.ID, v *value.Value, spelled value.Value) {
	order := v.Items
	*v = spelled
	t := &s.Types[id]
	if t.Kind == value.Map {
		v.Items = order
		for i := 0; i < len(order); i += 2 {
			for pair := range slices.Chunk(spelled.Items, 2) {
				if s.Types.Equal(t.Key, order[i], pair[0]) {
					s.respell(t.Elem, &order[i+1], pair[1])
				}
			}
		}
	} else if t.Kind != value.Real && t.Kind != value.Function {
		v.Items = order
		for i := range order {
			s.respell(s.Types.Child(id, *v, i), &order[i], spelled.Items[i])
		}
	}
}

// fromRuntime reads JavaScript arguments, which may hold numbers and strings that the model cannot.
func fromRuntime(types value.Table, params []manifest.Param, args []jsvalue.Value) (values []value.Value, ok bool) {
	if len(args) != len(params) {
		return nil, false
	}
	values, ok = make([]value.Value, len(args)), true
	for i, param := range params {
		values[i] = types.FromRuntime(param.Type, args[i])
		types.Walk(param.Type, &values[i], "", func(_ value.ID, v *value.Value, _ string) {
			ok = ok && v.Tag != value.Foreign
		})
	}
	return values, ok
}

// Encode writes arguments in one of the notations of value.Table.
func (s *Subject) Encode(args []value.Value, as func(value.ID, value.Value) jsvalue.Value) []jsvalue.Value {
	encoded := make([]jsvalue.Value, len(args))
	for i, param := range s.Target.Params {
		encoded[i] = as(param.Type, args[i])
	}
	return encoded
}
