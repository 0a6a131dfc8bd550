package check

import (
	"fmt"
	"slices"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/subject"
)

// contract has the worker evaluate the source's clauses on what JavaScript returns.
type contract struct{ subject *subject.Subject }

func (contract) covers(c *execute.Call) bool { return c.Rounded == nil }

func (c contract) mode(role execute.Role) runner.Mode {
	if role != execute.Outside && c.subject.Target.ModelJudgesInputs() {
		return runner.Contract | runner.ModelAccepted
	}
	return runner.Contract
}

func (c contract) judge(f *Failure, _ Orders) Status {
	event, isOutside := &f.Seen.Event, f.Seen.Call.Role == execute.Outside
	if event.Has(runner.Rejected) {
		return Rejected
	}
	firstFalse := slices.IndexFunc(event.Unmet, func(unmet runner.UnmetClause) bool { return unmet.False })
	if firstFalse >= 0 {
		f.Clause = event.Unmet[firstFalse].Clause
	}
	if f.Clause > 0 {
		f.ClauseText = c.subject.Target.Contract.Ensures[f.Clause-1].Text
	}
	switch {
	case isOutside && event.Has(runner.Refused): // the right answer
	case f.Clause > 0 || !f.Returned:
		f.Category = report.PostconditionViolation
	case isOutside:
		f.Category = report.ProofDomainGap
	}
	if f.Category != "" && !isOutside {
		f.noteGuidance(c.subject)
	}
	return Judged
}

func (c contract) gap(calls Calls, warn func(string)) *report.Obstacle {
	target, never := c.subject.Target, c.unevaluatedClause(calls, warn)
	switch {
	case never != nil:
		return never
	case len(target.Contract.Ensures) > 0 || c.subject.Job.MainCheck() != report.Contract:
		return nil
	case target.ContractOnly != "":
		return &report.Obstacle{
			ReasonCode: report.NoContract,
			Reason: "The model has no single result to compare, and the source has no ensures clause to check in " +
				"its place.",
			NextStep: "Add an ensures clause, or remove the havoc or extern.",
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
func (c contract) unevaluatedClause(calls Calls, warn func(string)) (never *report.Obstacle) {
	review := func(kind string, clauses []manifest.Clause, sign int) {
		for i, clause := range clauses {
			count, why := calls.Unevaluated[sign*(i+1)], ""
			if clause.Skipped != "" {
				why = " (" + clause.Skipped + ")"
			}
			if count > 0 && count >= calls.Judged && sign > 0 && never == nil {
				never = neverEvaluated(clause.Text, why)
			} else if count > 0 {
				warn(fmt.Sprintf("The clause `%s %s` could not be evaluated on some inputs%s.", kind, clause.Text, why))
			}
		}
	}
	review("requires", c.subject.Target.Contract.Requires, -1)
	review("ensures", c.subject.Target.Contract.Ensures, 1)
	return never
}

func neverEvaluated(clause, why string) *report.Obstacle {
	return &report.Obstacle{
		ReasonCode: report.UnsupportedClause,
		Reason:     fmt.Sprintf("The clause `ensures %s` cannot be evaluated in JavaScript%s.", clause, why),
		NextStep: "Bound each quantifier by a range or a collection, and define each helper in TypeScript or as " +
			"compilable Dafny. To rely on the comparison with the model alone, set checks = [\"differential\"] for " +
			"this target in an [[override]] of xcheck.toml.",
	}
}
