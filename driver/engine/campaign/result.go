package campaign

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/engine/calltext"
	"xcheck/driver/engine/subject"
)

const (
	// fewCases is too few for a clean verdict when more than that were skipped.
	fewCases = 100
	// fewInputs is the same for different inputs: repeats of a trivial one show nothing.
	fewInputs = 10
)

// record writes the counts into the lane's result. The main check's stand for the target.
func (c *Campaign) record() {
	r, t, execution := c.config.Result, c.tally, c.stream.Execution()
	if !c.isMainCheck() {
		execution.Entered = nil // a helper that only the clauses call is no part of the target
	}
	r.Execution.Add(execution)
	r.SavedCases += t.savedCases
	r.UncountedCases += t.uncountedCases
	if c.config.Check.Name == report.Contract && len(c.subject.Job.Checks()) > 1 {
		r.ContractCases = t.cases
	}
	if !c.isMainCheck() {
		return
	}
	r.Cases, r.Distinct, r.InputSize, r.Exhaustive = t.cases, t.different(), t.inputSize, t.exhaustive
	r.Calls, r.Skipped = t.sequenceCalls, t.skipped+c.search.Spent
	r.Rejected, r.Reached = c.search.Rejected[1:], c.search.Reached()
	if t.exhaustive {
		r.Distinct = t.cases
	}
	if t.cutShort && t.cases > 0 {
		const sentence = "The search spent its budget on %d of %d cases, which are costly to find or to run."
		r.Warn(fmt.Sprintf(sentence, t.cases, c.wanted))
	}
}

// scratchPlace matches where Dafny says that an `expect` failed: in a file that the user never sees.
var scratchPlace = regexp.MustCompile(`^model\.dfy\(\d+,\d+\): `)

// Gap says why a campaign that found nothing is not clean, if there is a reason.
func (c *Campaign) Gap() *report.Obstacle {
	s, t := c.subject, c.tally
	ofCheck := cmp.Or(c.config.Check.Gap(t.calls, c.config.Result.Warn), t.unperformedOperation())
	switch fault, patched := c.search.Fault, c.stream.Patched(); {
	case fault != nil:
		call, why := calltext.Brief(s.Types, s.Target, fault.Args), scratchPlace.ReplaceAllString(fault.Panic, "")
		return &report.Obstacle{
			ReasonCode: report.ModelFailed,
			Reason:     fmt.Sprintf("The model failed on %s: %s.", call, why),
			NextStep:   "Verify the model. If it verifies, look for an assumption that is false on this input.",
		}
	case patched != "":
		return &report.Obstacle{
			ReasonCode: report.PatchedBuiltins,
			Reason: "The code changed the built-in " + patched +
				", so later calls did not run as they would alone.",
			NextStep: "Remove the change. A write through a key such as __proto__ is a common source.",
		}
	case c.reviewer.opaque != nil:
		return opaqueInput(s, c.reviewer.opaque)
	case ofCheck != nil:
		return ofCheck
	}
	few := t.tooFew(c.search.Spent, c.config.Result.Warn)
	if few != nil || !t.cutShort || t.cases >= min(fewCases, c.wanted) {
		return few
	}
	return &report.Obstacle{
		ReasonCode: report.BudgetSpent,
		Reason:     fmt.Sprintf("Its cases are so costly to find or to run that the budget paid for only %d.", t.cases),
		NextStep:   "Bound the inputs with a requires clause or --max-int, or give it longer with --time.",
	}
}

// opaqueInput is the obstacle of a call that failed on a stand-in. The code may be right or wrong there, so
// even one such call keeps the target from being clean.
func opaqueInput(s *subject.Subject, w *Witness) *report.Obstacle {
	example := " It fails on " + calltext.Brief(s.Types, s.Target, w.Args)
	if firstLine, _, _ := strings.Cut(w.Event.Error, "\n"); firstLine != "" {
		example += " with " + jsvalue.Quote(firstLine)
	}
	if s.Target.Method != "" {
		return &report.Obstacle{
			ReasonCode: report.OpaqueInput,
			Reason: "The method uses a field that the model lacks or leaves opaque. xcheck sets the model's fields, " +
				"and does not run the constructor." + example + ".",
			NextStep: "Declare the field in the class itself, without #, and with a type that the model has.",
		}
	}
	return &report.Obstacle{
		ReasonCode: report.OpaqueInput,
		Reason: "The code seems to use an argument whose type the model leaves opaque, so that xcheck cannot make one." +
			example + ".",
		NextStep: "Mend that call if a real argument would fail too. Otherwise give the parameter a type that the " +
			"model describes, as with //@ declare-type.",
	}
}

// tooFew says why the cases are too few for a verdict, if they are. The model ran out of fuel on spent inputs.
func (t *tally) tooFew(spent int, warn func(string)) *report.Obstacle {
	skipped, different := t.skipped+spent, t.different()
	if t.exhaustive {
		skipped = 0
	}
	switch {
	case t.cases < fewCases && skipped > t.cases || different < fewInputs && skipped > different:
		return &report.Obstacle{
			ReasonCode: report.MostlySkipped,
			Reason: fmt.Sprintf("Only %d different inputs were compared, and %d were skipped: the model ran out of "+
				"fuel, or had too many free choices.", different, skipped),
			NextStep: "Bound the inputs with a requires clause or --max-int.",
		}
	case skipped > t.cases:
		warn("Most accepted inputs were skipped, as too costly for the model.")
	case skipped > 0 && different < fewCases:
		warn(fmt.Sprintf("Only %d different inputs were compared. Others were too costly for the model.", different))
	case t.cases == 0:
		return &report.Obstacle{
			ReasonCode: report.NoAcceptedInput,
			Reason:     "No input that was tried meets the requires clauses.",
			NextStep:   "Check that they can be met within the domain, or search longer with --cases or --time.",
		}
	}
	return nil
}
