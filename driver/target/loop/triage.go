package loop

import (
	"cmp"
	"slices"
	"strings"

	"xcheck/driver/data/job"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/rt"
	"xcheck/driver/target/cause"
	"xcheck/driver/target/model"
	"xcheck/driver/target/runner"
	"xcheck/driver/target/shrink"
	"xcheck/driver/target/space"
)

const (
	// chanceRepeats is how often a call that uses the clock or chance is repeated to see it fail.
	chanceRepeats = 300
	// A shrinking ends after this many calls that hang, or this many new processes.
	maxShrinkHangs  = 4
	maxShrinkStarts = 30
)

// finding is a confirmed failure with its cause.
type finding struct {
	sighting
	diagnosis cause.Diagnosis
	rank      shrink.Rank
}

// findings keeps the smallest witness of each category and cause.
type findings []finding

func (all findings) index(category report.Category, cause string) int {
	return slices.IndexFunc(all, func(f finding) bool { return f.Category == category && f.diagnosis.Cause == cause })
}

func (all findings) has(test func(finding) bool) bool { return slices.ContainsFunc(all, test) }

func (all *findings) add(f finding) {
	if at := all.index(f.Category, f.diagnosis.Cause); at < 0 {
		*all = append(*all, f)
	} else if cmp.Or(cmp.Compare(f.EarlierCalls, (*all)[at].EarlierCalls), f.rank.Cmp((*all)[at].rank)) < 0 {
		(*all)[at] = f
	}
}

// triage turns the buckets into findings of the lane.
func (p *pass) triage(b *lab) (obstacle error) {
	var found findings
	slices.SortStableFunc(p.buckets, func(a, b *bucket) int { return a.smallest[0].rank.Cmp(b.smallest[0].rank) })
	for _, bucket := range p.buckets {
		obstacle = cmp.Or(obstacle, p.examine(b, bucket, &found))
	}
	for _, trail := range p.history.trails {
		obstacle = cmp.Or(obstacle, b.follow(trail, &found))
	}
	for _, f := range found {
		p.result.Findings = append(p.result.Findings, job.Finding{Issue: p.issue(f), Size: f.rank.Parts})
	}
	return cmp.Or(b.err, obstacle, p.unfinished(found))
}

func (p *pass) examine(b *lab, bucket *bucket, found *findings) (obstacle error) {
	for i, w := range bucket.smallest {
		if w.category == report.InputDomain {
			found.add(b.unrepresentable(w.args))
			break
		}
		// A second witness is worth little when each look at it costs a timeout or a process.
		if costly(&w.event) && found.has(func(f finding) bool { return costly(&f.event) && f.Category == w.category }) {
			break
		}
		if w.undecided {
			w, obstacle = b.decide(w, obstacle)
		}
		if !w.undecided && !b.pursue(w, found) && i == 0 {
			return b.pursueState(bucket.first, p.history.before(bucket.first.position), found)
		}
	}
	return obstacle
}

// unfinished keeps a search that ended early from passing for a whole one.
func (p *pass) unfinished(found findings) error {
	switch {
	case p.stopped == nil || found.has(func(f finding) bool { return f.Category != report.InputDomain }):
		return nil
	case p.stopped.Has(runner.Rejected):
		p.warn("The search stopped early, because a clause is too slow to evaluate.")
		return nil
	}
	return &report.Obstacle{
		ReasonCode: report.WorkerFailed,
		Reason:     "The search stopped early, after calls that hung, ended the process or returned huge values. None of them could be confirmed as a failure.",
		NextStep:   "Run again on a quieter machine, or with a longer --timeout.",
	}
}

func overflowed(event *runner.Event) bool {
	return strings.Contains(event.Error, "Maximum call stack size exceeded")
}

func costly(event *runner.Event) bool {
	return event.Has(runner.TimedOut|runner.Died) || overflowed(event)
}

