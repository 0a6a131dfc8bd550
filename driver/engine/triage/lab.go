package triage

import (
	"cmp"

	"xcheck/driver/data/comparison"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/budget"
	"xcheck/driver/engine/campaign"
	"xcheck/driver/engine/cause"
	"xcheck/driver/engine/check"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/policy"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/subject"
	"xcheck/driver/rt"
)

// Executor runs single cases. execute.Executor is the real one, and documents the methods.
type Executor interface {
	Run(c subject.Case, last execute.Call, in execute.Isolation) ([]execute.Observation, error)
	RunEach(calls subject.Case) ([]runner.Event, error)
	Comparisons(inputs ...[]value.Value) ([][]comparison.Comparison, bool)
	RunsAway(call execute.Call) (runsAway, copyRuns bool)
	Cost() execute.Cost
	ExpectsLosses() bool
	Release()
}

// Lab runs a case on both sides, and has a check judge it.
type Lab struct {
	excused  map[report.Category][]excuse
	subject  *subject.Subject
	check    *check.Check
	gate     policy.Gate
	executor Executor
	// share is what triage may spend of the budget. There is no limit before it begins.
	share budget.Share
	// Err is the first fault, after which nothing is observed.
	Err error
}

// NewLab returns a lab for one check of a subject.
func NewLab(s *subject.Subject, c *check.Check, gate policy.Gate, executor Executor) *Lab {
	return &Lab{subject: s, check: c, gate: gate, executor: executor}
}

// Observe judges a case. It reports false when the last input is not accepted.
func (l *Lab) Observe(c subject.Case, in execute.Isolation) (check.Judgement, bool) {
	return l.observeWithin(model.MaxFuel, c, in)
}

// observeWithin is Observe with a limit on the model's fuel.
func (l *Lab) observeWithin(fuel int, c subject.Case, in execute.Isolation) (j check.Judgement, ok bool) {
	last, ok := l.check.Prepare(c.Last(), fuel)
	if !ok || l.Err != nil {
		return j, false
	}
	if last.Harmless {
		return check.Judgement{Symptoms: cause.Symptoms{Args: last.Args, Model: *last.Result}}, true
	}
	var repeats []execute.Observation
	repeats, l.Err = l.executor.Run(c, last, in)
	orders := check.Thorough
	if l.share.IsWorkSpent() {
		orders = check.Quick
	}
	for i := 0; i < len(repeats) && len(j.Failures) == 0 && l.Err == nil; i++ {
		j, l.Err = l.check.Judge(repeats[i], orders)
	}
	if len(j.Failures) > 0 && !in.Shared && l.needsExplicitUndefined(&j.Failures[0], fuel, in) {
		j.Failures[0].Category, j.Symptoms.Category = report.OptionalPresence, report.OptionalPresence
	}
	return j, l.Err == nil && len(repeats) > 0 && j.Status != check.Rejected
}

// needsExplicitUndefined reports whether a wrong result or a throw goes away when the properties that are
// set to undefined are left out.
func (l *Lab) needsExplicitUndefined(f *check.Failure, fuel int, in execute.Isolation) bool {
	if f.Category != report.ResultMismatch && f.Category != report.RuntimeThrew || f.Varies {
		return false
	}
	omitted, changed := l.subject.Space.OmitUndefined(f.Args)
	if !changed {
		return false
	}
	again, ok := l.observeWithin(fuel, f.Seen.Case.WithLast(omitted), in)
	still, fails := again.Failure(f.Category)
	return ok && again.Status == check.Judged && (!fails || still.IsEffect())
}

// failing is Observe for a case that is expected to fail. It picks a failure as check.Judgement.Failure does.
func (l *Lab) failing(c subject.Case, in execute.Isolation, wanted report.Category) (check.Failure, bool) {
	j, ok := l.Observe(c, in)
	if !ok {
		return check.Failure{}, false
	}
	return j.Failure(wanted)
}

// reproduce sees a witness fail alone, in the worker that is at hand if it can.
func (l *Lab) reproduce(w campaign.Witness, in execute.Isolation) (check.Failure, bool) {
	// A short wait will do for a hang too, since the finding is confirmed with the full one.
	if !w.Event.Has(runner.Died) && in != in.Confirming() {
		f, failed := l.failing(subject.Alone(w.Args), in, w.Category)
		if failed && f.Seen.Event.EndsLike(w.Event.Flags) {
			return f, true
		}
	}
	return l.failing(subject.Alone(w.Args), in.Confirming(), w.Category)
}

