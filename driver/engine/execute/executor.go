package execute

import (
	"slices"
	"time"

	"xcheck/driver/data/comparison"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/budget"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/subject"
	"xcheck/js/node"
)

const (
	// shortestTimeout is the least that an experiment waits, since Node's first call compiles the code.
	shortestTimeout = 150 * time.Millisecond
	// A long run of the model gets longWait times the timeout. JavaScript that copies an array on each
	// turn of a long loop is slow, and has not hung.
	longWait = 10
)

// Cost is what the cases of an Executor have taken.
type Cost struct {
	Losses int // calls that hung or ended the process
	Starts int // new instances of the module
}

// Executor runs single cases, in workers apart from the search's own.
type Executor struct {
	node              Node
	workers           [LargeStack + 1]*runner.Worker
	batch             *runner.Batch
	starts            int
	searchLostProcess bool
}

// NewExecutor returns an executor, which starts no process before it needs one.
func NewExecutor(n Node) *Executor {
	e := &Executor{node: n, batch: n.NewBatch()}
	options := []node.Options{UsualStack: {}, SteadyStack: {Unoptimised: true}, LargeStack: {LargeStack: true}}
	for stack := range e.workers {
		e.workers[stack] = n.newWorker()
		e.workers[stack].Options, e.workers[stack].OneCase = options[stack], true
	}
	return e
}

// Release lets go of the processes. A later case starts others.
func (e *Executor) Release() {
	for _, worker := range e.workers {
		worker.Release()
	}
}

// Cost returns what all cases so far have taken.
func (e *Executor) Cost() Cost {
	cost := Cost{Starts: e.starts}
	for _, worker := range e.workers {
		cost.Losses += worker.Losses
	}
	return cost
}

// ExpectsLosses reports whether some call, here or in the search, has hung or ended its process.
func (e *Executor) ExpectsLosses() bool { return e.searchLostProcess || e.Cost().Losses > 0 }

// Run makes the earlier calls of a case and then the last. It returns an observation of the last, and one
// for each of its repeats. There is none if an earlier call hangs or ends the process.
func (e *Executor) Run(c subject.Case, last Call, in Isolation) ([]Observation, error) {
	earlier := c.Earlier()
	repeated := slices.Repeat(subject.Alone(last.Sent()), in.Repeats+1)
	events, err := e.run(slices.Concat(earlier, repeated), last, in)
	events = events[min(len(earlier), len(events)):]
	varies := slices.ContainsFunc(events, func(other runner.Event) bool { return !other.SameAnswer(&events[0]) })
	observations := make([]Observation, len(events))
	for i, event := range events {
		observations[i] = Observation{
			Case: c, Call: last, Event: event, Varies: varies, Confirmed: in.Fresh && in.FullTimeout,
		}
	}
	return observations, err
}

// RunEach makes some calls in a new process, and returns an event for each, up to the first that hangs or
// ends the process.
func (e *Executor) RunEach(calls subject.Case) ([]runner.Event, error) {
	return e.run(calls, Call{Role: Outside}, Isolation{}.Confirming())
}

func (e *Executor) run(calls subject.Case, last Call, in Isolation) ([]runner.Event, error) {
	worker := e.workerFor(last, in)
	e.batch.Reset()
	for _, step := range calls {
		if step.IsCompany() {
			e.batch.AddCompany(step.Callee, step.Overlap, step.Args)
		} else {
			e.batch.Add(step.Args, nil)
		}
	}
	mode := runner.Detail | e.node.Mode(last.Role)
	if in.Shared {
		mode |= runner.Shared
	}
	if in.Unguarded && !e.ExpectsLosses() {
		mode |= runner.Unguarded
	}
	outcome, err := worker.Run(e.batch, mode)
	e.node.pay(e.batch, outcome)
	if in.Fresh && in.Returned && slices.ContainsFunc(outcome.Events, mayShowStack) {
		in.Returned = false
		return e.run(calls, last, in)
	}
	return outcome.Events, err
}

func mayShowStack(event runner.Event) bool { return event.Has(runner.Threw) || len(event.Console) > 0 }

func (e *Executor) workerFor(last Call, in Isolation) *runner.Worker {
	worker := e.workers[in.Stack]
	worker.Spare = e.node.Spare
	if in.Fresh {
		worker.Release()
		e.starts++
		e.node.Subject.Budget.Spent.Work += budget.PerStart
		if !in.MayReuseProcess {
			worker.Spare = nil
		}
	}
	// With the search's options, its process can be reused. But they delay the watchdog, and so the end of each hang.
	worker.Options.Brief = e.node.Subject.Job.Settings.IsBrief() && in.MayReuseProcess && !e.ExpectsLosses()
	worker.Options.SourceMaps = in.Stack == UsualStack && !in.Returned
	worker.Timeout = e.node.Subject.Job.Settings.Timeout
	if !in.FullTimeout {
		worker.Timeout = e.shortTimeout()
	} else if last.Fuel > LongRun {
		worker.Timeout *= longWait
	}
	return worker
}

// shortTimeout is how long an experiment waits.
func (e *Executor) shortTimeout() time.Duration {
	timeout := e.node.Subject.Job.Settings.Timeout
	return min(max(timeout/10, shortestTimeout), timeout)
}

// HasCopy reports whether the module has an instrumented copy.
func (n Node) HasCopy() bool { return n.Subject.Job.Runtime.Instrumented != "" }

// Comparisons returns those that the instrumented copy makes on each input. It reports false if there is
// no copy that runs.
func (e *Executor) Comparisons(inputs ...[]value.Value) ([][]comparison.Comparison, bool) {
	if !e.node.HasCopy() {
		return nil, false
	}
	worker := e.workers[UsualStack]
	worker.Timeout = e.node.Subject.Job.Settings.Timeout
	return e.node.trace(worker, inputs)
}

const (
	// A call runs away when the copy takes more than leastRunaway steps, and stepsPerFuel for each of the model's.
	leastRunaway = 2000
	stepsPerFuel = 5
)

func runawaySteps(modelFuel int) int { return leastRunaway + stepsPerFuel*modelFuel }

// RunsAway reports whether the instrumented copy runs far longer on a call than the model did. It reports
// false second if there is no copy that runs.
func (e *Executor) RunsAway(call Call) (runsAway, copyRuns bool) {
	if !e.node.HasCopy() {
		return false, false
	}
	worker := e.workers[UsualStack]
	worker.Timeout = e.shortTimeout()
	// The next real call meets any error again.
	index, copyRuns, _ := worker.FirstRunaway(e.node.batchOf(call.Args), runawaySteps(call.Fuel))
	return index >= 0, copyRuns
}
