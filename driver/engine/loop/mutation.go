// The mutation check asks which planted faults a target's cases and clauses notice.
//
//  1. A mutant runs a batch of cases (mutation_cases.go) against the model's results.
//  2. The cases on which it differs run again, against the clauses. Equal results need not, since
//     the model meets its clauses.
//  3. It goes on to the next batch until a clause is false, the clauses have admitted enough wrong
//     results, or no case is left.
//
// All mutants are in the one module that the worker has loaded, so a mutant costs only its calls.

package loop

import (
	"cmp"
	"errors"
	"time"

	"xcheck/driver/data/job"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/shrink"
)

const (
	// mutantTimeout is for the loops that js/worker/mutants.mjs does not end sooner.
	mutantTimeout = 200 * time.Millisecond
	// endlessMutant is the error with which it ends them.
	endlessMutant = "the mutant runs without end"
	// A contract is too weak for a mutant once it has admitted a wrong result for one in admittedShare
	// of the budget. Without a model to say which results are wrong, it gets one in contractShare.
	admittedShare = 50
	contractShare = 5
	// mostMutantTries bounds the shrinking of an input, which only serves as an example.
	mostMutantTries = 150
)

type mutation struct {
	*lane
	cases         mutantCases
	worker        *runner.Worker
	hasRunMutants bool // in the worker's process
	hasFindings   bool // the unchanged code has failed in a process that had run none
}

func (m *mutation) run() error {
	m.worker = &runner.Worker{Job: m.job, Timeout: mutantTimeout, Contract: true, Answer: m.answer, Spare: m.spare}
	defer m.worker.Stop()
	var check oracle = differential{m.lane}
	budget := m.job.Settings.Budget()
	if !m.compares() {
		check, budget = contract{m.lane}, max(budget/contractShare, min(budget, usualBatch))
	}
	m.cases = mutantCases{search: m.newSearch(check), left: budget, seen: map[string]bool{}}
	err := m.findPassingCase()
	for _, mutant := range m.job.Mutants {
		if err != nil {
			return err
		}
		var result job.MutantResult
		result, err = m.try(mutant)
		m.result.Mutants = append(m.result.Mutants, result)
		m.progress(1)
	}
	for _, b := range m.cases.batches {
		m.result.Cases += len(b.calls)
	}
	m.worker.Release()
	return err
}

func (m *mutation) findPassingCase() error {
	for position := 0; m.batchAt(position) != nil; position++ {
		_, err := m.vet(m.batchAt(position))
		if err != nil || len(m.batchAt(position).calls) > 0 {
			return err
		}
	}
	return &report.Obstacle{
		ReasonCode: report.NoAcceptedInput,
		Reason:     "The search found no input on which the unchanged code passes.",
		NextStep:   "See what `xcheck run` says of this target.",
	}
}

func (m *mutation) compares() bool { return m.target.ContractOnly == "" }

const clauseMode = runner.Contract | runner.ModelAccepted

func (m *mutation) modes() []runner.Mode {
	switch {
	case !m.compares():
		return []runner.Mode{clauseMode}
	case len(m.target.Contract.Ensures) == 0:
		return []runner.Mode{0}
	}
	return []runner.Mode{0, clauseMode}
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
			m.restart()
			result, _, searchErr := m.search(mutant)
			return result, errors.Join(err, searchErr)
		}
	}
	return result, nil
}

func (m *mutation) search(mutant int) (result job.MutantResult, witness *call, err error) {
	var example *observation
	enoughAdmitted := max(m.job.Settings.Budget(), job.DefaultCases) / admittedShare
	for position, admitted := 0, 0; admitted < enoughAdmitted && m.batchAt(position) != nil; position++ {
		b := m.batchAt(position)
		found, err := m.test(mutant, b.encodedCalls)
		if err == nil && !b.isVetted && (found.breach != nil || found.admitted != nil) {
			var changed bool
			changed, err = m.vet(b)
			if changed {
				found, err = m.test(mutant, b.encodedCalls)
			}
		}
		if err != nil {
			return result, nil, err
		}
		if found.breach != nil {
			return m.describe(job.CaughtByContract, found.breach, found.clause), &found.breach.call, nil
		}
		example, admitted = cmp.Or(example, found.example), admitted+len(found.admitted)
	}
	if example == nil {
		return job.MutantResult{Status: job.Survived}, nil, nil
	}
	return m.describe(job.CaughtByModel, m.smallest(mutant, example), ""), &example.call, nil
}

