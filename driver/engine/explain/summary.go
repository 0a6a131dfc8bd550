package explain

import (
	"fmt"
	"strings"

	"xcheck/driver/data/report"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/triage"
)

// summary says in one sentence what was seen.
func (w writer) summary(issue *report.Issue, f *triage.Finding) string {
	failure := "throws"
	if f.Seen.Event.Has(runner.TimedOut) {
		failure = fmt.Sprintf("gives no result in %d ms", w.subject.Job.Settings.Timeout.Milliseconds())
	} else if f.Seen.Event.Has(runner.Died) || f.Seen.Event.Exited() {
		failure = "ends the process"
	}
	verified := "verified"
	if w.subject.Job.Unverified {
		verified = "unverified"
	}
	switch f.Category {
	case report.RuntimeTimeout, report.RuntimeThrew:
		return fmt.Sprintf("JavaScript %s where the %s model returns.", failure, verified)
	case report.OptionalPresence:
		return "JavaScript treats a property set to undefined differently from one left out, which the model cannot " +
			"tell apart."
	case report.InputMutation:
		if issue.Program != nil {
			return "JavaScript changes an argument that the model leaves as it was."
		}
		return "JavaScript changes its argument at " + f.Difference.Path + ", which the model leaves as it was."
	case report.ConsoleOutput:
		return "JavaScript writes to the console, which the model does not."
	case report.RepresentationMismatch:
		return "JavaScript has to round a verified input, and then returns a different result."
	case report.InputDomain:
		return fmt.Sprintf("The proof covers an input that JavaScript cannot hold: %s is %s.",
			issue.FormalPath, issue.FormalDisplay)
	case report.ProofDomainGap:
		return fmt.Sprintf("JavaScript accepts an input that the proof does not cover: %s is %s.",
			issue.RuntimePath, issue.RuntimeDisplay)
	case report.PostconditionViolation:
		if f.Returned && f.Clause == 0 {
			return "JavaScript returns a value that the model's result type does not have."
		}
		if !f.Returned && f.Clause > 0 {
			return fmt.Sprintf("JavaScript throws, and the clause `ensures %s` allows no failure on this input.",
				issue.PostconditionText)
		}
		if f.Returned {
			return brokenClause(issue, f)
		}
		return "JavaScript " + failure + " on an input that meets requires."
	}
	if f.ExtraField != "" {
		return fmt.Sprintf("JavaScript's result carries a field that the %s model's lacks.", verified)
	}
	if f.ChangedEarlier && f.Difference != nil {
		return "JavaScript changes an object that an earlier call returned, which in the model never changes."
	}
	if f.ChangedEarlier {
		return "JavaScript changes the object that the call before it returned, which in the model never changes."
	}
	if issue.ModelVaries {
		return fmt.Sprintf("JavaScript's result is none of those that the %s model can choose.", verified)
	}
	if issue.ModelFails {
		return fmt.Sprintf("JavaScript returns a result where the %s model fails, so it should throw.", verified)
	}
	d := issue.Difference
	if d != nil && len(w.target.Modified) > 0 && !strings.HasPrefix(d.Path, "result") {
		return fmt.Sprintf("JavaScript leaves %s with other contents than the %s model does.", d.Path, verified)
	}
	if d != nil && w.target.Method != "" && strings.HasPrefix(d.Path, "this") {
		return fmt.Sprintf("JavaScript leaves the object in a different state from the %s model.", verified)
	}
	return fmt.Sprintf("JavaScript returns a different result from the %s model.", verified)
}

// maxClauseShown keeps a summary on one line. A longer clause is given whole as the issue's Proof.
const maxClauseShown = 50

// brokenClause words a false ensures clause. On an input of the model it is read with the model's numbers and
// strings, so Node itself may find it true.
func brokenClause(issue *report.Issue, f *triage.Finding) string {
	clause := issue.PostconditionText
	if characters := []rune(clause); len(characters) > maxClauseShown {
		issue.Proof = fmt.Sprintf("The whole clause is `%s`.", clause)
		clause = string(characters[:maxClauseShown-1]) + "…"
	}
	if f.Seen.Call.Role == execute.Outside {
		return fmt.Sprintf("The clause `ensures %s` is false of what JavaScript returns.", clause)
	}
	return fmt.Sprintf("JavaScript's result breaks `ensures %s`, as the proof reads it.", clause)
}
