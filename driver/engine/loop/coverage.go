// Coverage is measured on a counting copy of the module, so that the module itself runs as it is. A
// second worker gives the copy every batch that the search's own has finished. The copy speaks for the
// module only if the same cases pass and fail on both.

package loop

import (
	"slices"

	"xcheck/driver/data/job"
	"xcheck/driver/engine/runner"
)

// startCounting gives the pass its second worker, if the job asks for coverage.
func (p *pass) startCounting() {
	if !p.job.Coverage || p.job.Runtime.Counting == nil {
		return
	}
	p.counting = p.newWorker(p.check)
	p.counting.MaxHangs, p.counting.Spare = p.worker.MaxHangs, p.spare
	if p.counting.Count() != nil {
		p.counting.Coverage.Failure = "the table of its counters cannot be read"
	}
}

// countBatch repeats a batch on the copy. The outcome is that of the module itself.
func (p *pass) countBatch(finished *batch, outcome runner.Outcome) {
	if p.counting != nil && outcome.IsDropped() {
		p.counting.Coverage.Incomplete = true
	}
	if p.counting == nil || p.counting.Coverage.Failure != "" || len(finished.calls) == 0 {
		return
	}
	coverage := p.counting.Coverage
	repeated, err := p.counting.Run(finished.encoded, p.mode)
	switch {
	case err != nil:
		coverage.Failure = "the copy of the module that measures it does not run"
	case !haveSameFailures(outcome, repeated):
		coverage.Failure = "the copy of the module that measures it behaves differently"
	case repeated.Done < outcome.Done:
		coverage.Incomplete = true
	}
}

// haveSameFailures leaves out the calls whose outcome depends on chance, on time or on the room for the stack.
func haveSameFailures(a, b runner.Outcome) bool {
	endings := map[int]runner.Flags{}
	for _, event := range slices.Concat(a.Events, b.Events) {
		endings[event.Index] ^= event.Flags & (runner.Returned | runner.Threw)
	}
	for _, event := range slices.Concat(a.Events, b.Events) {
		if event.Index >= min(a.Done, b.Done) || costly(&event) || event.Has(runner.UsedRandom|runner.UsedClock) {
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

// stopCounting adds what the cases ran to the lane's result.
func (p *pass) stopCounting() {
	if p.counting == nil {
		return
	}
	p.counting.Release()
	execution := p.counting.Coverage.Execution
	if p.check.name() != p.job.MainCheck() {
		execution.Entered = nil // a helper that only the clauses call is no part of the target
	}
	p.result.Execution.Add(execution)
}

// takeExecution returns what a counting worker has run since the last call.
func takeExecution(worker *runner.Worker) job.Execution {
	execution := worker.Coverage.Execution
	worker.Coverage.Execution = job.Execution{Bundle: execution.Bundle}
	return execution
}
