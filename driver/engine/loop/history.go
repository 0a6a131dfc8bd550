// Code that keeps state may fail only after earlier calls. The history remembers the search's
// calls, so that such a failure can be brought back:
//
//  1. The calls before the failing one are made again in a new process.
//  2. Runs of them are dropped, ever shorter, while the failure stays.
//  3. The arguments of those that remain are shrunk, and then those of the last.

package loop

import (
	"slices"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/shrink"
)

const (
	// The history holds the first calls only, so that memory does not grow with the cases.
	historyCalls = 20_000
	historySlots = 1 << 20
	// maxHistoryStarts bounds the processes spent on finding which earlier calls matter.
	maxHistoryStarts = 60
	// maxUntraced bounds the reruns of the history that untraced failures can cause.
	maxUntraced = 3
)

// history is the calls that the search's worker has made.
type history struct {
	batches      []*runner.Batch
	calls, slots int   // in those
	restarts     []int // the positions at which a new process took over from one that hung or died
	untraced     []untracedFailure
}

// untracedFailure is a hang, a death or output, with calls among which its origin lies.
type untracedFailure struct {
	event runner.Event
	calls testCase
}

// before returns the calls that the process had made when it came to a position.
func (h *history) before(position int) testCase {
	first := 0
	for _, restart := range h.restarts {
		if restart <= position {
			first = restart
		}
	}
	var calls testCase
	start := 0
	for _, batch := range h.batches {
		calls = append(calls, argumentsOf(batch, first-start, position-start)...)
		start += batch.Len()
	}
	return calls
}

// argumentsOf returns those calls of a batch whose positions lie from first up to end.
func argumentsOf(batch *runner.Batch, first, end int) (calls testCase) {
	for index := max(first, 0); index < min(end, batch.Len()); index++ {
		args, _ := batch.Case(index)
		calls = append(calls, args)
	}
	return calls
}

// note records a batch, and what it did to the process.
func (h *history) note(finished *batch, outcome runner.Outcome) {
	if h.calls < historyCalls && h.slots < historySlots {
		h.batches = append(h.batches, finished.encoded.Clone())
		h.calls, h.slots = h.calls+finished.encoded.Len(), h.slots+finished.encoded.Size()
	}
	for _, event := range outcome.Untraced {
		haveOne := slices.ContainsFunc(h.untraced, func(t untracedFailure) bool { return isOwnDoing(&t.event) })
		if len(h.untraced) < maxUntraced || isOwnDoing(&event) && !haveOne {
			calls := append(h.before(finished.first), argumentsOf(finished.encoded, 0, len(finished.calls))...)
			h.untraced = append(h.untraced, untracedFailure{event, calls})
		}
	}
	for i := range outcome.Events {
		event := &outcome.Events[i]
		if event.Has(runner.TimedOut | runner.Died) {
			h.restarts = append(h.restarts, finished.first+event.Index+1)
		}
	}
}

// isOwnDoing reports whether only the checked code can have caused the event of an untraced failure.
func isOwnDoing(event *runner.Event) bool {
	if costly(event) {
		return event.Has(runner.Died) && !event.Has(runner.Killed|runner.OutOfMemory)
	}
	return true
}

// trace makes the calls of an untraced failure again, to find the one that hangs, ends the process or prints.
func (r *reproducer) trace(t untracedFailure, found *findings) error {
	alike := func(event *runner.Event) bool { return len(event.Console) > 0 }
	if costly(&t.event) {
		alike = costly
	}
	if found.has(func(f finding) bool { return alike(&f.event) }) {
		return nil
	}
	// Each try repeats thousands of calls and waits for a timeout, and the run fails in any case.
	if t.event.Has(runner.TimedOut) && found.has(r.isDecisive) {
		return nil
	}
	for i, event := range r.runCalls(t.calls, call{result: &value.Value{}, role: outside}, conditions{}.confirming()) {
		if !alike(&event) {
			continue
		}
		if r.pursue(witness{args: t.calls[i], event: event}, found) || r.pursueSequence(t.calls[:i+1], "", found) {
			return nil
		}
		break
	}
	if t.event.Has(runner.OutOfMemory) {
		r.warn("Node ran out of memory after many calls, and was started again. The code may keep what it is given.")
	}
	if !isOwnDoing(&t.event) {
		return nil // the machine's doing, and the cases have since passed
	}
	what := t.event.Error
	if what == "" {
		what = "The code printed " + jsvalue.Quote(t.event.Console[0])
	}
	return &report.Obstacle{
		ReasonCode: report.WorkerFailed,
		Reason:     what + ", but not when the same calls were made again.",
		NextStep:   "Look for code that depends on chance, the clock or a timer.",
	}
}

