// Each sight of an endless loop costs a timeout and a process. The instrumented copy counts its steps,
// and so shows in a millisecond that a call runs far longer than the model. It serves three times:
//
//   - A pass screens its first inputs on it, and so meets most endless loops without waiting.
//   - A witness that hangs is shrunk on it, where a few tries on the module would leave it large.
//   - The shrinking of another witness passes over the inputs on which it runs away.
//
// The copy only proposes an input, which must then fail on the module itself like any other witness.

package loop

import (
	"cmp"
	"slices"
	"sync"

	"xcheck/driver/data/value"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/shrink"
	"xcheck/driver/engine/space"
	"xcheck/numeric"
)

const (
	// A call runs away when the copy takes more than leastRunaway steps, and stepsPerFuel for each of the model's.
	leastRunaway = 2000
	stepsPerFuel = 5
	// maxRunaways bounds the tries of a shrinking that take all those steps.
	maxRunaways = 150
	// screenedCases of at most screenedFuel are screened, if screeningWork is enough to draw them.
	screenedCases = 32
	screenedFuel  = 500
	screeningWork = 50_000
)

func runawaySteps(modelFuel int) int { return leastRunaway + stepsPerFuel*modelFuel }

// screen ends the pass if one of its first inputs leads to a hang that fails every gate. A sequence of
// calls is left to the search, since its hang mostly follows a wrong result that says more.
func (p *pass) screen() error {
	if p.job.Runtime.Instrumented == "" || p.target.Object != nil || p.ordinaryOnly || p.isScreened || p.worker.MaxHangs != maxHangs {
		return nil
	}
	drawn, batch := p.newSearch(p.check), p.newEncoding()
	for batch.Len() < screenedCases && drawn.Work() < screeningWork {
		found := drawn.NextCheap(&p.arena)
		if found != nil && found.Fuel <= screenedFuel {
			batch.Add(found.Args, nil)
		}
		p.arena.Reset()
	}
	index, _, err := p.worker.FirstRunaway(batch, runawaySteps(screenedFuel))
	if index < 0 {
		p.isScreened = true
		return err
	}
	defer p.reproducer.stop()
	args, _ := batch.Case(index)
	args, ranAway := p.reproducer.shrinkRunaway(args)
	if !ranAway || !p.isSmall(args) {
		return nil
	}
	confirmed, failed := p.reproducer.failing(testCase{args}, conditions{}.confirming())
	if !failed || !confirmed.event.Has(runner.TimedOut|runner.Died) {
		return nil
	}
	found := p.reproducer.explain(confirmed)
	if !p.isDecisive(found) {
		return nil
	}
	p.found.add(found)
	p.count(counted, compared)
	p.decisiveFailures++
	err = p.compareOthers(argumentsOf(batch, 0, batch.Len()))
	p.stopped = &confirmed.event
	return cmp.Or(err, errEnough)
}

// compareOthers runs the screened inputs that do not run away, since they may show other faults.
func (p *pass) compareOthers(inputs [][]value.Value) error {
	var others [][]value.Value
	for rest := p.newEncoding(); len(inputs) > 0; rest.Reset() {
		for _, args := range inputs {
			rest.Add(args, nil)
		}
		// The module has loaded before. A low limit keeps dozens of runaways cheap, and at worst leaves an input out.
		index, ok, _ := p.worker.FirstRunaway(rest, leastRunaway)
		if !ok {
			break
		}
		if index < 0 {
			index = len(inputs)
		}
		others, inputs = append(others, inputs[:index]...), inputs[min(index+1, len(inputs)):]
	}
	for _, args := range others {
		err := p.offer(p.search.Again(args, &p.arena), counted)
		if err != nil {
			return err
		}
	}
	return p.drain()
}

