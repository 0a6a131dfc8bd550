package loop

import (
	"fmt"
	"math"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/target/runner"
	"xcheck/js/node"
)

const (
	// distinctLimit is where the count of different inputs stops, so that memory does not grow.
	distinctLimit = 1 << 15
	// fewCases is too few for a clean verdict when more than that were skipped.
	fewCases = 100
	// fewInputs is the same for different inputs: repeats of a trivial one show nothing.
	fewInputs = 10
)

// standing is whether a trial said anything about the JavaScript.
type standing uint8

const (
	compared  standing = iota
	refused            // by requires, as JavaScript evaluates it
	opened             // the code looked inside an opaque value
	undecided          // the model has too many free choices to try
)

// tally counts what a pass has done.
type tally struct {
	cases, savedCases, skipped, opened int
	failures, inputSize                int
	exhaustive, cutShort               bool
	distinct                           distinctSet
	// called counts the calls of a contract check, and unknown how often each clause had no value.
	called  int
	unknown map[int]int
}

func (t *tally) count(role role, standing standing) {
	if standing == compared {
		t.called++
	}
	switch {
	case role == saved && standing == compared:
		t.savedCases++
	case role != counted:
	case standing == compared:
		t.cases++
	case standing == opened:
		t.opened++
		t.skipped++
	default:
		t.skipped++
	}
}

func (t *tally) doubt(doubts []runner.Doubt) {
	for _, doubt := range doubts {
		if !doubt.False {
			if t.unknown == nil {
				t.unknown = map[int]int{}
			}
			t.unknown[doubt.Clause]++
		}
	}
}

// distinctSet counts different inputs by their hashes.
type distinctSet struct {
	hashes []uint64
	count  int
}

func (d *distinctSet) add(input node.Frame) {
	if d.count == distinctLimit {
		return
	}
	const multiplier = 0x9e3779b97f4a7c15
	hash := uint64(multiplier)
	for _, slot := range input.Slots {
		hash = (hash ^ math.Float64bits(slot)) * multiplier
		hash ^= hash >> 29
	}
	for _, unit := range input.Text {
		hash = (hash ^ uint64(unit)) * multiplier
	}
	if d.hashes == nil {
		d.hashes = make([]uint64, 2*distinctLimit)
	}
	hash = (hash^hash>>32)*multiplier | 1
	for at := hash >> 32; d.hashes[at%(2*distinctLimit)] != hash; at++ {
		if slot := &d.hashes[at%(2*distinctLimit)]; *slot == 0 {
			*slot = hash
			d.count++
			return
		}
	}
}

// record writes the counts into the lane's result. The main check's stand for the target.
func (p *pass) record() {
	r := &p.result
	r.SavedCases += p.savedCases
	if p.check == report.Contract && len(p.job.Checks()) > 1 {
		r.ContractCases = p.cases
	}
	if p.check != p.job.MainCheck() {
		return
	}
	r.Cases, r.InputSize, r.Exhaustive = p.cases, p.inputSize, p.exhaustive
	r.Skipped = p.skipped + p.search.Spent
	r.Rejected, r.Reached = p.search.Rejected[1:], p.search.Reached()
	if r.Distinct = min(p.distinct.count, p.cases); p.exhaustive {
		r.Distinct = p.cases
	}
	if p.cutShort && p.cases > 0 {
		p.warn("The search stopped short of its cases, because they are costly to run or to find.")
	}
}

// obstacle says why a pass that found nothing is not clean, if there is a reason.
func (p *pass) obstacle(patched string) error {
	skipped := p.skipped + p.search.Spent
	different, unknown := min(p.distinct.count, p.cases), p.unknownClause()
	if p.exhaustive {
		skipped = 0
	}
	switch fault := p.search.Fault; {
	case fault != nil:
		return &report.Obstacle{
			ReasonCode: report.ModelFailed,
			Reason:     fmt.Sprintf("The model failed on %s: %s.", p.call(fault.Args), fault.Panic),
			NextStep:   "Verify the model. If it verifies, look for an assumption that is false on this input.",
		}
	case patched != "":
		return &report.Obstacle{
			ReasonCode: report.PatchedBuiltins,
			Reason:     fmt.Sprintf("The code changed the built-in %s, so later calls did not run as they would alone.", patched),
			NextStep:   "Remove the change. A write through a key such as __proto__ is a common source.",
		}
	case p.opened > p.cases && p.target.Method != "":
		return &report.Obstacle{
			ReasonCode: report.OpaqueInput,
			Reason:     "The method uses a field that the model lacks or leaves opaque. xcheck sets the model's fields, and does not run the constructor.",
			NextStep:   "Declare the field in the class itself, without #, and with a type that the model has.",
		}
	case p.opened > p.cases:
		return &report.Obstacle{
			ReasonCode: report.OpaqueInput,
			Reason:     "The code looks inside an argument whose type the model leaves opaque, so xcheck cannot make one.",
			NextStep:   "Give the parameter a type that LemmaScript models, or declare one with //@ declare-type.",
		}
	case unknown != nil:
		return unknown
	case p.target.ContractOnly != "" && len(p.target.Contract.Ensures) == 0:
		return &report.Obstacle{
			ReasonCode: report.NoContract,
			Reason:     "The model has no single result to compare, and the source has no ensures clause to check in its place.",
			NextStep:   "Add an ensures clause, or remove the havoc or extern.",
		}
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
			NextStep:   "Check that they can be met within the domain, or search longer with --time.",
		}
	}
	return nil
}

// unknownClause warns of each clause that could not always be evaluated. One that never could is
// an obstacle.
func (p *pass) unknownClause() (never *report.Obstacle) {
	name := func(kind string, clauses []manifest.Clause, sign int) {
		for i, clause := range clauses {
			count := p.unknown[sign*(i+1)]
			why := ""
			if clause.Skipped != "" {
				why = " (" + clause.Skipped + ")"
			}
			if count > 0 && count >= p.called && sign > 0 && never == nil {
				never = &report.Obstacle{
					ReasonCode: report.UnsupportedClause,
					Reason:     fmt.Sprintf("The clause `%s %s` cannot be evaluated in JavaScript%s.", kind, clause.Text, why),
					NextStep:   "Bound its quantifiers, and define its helpers in TypeScript or as compilable Dafny.",
				}
			} else if count > 0 {
				p.warn(fmt.Sprintf("The clause `%s %s` could not be evaluated on some inputs%s.", kind, clause.Text, why))
			}
		}
	}
	name("requires", p.target.Contract.Requires, -1)
	name("ensures", p.target.Contract.Ensures, 1)
	return never
}
