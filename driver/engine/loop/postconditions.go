package loop

import (
	"fmt"
	"slices"

	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/runner"
	"xcheck/driver/rt"
)

// postconditions is the contract check of a hand-written model: its compiled ensures clauses judge
// what JavaScript returns. So it needs no body in the model, and admits every right answer.
type postconditions struct {
	*lane
	// asked is the check that it answers for. It is Differential where a side effect is replayed.
	asked report.Check
	// unevaluated counts, by clause, the calls on which it had no value.
	unevaluated map[int]int
}

func (c postconditions) run() error { return newPass(c.lane, c).run() }

func (c postconditions) name() report.Check { return c.asked }

func (postconditions) comparesResults() bool { return false }

func (c postconditions) runModel(options rt.Options, _ *value.Value) model.Outcome {
	return c.machine.RunForGuidance(options)
}

func (postconditions) covers(c *call) bool { return c.role != outside && c.rounded == nil }

func (postconditions) workerMode(role) runner.Mode { return 0 }

func (postconditions) tryBoundary(*pass) error { return nil }

func (c postconditions) judge(o *observation, _ int) {
	standsForFailure := c.threwForFailure(o)
	result, isValue := value.Value{}, false
	if o.Returned {
		result, isValue = c.modelValue(o.Runtime)
	}
	switch {
	case standsForFailure:
		o.Clause = c.firstFalse(o, model.Failure(o.Error))
	case isValue && c.machine.Admits(result):
		o.Clause = c.firstFalse(o, result)
	default:
		o.Category = report.PostconditionViolation
	}
	if o.Clause > 0 {
		o.Category = report.PostconditionViolation
	}
	if o.Category != "" {
		options := rt.Options{Fuel: model.MaxFuel}
		if c.machine.Accept(o.Args, options).Status == model.Done {
			c.machine.RunForGuidance(options)
		}
		o.Trace, o.Steps = rt.Traced(), steps()
		return
	}
	// Side effects are for the differential check to find, unless this one takes its place.
	mutation := c.mutation(o)
	switch {
	case c.target.ContractOnly == "" || standsForFailure:
	case mutation != nil:
		o.Category, o.Difference, o.Mutated = report.InputMutation, mutation, true
	case len(o.Console) > 0:
		o.Category = report.ConsoleOutput
	}
}

// firstFalse returns the first clause, from 1, that is false of a result, or 0.
func (c postconditions) firstFalse(o *observation, result value.Value) int {
	for i := range c.target.Ensures {
		holds, evaluated := c.machine.Ensures(i, o.Args, result)
		if !evaluated || c.target.Ensures[i].Skipped != "" {
			c.unevaluated[i]++
		} else if !holds && !c.excused(o, i, result) {
			return i + 1
		}
	}
	return 0
}

// excused reports whether a false clause says nothing against JavaScript. A result within the
// tolerance of the model's own is right. And a proved clause that is false even of the model's own
// result depends on something that values do not show, such as which array is which.
func (c postconditions) excused(o *observation, clause int, result value.Value) bool {
	own, outcome := c.machine.Run(o.Args, rt.Options{})
	if outcome.Status != model.Done {
		return false
	}
	holds, evaluated := c.machine.Ensures(clause, o.Args, own)
	if evaluated && !holds && !c.job.Unverified {
		c.unevaluated[clause]++
		o.status = rejected
		return true
	}
	return holds && c.differ(own, result) == nil
}

func (c postconditions) describe(issue *report.Issue, o *observation) {
	if o.Category != report.PostconditionViolation {
		c.addEffects(issue, o)
		return
	}
	issue.Args = c.encode(o.Args, c.types.Runtime)
	if o.Clause > 0 {
		issue.PostconditionClause, issue.PostconditionText = o.Clause, c.target.Ensures[o.Clause-1].Text
	}
}

func (c postconditions) obstacle(p *pass) *report.Obstacle {
	if len(c.target.Ensures) == 0 {
		return &report.Obstacle{
			ReasonCode: report.NoContract,
			Reason:     "The model has no single result to compare, and no ensures clause to judge JavaScript's by.",
			NextStep:   "Add an ensures clause to the model, or give it a body and values that leave nothing open.",
		}
	}
	var never *report.Obstacle
	for i, clause := range slices.Backward(c.target.Ensures) {
		switch {
		case clause.Skipped != "":
			never = &report.Obstacle{
				ReasonCode: report.UnsupportedClause,
				Reason:     fmt.Sprintf("`ensures %s` cannot run: %s.", clause.Text, clause.Skipped),
				NextStep:   "Restate that clause in the model. docs/models.md says which clauses can run.",
			}
		case c.unevaluated[i] > 0 && c.unevaluated[i] >= p.called:
			never = &report.Obstacle{
				ReasonCode: report.UnsupportedClause,
				Reason:     fmt.Sprintf("`ensures %s` could not be evaluated on any input.", clause.Text),
				NextStep:   "Bound the inputs with a requires clause or --max-int.",
			}
		case c.unevaluated[i] > 0:
			c.warn(fmt.Sprintf("The clause `ensures %s` could not be evaluated on some inputs.", clause.Text))
		}
	}
	return never
}