// mutantFailures is how a mutant fared in one batch.
type mutantFailures struct {
	breach   *observation // the first failure that the contract catches
	clause   string
	admitted []call       // the cases with a wrong result that the contract admits
	example  *observation // the first of those
}

func (m *mutation) test(mutant int, b *encodedCalls) (found mutantFailures, err error) {
	for _, mode := range m.modes() {
		if mode == clauseMode && m.compares() {
			b = m.encode(found.admitted)
		}
		outcome, err := m.runAs(mutant, b, mode|m.visitLimit(mode))
		if err != nil {
			return found, err
		}
		for _, event := range outcome.Events {
			stands, err := m.confirmHang(mutant, b, &event, mode)
			if err != nil {
				return found, err
			}
			if !stands {
				continue
			}
			o := m.observe(&b.calls[event.Index], &event, mode)
			if !o.failed() {
				continue
			}
			clause, breaks := m.breaksContract(&o)
			if breaks {
				return mutantFailures{breach: &o, clause: clause}, nil
			}
			if mode != clauseMode {
				found.example, found.admitted = cmp.Or(found.example, &o), append(found.admitted, b.calls[event.Index])
			}
		}
	}
	return found, nil
}

// visitLimit leaves alone the clauses of calls that have ended before, since a quantifier visits a mutant often.
func (m *mutation) visitLimit(mode runner.Mode) runner.Mode {
	if mode == clauseMode && (m.compares() || m.target.ContractOnly == manifest.Theorem) {
		return 0
	}
	return runner.FewVisits
}

// confirmHang looks again at a call that was ended for its visits. If the unchanged code needs many too, the
// call gets its full time, and its event is replaced. It reports false when the call then has none.
func (m *mutation) confirmHang(mutant int, b *encodedCalls, event *runner.Event, mode runner.Mode) (stands bool, err error) {
	if event.Error != endlessMutant {
		return true, nil
	}
	alone := m.encode(b.calls[event.Index : event.Index+1])
	unchanged, err := m.runAs(mutant, alone, mode|runner.FewVisits|runner.OnlyVisits)
	if err != nil || len(unchanged.Events) == 0 || unchanged.Events[0].Error != endlessMutant {
		return true, err
	}
	unlimited, err := m.runAs(mutant, alone, mode)
	if err != nil || len(unlimited.Events) == 0 {
		return false, err
	}
	unlimited.Events[0].Index = event.Index
	*event = unlimited.Events[0]
	return true, nil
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
		holds, evaluated := m.machine.Ensures(i, o.Args, result)
		if evaluated && !holds {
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
		outcome, err := m.runAs(mutant, m.encode([]call{c}), runner.Unguarded|runner.FewVisits)
		if err != nil || len(outcome.Events) == 0 {
			return nil, shrink.Passes
		}
		o := m.observe(&c, &outcome.Events[0], 0)
		_, breaks := m.breaksContract(&o)
		if o.Category != start.Category || breaks {
			return nil, shrink.Passes
		}
		return &o, shrink.Fails
	}
	tries := 0
	try := func(args []value.Value) shrink.Verdict {
		tries++
		_, verdict := observe(args)
		return verdict
	}
	args := shrink.Minimize(value.CloneAll(start.Args), shrink.Options{Space: m.space, Try: try, Stop: func() bool { return tries >= mostMutantTries }})
	smaller, _ := observe(args)
	return cmp.Or(smaller, start)
}

func (m *mutation) describe(status job.MutantStatus, o *observation, clause string) job.MutantResult {
	result := job.MutantResult{Status: status, Call: m.callText(o.Args), Clause: clause, Result: jsvalue.Display(o.Result)}
	if m.compares() {
		result.ModelResult = m.types.Display(m.target.Result, o.Model)
	}
	switch {
	case o.event.Has(runner.TimedOut) || o.event.Error == endlessMutant:
		result.Result = "no result in time"
	case !o.Returned:
		result.Result = "a throw of " + o.Error
	case o.Category == report.InputMutation:
		result.Result += ", with a change to " + o.Difference.Path
	}
	return result
}
