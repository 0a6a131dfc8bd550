// Package triage turns the failures of a campaign into findings:
//
//  1. The smallest witnesses of each bucket are run again alone.
//  2. One that fails alone is shrunk (simplify.go), confirmed on a new instance of the module, and given a cause.
//  3. One that does not may need earlier calls, which history.go looks for.
//  4. Of the findings with one category and cause, the best is kept.
//  5. Failures without a cause are told apart by their branches (branches.go).
//
// It reaches JavaScript only through an Executor, which its tests replace.
package triage

import (
	"cmp"
	"slices"

	"xcheck/driver/data/report"
	"xcheck/driver/engine/budget"
	"xcheck/driver/engine/campaign"
	"xcheck/driver/engine/check"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/policy"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/shrink"
	"xcheck/driver/engine/subject"
)

// Triage collects the findings of one campaign.
type Triage struct {
	subject    *subject.Subject
	gate       policy.Gate
	lab        *Lab
	simplifier *simplifier
	warn       func(string)

	found            findings
	lookedForSmaller bool // of an input with too many free choices
}

// New returns a triage without findings.
func New(lab *Lab, warn func(string)) *Triage {
	s := lab.subject
	return &Triage{subject: s, gate: lab.gate, lab: lab, simplifier: &simplifier{lab: lab, subject: s}, warn: warn}
}

// Sort implements campaign.Examiner.
func (t *Triage) Sort(f *check.Failure) string { return t.lab.forCauses(f).Sort(f.Symptoms) }

// MayBeAccepted implements campaign.Examiner.
func (t *Triage) MayBeAccepted(f *check.Failure) bool { return t.lab.mayBeAccepted(f) }

// FailsAlone implements campaign.Examiner.
func (t *Triage) FailsAlone(f *check.Failure) bool {
	_, fails := t.lab.failing(subject.Alone(f.Args), toRepeat(f), f.Category)
	return fails
}

// Run returns the findings, with those of any earlier call. The error says why they may not be all.
func (t *Triage) Run(failures campaign.Failures) (found []Finding, obstacle error) {
	buckets := failures.Buckets
	t.lab.share = t.subject.Budget.Share(1)
	defer func() { t.lab.share = budget.Share{} }()
	slices.SortStableFunc(buckets, func(a, b *campaign.Bucket) int { return a.Smallest[0].Cmp(b.Smallest[0]) })
	// Costly failures come last, since a graver finding can spare looking at them.
	for _, isCostly := range []bool{false, true} {
		for _, bucket := range buckets {
			if bucket.Smallest[0].Event.IsCostly() == isCostly && !t.hasSpent() {
				obstacle = cmp.Or(obstacle, t.examine(bucket, failures.History))
			}
		}
	}
	for _, untraced := range failures.History.Untraced {
		obstacle = cmp.Or(obstacle, t.trace(untraced))
	}
	for _, category := range report.Categories {
		t.separate(category, buckets)
		t.reportAccepted(category)
	}
	return t.found, cmp.Or(t.lab.Err, obstacle, t.unfinished(failures.Stop))
}

// hasSpent reports whether the remaining failures may go without a look. Short of a finding that fails the run,
// they are still looked at, though not shrunk.
func (t *Triage) hasSpent() bool {
	if !t.lab.share.IsSpent() || !t.found.has(t.fails) {
		return false
	}
	t.warn("The budget ran out before every failure had been looked at, so there may be more findings.")
	return true
}

func (t *Triage) unfinished(stop *policy.Stop) error {
	if stop == nil {
		return nil
	}
	var found []policy.Finding
	for _, f := range t.found {
		found = append(found, f.ForGate())
	}
	obstacle, warning := t.gate.Unfinished(*stop, found)
	if warning != "" {
		t.warn(warning)
	}
	if obstacle == nil {
		return nil
	}
	return obstacle
}

func (t *Triage) examine(bucket *campaign.Bucket, history *execute.History) (obstacle error) {
	for i, w := range bucket.Smallest {
		if w.Category == report.InputDomain {
			t.found.add(t.lab.explain(unrepresentable(t.subject, w.Args)))
			break
		}
		if t.gate.IsNote(w.Category) {
			return t.takeAsSeen(w, false)
		}
		// A second witness is worth little when each look at it costs a timeout or a process.
		if w.Event.IsCostly() && t.found.has(func(f Finding) bool { return t.standsFor(f, &w) }) {
			break
		}
		if w.Event.IsCostly() && t.followsDecisiveFailure(w) {
			continue
		}
		if w.Undecided {
			var undecided error
			w, undecided = t.decide(w)
			obstacle = cmp.Or(obstacle, undecided)
		}
		if !w.Undecided && !t.pursue(w) && i == 0 {
			obstacle = cmp.Or(obstacle, t.pursueState(bucket.First, history.Before(bucket.First.Position)))
			if !t.gate.MayAccept(w.Category) {
				break
			}
		}
	}
	return obstacle
}

