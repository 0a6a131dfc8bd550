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
// a change to an argument, and output. The judgement of how it ended is given, and may have no category.
func withEffects(s *subject.Subject, ending Failure, failures []Failure) []Failure {
	call, event := &ending.Seen.Call, &ending.Seen.Event
	// The effects on a rounded input are those of the input that it rounds to, and a call that was cut off
	// leaves half-done ones.
	if call.Rounded != nil || call.Role == execute.Outside || event.IsCostly() {
		return failures
	}
	add := func(category report.Category, difference *value.Difference) {
		f := ending
		f.Category, f.Difference, f.ChangedEarlier = category, difference, category == report.ResultMismatch
		f.Undecided, f.WrongType, f.Clause, f.BreaksOwnClause = false, false, 0, false
		failures = append(failures, f)
	}
	if event.Has(runner.ChangedEarlier) && (ending.Category != report.ResultMismatch || ending.Undecided) {
		add(report.ResultMismatch, nil)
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