// confirm sees a failure again on a new instance of the module. If there is a sign that its answer
// varies, a second one settles that.
func (l *Lab) confirm(seen check.Failure, in execute.Isolation) (f check.Failure, ok bool) {
	f, ok = seen, true
	if !seen.Seen.Confirmed {
		f, ok = l.failing(seen.Seen.Case, in.Confirming(), seen.Category)
	}
	event := &f.Seen.Event
	if ok && !f.Varies && !event.IsCostly() && (in.Repeats > 0 || !event.SameAnswer(&seen.Seen.Event)) {
		again, observed := l.Observe(f.Seen.Case, in.Confirming())
		f.Varies = observed && !event.SameAnswer(&again.Event)
	}
	return f, ok
}

// A shrinking ends after this many calls that hang, this many new instances of the module, or this much work.
// A sum in a loop shrinks toward small terms and millions of turns, and each try then takes all the fuel of a case.
const (
	maxShrinkLosses = 4
	// MaxShrinkStarts is the usual argument of Lab.Allowance.
	MaxShrinkStarts = 30
	maxShrinkWork   = 10 * model.MaxFuel
)

// Allowance returns a test of whether the experiments from now on have cost enough.
func (l *Lab) Allowance(starts int) (isSpent func() bool) {
	spent := &l.subject.Budget.Spent
	before, lastWork, share := l.executor.Cost(), spent.Work+maxShrinkWork, l.share.Half()
	return func() bool {
		now := l.executor.Cost()
		return l.Err != nil || now.Losses-before.Losses >= maxShrinkLosses || now.Starts-before.Starts >= starts ||
			spent.Work >= lastWork || share.IsSpent()
	}
}

// toRepeat returns the isolation in which a failure is likely to come again.
func toRepeat(f *check.Failure) execute.Isolation {
	return execute.ToRepeat(f.EarlierCalls, f.Seen.Event.Flags)
}

// forCauses describes the target to package cause, with experiments on variations of one failure.
func (l *Lab) forCauses(f *check.Failure) cause.Subject {
	s := l.subject
	return cause.Subject{
		Types: s.Types, Target: s.Target, Deployed: s.Job.Runtime.Deployed,
		Experiments: experiments{lab: l, calls: f.Seen.Case, in: toRepeat(f)},
	}
}

func (l *Lab) diagnose(f *check.Failure) cause.Diagnosis { return l.forCauses(f).Diagnose(f.Symptoms) }

// experiments implements cause.Experiments: it runs a case with other arguments for its last call.
type experiments struct {
	lab   *Lab
	calls subject.Case
	in    execute.Isolation
}

func (e experiments) Observe(args []value.Value) (cause.Symptoms, bool) {
	j, ok := e.lab.Observe(e.calls.WithLast(args), e.in)
	return j.Symptoms, ok && j.Status == check.Judged
}

func (e experiments) ObserveShared(args []value.Value) (cause.Symptoms, bool) {
	e.in.Shared = true
	return e.Observe(args)
}

func (e experiments) ObserveWithLargeStack(args []value.Value) (cause.Symptoms, bool) {
	e.in.Stack = execute.LargeStack
	return e.Observe(args)
}

func (e experiments) Comparisons(args []value.Value) ([]comparison.Comparison, bool) {
	logs, ok := e.lab.executor.Comparisons(args)
	if !ok {
		return nil, false
	}
	return logs[0], true
}

func (e experiments) Exact(args []value.Value) (value.Value, bool) {
	return e.runModel(args, rt.Options{})
}

func (e experiments) Rounded(args []value.Value) (value.Value, bool) {
	return e.runModel(args, rt.Options{Round: true})
}

func (e experiments) runModel(args []value.Value, options rt.Options) (value.Value, bool) {
	s := e.lab.subject
	if s.IsOutside(args) || s.Target.ContractOnly != "" {
		return value.Value{}, false
	}
	result, outcome := s.Machine.Run(args, options)
	return result, outcome.Status == model.Done
}

// runEach is Executor.RunEach, with its error kept.
func (l *Lab) runEach(calls subject.Case) []runner.Event {
	events, err := l.executor.RunEach(calls)
	l.Err = cmp.Or(l.Err, err)
	return events
}
