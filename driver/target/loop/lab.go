package loop

import (
	"cmp"
	"slices"
	"time"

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
)

// setting is the circumstances of an experiment.
type setting struct {
	fresh   bool            // in a new process
	earlier [][]value.Value // after these calls
	repeats int             // this many times more, for a failure that is left to chance
	patient bool            // with the whole timeout
	shared  bool
}

// confirming returns the setting in which a failure is seen before it is reported.
func (in setting) confirming() setting {
	in.fresh, in.patient = true, true
	return in
}

// lab runs single inputs, apart from the search's own worker. It implements cause.Lab.
type lab struct {
	*lane
	check  report.Check
	worker *runner.Worker
	batch  *runner.Batch
	usual  setting // of the experiments that package cause asks for
	starts int
	err    error // the first fault, after which nothing is observed

	lookedForSmaller bool // of an input with too many free choices
}

func newLab(l *lane, check report.Check) *lab {
	worker := l.newWorker(check)
	worker.Maps, worker.Sequence = true, true
	return &lab{lane: l, check: check, worker: worker, batch: l.newBatch()}
}

// subjectIn describes the target for diagnosis. Sorting runs no experiment, and needs no lab.
func (l *lane) subjectIn(experiments cause.Lab) cause.Subject {
	return cause.Subject{Types: l.types, Target: l.target, Lab: experiments, Deployed: l.job.Runtime.Deployed}
}

func (b *lab) subject() cause.Subject { return b.subjectIn(b) }

// Observe implements cause.Lab.
func (b *lab) Observe(args []value.Value) (cause.Observation, bool) {
	s, ok := b.observe(args, b.usual)
	return s.Observation, ok && s.standing == compared
}

// ObserveShared implements cause.Lab.
func (b *lab) ObserveShared(args []value.Value) (cause.Observation, bool) {
	in := b.usual
	in.shared = true
	s, ok := b.observe(args, in)
	return s.Observation, ok && s.standing == compared
}

// Rounded implements cause.Lab.
func (b *lab) Rounded(args []value.Value) (value.Value, bool) {
	if b.outside(b.target.Params, args) || b.target.ContractOnly != "" {
		return value.Value{}, false
	}
	result, outcome := b.machine.Run(args, rt.Options{Round: true})
	return result, outcome.Status == model.Done
}

// observe runs one input on both sides. It reports false when the input is not accepted.
func (b *lab) observe(args []value.Value, in setting) (sighting, bool) {
	t, ok := b.prepare(args, b.check, model.MaxFuel)
	if !ok || b.err != nil {
		return sighting{}, false
	}
	if t.harmless {
		return sighting{trial: t, Observation: cause.Observation{Args: args, Model: *t.result}}, true
	}
	s, ok := b.runTrial(t, in)
	if s.Category == report.ResultMismatch || s.Category == report.RuntimeThrew {
		if omitted, path := b.omitUndefined(args); path != "" && !in.shared {
			if other, ok := b.observe(omitted, in); ok && other.Category == "" && other.standing == compared && !s.Varies {
				s.Category = report.OptionalPresence
			}
		}
	}
	return s, ok && s.standing != refused
}

// failing is observe for an input that is expected to fail, and reports whether it does.
func (b *lab) failing(args []value.Value, in setting) (sighting, bool) {
	s, ok := b.observe(args, in)
	return s, ok && s.Category != "" && s.standing == compared
}

// budget returns a test of whether the experiments from now on have cost enough.
func (b *lab) budget(starts int) (spent func() bool) {
	lastHang, lastStart := b.worker.Hangs+maxShrinkHangs, b.starts+starts
	return func() bool { return b.err != nil || b.worker.Hangs >= lastHang || b.starts >= lastStart }
}

func (b *lab) runTrial(t trial, in setting) (found sighting, ok bool) {
	events := b.runCalls(slices.Concat(in.earlier, slices.Repeat([][]value.Value{t.sent()}, in.repeats+1)), t, in)
	events = events[min(len(in.earlier), len(events)):]
	for i := 0; i < len(events) && found.Category == "" && b.err == nil; i++ {
		found, b.err = b.judge(b.check, &t, &events[i], thoroughOrders)
	}
	found.Varies = slices.ContainsFunc(events, func(other runner.Event) bool { return !sameAnswer(&other, &events[0]) })
	found.earlier, found.EarlierCalls, found.confirmed = in.earlier, len(in.earlier), in.fresh && in.patient
	return found, b.err == nil && len(events) > 0
}

// runCalls returns an event for each call, up to the first that hangs or ends the process.
func (b *lab) runCalls(calls [][]value.Value, last trial, in setting) []runner.Event {
	if in.fresh {
		b.worker.Stop()
		b.starts++
	}
	b.batch.Reset()
	for _, call := range calls {
		b.batch.Add(call, nil)
	}
	if b.worker.Timeout = b.job.Settings.Timeout; !in.patient {
		b.worker.Timeout = min(max(b.worker.Timeout/10, shortestTimeout), b.worker.Timeout)
	} else if last.fuel > longRun {
		b.worker.Timeout *= longWait
	}
	outcome, err := b.worker.Run(b.batch, b.modeFor(last, in))
	b.err = cmp.Or(b.err, err)
	return outcome.Events
}

func sameAnswer(a, b *runner.Event) bool {
	return a.Error == b.Error && (len(a.Console) == 0) == (len(b.Console) == 0) && jsvalue.Equal(a.Result, b.Result)
}

func (b *lab) modeFor(t trial, in setting) runner.Mode {
	mode := runner.Detail
	if b.check == report.Contract {
		if mode |= b.contractMode(); t.role == outside {
			mode &^= runner.Vouched
		}
	}
	if in.shared {
		mode |= runner.Shared
	}
	return mode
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
