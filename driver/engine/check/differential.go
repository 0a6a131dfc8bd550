package check

import (
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/subject"
	"xcheck/driver/rt"
)

// differential expects the model's result, and nothing else.
type differential struct{ subject *subject.Subject }

func (differential) covers(c *execute.Call) bool { return c.Role != execute.Outside }

func (differential) mode(execute.Role) runner.Mode { return 0 }

func (differential) gap(Calls, func(string)) *report.Obstacle { return nil }

func (d differential) judge(f *Failure, orders Orders) (status Status) {
	s, event := d.subject, &f.Seen.Event
	if threwForFailure(s.Target, f) && d.mayFail(f, orders) {
		return Judged
	}
	if f.Returned {
		f.Difference = d.resultDifference(f)
	}
	choices := 0
	if f.Difference != nil || !f.Returned {
		s.Machine.Run(f.Args, rt.Options{Choose: func(int) int { choices++; return 0 }})
		f.noteRun()
	}
	if s.Target.OrderFree {
		choices = 0
	}
	if f.Difference != nil && choices > 0 && !f.WrongType {
		f.Freedom = byClauses(s, f, freedom(s, f, orders))
		if f.Freedom == model.Allowed {
			f.Difference = nil
		} else if f.Freedom != model.Forbidden {
			status = Undecided
		}
	}
	if !f.Returned && choices > 0 && mayBeDisallowed(s, f, orders) {
		return Undecided
	}
	switch isRounded := f.Seen.Call.Rounded != nil; {
	case isRounded && f.Difference != nil:
		f.Category = report.RepresentationMismatch
	case isRounded:
		// Any other failure belongs to the rounded input, which the search covers.
	case event.Has(runner.TimedOut):
		f.Category = report.RuntimeTimeout
	case !f.Returned:
		f.Category = report.RuntimeThrew
	case f.Difference != nil:
		f.Category = report.ResultMismatch
	}
	return status
}

// threwForFailure reports whether JavaScript ended in the way that stands for a failure of the model.
// Where the source does not declare its result, an absent one stands for None as well.
func threwForFailure(target *manifest.Target, f *Failure) bool {
	if !target.Throws {
		return false
	}
	if f.Returned {
		isAbsent := f.Result.Kind == jsvalue.Undefined || f.Result.Kind == jsvalue.Null
		return isAbsent && target.Returns == "" && f.Model.Text == model.Failure("None").Text
	}
	return !f.Seen.Event.IsCostly() && !f.Seen.Event.Exited()
}

// mayFail reports whether the model fails on the input, under some of its free choices.
func (d differential) mayFail(f *Failure, orders Orders) bool {
	return model.IsFailure(f.Model) ||
		d.subject.Machine.Allows(f.Args, f.Model, int(orders), model.IsFailure) == model.Allowed
}

// resultDifference compares the results. Where the source declares the result's type, the right
// value in another type differs too: a promise for a value, or a bigint for a number.
func (d differential) resultDifference(f *Failure) *value.Difference {
	s, shown, promised := d.subject, "", f.Seen.Event.Has(runner.Promised)
	switch {
	case promised && s.Target.Returns == manifest.ReturnsValue:
		shown = "a promise of " + jsvalue.Display(f.Result)
	case !promised && s.Target.Returns == manifest.ReturnsPromise:
		shown = jsvalue.Display(f.Result) + ", not a promise"
	default:
		difference := s.Differ(f.Model, f.Runtime)
		if difference == nil && s.Target.Returns != "" {
			f.Runtime = s.Types.FromDeclared(s.Target.Result, f.Result)
			difference = s.Differ(f.Model, f.Runtime)
			f.WrongType = difference != nil
		}
		return difference
	}
	f.Runtime, f.WrongType = value.Value{Tag: value.Foreign, Text: shown}, true
	return &value.Difference{Path: "result", Type: s.Target.Result, Model: f.Model, Runtime: f.Runtime}
}
