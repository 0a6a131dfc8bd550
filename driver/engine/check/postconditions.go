package check

import (
	"fmt"
	"slices"

	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/subject"
	"xcheck/driver/rt"
)

// postconditions is the contract check of a hand-written model: its compiled ensures clauses judge
// what JavaScript returns. So it needs no body in the model, and admits every right answer.
type postconditions struct {
	subject *subject.Subject
	// unevaluated counts, by clause, the calls on which it had no value.
	unevaluated map[int]int
}

func newPostconditions(s *subject.Subject) postconditions { return postconditions{s, map[int]int{}} }

func (postconditions) covers(c *execute.Call) bool {
	return c.Role != execute.Outside && c.Rounded == nil
}

func (postconditions) mode(execute.Role) runner.Mode { return 0 }

func (c postconditions) judge(f *Failure, _ Orders) (status Status) {
	s := c.subject
	standsForFailure := threwForFailure(s.Target, f)
	result, isValue := value.Value{}, false
	if f.Returned {
		result, isValue = s.ModelValue(f.Runtime)
	}
	switch {
	case standsForFailure:
		f.Clause, status = c.firstFalse(f.Args, model.Failure(f.Error))
	case isValue && s.Machine.Admits(result):
		f.Clause, status = c.firstFalse(f.Args, result)
	default:
		f.Category = report.PostconditionViolation
	}
	if f.Clause > 0 {
		f.Category, f.ClauseText = report.PostconditionViolation, s.Target.Ensures[f.Clause-1].Text
	}
	if f.Category != "" {
		f.noteGuidance(s)
		return status
	}
	// Side effects are for the differential check to find, unless this one takes its place.
	mutation := mutation(s, f)
	switch {
	case s.Target.ContractOnly == "" || standsForFailure:
	case mutation != nil:
		f.Category, f.Difference, f.Mutated = report.InputMutation, mutation, true
	case len(f.Console) > 0:
		f.Category = report.ConsoleOutput
	}
	return status
}

// firstFalse returns the first clause, from 1, that is false of a result, or 0.
//
// A result within the tolerance of the model's own is right. And a proved clause that is false even of the
// model's own result depends on something that values do not show, such as which array is which.
func (c postconditions) firstFalse(args []value.Value, result value.Value) (clause int, status Status) {
	s := c.subject
	for i := range s.Target.Ensures {
		holds, evaluated := s.Machine.Ensures(i, args, result)
		if !evaluated || s.Target.Ensures[i].Skipped != "" {
			c.unevaluated[i]++
			continue
		}
		if holds {
			continue
		}
		own, outcome := s.Machine.Run(args, rt.Options{})
		if outcome.Status != model.Done {
			return i + 1, status
		}
		holds, evaluated = s.Machine.Ensures(i, args, own)
		if evaluated && !holds && !s.Job.Unverified {
			c.unevaluated[i]++
			status = Rejected
		} else if !holds || s.Differ(own, result) != nil {
			return i + 1, status
		}
	}
	return 0, status
}

func (c postconditions) gap(calls Calls, warn func(string)) (never *report.Obstacle) {
	clauses := c.subject.Target.Ensures
	if len(clauses) == 0 {
		return &report.Obstacle{
			ReasonCode: report.NoContract,
			Reason:     "The model has no single result to compare, and no ensures clause to judge JavaScript's by.",
			NextStep:   "Add an ensures clause to the model, or give it a body and values that leave nothing open.",
		}
	}
	for i, clause := range slices.Backward(clauses) {
		switch {
		case clause.Skipped != "":
			never = &report.Obstacle{
				ReasonCode: report.UnsupportedClause,
				Reason:     fmt.Sprintf("`ensures %s` cannot run: %s.", clause.Text, clause.Skipped),
				NextStep:   "Restate that clause in the model. docs/models.md says which clauses can run.",
			}
		case c.unevaluated[i] > 0 && c.unevaluated[i] >= calls.Judged:
			never = &report.Obstacle{
				ReasonCode: report.UnsupportedClause,
				Reason:     fmt.Sprintf("`ensures %s` could not be evaluated on any input.", clause.Text),
				NextStep:   "Bound the inputs with a requires clause or --max-int.",
			}
		case c.unevaluated[i] > 0:
			warn(fmt.Sprintf("The clause `ensures %s` could not be evaluated on some inputs.", clause.Text))
		}
	}
	return never
}
