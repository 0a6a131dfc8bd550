// Triage turns the failures of a pass into findings:
//
//  1. The smallest witnesses of each bucket are run again alone.
//  2. One that fails alone is shrunk (simplify.go), confirmed on a new instance of the module, and given a cause.
//  3. One that does not may need earlier calls, which history.go looks for.
//  4. Of the findings with one category and cause, the simplest is kept.

package loop

import (
	"cmp"
	"slices"

	"xcheck/driver/data/job"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/cause"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/shrink"
)

// finding is a confirmed failure with its cause.
type finding struct {
	observation
	diagnosis cause.Diagnosis
	rank      shrink.Rank
}

// findings keeps the smallest witness of each category and cause.
type findings []finding

func (all findings) has(test func(finding) bool) bool { return slices.ContainsFunc(all, test) }

func (all *findings) add(f finding) {
	at := slices.IndexFunc(*all, func(known finding) bool {
		return known.Category == f.Category && known.diagnosis.Cause == f.diagnosis.Cause
	})
	if at < 0 {
		*all = append(*all, f)
	} else if cmp.Or(cmp.Compare(f.EarlierCalls, (*all)[at].EarlierCalls), f.rank.Cmp((*all)[at].rank)) < 0 {
		(*all)[at] = f
	}
}

// triage adds the findings to the lane's result.
func (p *pass) triage() (obstacle error) {
	found := p.found
	slices.SortStableFunc(p.buckets, func(a, b *bucket) int { return a.smallest[0].rank.Cmp(b.smallest[0].rank) })
	// Costly failures come last, since a graver finding can spare looking at them.
	for _, isCostly := range []bool{false, true} {
		for _, bucket := range p.buckets {
			if costly(&bucket.smallest[0].event) == isCostly {
				obstacle = cmp.Or(obstacle, p.examine(bucket, &found))
			}
		}
	}
	for _, failure := range p.history.untraced {
		obstacle = cmp.Or(obstacle, p.reproducer.trace(failure, &found))
	}
	for _, f := range found {
		p.result.Findings = append(p.result.Findings, job.Finding{Issue: p.issue(p.check, f), Size: f.rank.Parts, Contrast: p.locate(&f)})
	}
	return cmp.Or(p.reproducer.err, obstacle, p.unfinished(found))
}

func (p *pass) examine(bucket *bucket, found *findings) (obstacle error) {
	r := p.reproducer
	for i, w := range bucket.smallest {
		if w.category == report.InputDomain {
			found.add(r.unrepresentable(w.args))
			break
		}
		// A second witness is worth little when each look at it costs a timeout or a process.
		if costly(&w.event) && found.has(func(f finding) bool { return p.standsFor(f, &w) }) {
			break
		}
		if costly(&w.event) && r.followsDecisiveFailure(w, found) {
			continue
		}
		if w.undecided {
			w, obstacle = r.decide(w, obstacle)
		}
		if !w.undecided && !r.pursue(w, found) && i == 0 {
			obstacle = cmp.Or(obstacle, r.pursueState(bucket.first, p.history.before(bucket.first.position), found))
			if len(p.job.Accepted[w.category]) == 0 {
				break
			}
		}
	}
	return obstacle
}

// standsFor reports whether a finding makes a costly witness needless. One that ended in another way does
// so only if it fails the run, since the witness might.
func (l *lane) standsFor(f finding, w *witness) bool {
	endsAlike := f.event.Flags&costlyEnds == w.event.Flags&costlyEnds
	return costly(&f.event) && f.Category == w.category && !l.isAccepted(f) && (endsAlike || l.severity(&f.observation).Reaches(l.job.Settings.FailOn))
}

func (l *lane) isAccepted(f finding) bool {
	return slices.Contains(l.job.Accepted[f.Category], f.diagnosis.Cause)
}

// isDecisive reports whether a finding fails the run under every gate.
func (l *lane) isDecisive(f finding) bool {
	return !l.isAccepted(f) && l.severity(&f.observation) == report.High
}

// unfinished keeps a search that ended early from passing for a whole one.
func (p *pass) unfinished(found findings) error {
	explained := found.has(func(f finding) bool { return f.Category != report.InputDomain })
	switch {
	case p.stopped == nil || explained && p.budgetSpent && !p.droppedBatch:
		return nil
	case p.stopped.Has(runner.Rejected) && p.budgetSpent:
		p.warn("The search stopped early, because a clause is too slow to evaluate.")
		return nil
	case p.stopped.Has(runner.Rejected):
		return &report.Obstacle{
			ReasonCode: report.UnsupportedClause,
			Reason:     "The search stopped before it had run its cases, because a clause is too slow to evaluate.",
			NextStep:   "Bound the clause's quantifiers or the inputs, or give a longer --timeout.",
		}
	case explained:
		return &report.Obstacle{
			ReasonCode: report.SearchStopped,
			Reason:     "The search stopped before it had run its cases, after calls that hung, ended the process, recursed without end or returned huge values.",
			NextStep:   "Repair those calls, or keep their inputs out with a requires clause.",
		}
	}
	return &report.Obstacle{
		ReasonCode: report.WorkerFailed,
		Reason:     "The search stopped early, after calls that hung, ended the process or returned huge values. None of them could be confirmed as a failure.",
		NextStep:   "Run again on a quieter machine, or with a longer --timeout.",
	}
}

