package loop

import (
	"cmp"
	"slices"
	"time"

	"xcheck/driver/data/comparison"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/cause"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/space"
	"xcheck/driver/rt"
	"xcheck/js/node"
)

const (
	// shortestTimeout is the least that an experiment waits, since Node's first call compiles the code.
	shortestTimeout = 150 * time.Millisecond
	// An input that costs the model over longRun fuel gets longWait times the timeout. JavaScript that
	// copies an array on each turn of a long loop is slow, and has not hung.
	longRun  = 5000
	longWait = 10
	// chanceRepeats is how often a call that uses the clock or chance is repeated to see it fail.
	chanceRepeats = 300
)

// conditions say how a case is run.
type conditions struct {
	fresh bool // with a new instance of the module
	// mayReuseProcess lets that be in a process which is as good as new (js/worker/reuse.mjs).
	mayReuseProcess bool
	repeats         int // with this many repeats of its last call, for a failure that is left to chance
	fullTimeout     bool
	shared          bool // with equal arrays and records as one object
	stack           stack
	unguarded       bool // no hang is expected
	returned        bool // nor a stack trace, which needs source maps
	fuel            int  // for the model, if not all that a case may have
}

// stack says which worker runs a case, where the depth of its stack matters.
type stack uint8

const (
	usualStack stack = iota
	// How deep the usual stack goes depends on what has been optimised. The steady one is that of a
	// worker which never optimises, and so stays as a new process starts.
	steadyStack
	largeStack
)

// confirming returns the conditions under which a failure is seen before it is reported.
func (in conditions) confirming() conditions {
	in.fresh, in.fullTimeout, in.unguarded, in.stack = true, true, false, usualStack
	return in
}

// conditionsFor returns how to repeat what a case did.
func conditionsFor(calls testCase, event *runner.Event) conditions {
	if len(calls) > 1 {
		return conditions{fresh: true}
	}
	in := conditions{unguarded: event.Has(runner.Returned), returned: event.Has(runner.Returned)}
	if event.Has(runner.StackOverflow) {
		in.stack = steadyStack
	}
	if event.Has(runner.UsedRandom | runner.UsedClock) {
		in.repeats = chanceRepeats
	}
	in.mayReuseProcess = in.repeats == 0 && !event.Has(runner.TimedOut|runner.Died)
	return in
}

// isSmall reports whether an input has no number or size that could fill JavaScript's stack.
func (l *lane) isSmall(args []value.Value) bool {
	const limit = 1000
	return value.Parts(args) < limit && !slices.ContainsFunc(l.space.Places(args, nil), func(p space.Place) bool {
		return (p.Kind == value.Int || p.Kind == value.Real) && (p.Value.AsDouble() >= limit || p.Value.AsDouble() <= -limit)
	})
}

// reproducer runs single cases, in workers apart from the search's own.
type reproducer struct {
	*lane
	check   oracle
	workers [largeStack + 1]*runner.Worker
	batch   *runner.Batch
	starts  int
	err     error // the first fault, after which nothing is observed

	slowTries         [][]value.Value // the inputs on which a try of the shrinker has timed out
	searchLostProcess bool            // a call of the search hung or ended its process
	lookedForSmaller  bool            // of an input with too many free choices
}

func newReproducer(l *lane, check oracle) *reproducer {
	r := &reproducer{lane: l, check: check, batch: l.newEncoding()}
	for kind, options := range []node.Options{usualStack: {}, steadyStack: {Unoptimised: true}, largeStack: {LargeStack: true}} {
		r.workers[kind] = l.newWorker(check)
		r.workers[kind].Options, r.workers[kind].OneCase = options, true
	}
	return r
}

// inherit takes over the process of the search, which saves starting one. What it shows may depend
// on the search's calls, which is one reason why every finding is confirmed with a new instance of the module.
func (r *reproducer) inherit(worker *runner.Worker) {
	if !r.workers[usualStack].Running() {
		r.workers[usualStack].TakeProcess(worker)
	}
}

func (r *reproducer) stop() {
	for _, worker := range r.workers {
		worker.Release()
	}
}

func (r *reproducer) hangs() (count int) {
	for _, worker := range r.workers {
		count += worker.Hangs
	}
	return count
}

func (r *reproducer) expectsHangs() bool { return r.searchLostProcess || r.hangs() > 0 }

// observe runs a case on both sides. It reports false when the last input is not accepted.
func (r *reproducer) observe(calls testCase, in conditions) (observation, bool) {
	args := calls.last()
	last, ok := r.prepare(args, r.check, cmp.Or(in.fuel, model.MaxFuel))
	if !ok || r.err != nil {
		return observation{}, false
	}
	if last.harmless {
		return observation{calls: calls, call: last, Observation: cause.Observation{Args: args, Model: *last.result}}, true
	}
	o, ok := r.runAndJudge(calls, last, in)
	if (o.Category == report.ResultMismatch || o.Category == report.RuntimeThrew) && !in.shared && !o.Varies {
		omitted, path := r.omitUndefined(args)
		if path != "" && r.passes(calls.withLast(omitted), in) {
			o.Category = report.OptionalPresence
		}
	}
	return o, ok && o.status != rejected
}

func (r *reproducer) passes(calls testCase, in conditions) bool {
	o, ok := r.observe(calls, in)
	return ok && o.Category == "" && o.status == compared
}

// failing is observe for a case that is expected to fail, and reports whether it does.
func (r *reproducer) failing(calls testCase, in conditions) (observation, bool) {
	o, ok := r.observe(calls, in)
	return o, ok && o.failed()
}

