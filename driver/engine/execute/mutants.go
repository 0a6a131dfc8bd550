package execute

import (
	"time"

	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/subject"
)

// mutantTimeout is for the loops that js/worker/mutants.mjs does not end sooner.
const mutantTimeout = 200 * time.Millisecond

// Mutants runs a module in which each planted fault is behind a switch.
type Mutants struct {
	// HasRunAny says that some planted fault has run in the present process.
	HasRunAny bool
	worker    *runner.Worker
}

// NewMutants starts no process before it needs one.
func NewMutants(s *subject.Subject, spare *runner.Spare) *Mutants {
	worker := &runner.Worker{Job: s.Job, Timeout: mutantTimeout, Contract: true, Answer: s.Answer, Spare: spare}
	return &Mutants{worker: worker}
}

// Run runs a batch with one fault switched on, or with none for 0. A hang or a death ends the batch.
func (m *Mutants) Run(mutant int, batch *runner.Batch, mode runner.Mode) (runner.Outcome, error) {
	if batch.Len() == 0 {
		return runner.Outcome{}, nil
	}
	m.worker.Mutant, m.HasRunAny = mutant, m.HasRunAny || mutant != 0
	return m.worker.Run(batch, mode)
}

// Stop ends the process, so that the next batch meets a new one.
func (m *Mutants) Stop() {
	m.worker.Stop()
	m.HasRunAny = false
}

// Release lets the next target have the process, if it is fit for that.
func (m *Mutants) Release() { m.worker.Release() }