// costlyEnds are those that take a timeout or a process to see again.
const costlyEnds = runner.TimedOut | runner.Died | runner.StackOverflow

func costly(event *runner.Event) bool { return event.Has(costlyEnds) }

// pursue shrinks a witness, confirms it and explains it. It reports false when the witness
// does not fail alone.
func (r *reproducer) pursue(w witness, found *findings) bool {
	simpler, ranAway := r.simplerRunaway(w)
	if ranAway && r.same(simpler.args, w.args) {
		return r.pursueAsItIs(simpler, found)
	}
	isAlike := func(f finding) bool { return f.Category == w.category && !f.Returned }
	if ranAway && r.pursueAsItIs(simpler, found) && found.has(isAlike) {
		return true
	}
	// What is left is most likely a long loop on a large input. Each look at it would cost a timeout or a
	// process, and the run fails in any case.
	if ranAway && !r.isSmall(w.args) && found.has(r.isDecisive) {
		return true
	}
	return r.pursueAsItIs(w, found)
}

func (r *reproducer) pursueAsItIs(w witness, found *findings) bool {
	in := conditionsFor(testCase{w.args}, &w.event)
	start, ok := r.reproduce(w, in)
	if !ok {
		return false
	}
	if r.alreadyExplained(&start, in, *found) {
		return true
	}
	// Each try at a smaller hang costs a wait, which after the copy's shrinking only a graver finding would repay.
	isFinal := w.isShrunk && start.event.Has(runner.TimedOut|runner.Died) && r.severity(&start) == report.High
	smallest := start
	if !isFinal {
		smallest = r.shrink(start, in)
	}
	// Most witnesses end at a minimum that is already confirmed, so confirming comes last.
	if found.has(func(f finding) bool { return f.Category == start.Category && r.same(f.Args, smallest.Args) }) {
		return true
	}
	final, ok := r.confirm(smallest, in)
	if !ok && smallest.event.Has(runner.TimedOut) {
		final, ok = r.confirmLonger(smallest, start.Args, in)
	}
	if !ok || final.Category != start.Category {
		final, ok = r.confirm(start, in)
	}
	if !ok || final.hides(w.category) {
		return false
	}
	found.add(r.explain(final))
	return true
}

// alreadyExplained reports whether a failure shows firmly the cause of a finding whose witness is
// no less severe, and about as small. Shrinking it too would only give that finding again.
func (r *reproducer) alreadyExplained(o *observation, in conditions, found findings) bool {
	if len(found) == 0 || costly(&o.event) || in.repeats > 0 {
		return false
	}
	diagnosis, rank := r.subject(o).Diagnose(o.Observation), shrink.RankOf(r.space, o.Args)
	return diagnosis.Firm && found.has(func(f finding) bool {
		return f.Category == o.Category && f.diagnosis.Cause == diagnosis.Cause && f.rank.Cmp(rank) <= 0
	})
}

// reproduce sees a witness fail alone, in the worker that is at hand if it can.
func (r *reproducer) reproduce(w witness, in conditions) (observation, bool) {
	// A short wait will do for a hang too, since the finding is confirmed with the full one.
	if !w.event.Has(runner.Died) {
		o, failed := r.failing(testCase{w.args}, in)
		if failed && o.event.Flags&costlyEnds == w.event.Flags&costlyEnds && !o.hides(w.category) {
			return o, true
		}
	}
	o, failed := r.failing(testCase{w.args}, in.confirming())
	return o, failed && !o.hides(w.category)
}

// confirm sees a failure again on a new instance of the module. If there is a sign that its answer
// varies, a second one settles that.
func (r *reproducer) confirm(seen observation, in conditions) (observation, bool) {
	o, ok := seen, true
	if !seen.confirmed {
		o, ok = r.failing(seen.calls, in.confirming())
	}
	if ok && !o.Varies && !costly(&o.event) && (in.repeats > 0 || !sameAnswer(&o.event, &seen.event)) {
		again, observed := r.observe(o.calls, in.confirming())
		o.Varies = observed && !sameAnswer(&o.event, &again.event)
	}
	return o, ok
}

func (r *reproducer) same(args, other []value.Value) bool {
	return shrink.RankOf(r.space, args).Cmp(shrink.RankOf(r.space, other)) == 0
}

func (r *reproducer) explain(o observation) finding {
	return finding{observation: o, diagnosis: r.subject(&o).Diagnose(o.Observation), rank: shrink.RankOf(r.space, o.Args)}
}
