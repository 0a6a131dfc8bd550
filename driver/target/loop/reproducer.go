package loop

import (
	"cmp"
	"slices"
	"time"

	"xcheck/driver/data/comparison"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/rt"
	"xcheck/driver/target/cause"
	"xcheck/driver/target/model"
	"xcheck/driver/target/runner"
	"xcheck/driver/target/space"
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
	fresh       bool // in a new process
	repeats     int  // with this many repeats of its last call, for a failure that is left to chance
	fullTimeout bool
	shared      bool // with equal arrays and records as one object
	largeStack  bool
}

// confirming returns the conditions under which a failure is seen before it is reported.
func (in conditions) confirming() conditions {
	in.fresh, in.fullTimeout = true, true
	return in
}

// conditionsFor returns how to repeat what a case did.
func (l *lane) conditionsFor(calls testCase, event *runner.Event) conditions {
	if len(calls) > 1 {
		return conditions{fresh: true}
	}
	// How deep the stack goes depends on what has been optimised, so only a new process repeats an
	// overflow on a large input.
	in := conditions{fresh: event.Has(runner.StackOverflow) && !l.isSmall(calls.last())}
	if event.Has(runner.UsedRandom | runner.UsedClock) {
		in.repeats = chanceRepeats
	}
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
	check             oracle
	worker, deepStack *runner.Worker
	batch             *runner.Batch
	starts            int
	err               error // the first fault, after which nothing is observed

	lookedForSmaller bool // of an input with too many free choices
}

func newReproducer(l *lane, check oracle) *reproducer {
	r := &reproducer{lane: l, check: check, worker: l.newWorker(check), deepStack: l.newWorker(check), batch: l.newEncoding()}
	r.worker.Options.SourceMaps, r.worker.OneCase = true, true
	r.deepStack.Options.LargeStack, r.deepStack.OneCase = true, true
	return r
}

func (r *reproducer) stop() {
	r.worker.Stop()
	r.deepStack.Stop()
}

// observe runs a case on both sides. It reports false when the last input is not accepted.
func (r *reproducer) observe(calls testCase, in conditions) (observation, bool) {
	args := calls.last()
	last, ok := r.prepare(args, r.check, model.MaxFuel)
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
	lastHang, lastStart := r.worker.Hangs+maxShrinkHangs, r.starts+starts
	return func() bool { return r.err != nil || r.worker.Hangs >= lastHang || r.starts >= lastStart }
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
	worker := r.worker
	if in.largeStack {
		worker = r.deepStack
	}
	if in.fresh {
		worker.Stop()
		r.starts++
	}
	r.batch.Reset()
	for _, args := range calls {
		r.batch.Add(args, nil)
	}
	worker.Timeout = r.job.Settings.Timeout
	if !in.fullTimeout {
		worker.Timeout = min(max(worker.Timeout/10, shortestTimeout), worker.Timeout)
	} else if last.fuel > longRun {
		worker.Timeout *= longWait
	}
	mode := runner.Detail | r.check.workerMode(last.role)
	if in.shared {
		mode |= runner.Shared
	}
	outcome, err := worker.Run(r.batch, mode)
	r.err = cmp.Or(r.err, err)
	return outcome.Events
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
	experiments := experiments{r, o.calls, r.conditionsFor(o.calls, &o.event)}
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
	e.conditions.largeStack, e.conditions.fresh = true, len(e.calls) > 1
	return e.Observe(args)
}

func (e experiments) Comparisons(args []value.Value) ([]comparison.Comparison, bool) {
	r := e.reproducer
	if r.job.Runtime.Instrumented == "" {
		return nil, false
	}
	r.batch.Reset()
	r.batch.Add(args, nil)
	logs, ok := r.worker.Trace(r.batch)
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
