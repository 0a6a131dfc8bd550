package loop

import (
	"slices"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/runner"
	"xcheck/driver/rt"
)

// differential is the check that JavaScript gives the model's result, and does nothing else.
type differential struct{ *lane }

func (d differential) run() error { return newPass(d.lane, d).run() }

func (differential) name() report.Check { return report.Differential }

func (differential) comparesResults() bool { return true }

func (d differential) runModel(options rt.Options, result *value.Value) model.Outcome {
	return d.machine.Call(options, result, nil)
}

func (differential) covers(c *call) bool { return c.role != outside }

func (differential) workerMode(role) runner.Mode { return 0 }

func (differential) obstacle(p *pass) *report.Obstacle { return p.unperformedOperation() }

// tryBoundary looks for accepted inputs that JavaScript cannot hold, and runs those for which the
// model says that rounding matters.
func (d differential) tryBoundary(p *pass) error {
	if p.exhaustive {
		return nil
	}
	return p.attemptBoundary(func() error {
		args, accepted := p.search.Inexact(&p.arena)
		var c call
		if accepted {
			c, accepted = d.prepare(args, d, boundaryFuel)
		}
		if !accepted || c.rounded == nil {
			return nil
		}
		p.buckets.add(d.space, string(report.InputDomain), witness{category: report.InputDomain, args: args})
		if c.harmless {
			return nil
		}
		return p.submit(&c)
	})
}

func (d differential) judge(o *observation, orders int) {
	if d.threwForFailure(o) && d.mayFail(o, orders) {
		return
	}
	if o.Returned {
		o.Difference = d.resultDifference(o)
	}
	choices := 0
	if o.Difference != nil || !o.Returned {
		d.machine.Run(o.Args, rt.Options{Choose: func(int) int { choices++; return 0 }})
		o.Trace, o.Steps = rt.Traced(), steps()
	}
	if d.target.OrderFree {
		choices = 0
	}
	if o.Difference != nil && choices > 0 && !o.WrongType {
		o.freedom = d.byClauses(o, d.freedom(o, orders))
		if o.freedom == model.Allowed {
			o.Difference = nil
		} else if o.freedom != model.Forbidden {
			o.status = undecided
		}
	}
	if !o.Returned && choices > 0 && d.mayBeDisallowed(o, orders) {
		o.status = undecided
		return
	}
	mutation := d.mutation(o)
	o.Mutated = mutation != nil
	changedEarlier := o.event.Has(runner.ChangedEarlier)
	hasEffect := o.Mutated || changedEarlier || len(o.Console) > 0
	switch {
	case o.call.rounded != nil && o.Difference != nil:
		o.Category = report.RepresentationMismatch
	case o.call.rounded != nil:
		// Any other failure belongs to the rounded input, which the search covers.
	case o.event.Has(runner.TimedOut):
		o.Category = report.RuntimeTimeout
	case !o.Returned:
		o.Category = report.RuntimeThrew
	case o.Difference != nil && (o.status == compared || !hasEffect):
		o.Category = report.ResultMismatch
	case changedEarlier:
		o.Category, o.Difference, o.status, o.ChangedEarlier = report.ResultMismatch, nil, compared, true
	case o.Mutated:
		o.Category, o.Difference, o.status = report.InputMutation, mutation, compared
	case len(o.Console) > 0:
		o.Category, o.Difference, o.status = report.ConsoleOutput, nil, compared
	}
}

// threwForFailure reports whether JavaScript ended in the way that stands for a failure of the model.
// Where the source does not declare its result, an absent one stands for None as well.
func (l *lane) threwForFailure(o *observation) bool {
	if !l.target.Throws {
		return false
	}
	if o.Returned {
		isAbsent := o.Result.Kind == jsvalue.Undefined || o.Result.Kind == jsvalue.Null
		return isAbsent && l.target.Returns == "" && o.Model.Text == model.Failure("None").Text
	}
	return !o.event.Has(runner.TimedOut|runner.Died|runner.StackOverflow) && !exited(o)
}

// mayFail reports whether the model fails on the input, under some of its free choices.
func (d differential) mayFail(o *observation, orders int) bool {
	return model.IsFailure(o.Model) || d.machine.Allows(o.Args, o.Model, orders, model.IsFailure) == model.Allowed
}

// resultDifference compares the results. Where the source declares the result's type, the right
// value in another type differs too: a promise for a value, or a bigint for a number.
func (d differential) resultDifference(o *observation) *value.Difference {
	shown, promised := "", o.event.Has(runner.Promised)
	switch {
	case promised && d.target.Returns == manifest.ReturnsValue:
		shown = "a promise of " + jsvalue.Display(o.Result)
	case !promised && d.target.Returns == manifest.ReturnsPromise:
		shown = jsvalue.Display(o.Result) + ", not a promise"
	default:
		difference := d.differ(o.Model, o.Runtime)
		if difference == nil && d.target.Returns != "" {
			o.Runtime = d.types.FromDeclared(d.target.Result, o.Result)
			difference = d.differ(o.Model, o.Runtime)
			o.WrongType = difference != nil
		}
		return difference
	}
	o.Runtime, o.WrongType = value.Value{Tag: value.Foreign, Text: shown}, true
	return &value.Difference{Path: "result", Type: d.target.Result, Model: o.Model, Runtime: o.Runtime}
}

func (l *lane) differ(model, runtime value.Value) *value.Difference {
	return l.types.Diff(l.target.Result, model, runtime, value.Rules{SignedZero: l.job.Settings.SignedZero, Tolerance: l.job.Settings.Tolerance}, "result")
}

// mutation returns the first change to an argument that the model leaves as it was.
func (l *lane) mutation(o *observation) *value.Difference {
	for i, after := range o.event.After {
		param := l.target.Params[i]
		if slices.Contains(l.target.Changed(), i) {
			continue
		}
		difference := l.change(param.Type, o.call.sent()[i], after, param.Name)
		if difference != nil {
			return difference
		}
	}
	return nil
}

// change returns how a value that JavaScript was given differs after the call, or nil.
func (l *lane) change(id value.ID, before value.Value, after jsvalue.Value, name string) *value.Difference {
	if jsvalue.Equal(l.types.Runtime(id, before), after) {
		return nil
	}
	difference := l.types.Diff(id, before, l.types.FromRuntime(id, after), value.Rules{SignedZero: true}, name)
	if difference != nil {
		return difference
	}
	// The change is one that the model has no word for, such as an order or a new property.
	shown := value.Value{Tag: value.Foreign, Text: jsvalue.Display(after)}
	return &value.Difference{Path: name, Type: id, Model: before, Runtime: shown}
}
