package check

import (
	"xcheck/driver/data/report"
	"xcheck/driver/engine/cause"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/runner"
)

// Status is whether a call said anything about the JavaScript.
type Status uint8

// The statuses.
const (
	Judged    Status = iota
	Rejected         // by requires, as JavaScript evaluates it
	Opaque           // the code looked inside a value that only stands in for a real one
	Undecided        // the model has too many free choices to try
)

// Failure is one way in which one call departs from the model.
type Failure struct {
	cause.Symptoms
	Seen     execute.Observation
	Severity report.Severity
	// Compared says that the model's result was expected.
	Compared bool
	// ClauseText is the clause that Symptoms.Clause numbers.
	ClauseText string
	// ModelPath is a hash of the branches that the model took, where its run was needed.
	ModelPath uint64

	// Undecided says that a choice of the model which was not tried may allow what JavaScript did.
	Undecided bool
	Freedom   model.Freedom
	// ModelVaries says that another of the model's free choices gave another result.
	ModelVaries bool
}

// Judgement is all that a check makes of one observation.
type Judgement struct {
	Status   Status
	Failures []Failure // by the precedence of their categories
	// Symptoms are those of the first failure, or have no category.
	Symptoms cause.Symptoms
	Freedom  model.Freedom
	Event    runner.Event
}

// Failure returns the failure of a category. For want of that it returns the first, unless that is only a
// side effect and a graver one was wanted. Any will do for the empty category. None is undecided.
func (j *Judgement) Failure(wanted report.Category) (Failure, bool) {
	var first *Failure
	for i := range j.Failures {
		f := &j.Failures[i]
		switch {
		case f.Undecided:
		case f.Category == wanted:
			return *f, true
		case first == nil:
			first = f
		}
	}
	if first == nil || wanted != "" && isEffect(first.Category) && !isEffect(wanted) {
		return Failure{}, false
	}
	return *first, true
}

// IsEffect reports whether the failure is in what the call did besides giving its result.
func (f *Failure) IsEffect() bool { return isEffect(f.Category) }

func isEffect(category report.Category) bool {
	return category == report.InputMutation || category == report.ConsoleOutput
}
