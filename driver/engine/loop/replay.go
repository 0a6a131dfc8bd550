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
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/space"
	"xcheck/driver/rt"
)

var errMisfit = errors.New("its arguments do not fit the parameters")

func (l *lane) fromFormal(args []jsvalue.Value) ([]value.Value, error) {
	if len(args) != len(l.target.Params) {
		return nil, errMisfit
	}
	values := make([]value.Value, len(args))
	for i, param := range l.target.Params {
		var err error
		values[i], err = l.types.FromFormal(param.Type, args[i])
		if err != nil {
			return nil, fmt.Errorf("%w: %w", errMisfit, err)
		}
	}
	return values, nil
}

// read returns the calls of a saved case.
func (l *lane) read(c job.Case) (testCase, error) {
	var calls testCase
	for _, earlier := range c.EarlierCalls {
		args, ok := l.fromRuntime(l.target.Params, earlier)
		if !ok {
			return nil, errMisfit
		}
		calls = append(calls, args)
	}
	last, err := l.readLast(c)
	return append(calls, last), err
}

func (l *lane) readLast(c job.Case) ([]value.Value, error) {
	if c.Category.Check() == report.Contract {
		args, ok := l.fromRuntime(l.target.Params, c.Args)
		if !ok {
			return nil, errMisfit
		}
		return args, nil
	}
	args, err := l.fromFormal(c.Args)
	if err != nil || c.RuntimeArgs == nil {
		return args, err
	}
	spelled, ok := l.fromRuntime(l.target.Params, c.RuntimeArgs)
	rounded, changed := l.space.Rounded(args)
	for i, param := range l.target.Params {
		if !ok || !l.types.Equal(param.Type, rounded[i], spelled[i]) {
			return nil, errors.New("its JavaScript arguments are not what its arguments round to")
		}
		if !changed {
			l.respell(param.Type, &args[i], spelled[i])
		}
	}
	return args, nil
}

// respell gives a value the spellings of an equal one, whose object keys a case file has sorted.
func (l *lane) respell(id value.ID, v *value.Value, spelled value.Value) {
	order := v.Items
	*v = spelled
	t := &l.types[id]
	if t.Kind == value.Map {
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
	for _, stored := range p.job.Saved {
		calls, err := p.read(stored)
		if err != nil || stored.Category.Check() != p.check.name() || !p.inDomain(calls.last()) {
			continue
		}
		for i, args := range calls {
			c, ok := p.prepare(args, p.check, model.MaxFuel)
			if i == len(calls)-1 && c.role != outside {
				c.role = saved
			}
			if ok && !c.harmless {
				err = p.submit(&c)
			}
			if err != nil {
				return err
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
	check := l.oracle(c.Category.Check())
	l.result.Checks = []report.Check{check.name()}
	calls, err := l.read(c)
	if err != nil {
		return refusal("The case cannot be replayed: " + err.Error() + ".")
	}
	r := newReproducer(l, check)
	defer r.stop()
	o, ok := r.observe(calls, conditions{}.confirming())
	in := conditionsFor(calls, &o.event)
	if ok && in.repeats > 0 {
		o, ok = r.observe(calls, in.confirming())
	}
	if ok && o.Category != "" {
		o, _ = r.confirm(o, in)
	}
	_, inexact := l.space.Rounded(calls.last())
	if inexact && (c.Category == report.InputDomain || o.Category == "") {
		ok = l.machine.Accept(calls.last(), rt.Options{Fuel: model.MaxFuel}).Status == model.Done
		o = unrepresentableInput(calls.last())
	}
	switch {
	case !ok || o.status != compared:
		return cmp.Or(r.err, refusal("The case cannot be replayed: the model does not accept it, or cannot decide it."))
	case o.Category == "" && !check.comparesResults():
		return refusal("The contract issue no longer occurs.")
	case o.Category != "":
		l.result.Findings = []job.Finding{{Issue: l.issue(check, r.explain(o))}}
	}
	l.result.Cases, l.result.Distinct, l.result.Completed = 1, 1, l.result.Checks
	return r.err
}

func refusal(reason string) error {
	return &report.Obstacle{ReasonCode: report.ReplayRefused, Reason: reason, NextStep: "Run the check again without --replay."}
}