// pursueState follows a failure that does not occur alone. It may need earlier calls. If even those
// do not bring it back, it still happened, and is reported as it was seen.
func (r *reproducer) pursueState(w witness, earlier testCase, found *findings) error {
	if costly(&w.event) {
		return r.trace(untracedFailure{w.event, append(earlier, w.args)}, found)
	}
	if found.has(func(f finding) bool { return f.Category == w.category && (f.EarlierCalls > 0 || f.Varies) }) ||
		r.pursueSequence(append(earlier, w.args), w.category, found) {
		return nil
	}
	alone, ok := r.observe(testCase{w.args}, conditions{})
	if !ok || alone.status != compared {
		return nil // a closer look shows that the input says nothing
	}
	c, _ := r.prepare(w.args, r.check, model.MaxFuel)
	seen, err := r.judge(r.check, &c, &w.event, thoroughOrders)
	if err == nil && seen.failed() {
		seen.Varies = true
		found.add(r.explain(seen))
	}
	return err
}

// pursueSequence reports whether the last of some calls fails, and then makes a finding of the
// shortest and simplest such case.
func (r *reproducer) pursueSequence(calls testCase, wanted report.Category, found *findings) bool {
	in := conditions{fresh: true}
	o, ok := r.failing(calls, in.confirming())
	if !ok || o.hides(wanted) {
		return false
	}
	o = r.simplestCalls(r.fewestCalls(o))
	smaller, ok := r.confirm(r.shrink(o, in), in)
	if ok && smaller.Category == o.Category {
		o = smaller
	}
	// The earlier calls are blamed only if this very input passes without them.
	alone, fails := r.failing(testCase{o.Args}, in.confirming())
	if fails && !alone.hides(o.Category) {
		o = alone
	}
	found.add(r.explain(o))
	return true
}

// failsAfter reports whether the failure stays after other earlier calls, and then takes those.
func (r *reproducer) failsAfter(earlier testCase, o *observation) bool {
	again, ok := r.failing(append(earlier, o.Args), conditions{}.confirming())
	if !ok || again.Category != o.Category {
		return false
	}
	*o = again
	return true
}

// fewestCalls drops earlier calls, in ever shorter runs, while the failure stays.
func (r *reproducer) fewestCalls(o observation) observation {
	spent := r.budget(maxHistoryStarts)
	// Most often the same call, or the one just before, is enough.
	if o.EarlierCalls > 1 && (r.failsAfter(testCase{o.call.sent()}, &o) || r.failsAfter(testCase{o.calls.earlier().last()}, &o)) {
		return o
	}
	for run := o.EarlierCalls; run > 1; {
		run = (min(run, o.EarlierCalls) + 1) / 2
		for start := 0; start < o.EarlierCalls && o.EarlierCalls > 1 && !spent(); {
			if !r.failsAfter(slices.Delete(slices.Clone(o.calls.earlier()), start, min(start+run, o.EarlierCalls)), &o) {
				start += run
			}
		}
	}
	return o
}

// simplestCalls shrinks the arguments of the earlier calls.
func (r *reproducer) simplestCalls(o observation) observation {
	spent := r.budget(maxShrinkStarts)
	for i := 0; i < o.EarlierCalls && !spent(); i++ {
		shrink.Minimize(o.calls[i], shrink.Options{Space: r.space, Stop: spent, Try: func(args []value.Value) shrink.Verdict {
			c, ok := r.prepare(args, r.check, model.MaxFuel)
			if !ok || c.rounded != nil {
				return shrink.Rejected
			}
			if r.failsAfter(slices.Replace(slices.Clone(o.calls.earlier()), i, i+1, args), &o) {
				return shrink.Fails
			}
			return shrink.Passes
		}})
	}
	return o
}