// tryOnCopy gives Fails if the copy runs away on an input. It reports false if the copy cannot run.
func (r *reproducer) tryOnCopy(args []value.Value) (verdict shrink.Verdict, copyRuns bool) {
	if r.job.Runtime.Instrumented == "" {
		return shrink.Passes, false
	}
	c, accepted := r.prepare(args, r.check, longRun)
	if !accepted || c.rounded != nil {
		return shrink.Rejected, true
	}
	r.batch.Reset()
	r.batch.Add(args, nil)
	worker := r.workers[usualStack]
	worker.Timeout = r.shortTimeout()
	index, copyRuns, _ := worker.FirstRunaway(r.batch, runawaySteps(c.fuel)) // the next real call meets any error again
	if index < 0 {
		return shrink.Passes, copyRuns
	}
	return shrink.Fails, true
}

// shrinkRunaway returns the simplest input that it finds on which the copy runs away. It reports
// false, with the given input, if the copy does not do so on that.
func (r *reproducer) shrinkRunaway(args []value.Value) ([]value.Value, bool) {
	count, copyRuns := 0, true
	try := func(args []value.Value) (verdict shrink.Verdict) {
		verdict, copyRuns = r.tryOnCopy(args)
		if verdict == shrink.Fails {
			count++
		}
		return verdict
	}
	if try(args) != shrink.Fails {
		return args, false
	}
	return shrink.Minimize(args, shrink.Options{Space: r.space, Try: try, Stop: func() bool { return !copyRuns || count >= maxRunaways }}), true
}

// hangTest returns a test that keeps the shrinking of a call that ends away from inputs that hang: those
// that have done so, and those on which the copy runs away. It asks the copy only once some call has hung,
// and only if the copy ends on the witness itself.
func (r *reproducer) hangTest(start *observation) (mayHang func(args []value.Value) bool) {
	copyEnds := sync.OnceValue(func() bool {
		verdict, copyRuns := r.tryOnCopy(start.Args)
		return copyRuns && verdict != shrink.Fails
	})
	isUseless := costly(&start.event) || start.EarlierCalls > 0
	return func(args []value.Value) bool {
		if !costly(&start.event) && slices.ContainsFunc(r.slowTries, func(slow []value.Value) bool { return r.same(slow, args) }) {
			return true
		}
		if isUseless || !r.expectsHangs() || !copyEnds() {
			return false
		}
		verdict, copyRuns := r.tryOnCopy(args)
		isUseless = !copyRuns
		return verdict == shrink.Fails
	}
}

// simplerRunaway returns the simplest input on which the copy runs away, if it does so on the witness.
func (r *reproducer) simplerRunaway(w witness) (simpler witness, ok bool) {
	if !w.event.Has(runner.TimedOut|runner.Died) || len(r.job.Accepted[w.category]) > 0 {
		return w, false
	}
	w.args, w.isShrunk = r.shrinkRunaway(w.args)
	return w, w.isShrunk
}

// confirmLonger serves a loop that outlasts the short wait of an experiment, but not the whole timeout. It
// makes the large numbers a good deal larger, if the input then stays simpler than the first witness.
// They become powers of 1000, so that the speed of the machine seldom changes them.
func (r *reproducer) confirmLonger(slow observation, first []value.Value, in conditions) (observation, bool) {
	step, leastGrowth := numeric.IntOf(1000), numeric.IntOf(50)
	longer := value.CloneAll(slow.Args)
	for _, p := range r.space.Places(longer, nil) {
		size := p.Value.Int.Abs()
		if p.Kind == value.Int && p.Value.Tag != value.Double && !size.Less(step) {
			power := step
			for power.Less(size.Mul(leastGrowth)) {
				power = power.Mul(step)
			}
			p.Value.Int = power.Mul(numeric.IntOf(int64(p.Value.Int.Sign())))
		}
	}
	r.space.Conform(longer, space.Doubles)
	if r.same(longer, slow.Args) || shrink.RankOf(r.space, longer).Cmp(shrink.RankOf(r.space, first)) >= 0 {
		return observation{}, false
	}
	return r.failing(slow.calls.withLast(longer), in.confirming())
}
