// The mutation check asks which planted faults a target's cases and clauses notice.
//
//  1. The search draws its cases once, and those that the unchanged code fails are set aside.
//  2. Each mutant runs the cases against the model's results until one differs.
//  3. From there on it runs them against the clauses alone, until one is false or none is left.
//
// All mutants are in the one module that the worker has loaded, so a mutant costs only its calls.

package loop

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"xcheck/driver/data/job"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/target/runner"
	"xcheck/driver/target/shrink"
	"xcheck/driver/target/space"
)

const (
	// Mutants get only quick cases, and so can be taken to hang much sooner than the code itself.
	mutantTimeout     = 200 * time.Millisecond
	mostCaseSteps     = 2000
	mostCaseSize      = 2000
	firstMutantBatch  = 16
	mutantBatchGrowth = 3
	// mostJudgedByModel bounds the differing results on which Dafny's own clauses are evaluated.
	mostJudgedByModel = 1000
)

type mutation struct {
	*lane
	batches []*batch
	worker  *runner.Worker
}

func (m *mutation) run() error {
	m.worker = &runner.Worker{Job: m.job, Timeout: mutantTimeout, Contract: true, Answer: m.answer}
	defer m.worker.Stop()
	err := m.draw()
	if err == nil && m.result.Cases == 0 {
		return &report.Obstacle{
			ReasonCode: report.NoAcceptedInput,
			Reason:     "The search found no input on which the unchanged code passes.",
			NextStep:   "See what `xcheck run` says of this target.",
		}
	}
	for _, mutant := range m.job.Mutants {
		if err != nil {
			break
		}
		var result job.MutantResult
		result, err = m.try(mutant)
		m.result.Mutants = append(m.result.Mutants, result)
		m.progress(1)
	}
	return err
}

func (m *mutation) compares() bool { return m.target.ContractOnly == "" }

// draw fills the batches, the small ones first, with cases that the unchanged code passes.
func (m *mutation) draw() error {
	var check oracle = contract{m.lane}
	if m.compares() {
		check = differential{m.lane}
	}
	search, arena := m.newSearch(check), &value.Arena{}
	var drawn []call
	for attempts := 0; attempts < m.job.Settings.Budget() && search.Work() < leastWork && search.Fault == nil; {
		found, ok := search.Next(arena)
		if !ok {
			continue
		}
		attempts++
		if m.space.Magnitude(found.Args) == space.Ordinary && steps() <= mostCaseSteps {
			drawn = append(drawn, call{args: found.Args, result: found.Result})
		}
	}
	sent := map[string]bool{}
	drawn = slices.DeleteFunc(drawn, func(c call) bool {
		encoded := m.newEncoding().Add(c.args, nil)
		key := fmt.Sprint(encoded.Slots, encoded.Text)
		repeated := sent[key]
		sent[key] = true
		return repeated || len(encoded.Slots)+len(encoded.Text) > mostCaseSize
	})
	for size := firstMutantBatch; len(drawn) > 0; size *= mutantBatchGrowth {
		calls := slices.Clone(drawn[:min(size, len(drawn))])
		drawn = drawn[len(calls):]
		for _, mode := range m.modes() {
			for cut := true; cut; {
				outcome, err := m.runAs(0, m.encode(calls), mode)
				if err != nil {
					return err
				}
				cut = outcome.Cut
				for _, event := range slices.Backward(outcome.Events) {
					if cut || m.fails(&calls[event.Index], &event, mode) {
						calls = slices.Delete(calls, event.Index, event.Index+1)
					}
				}
			}
		}
		m.batches, m.result.Cases = append(m.batches, m.encode(calls)), m.result.Cases+len(calls)
	}
	return nil
}

const clauseMode = runner.Contract | runner.ModelAccepted

func (m *mutation) modes() []runner.Mode {
	if m.compares() {
		return []runner.Mode{0, clauseMode}
	}
	return []runner.Mode{clauseMode}
}

func (m *mutation) encode(calls []call) *batch {
	b := &batch{encoded: m.newEncoding(), calls: calls}
	for _, c := range calls {
		if m.compares() {
			b.encoded.Add(c.args, c.result)
		} else {
			b.encoded.Add(c.args, nil)
		}
	}
	return b
}

func (m *mutation) runAs(mutant int, b *batch, mode runner.Mode) (runner.Outcome, error) {
	if len(b.calls) == 0 {
		return runner.Outcome{}, nil
	}
	m.worker.Mutant, m.worker.Hangs, m.worker.MaxHangs = mutant, 0, 1
	return m.worker.Run(b.encoded, mode)
}

