// Triage turns the failures of a pass into findings:
//
//  1. The smallest witnesses of each bucket are run again alone.
//  2. One that fails alone is shrunk, confirmed on a new instance of the module, and given a cause.
//  3. One that does not may need earlier calls, which history.go looks for.
//  4. Of the findings with one category and cause, the simplest is kept.

package loop

import (
	"cmp"
	"slices"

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

// A shrinking ends after this many calls that hang, this many new instances of the module, or this much fuel.
// A sum in a loop shrinks toward small terms and millions of turns, and each try then takes all the fuel of a case.
const (
	maxShrinkHangs  = 4
	maxShrinkStarts = 30
	maxShrinkFuel   = 10 * model.MaxFuel
)

// A simpler witness may take the model fuelGrowth times as long as the first, or leastShrinkFuel.
const (
	fuelGrowth      = 4
	leastShrinkFuel = 20 * space.OrdinaryCount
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
	// Hangs and deaths come last, since a graver finding can spare looking at them.
	for _, losesProcess := range []bool{false, true} {
		for _, bucket := range p.buckets {
			if bucket.smallest[0].event.Has(runner.TimedOut|runner.Died) == losesProcess {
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
		if costly(&w.event) && found.has(func(f finding) bool { return costly(&f.event) && f.Category == w.category && !p.isAccepted(f) }) {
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
	case p.stopped == nil || explained && p.budgetSpent:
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

// mayBeAccepted reports whether xcheck.toml accepts a cause that the failure's own evidence allows.
func (r *reproducer) mayBeAccepted(o *observation) bool {
	accepted := r.job.Accepted[o.Category]
	return len(accepted) > 0 && r.subject(o).Allows(o.Observation, accepted)
}

// shrink simplifies the last call. It keeps the category, and the cause too once the witness itself
// shows one. A failure that is not accepted never shrinks into one that is.
func (r *reproducer) shrink(start observation, in conditions) observation {
	kept := cause.Diagnosis{}
	if !costly(&start.event) && !in.fresh && in.repeats == 0 {
		kept = r.subject(&start).Diagnose(start.Observation)
	}
	if !costly(&start.event) {
		in.fuel = min(max(fuelGrowth*start.call.fuel, leastShrinkFuel), model.MaxFuel)
	}
	staysUnaccepted := !r.mayBeAccepted(&start)
	sameFailure := func(o *observation) bool {
		switch {
		case o.Category != start.Category || o.status != compared || o.Returned != start.Returned:
			return false
		case kept.Firm && r.subject(o).Diagnose(o.Observation).Cause != kept.Cause:
			return false
		}
		return !staysUnaccepted || !r.mayBeAccepted(o)
	}
	isDueToRounding := kept.Firm && kept.NeedsInexactStep && start.Trace.Inexact != nil
	followsModel := isDueToRounding && r.roundsAsTheModel(&start)
	smallest, mayHang, isSpent := start, r.hangTest(&start), r.budget(maxShrinkStarts)
	// Where filling the heap outlasts the short wait of a try, no try can repeat the failure.
	diesTooSlowly := false
	shrink.Minimize(start.Args, shrink.Options{
		Space:     r.space,
		Precision: space.Precision(start.call.rounded != nil),
		Coarse:    costly(&start.event),
		Stop:      func() bool { return diesTooSlowly || isSpent() },
		Try: func(args []value.Value) shrink.Verdict {
			rt.StartRecycling()
			defer rt.StopRecycling()
			if isDueToRounding && r.survivesRounding(args, in, followsModel) || mayHang(args) {
				return shrink.Passes
			}
			o, ok := r.observe(start.calls.withLast(args), in)
			if o.event.Has(runner.TimedOut) {
				r.slowTries, diesTooSlowly = append(r.slowTries, args), start.event.Has(runner.OutOfMemory)
			}
			switch {
			case !ok:
				return shrink.Rejected
			case !sameFailure(&o):
				return shrink.Passes
			}
			smallest = o
			return shrink.Fails
		},
	})
	return smallest
}

// roundsAsTheModel reports whether JavaScript gave what the model gives when it rounds each step.
func (r *reproducer) roundsAsTheModel(o *observation) bool {
	if o.Category != report.ResultMismatch || !o.Returned {
		return false
	}
	rounded, outcome := r.machine.Run(o.Args, rt.Options{Round: true})
	return outcome.Status == model.Done && r.types.Equal(r.target.Result, rounded, o.Runtime)
}

// survivesRounding reports whether the model accepts an input, and doubles hold each of its steps. Where
// JavaScript follows the model's steps, it is enough that rounding them leaves the result as it is.
func (r *reproducer) survivesRounding(args []value.Value, in conditions, followsModel bool) bool {
	var exact, rounded value.Value
	options := rt.Options{Fuel: cmp.Or(in.fuel, model.MaxFuel)}
	run := func(result *value.Value) bool {
		return r.machine.Accept(args, rt.Options{Fuel: options.Fuel}).Status == model.Done && r.machine.Call(options, result, nil).Status == model.Done
	}
	if r.outside(r.target.Params, args) || !run(&exact) {
		return false
	}
	if rt.Traced().Inexact == nil {
		return true
	}
	options.Round = true
	if !followsModel || !run(&rounded) || !r.types.Equal(r.target.Result, exact, rounded) {
		return false
	}
	_, isInexact := r.space.Rounded(args)
	return !isInexact
}

// unrepresentable shrinks an accepted input that JavaScript cannot hold. It needs no worker.
func (r *reproducer) unrepresentable(args []value.Value) finding {
	args = shrink.Minimize(args, shrink.Options{Space: r.space, Precision: space.Exact, Try: func(args []value.Value) shrink.Verdict {
		if r.machine.Accept(args, rt.Options{Fuel: boundaryFuel}).Status != model.Done {
			return shrink.Rejected
		}
		_, changed := r.space.Rounded(args)
		if changed {
			return shrink.Fails
		}
		return shrink.Passes
	}})
	return r.explain(unrepresentableInput(args))
}

func unrepresentableInput(args []value.Value) observation {
	return observation{calls: testCase{args}, Observation: cause.Observation{Args: args, Category: report.InputDomain}}
}
