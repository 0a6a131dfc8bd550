// Package execute runs cases in Node, and gives an Observation of each. It owns the processes, the
// timeouts and the count of what they cost.
//
// A Stream runs the many calls of a search, and reports only those that need a look. An Executor runs one
// case at a time, as isolated as its caller asks.
package execute

import (
	"time"

	"xcheck/driver/data/comparison"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/budget"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/subject"
)

// Role is what a call is for.
type Role uint8

// The roles.
const (
	Counted   Role = iota // one of the reported cases
	Uncounted             // a further case, beyond the budget
	Proposed              // a further case, for a branch of the JavaScript
	Saved                 // a case from the corpus
	Outside               // an input that the model cannot hold
	Company               // a step of a schedule that is not judged
)

// LongRun is the fuel past which the model's run on an input counts as long.
const LongRun = 5000

// Call is one input for JavaScript, with what the model made of it.
type Call struct {
	Args   []value.Value
	Result *value.Value // the model's
	Role   Role
	// Rounded is what JavaScript gets in place of arguments that it cannot hold. Harmless says that
	// the model gives no other result for it.
	Rounded  []value.Value
	Harmless bool
	Fuel     int // that the model used
}

// Sent returns the arguments as JavaScript gets them.
func (c *Call) Sent() []value.Value {
	if c.Rounded != nil {
		return c.Rounded
	}
	return c.Args
}

// clone returns the call with values of its own.
func (c *Call) clone() *Call {
	copied := *c
	copied.Args, copied.Result = value.CloneAll(c.Args), new(c.Result.Clone())
	return &copied
}

// Observation is all that the last call of a case did: its result or throw, its output, and its effects
// on its arguments and on earlier results.
type Observation struct {
	Case  subject.Case
	Call  Call
	Event runner.Event
	// Varies says that the same call gave different answers.
	Varies bool
	// Confirmed says that it was seen on a new instance of the module, with the whole timeout.
	Confirmed bool
}

// Alone returns the observation of a call, without the calls that came before it.
func Alone(call *Call, event *runner.Event) Observation {
	return Observation{Case: subject.Alone(call.Args), Call: *call, Event: *event}
}

// Node says how the workers of one check are set up.
type Node struct {
	Subject *subject.Subject
	// Mode returns how the worker runs the calls of a role.
	Mode func(Role) runner.Mode
	// Spare, if set, keeps processes from one target to the next.
	Spare *runner.Spare
	// IsMixed says that the calls are not the target's alone. What each prints is then told apart, and
	// coverage is not measured.
	IsMixed bool
}

func (n Node) newWorker() *runner.Worker {
	j := n.Subject.Job
	hasClauses := n.Mode(Counted)&runner.Contract != 0
	return &runner.Worker{Job: j, Timeout: j.Settings.Timeout, Contract: hasClauses, Answer: n.Subject.Answer}
}

// NewBatch returns an empty batch for the subject's calls.
func (n Node) NewBatch() *runner.Batch {
	return runner.NewBatch(n.Subject.Types, &n.Subject.Target.Signature, n.Subject.Job.Siblings...)
}

// batchOf encodes some inputs, without results.
func (n Node) batchOf(inputs ...[]value.Value) *runner.Batch {
	batch := n.NewBatch()
	for _, args := range inputs {
		batch.Add(args, nil)
	}
	return batch
}

// pay books a batch that has been run, and returns its wait.
func (n Node) pay(batch *runner.Batch, outcome runner.Outcome) time.Duration {
	account := n.Subject.Budget
	account.Spent.Work += budget.PerRequest + budget.PerSlot*(batch.Size()+outcome.Size)
	return account.NoteCalls(outcome.Done, outcome.Took)
}

// trace has a worker run some inputs on the instrumented copy, and books that.
func (n Node) trace(worker *runner.Worker, inputs [][]value.Value) ([][]comparison.Comparison, bool) {
	batch, slots := n.batchOf(inputs...), 0
	logs, ok := worker.Trace(batch)
	for _, log := range logs {
		slots += slotsPerComparison * len(log)
	}
	n.pay(batch, runner.Outcome{Size: slots})
	return logs, ok
}

const slotsPerComparison = 7
