// Coverage is measured on a counting copy of the module, so that the module itself runs as it is. A
// second worker gives the copy every batch that the search's own has finished. The copy speaks for the
// module only if the same cases pass and fail on both.

package execute

import (
	"slices"

	"xcheck/driver/data/job"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/runner"
)

// counter runs the counting copy. A nil one does nothing.
type counter struct{ worker *runner.Worker }

func newCounter(n Node, maxLosses int) *counter {
	if !n.Subject.Job.Coverage || n.Subject.Job.Runtime.Counting == nil || n.IsMixed {
		return nil
	}
	worker := n.newWorker()
	worker.Spare, worker.GoesOn = n.Spare, func([]runner.Event) bool { return worker.Losses < maxLosses }
	if worker.Count() != nil {
		worker.Coverage.Failure = "the table of its counters cannot be read"
	}
	return &counter{worker}
}

// repeat runs a batch on the copy. The outcome is that of the module itself.
func (c *counter) repeat(finished *Batch, outcome runner.Outcome, mode runner.Mode) {
	if c == nil {
		return
	}
	coverage := c.worker.Coverage
	coverage.Incomplete = coverage.Incomplete || outcome.IsDropped()
	if coverage.Failure != "" || finished.Len() == 0 {
		return
	}
	repeated, err := c.worker.Run(finished.encoded, mode)
	switch {
	case err != nil:
		coverage.Failure = "the copy of the module that measures it does not run"
	case !haveSameFailures(outcome, repeated):
		coverage.Failure = "the copy of the module that measures it behaves differently"
	case repeated.Done < outcome.Done:
		coverage.Incomplete = true
	}
}

func (c *counter) release() {
	if c != nil {
		c.worker.Release()
	}
}

// haveSameFailures leaves out the calls whose outcome depends on chance, on time or on the room for the stack.
func haveSameFailures(a, b runner.Outcome) bool {
	endings := map[int]runner.Flags{}
	for _, event := range slices.Concat(a.Events, b.Events) {
		endings[event.Index] ^= event.Flags & (runner.Returned | runner.Threw)
	}
	for _, event := range slices.Concat(a.Events, b.Events) {
		if event.Index >= min(a.Done, b.Done) || event.IsCostly() || event.UsesChance() {
			endings[event.Index] = 0
		}
	}
	for _, difference := range endings {
		if difference != 0 {
			return false
		}
	}
	return true
}

// Execution returns the code that the calls ran, if the job asks for coverage.
func (s *Stream) Execution() job.Execution {
	if s.counter == nil {
		return job.Execution{}
	}
	return s.counter.worker.Coverage.Execution
}

const (
	// leastPassing is how many passing inputs a witness must be set against.
	leastPassing = 20
	// contrastShare is the share of the budget in which they are sought.
	contrastShare = 1.0 / 8
)

// Contrast returns the JavaScript that a witness runs and that none of some other calls runs, if any.
func (n Node) Contrast(witness []value.Value, others []Call) *job.Contrast {
	worker := n.newWorker()
	if worker.Count() != nil {
		return nil
	}
	defer worker.Stop()
	// failures runs some calls, and returns the positions of those that do not pass.
	failures := func(calls []Call) (positions []int, ok bool) {
		batch := n.NewBatch()
		for _, c := range calls {
			batch.Add(c.Args, c.Result)
		}
		outcome, err := worker.Run(batch, 0)
		n.pay(batch, outcome)
		ok = err == nil && worker.Running()
		for _, event := range outcome.Events {
			positions, ok = append(positions, event.Index), ok && !event.IsCostly()
		}
		return positions, ok
	}
	var passing []Call
	share := n.Subject.Budget.Share(contrastShare)
	for size := leastPassing; len(others) > 0 && !share.IsSpent(); size *= 2 {
		some := others[:min(size, len(others))]
		failing, ok := failures(some)
		if !ok {
			return nil
		}
		for position, call := range some {
			if !slices.Contains(failing, position) {
				passing = append(passing, call)
			}
		}
		others = others[len(some):]
	}
	if len(passing) < leastPassing {
		return nil
	}
	takeExecution(worker)
	failing, ok := failures(passing)
	if !ok || failing != nil {
		return nil
	}
	usual := takeExecution(worker)
	_, ok = failures([]Call{{Args: witness}})
	only := job.Execution{Bundle: usual.Bundle, Reached: takeExecution(worker).Reached.Without(usual.Reached)}
	if !ok || len(only.Reached) == 0 {
		return nil
	}
	return &job.Contrast{Passing: len(passing), Only: only}
}

// takeExecution returns what a counting worker has run since the last call.
func takeExecution(worker *runner.Worker) job.Execution {
	execution := worker.Coverage.Execution
	worker.Coverage.Execution = job.Execution{Bundle: execution.Bundle}
	return execution
}
