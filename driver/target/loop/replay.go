package loop

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"xcheck/driver/data/job"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/rt"
	"xcheck/driver/target/cause"
	"xcheck/driver/target/model"
	"xcheck/driver/target/space"
)

var errMisfit = errors.New("its arguments do not fit the parameters")

func (l *lane) fromFormal(args []jsvalue.Value) ([]value.Value, error) {
	if len(args) != len(l.target.Params) {
		return nil, errMisfit
	}
	values := make([]value.Value, len(args))
	for i, param := range l.target.Params {
		var err error
		if values[i], err = l.types.FromFormal(param.Type, args[i]); err != nil {
			return nil, fmt.Errorf("%w: %w", errMisfit, err)
		}
	}
	return values, nil
}

// read returns the arguments of a saved case, and its earlier calls.
func (l *lane) read(c job.Case) (args []value.Value, earlier [][]value.Value, err error) {
	for _, call := range c.EarlierCalls {
		values, ok := l.fromRuntime(l.target.Params, call)
		if !ok {
			return nil, nil, errMisfit
		}
		earlier = append(earlier, values)
	}
	if c.Category.Check() == report.Contract {
		args, ok := l.fromRuntime(l.target.Params, c.Args)
		if !ok {
			return nil, nil, errMisfit
		}
		return args, earlier, nil
	}
	if args, err = l.fromFormal(c.Args); err != nil || c.RuntimeArgs == nil {
		return args, earlier, err
	}
	spelled, ok := l.fromRuntime(l.target.Params, c.RuntimeArgs)
	rounded, changed := l.space.Rounded(args)
	for i, param := range l.target.Params {
		if !ok || !l.types.Equal(param.Type, rounded[i], spelled[i]) {
			return nil, nil, errors.New("its JavaScript arguments are not what its arguments round to")
		}
		if !changed {
			l.respell(param.Type, &args[i], spelled[i])
		}
	}
	return args, earlier, nil
}

// respell gives a value the spellings of an equal one, whose object keys a case file has sorted.
func (l *lane) respell(id value.ID, v *value.Value, spelled value.Value) {
	order := v.Items
	*v = spelled
	if t := &l.types[id]; t.Kind == value.Map {
		v.Items = order
		for i := 0; i < len(order); i += 2 {
			for pair := range slices.Chunk(spelled.Items, 2) {
				if l.types.Equal(t.Key, order[i], pair[0]) {
					l.respell(t.Elem, &order[i+1], pair[1])
				}
			}
		}
	} else if t.Kind != value.Real && t.Kind != value.Function {
		v.Items = order
		for i := range order {
			l.respell(l.types.Child(id, *v, i), &order[i], spelled.Items[i])
		}
	}
}

// saved tries the corpus first. A case that no longer fits the signature or the domain is passed over.
func (p *pass) saved() error {
	if p.result.Lane != 0 {
		return nil
	}
	for _, c := range p.job.Saved {
		args, earlier, err := p.read(c)
		if err != nil || c.Category.Check() != p.check || !p.inDomain(args) {
			continue
		}
		for i, call := range append(earlier, args) {
			t, ok := p.prepare(call, p.check, model.MaxFuel)
			if i == len(earlier) && t.role != outside {
				t.role = saved
			}
			if ok && !t.harmless {
				if err := p.submit(&t); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (p *pass) inDomain(args []value.Value) bool {
	if p.outside(p.target.Params, args) {
		return !p.job.Settings.SafeDomain && p.job.ContractAsked()
	}
	return !p.space.Conform(value.CloneAll(args), space.Precision(!p.job.Settings.SafeDomain))
}

// replay runs one saved case as it is, in a fresh worker.
func (l *lane) replay(c job.Case) error {
	check := c.Category.Check()
	l.result.Checks = []report.Check{check}
	args, earlier, err := l.read(c)
	if err != nil {
		return refusal("The case cannot be replayed: " + err.Error() + ".")
	}
	b := newLab(l, check)
	defer b.worker.Stop()
	b.usual = setting{earlier: earlier}
	s, ok := b.observe(args, b.usual.confirming())
	b.usual = settingFor(&s.event)
	b.usual.earlier, b.usual.fresh = earlier, b.usual.fresh || len(earlier) > 0
	if ok && b.usual.repeats > 0 {
		s, ok = b.observe(args, b.usual.confirming())
	}
	if ok && s.Category != "" {
		s, _ = b.confirm(s)
	}
	if _, inexact := l.space.Rounded(args); inexact && (c.Category == report.InputDomain || s.Category == "") {
		ok = l.machine.Accept(args, rt.Options{Fuel: model.MaxFuel}).Status == model.Done
		s = sighting{Observation: cause.Observation{Args: args, Category: report.InputDomain}}
	}
	switch {
	case !ok || s.standing != compared:
		return cmp.Or(b.err, refusal("The case cannot be replayed: the model does not accept it, or cannot decide it."))
	case s.Category == "" && check == report.Contract:
		return refusal("The contract issue no longer occurs.")
	case s.Category != "":
		l.result.Findings = []job.Finding{{Issue: l.issue(b.explain(s))}}
	}
	l.result.Cases, l.result.Distinct = 1, 1
	return b.err
}

func refusal(reason string) error {
	return &report.Obstacle{ReasonCode: report.ReplayRefused, Reason: reason, NextStep: "Run the check again without --replay."}
}
