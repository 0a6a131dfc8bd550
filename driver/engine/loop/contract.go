package loop

import (
	"fmt"
	"slices"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/runner"
	"xcheck/driver/rt"
)

// contract is the check that the source's clauses, run as JavaScript, hold of what JavaScript returns.
type contract struct{ *lane }

func (c contract) run() error { return newPass(c.lane, c).run() }

func (contract) name() report.Check { return report.Contract }

func (contract) comparesResults() bool { return false }

func (c contract) runModel(options rt.Options, _ *value.Value) model.Outcome {
	return c.machine.RunForGuidance(options)
}

func (contract) covers(c *call) bool { return c.rounded == nil }

func (c contract) workerMode(role role) runner.Mode {
	if role != outside && c.target.ModelJudgesInputs() {
		return runner.Contract | runner.ModelAccepted
	}
	return runner.Contract
}

// tryBoundary offers inputs that TypeScript's types admit and the model's do not.
func (c contract) tryBoundary(p *pass) error {
	if !c.job.ContractAsked() {
		return nil
	}
	if len(c.target.Requires) > len(c.target.Contract.Requires) {
		c.warn("Fractions, NaN and the like were not tried, since only the model can evaluate some of the requires clauses.")
		return nil
	}
	p.mode = c.workerMode(outside)
	return p.attemptBoundary(func() error {
		args, found := p.search.Outside(&p.arena)
		if !found {
			return nil
		}
		p.exhaustive = false
		return p.submit(&call{args: args, result: &value.Value{}, role: outside})
	})
}

func (c contract) judge(o *observation, _ int) {
	if o.event.Has(runner.Rejected) {
		o.status = rejected
		return
	}
	firstFalse := slices.IndexFunc(o.event.Unmet, func(unmet runner.UnmetClause) bool { return unmet.False })
	if firstFalse >= 0 {
		o.Clause = o.event.Unmet[firstFalse].Clause
	}
	switch {
	case o.call.role == outside && o.event.Has(runner.Refused): // the right answer
	case o.Clause > 0 || !o.Returned:
		o.Category = report.PostconditionViolation
	case o.call.role == outside:
		o.Category = report.ProofDomainGap
	}
	if o.Category != "" && o.call.role != outside {
		options := rt.Options{Fuel: model.MaxFuel}
		if c.machine.Accept(o.Args, options).Status == model.Done {
			c.machine.RunForGuidance(options)
		}
		o.Trace, o.Steps = rt.Traced(), steps()
	}
}

func (c contract) describe(issue *report.Issue, o *observation) {
	issue.Args = c.encode(o.Args, c.types.Runtime)
	if o.Clause > 0 {
		issue.PostconditionClause, issue.PostconditionText = o.Clause, c.target.Contract.Ensures[o.Clause-1].Text
	}
	if o.Category != report.ProofDomainGap {
		return
	}
	issue.PostconditionsSatisfied = len(o.event.Unmet) == 0
	for _, p := range slices.Backward(c.space.Places(o.Args, nil)) {
		if len(p.Parts) == 0 && !c.types.Fits(p.ID, *p.Value) {
			issue.RuntimePath, issue.RuntimeValue = c.pathOf(o.Args, p.Value, named), new(c.types.Runtime(p.ID, *p.Value))
			issue.RuntimeDisplay = jsvalue.Display(*issue.RuntimeValue)
		}
	}
}

func (c contract) obstacle(p *pass) *report.Obstacle {
	never := c.unevaluatedClause(p)
	switch {
	case never != nil:
		return never
	case len(c.target.Contract.Ensures) > 0 || c.job.MainCheck() != report.Contract:
		return nil
	case c.target.ContractOnly != "":
		return &report.Obstacle{
			ReasonCode: report.NoContract,
			Reason:     "The model has no single result to compare, and the source has no ensures clause to check in its place.",
			NextStep:   "Add an ensures clause, or remove the havoc or extern.",
		}
	}
	return &report.Obstacle{
		ReasonCode: report.NoContract,
		Reason:     "Only the contract check ran, and the source has no ensures clause, so no result was examined.",
		NextStep:   "Add an ensures clause to the source, or compare with the model too: --checks contract,differential.",
	}
}

// unevaluatedClause warns of each clause that could not always be evaluated. An ensures clause
// that never could is an obstacle.
func (c contract) unevaluatedClause(p *pass) (never *report.Obstacle) {
	review := func(kind string, clauses []manifest.Clause, sign int) {
		for i, clause := range clauses {
			count := p.unevaluated[sign*(i+1)]
			why := ""
			if clause.Skipped != "" {
				why = " (" + clause.Skipped + ")"
			}
			if count > 0 && count >= p.called && sign > 0 && never == nil {
				never = &report.Obstacle{
					ReasonCode: report.UnsupportedClause,
					Reason:     fmt.Sprintf("The clause `%s %s` cannot be evaluated in JavaScript%s.", kind, clause.Text, why),
					NextStep: "Bound each quantifier by a range or a collection, and define each helper in TypeScript or as compilable Dafny. " +
						"To rely on the comparison with the model alone, set checks = [\"differential\"] for this target in an [[override]] of xcheck.toml.",
				}
			} else if count > 0 {
				c.warn(fmt.Sprintf("The clause `%s %s` could not be evaluated on some inputs%s.", kind, clause.Text, why))
			}
		}
	}
	review("requires", c.target.Contract.Requires, -1)
	review("ensures", c.target.Contract.Ensures, 1)
	return never
}