// standsFor reports whether a finding makes a costly witness needless. One that passes the gate does so
// only for an overflow of the stack like its own, since a hang or a death may shrink to a graver one.
func (t *Triage) standsFor(f Finding, w *campaign.Witness) bool {
	ended := f.Seen.Event.Flags
	isAlike := ended.EndsLike(w.Event.Flags) && !ended.IsLoss() && f.Severity.Reaches(w.Severity)
	return ended.IsCostly() && f.Category == w.Category && (t.fails(f) || isAlike && !t.gate.Accepts(f.ForGate()))
}

func (t *Triage) fails(f Finding) bool { return t.gate.Fails(f.ForGate()) }

func (t *Triage) isDecisive(f Finding) bool { return t.gate.IsDecisive(f.ForGate()) }

// takeAsSeen makes a finding of a witness without running it again. That is all that a note is worth, and
// all that can be done for a failure which varies.
func (t *Triage) takeAsSeen(w campaign.Witness, varies bool) error {
	call, _ := t.lab.check.Prepare(w.Args, model.MaxFuel)
	seen := execute.Alone(&call, &w.Event)
	seen.Varies = varies
	j, err := t.lab.check.Judge(seen, check.Thorough)
	if f, failed := j.Failure(w.Category); failed {
		t.found.add(t.lab.explain(f))
	}
	return err
}

// pursue shrinks a witness, confirms it and explains it. It reports false when the witness
// does not fail alone.
func (t *Triage) pursue(w campaign.Witness) bool {
	simpler, ranAway := w, false
	if w.Event.IsLoss() && !t.gate.MayAccept(w.Category) {
		simpler.Args, ranAway = t.simplifier.shrinkRunaway(w.Args)
	}
	if !ranAway {
		return t.pursueAsItIs(w, false)
	}
	failsAlone := t.pursueAsItIs(simpler, true)
	isAlike := func(f Finding) bool { return f.Category == w.Category && !f.Returned }
	switch {
	case shrink.Same(t.subject.Space, simpler.Args, w.Args):
		return failsAlone
	case failsAlone && t.found.has(isAlike):
		return true
	case !t.subject.Space.IsSmall(w.Args) && t.found.has(t.isDecisive):
		// What is left is most likely a long loop on a large input. Each look at it would cost a timeout or a
		// process, and the run fails in any case.
		return true
	}
	return t.pursueAsItIs(w, false)
}

// pursueAsItIs is pursue without the instrumented copy. isShrunk says that the witness comes from that.
func (t *Triage) pursueAsItIs(w campaign.Witness, isShrunk bool) bool {
	in := execute.ToRepeat(0, w.Event.Flags)
	first := in
	if isShrunk && !t.subject.Space.HasCountingNumber(w.Args) { // it is likely to stay as it is, and need the full wait
		first = in.Confirming()
	}
	start, ok := t.lab.reproduce(w, first)
	if !ok {
		return false
	}
	if t.isAlreadyExplained(&start, in) {
		return true
	}
	smallest := start
	// Each try at a smaller hang costs a wait, which after the copy's shrinking only a graver finding would repay.
	// A failure with nothing to excuse it has the highest severity that such an input can give.
	isGravest := start.Severity == policy.Severity(policy.Failure{Outside: start.Seen.Call.Role == execute.Outside})
	if isFinal := isShrunk && start.Seen.Event.IsLoss() && isGravest; !isFinal {
		smallest = t.simplifier.shrink(start, in)
	}
	// Most witnesses end at a minimum that is already confirmed, so confirming comes last.
	isKnown := func(f Finding) bool {
		return f.Category == start.Category && shrink.Same(t.subject.Space, f.Args, smallest.Args)
	}
	if t.found.has(isKnown) {
		return true
	}
	final, ok := t.lab.confirm(smallest, in)
	if !ok && smallest.Seen.Event.Has(runner.TimedOut) {
		final, ok = t.lab.confirmLonger(smallest, start.Args, in)
	}
	if !ok || final.Category != start.Category || !final.Severity.Reaches(start.Severity) {
		final, ok = t.lab.confirm(start, in)
	}
	if ok {
		t.found.add(t.lab.explain(final))
	}
	return ok
}

// isAlreadyExplained reports whether a failure shows firmly the cause of a finding whose witness is
// no less severe, and about as small. Shrinking it too would only give that finding again.
func (t *Triage) isAlreadyExplained(start *check.Failure, in execute.Isolation) bool {
	if len(t.found) == 0 || start.Seen.Event.IsCostly() || in.Repeats > 0 {
		return false
	}
	own := Finding{Failure: *start, Diagnosis: t.lab.diagnose(start), Rank: shrink.RankOf(t.subject.Space, start.Args)}
	return own.Diagnosis.Firm && t.found.has(func(f Finding) bool {
		return f.Category == own.Category && f.Diagnosis.Cause == own.Diagnosis.Cause && f.cmp(own) <= 0
	})
}
