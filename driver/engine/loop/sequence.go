package loop

import (
	"fmt"
	"slices"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
)

func (p *pass) noteOperations(args []value.Value, role role) {
	object := p.target.Object
	if role == counted {
		p.sequenceCalls += len(args[model.CallsParam].Items)
	}
	if len(p.performed) == len(object.Makers)+len(object.Members) {
		return
	}
	if p.performed == nil {
		p.performed = map[*manifest.Operation]bool{}
	}
	p.performed[&object.Makers[args[model.StartParam].Tag]] = true
	for _, call := range args[model.CallsParam].Items {
		p.performed[&object.Members[call.Tag]] = true
	}
}

// unperformedOperation keeps a class or reducer from being clean while a part of it has run in no check.
func (p *pass) unperformedOperation() *report.Obstacle {
	if p.target.Object == nil || p.cases == 0 {
		return nil
	}
	for _, operations := range [][]manifest.Operation{p.target.Object.Makers, p.target.Object.Members} {
		for i, operation := range operations {
			if !p.performed[&operations[i]] && !operation.CheckedAlone {
				return &report.Obstacle{
					ReasonCode: report.NoAcceptedInput,
					Reason:     fmt.Sprintf("No sequence of calls that was tried meets the requires clauses of `%s`.", operation.Name),
					NextStep:   "Check that a few hundred calls can meet them, or add a constructor or first state that starts nearer.",
				}
			}
		}
	}
	return nil
}

// followsDecisiveFailure reports whether a beginning of a sequence already fails in the way of a
// decisive finding, which it adds if need be. The object is damaged from there on, so a later hang or
// crash is nothing new, and shrinking it would take a timeout for each try.
func (r *reproducer) followsDecisiveFailure(w witness, found *findings) bool {
	if r.target.Object == nil {
		return false
	}
	calls := w.args[model.CallsParam].Items
	for length := 1; length < len(calls); length += 1 + length/4 {
		beginning := slices.Clone(w.args)
		beginning[model.CallsParam].Items = calls[:length]
		o, failed := r.failing(testCase{beginning}, conditions{})
		if !failed {
			continue
		}
		if costly(&o.event) {
			return false
		}
		isAlike := func(f finding) bool { return r.isDecisive(f) && f.Category == o.Category }
		if !found.has(isAlike) {
			r.pursue(witness{category: o.Category, args: beginning, event: o.event}, found)
		}
		return found.has(isAlike)
	}
	return false
}

// runsPerOrder is how many more runs a sequence gets than a function, since most of them end early.
const runsPerOrder = 16

// sequenceFreedom is freedom for a sequence of calls. A run ends at the first result that differs, so
// only the choices before that call are tried again. Under some choices a later call is not allowed, and
// what JavaScript did from there on is no fault. A difference is moved to the choices that agree the longest.
func (l *lane) sequenceFreedom(o *observation, orders int) model.Freedom {
	element := l.types[l.target.Result].Elem
	rules := value.Rules{SignedZero: l.job.Settings.SignedZero, Tolerance: l.job.Settings.Tolerance}
	agrees, varies := true, false
	l.machine.GoesOn = func(position int, result value.Value) bool {
		varies = varies || position >= len(o.Model.Items) || !l.types.Equal(element, result, o.Model.Items[position])
		agrees = position < len(o.Runtime.Items) && l.types.Diff(element, result, o.Runtime.Items[position], rules, "") == nil
		return agrees
	}
	defer func() { l.machine.GoesOn = nil }()
	var nearest value.Value
	freedom := l.machine.Allows(o.Args, o.Model, runsPerOrder*orders, func(result value.Value) bool {
		if len(result.Items) > len(nearest.Items) {
			nearest = result
		}
		return agrees || len(result.Items) == 0
	})
	switch {
	case freedom == model.Forbidden && len(nearest.Items) <= len(o.Runtime.Items):
		o.Model, o.Difference = nearest, l.differ(nearest, value.Value{Items: o.Runtime.Items[:len(nearest.Items)]})
	case freedom == model.Varying && !varies:
		return model.Steady
	}
	return freedom
}

// mayBeDisallowed reports whether a sequence may hold a call that is not allowed after other choices.
func (l *lane) mayBeDisallowed(o *observation, orders int) bool {
	endsEarly := func(result value.Value) bool { return len(result.Items) < len(o.Model.Items) }
	return l.target.Object != nil && l.machine.Allows(o.Args, o.Model, orders, endsEarly) != model.Forbidden
}
