package loop

import (
	"fmt"
	"regexp"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/space"
)

const (
	// fewCases is too few for a clean verdict when more than that were skipped.
	fewCases = 100
	// fewInputs is the same for different inputs: repeats of a trivial one show nothing.
	fewInputs = 10
)

// tally counts what a pass has done.
type tally struct {
	cases, uncountedCases, savedCases, skipped, opaque int
	inputSize                                          int
	distinct                                           distinctSet
	// decisiveFailures are those that fail the run under any exceptions and any gate.
	decisiveFailures, endlessRecursions int
	// hasWrongAnswer says that one of them took no timeout or process.
	hasWrongAnswer bool
	// lowFailures counts, by magnitude, those on inputs that make any finding low.
	lowFailures [space.Extreme + 1]int

	exhaustive  bool // every input of the domain ran
	budgetSpent bool // the counted cases have all run
	cutShort    bool // they were too costly for that
	// called counts the calls of a contract check, and unevaluated how often each clause had no value.
	called      int
	unevaluated map[int]int
	// performed holds the operations of a class or reducer that have been sent to JavaScript, and
	// sequenceCalls counts their calls in the counted cases.
	performed     map[*manifest.Operation]bool
	sequenceCalls int
}

func (t *tally) count(role role, status status) {
	if status == compared {
		t.called++
	}
	switch {
	case role == saved && status == compared:
		t.savedCases++
	case role != counted && status == compared:
		t.uncountedCases++
	case role != counted:
	case status == compared:
		t.cases++
	case status == opaque:
		t.opaque++
		t.skipped++
	default:
		t.skipped++
	}
}

func (t *tally) noteUnevaluated(clauses []runner.UnmetClause) {
	for _, unmet := range clauses {
		if !unmet.False {
			if t.unevaluated == nil {
				t.unevaluated = map[int]int{}
			}
			t.unevaluated[unmet.Clause]++
		}
	}
}

// record writes the counts into the lane's result. The main check's stand for the target.
func (p *pass) record() {
	r := &p.result
	r.SavedCases += p.savedCases
	r.UncountedCases += p.uncountedCases
	if p.check.name() == report.Contract && len(p.job.Checks()) > 1 {
		r.ContractCases = p.cases
	}
	if p.check.name() != p.job.MainCheck() {
		return
	}
	r.Cases, r.InputSize, r.Exhaustive = p.cases, p.inputSize, p.exhaustive
	r.Calls = p.sequenceCalls
	r.Skipped = p.skipped + p.search.Spent
	r.Rejected, r.Reached = p.search.Rejected[1:], p.search.Reached()
	r.Distinct = min(p.distinct.count(), p.cases)
	if p.exhaustive {
		r.Distinct = p.cases
	}
	if p.cutShort && p.cases > 0 {
		p.warn("The search stopped short of its cases, because they are costly to run or to find.")
	}
}

// obstacle says why a pass that found nothing is not clean, if there is a reason.
func (p *pass) obstacle() error {
	skipped := p.skipped + p.search.Spent
	different, ofCheck := min(p.distinct.count(), p.cases), p.check.obstacle(p)
	if p.exhaustive {
		skipped = 0
	}
	switch fault := p.search.Fault; {
	case fault != nil:
		return &report.Obstacle{
			ReasonCode: report.ModelFailed,
			Reason:     fmt.Sprintf("The model failed on %s: %s.", p.callText(fault.Args), scratchPlace.ReplaceAllString(fault.Panic, "")),
			NextStep:   "Verify the model. If it verifies, look for an assumption that is false on this input.",
		}
	case p.patched != "":
		return &report.Obstacle{
			ReasonCode: report.PatchedBuiltins,
			Reason:     fmt.Sprintf("The code changed the built-in %s, so later calls did not run as they would alone.", p.patched),
			NextStep:   "Remove the change. A write through a key such as __proto__ is a common source.",
		}
	case p.opaque > p.cases && p.target.Method != "":
		return &report.Obstacle{
			ReasonCode: report.OpaqueInput,
			Reason:     "The method uses a field that the model lacks or leaves opaque. xcheck sets the model's fields, and does not run the constructor.",
			NextStep:   "Declare the field in the class itself, without #, and with a type that the model has.",
		}
	case p.opaque > p.cases:
		return &report.Obstacle{
			ReasonCode: report.OpaqueInput,
			Reason:     "The code looks inside an argument whose type the model leaves opaque, so xcheck cannot make one.",
			NextStep:   "Give the parameter a type that LemmaScript models, or declare one with //@ declare-type.",
		}
	case ofCheck != nil:
		return ofCheck
	case p.cases < fewCases && skipped > p.cases || different < fewInputs && skipped > different:
		return &report.Obstacle{
			ReasonCode: report.MostlySkipped,
			Reason:     fmt.Sprintf("Only %d different inputs were compared, and %d were skipped: the model ran out of fuel, or had too many free choices.", different, skipped),
			NextStep:   "Bound the inputs with a requires clause or --max-int.",
		}
	case skipped > p.cases:
		p.warn("Most accepted inputs were skipped, as too costly for the model.")
	case skipped > 0 && different < fewCases:
		p.warn(fmt.Sprintf("Only %d different inputs were compared. Others were too costly for the model.", different))
	case p.cases == 0:
		return &report.Obstacle{
			ReasonCode: report.NoAcceptedInput,
			Reason:     "No input that was tried meets the requires clauses.",
			NextStep:   "Check that they can be met within the domain, or search longer with --cases or --time.",
		}
	}
	return nil
}

// scratchPlace matches where Dafny says that an `expect` failed: in a file that the user never sees.
var scratchPlace = regexp.MustCompile(`^model\.dfy\(\d+,\d+\): `)
