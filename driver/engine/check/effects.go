package check

import (
	"slices"

	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/subject"
)

// withEffects appends a failure for each thing that a call did besides ending: a change to an earlier result,
// a field that its result should not have, a change to an argument, and output.
// The judgement of how it ended is given, and may have no category.
func withEffects(s *subject.Subject, ending Failure, failures []Failure) []Failure {
	call, event := &ending.Seen.Call, &ending.Seen.Event
	// The effects on a rounded input are those of the input that it rounds to, and a call that was cut off
	// leaves half-done ones.
	if call.Rounded != nil || call.Role == execute.Outside || event.IsCostly() {
		return failures
	}
	add := func(category report.Category, difference *value.Difference) *Failure {
		f := ending
		f.Category, f.Difference = category, difference
		f.Undecided, f.WrongType, f.Clause, f.BreaksOwnClause = false, false, 0, false
		failures = append(failures, f)
		return &failures[len(failures)-1]
	}
	switch {
	case ending.Category == report.ResultMismatch && !ending.Undecided: // a call has one failure of a category
	case event.Has(runner.ChangedEarlier):
		add(report.ResultMismatch, nil).ChangedEarlier = true
	case event.Has(runner.ChangedOwn):
		later := s.Types.FromRuntime(s.Target.Result, event.Later)
		if difference := s.Differ(ending.Runtime, later); difference != nil {
			f := add(report.ResultMismatch, difference)
			f.ChangedEarlier, f.Model, f.Runtime, f.Result = true, ending.Runtime, later, event.Later
		}
	case ending.Returned && s.HasClosedResult:
		if closed, extra := s.Types.FromClosed(s.Target.Result, ending.Result); extra != "" {
			f := add(report.ResultMismatch, s.Differ(ending.Runtime, closed))
			f.ExtraField, f.Runtime = extra, closed
		}
	}
	if difference := mutation(s, &ending.Seen); difference != nil {
		add(report.InputMutation, difference)
	}
	if len(event.Console) > 0 {
		add(report.ConsoleOutput, nil)
	}
	return failures
}

// mutation returns the first change to an argument that the model leaves as it was.
func mutation(s *subject.Subject, seen *execute.Observation) *value.Difference {
	for i, after := range seen.Event.After {
		if slices.Contains(s.Target.Changed(), i) {
			continue
		}
		param := s.Target.Params[i]
		difference := s.Change(param.Type, seen.Call.Sent()[i], after, param.Name)
		if difference != nil {
			return difference
		}
	}
	return nil
}
