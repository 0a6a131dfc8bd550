package check

import (
	"fmt"
	"slices"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/subject"
	"xcheck/driver/rt"
)

// contract has the worker evaluate the source's clauses on what JavaScript returns. A clause means what it
// means in the model, though. So on an input that the model holds, the compiled clause has the last word.
type contract struct {
	subject *subject.Subject
	// isAlone says that no comparison follows. Go must then see every call, since a wrong result may meet a
	// clause that is evaluated in doubles, and since effects count.
	isAlone bool
}

func (contract) covers(c *execute.Call) bool { return c.Rounded == nil }

func (c contract) mode(role execute.Role) runner.Mode {
	mode := runner.Contract
	if role != execute.Outside && c.subject.Target.ModelJudgesInputs() {
		mode |= runner.ModelAccepted
	}
	if role != execute.Outside && c.isAlone {
		mode |= runner.Whole
	}
	return mode
}

func (c contract) judge(f *Failure, _ Orders) Status {
	event, isOutside := &f.Seen.Event, f.Seen.Call.Role == execute.Outside
	switch {
	case event.Has(runner.Rejected):
		return Rejected
	case isOutside && event.Has(runner.Refused): // the right answer
		return Judged
	case !f.Returned:
		f.Category = report.PostconditionViolation
	case isOutside || !c.judgeByModel(f):
		c.judgeByJavaScript(f)
	}
	if f.Category == "" && isOutside {
		f.Category = report.ProofDomainGap
	} else if f.Category != "" && !isOutside {
		f.noteGuidance(c.subject)
	}
	return Judged
}

func (c contract) judgeByJavaScript(f *Failure) {
	for _, unmet := range f.Seen.Event.Unmet {
		if unmet.False && unmet.Clause > 0 {
			breach{unmet.Clause, isFalse}.blame(f, c.subject.Target.Contract.Ensures[unmet.Clause-1].Text)
			return
		}
	}
}

// judgeByModel reports whether a compiled clause is false. It strikes from the event what JavaScript said of
// the clauses that the model has settled.
func (c contract) judgeByModel(f *Failure) bool {
	s, event := c.subject, &f.Seen.Event
	compiled, written := len(s.Target.Ensures), len(s.Target.Contract.Ensures)
	result, isValue := s.ModelValue(f.Runtime)
	if !isValue || s.Target.Stale || !s.Target.ModelJudgesInputs() || compiled < written {
		return false
	}
	settled := map[int]bool{}
	for i := range compiled {
		if !c.modelSpeaks(i, f.Args, result) {
			continue
		}
		switch verdict := askModel(s, i, f.Args, result); verdict {
		case holds:
			settled[i+1] = true
		case isFalse, isFalseOfModel:
			breach{i + 1, verdict}.blame(f, s.Target.EnsuresText(i))
			return true
		}
	}
	// Where the model has clauses of its own too, nothing says which is which.
	event.Unmet = slices.DeleteFunc(slices.Clone(event.Unmet), func(unmet runner.UnmetClause) bool {
		return settled[unmet.Clause] && (compiled == written || len(settled) == compiled)
	})
	return false
}

// modelSpeaks reports whether a compiled clause says more than JavaScript's. It does not where it may read an
// arbitrary value, nor for a theorem, which is about the JavaScript that it calls. There it only keeps the
// clause's own rounding out.
func (c contract) modelSpeaks(clause int, args []value.Value, result value.Value) bool {
	if c.subject.Target.ContractOnly == "" {
		return true
	}
	c.subject.Machine.Ensures(clause, args, result)
	_, isInexact := rt.TraceSummary()
	return isInexact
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
		NextStep: "Add an ensures clause to the source, or compare with the model too: " +
			"--checks contract,differential.",
	}
}

// unevaluatedClause warns of each clause that could not always be evaluated. An ensures clause
// that never could is an obstacle.
func (c contract) unevaluatedClause(calls Calls, warn func(string)) (never *report.Obstacle) {
	isWorthSaying := func(clause int) bool {
		needsALook := calls.Mendable[clause] || 2*calls.Unevaluated[clause] > calls.Judged
		return needsALook && c.subject.Job.MainCheck() == report.Contract // or the comparison covers those inputs
	}
	review := func(kind string, clauses []manifest.Clause, sign int) {
		for i, clause := range clauses {
			count, why := calls.Unevaluated[sign*(i+1)], ""
			if clause.Skipped != "" {
				why = " (" + clause.Skipped + ")"
			}
			if count > 0 && count >= calls.Judged && sign > 0 && never == nil {
				never = neverEvaluated(clause.Text, why)
			} else if isWorthSaying(sign * (i + 1)) {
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
