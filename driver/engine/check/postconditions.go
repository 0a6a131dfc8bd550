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
	result, isValue := value.Value{}, false
	if f.Returned {
		result, isValue = s.ModelValue(f.Runtime)
	}
	var first breach
	switch {
	case threwForFailure(s.Target, f):
		first, status = c.firstFalse(f.Args, model.Failure(f.Error))
	case isValue && s.Machine.Admits(result):
		first, status = c.firstFalse(f.Args, result)
	default:
		f.Category = report.PostconditionViolation
	}
	if first.clause > 0 {
		first.blame(f, s.Target.Ensures[first.clause-1].Text)
	}
	if f.Category != "" {
		f.noteGuidance(s)
	}
	return status
}

// firstFalse returns the first clause that is false of a result, if any. The status is Rejected if there is
// none, but one that values cannot decide.
func (c postconditions) firstFalse(args []value.Value, result value.Value) (first breach, status Status) {
	for i := range c.subject.Target.Ensures {
		switch verdict := askModel(c.subject, i, args, result); verdict {
		case holds:
		case unknown:
			c.unevaluated[i]++
		case needsIdentity:
			c.unevaluated[i]++
			status = Rejected
		default:
			return breach{i + 1, verdict}, Judged
		}
	}
	return first, status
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