// observe judges an event by the model's result, or in clauseMode by the clauses.
func (m *mutation) observe(c *call, event *runner.Event, mode runner.Mode) observation {
	var check oracle = differential{m.lane}
	if mode == clauseMode {
		check = contract{m.lane}
	}
	o, err := m.judge(check, c, event, quickOrders)
	if err != nil || mode == clauseMode && m.target.Throws && !o.Returned { // the comparison has judged that throw
		o.Category = ""
	}
	return o
}

func (m *mutation) fails(c *call, event *runner.Event, mode runner.Mode) bool {
	o := m.observe(c, event, mode)
	return o.failed()
}

// try tests one mutant. If an earlier one has left the module in a bad state, it starts afresh.
func (m *mutation) try(mutant int) (job.MutantResult, error) {
	result, witness, err := m.search(mutant)
	if err != nil || witness == nil {
		return result, err
	}
	for _, mode := range m.modes() {
		outcome, err := m.runAs(0, m.encode([]call{*witness}), mode)
		if err != nil || len(outcome.Events) > 0 && m.fails(witness, &outcome.Events[0], mode) {
			m.worker.Stop()
			result, _, searchErr := m.search(mutant)
			return result, errors.Join(err, searchErr)
		}
	}
	return result, nil
}

func (m *mutation) search(mutant int) (result job.MutantResult, witness *call, err error) {
	var differing *observation
	judged := 0
	for _, b := range m.batches {
		for _, mode := range m.modes() {
			// Results that equal the model's meet its clauses, and one difference is enough.
			usesModelClauses := m.target.ModelContract && judged < mostJudgedByModel
			if mode == clauseMode && m.compares() && differing == nil || mode == 0 && differing != nil && !usesModelClauses {
				continue
			}
			outcome, err := m.runAs(mutant, b, mode)
			if err != nil {
				return result, nil, err
			}
			for _, event := range outcome.Events {
				o := m.observe(&b.calls[event.Index], &event, mode)
				if !o.failed() {
					continue
				}
				judged++
				if clause, breaks := m.breaksContract(&o); breaks {
					return m.describe(job.CaughtByContract, &o, clause), &o.call, nil
				}
				if differing == nil {
					differing = &o
				}
			}
		}
	}
	if differing == nil {
		return job.MutantResult{Status: job.Survived}, nil, nil
	}
	return m.describe(job.CaughtByModel, m.smallest(mutant, differing), ""), &differing.call, nil
}

// breaksContract also says which clause a failure breaks, unless it is a throw or a hang.
func (m *mutation) breaksContract(o *observation) (clause string, breaks bool) {
	switch {
	case !o.Returned:
		return "", true
	case o.Clause > 0:
		return m.target.Contract.Ensures[o.Clause-1].Text, true
	case o.Category != report.ResultMismatch:
		return "", false
	}
	result, isValue := m.modelValue(o.Runtime)
	if !isValue {
		return "the result's type", true
	}
	for i := range m.target.Ensures {
		if holds, evaluated := m.machine.Ensures(i, o.Args, result); evaluated && !holds {
			return m.target.EnsuresText(i), true
		}
	}
	return "", false
}

// smallest shrinks an input on which a mutant differs and keeps the contract.
func (m *mutation) smallest(mutant int, start *observation) *observation {
	observe := func(args []value.Value) (*observation, shrink.Verdict) {
		c, accepted := m.prepare(args, differential{m.lane}, boundaryFuel)
		if !accepted || c.rounded != nil {
			return nil, shrink.Rejected
		}
		outcome, err := m.runAs(mutant, m.encode([]call{c}), 0)
		if err != nil || len(outcome.Events) == 0 {
			return nil, shrink.Passes
		}
		o := m.observe(&c, &outcome.Events[0], 0)
		if _, breaks := m.breaksContract(&o); o.Category != start.Category || breaks {
			return nil, shrink.Passes
		}
		return &o, shrink.Fails
	}
	args := shrink.Minimize(value.CloneAll(start.Args), shrink.Options{Space: m.space, Try: func(args []value.Value) shrink.Verdict {
		_, verdict := observe(args)
		return verdict
	}})
	smaller, _ := observe(args)
	return cmp.Or(smaller, start)
}

func (m *mutation) describe(status job.MutantStatus, o *observation, clause string) job.MutantResult {
	result := job.MutantResult{Status: status, Call: m.callText(o.Args), Clause: clause, Result: jsvalue.Display(o.Result)}
	if m.compares() {
		result.ModelResult = m.types.Display(m.target.Result, o.Model)
	}
	switch {
	case o.event.Has(runner.TimedOut):
		result.Result = "no result in time"
	case !o.Returned:
		result.Result = "a throw of " + o.Error
	case o.Category == report.InputMutation:
		result.Result += ", with a change to " + o.Difference.Path
	}
	return result
}