// settingFor returns how to repeat what an event shows.
func settingFor(event *runner.Event) setting {
	// How deep the stack goes depends on what has been optimised, so only a new process repeats it.
	in := setting{fresh: overflowed(event)}
	if event.Has(runner.UsedRandom | runner.UsedClock) {
		in.repeats = chanceRepeats
	}
	return in
}

// pursue shrinks a witness, confirms it in a fresh worker and explains it. It reports false when
// the witness does not fail alone.
func (b *lab) pursue(w witness, found *findings) bool {
	b.usual = settingFor(&w.event)
	start, ok := b.reproduce(w)
	if !ok {
		return false
	}
	smallest := b.shrink(start, b.usual)
	// Most witnesses end at a minimum that is already confirmed, so a new process comes last.
	if found.has(func(f finding) bool { return f.Category == start.Category && b.same(f.Args, smallest.Args) }) {
		return true
	}
	final, ok := b.confirm(smallest)
	if !ok || final.Category != start.Category {
		final, ok = b.confirm(start)
	}
	if ok {
		found.add(b.explain(final))
	}
	return ok
}

// reproduce sees a witness fail in the lab, in the worker that is at hand if it can.
func (b *lab) reproduce(w witness) (sighting, bool) {
	if !costly(&w.event) {
		if s, ok := b.failing(w.args, b.usual); ok && !costly(&s.event) {
			return s, true
		}
	}
	return b.failing(w.args, b.usual.confirming())
}

// confirm sees a failure again in a fresh worker. If there is a sign that its answer varies, a
// second one settles that.
func (b *lab) confirm(seen sighting) (s sighting, ok bool) {
	in := b.usual.confirming()
	if s, ok = seen, true; !seen.confirmed {
		s, ok = b.failing(seen.Args, in)
	}
	if ok && !s.Varies && !costly(&s.event) && (in.repeats > 0 || !sameAnswer(&s.event, &seen.event)) {
		again, observed := b.observe(s.Args, in)
		s.Varies = observed && !sameAnswer(&s.event, &again.event)
	}
	return s, ok
}

func (b *lab) same(args, other []value.Value) bool {
	return shrink.RankOf(b.space, args).Cmp(shrink.RankOf(b.space, other)) == 0
}

func (b *lab) explain(s sighting) finding {
	return finding{sighting: s, diagnosis: b.subject().Diagnose(s.Observation), rank: shrink.RankOf(b.space, s.Args)}
}

// shrink keeps the category, and the cause too once the witness itself shows one.
func (b *lab) shrink(start sighting, in setting) (smallest sighting) {
	kept := cause.Diagnosis{}
	if !costly(&start.event) && !in.fresh && in.repeats == 0 {
		kept = b.subject().Diagnose(start.Observation)
	}
	smallest = start
	shrink.Minimize(start.Args, shrink.Options{
		Space:     b.space,
		Precision: space.Precision(start.trial.rounded != nil),
		Coarse:    costly(&start.event),
		Stop:      b.budget(maxShrinkStarts),
		Try: func(args []value.Value) shrink.Verdict {
			s, ok := b.observe(args, in)
			switch {
			case !ok:
				return shrink.Rejected
			case s.Category != start.Category || s.standing != compared || s.Returned != start.Returned ||
				kept.Firm && b.subject().Diagnose(s.Observation).Cause != kept.Cause:
				return shrink.Passes
			}
			smallest = s
			return shrink.Fails
		},
	})
	return smallest
}

// unrepresentable shrinks an accepted input that JavaScript cannot hold. It needs no worker.
func (b *lab) unrepresentable(args []value.Value) finding {
	args = shrink.Minimize(args, shrink.Options{Space: b.space, Precision: space.Exact, Try: func(args []value.Value) shrink.Verdict {
		if b.machine.Accept(args, rt.Options{Fuel: probeFuel}).Status != model.Done {
			return shrink.Rejected
		}
		if _, changed := b.space.Rounded(args); changed {
			return shrink.Fails
		}
		return shrink.Passes
	}})
	return b.explain(sighting{Observation: cause.Observation{Args: args, Category: report.InputDomain}})
}