// budget returns a test of whether the experiments from now on have cost enough.
func (r *reproducer) budget(starts int) (spent func() bool) {
	lastHang, lastStart, lastFuel := r.hangs()+maxShrinkHangs, r.starts+starts, r.machine.FuelUsed+maxShrinkFuel
	return func() bool {
		return r.err != nil || r.hangs() >= lastHang || r.starts >= lastStart || r.machine.FuelUsed >= lastFuel
	}
}

func (r *reproducer) runAndJudge(calls testCase, last call, in conditions) (o observation, ok bool) {
	earlier := calls.earlier()
	events := r.runCalls(slices.Concat(earlier, slices.Repeat(testCase{last.sent()}, in.repeats+1)), last, in)
	events = events[min(len(earlier), len(events)):]
	for i := 0; i < len(events) && o.Category == "" && r.err == nil; i++ {
		o, r.err = r.judge(r.check, &last, &events[i], thoroughOrders)
	}
	o.Varies = slices.ContainsFunc(events, func(other runner.Event) bool { return !sameAnswer(&other, &events[0]) })
	o.calls, o.EarlierCalls, o.confirmed = calls, len(earlier), in.fresh && in.fullTimeout
	return o, r.err == nil && len(events) > 0
}

// runCalls returns an event for each call, up to the first that hangs or ends the process.
func (r *reproducer) runCalls(calls testCase, last call, in conditions) []runner.Event {
	worker := r.workers[in.stack]
	if in.fresh {
		worker.Release()
		r.starts++
	}
	worker.Spare = r.spare
	if in.fresh && !in.mayReuseProcess {
		worker.Spare = nil
	}
	// With the search's options, its process can be reused. But they delay the watchdog, and so the end of each hang.
	worker.Options.Brief = r.isBrief() && in.mayReuseProcess && !r.expectsHangs()
	worker.Options.SourceMaps = in.stack == usualStack && !in.returned
	r.batch.Reset()
	for _, args := range calls {
		r.batch.Add(args, nil)
	}
	worker.Timeout = r.job.Settings.Timeout
	if !in.fullTimeout {
		worker.Timeout = r.shortTimeout()
	} else if last.fuel > longRun {
		worker.Timeout *= longWait
	}
	mode := runner.Detail | r.check.workerMode(last.role)
	if in.shared {
		mode |= runner.Shared
	}
	if in.unguarded && !r.expectsHangs() {
		mode |= runner.Unguarded
	}
	outcome, err := worker.Run(r.batch, mode)
	r.err = cmp.Or(r.err, err)
	if in.fresh && in.returned && slices.ContainsFunc(outcome.Events, mayShowStack) {
		in.returned = false
		return r.runCalls(calls, last, in)
	}
	return outcome.Events
}

func mayShowStack(event runner.Event) bool { return event.Has(runner.Threw) || len(event.Console) > 0 }

// shortTimeout is how long an experiment waits.
func (r *reproducer) shortTimeout() time.Duration {
	timeout := r.job.Settings.Timeout
	return min(max(timeout/10, shortestTimeout), timeout)
}

func sameAnswer(a, b *runner.Event) bool {
	return a.Error == b.Error && (len(a.Console) == 0) == (len(b.Console) == 0) && jsvalue.Equal(a.Result, b.Result)
}

func isExplicitUndefined(p space.Place) bool {
	return p.Kind == value.Optional && len(p.Value.Items) == 0 && value.Spelling(p.Value.Tag) == value.Undefined &&
		slices.Contains(p.Absent, value.Omitted)
}

// omitUndefined leaves out each optional property that is set to undefined, and returns the path
// of the first, if there is one.
func (l *lane) omitUndefined(args []value.Value) (omitted []value.Value, first string) {
	omitted = value.CloneAll(args)
	for _, p := range l.space.Places(omitted, nil) {
		if isExplicitUndefined(p) {
			first = cmp.Or(first, l.pathOf(omitted, p.Value, positional))
			p.Value.Tag = int(value.Omitted)
		}
	}
	return omitted, first
}

// subject describes the target to package cause, with experiments on variations of one failure.
func (r *reproducer) subject(o *observation) cause.Subject {
	experiments := experiments{r, o.calls, conditionsFor(o.calls, &o.event)}
	return cause.Subject{Types: r.types, Target: r.target, Experiments: experiments, Deployed: r.job.Runtime.Deployed}
}

// experiments implements cause.Experiments: it runs a case with other arguments for its last call.
type experiments struct {
	reproducer *reproducer
	calls      testCase
	conditions conditions
}

func (e experiments) Observe(args []value.Value) (cause.Observation, bool) {
	o, ok := e.reproducer.observe(e.calls.withLast(args), e.conditions)
	return o.Observation, ok && o.status == compared
}

func (e experiments) ObserveShared(args []value.Value) (cause.Observation, bool) {
	e.conditions.shared = true
	return e.Observe(args)
}

func (e experiments) ObserveWithLargeStack(args []value.Value) (cause.Observation, bool) {
	e.conditions.stack = largeStack
	return e.Observe(args)
}

func (e experiments) Comparisons(args []value.Value) ([]comparison.Comparison, bool) {
	r := e.reproducer
	if r.job.Runtime.Instrumented == "" {
		return nil, false
	}
	r.batch.Reset()
	r.batch.Add(args, nil)
	logs, ok := r.workers[usualStack].Trace(r.batch)
	return slices.Concat(logs...), ok
}

func (e experiments) Rounded(args []value.Value) (value.Value, bool) {
	r := e.reproducer
	if r.outside(r.target.Params, args) || r.target.ContractOnly != "" {
		return value.Value{}, false
	}
	result, outcome := r.machine.Run(args, rt.Options{Round: true})
	return result, outcome.Status == model.Done
}
