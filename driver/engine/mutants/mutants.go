// Package mutants asks which planted faults a target's cases and clauses notice.
//
//  1. A mutant runs a batch of cases (cases.go) against the model's results.
//  2. The cases on which it differs run again, against the clauses. Equal results need not, since
//     the model meets its clauses.
//  3. It goes on to the next batch until a clause is false, the clauses have admitted enough wrong
//     results, or no case is left.
//
// All mutants are in the one module that the worker has loaded, so a mutant costs only its calls. A batch
// is run on the unchanged code only once some mutant has failed in it.
package mutants

import (
	"cmp"
	"errors"
	"slices"

	"xcheck/driver/data/job"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/check"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/shrink"
	"xcheck/driver/engine/subject"
	"xcheck/driver/engine/triage"
)

const (
	// endlessMutant is the error with which js/worker/mutants.mjs ends a loop.
	endlessMutant = "the mutant runs without end"
	// A contract is too weak for a mutant once it has admitted a wrong result for one in admittedShare
	// of the budget. Without a model to say which results are wrong, it gets one in contractShare.
	admittedShare = 50
	contractShare = 5
	// mostTries bounds the shrinking of an input, which only serves as an example.
	mostTries = 150

	// The two ways in which a batch runs.
	againstModel   runner.Mode = 0
	againstClauses             = runner.Contract | runner.ModelAccepted
)

// tester tries the mutants of one target.
type tester struct {
	subject     *subject.Subject
	compares    bool // the model has one result for each input
	modes       []runner.Mode
	checks      map[runner.Mode]*check.Check
	cases       *cases
	module      *execute.Mutants
	hasFindings bool // the unchanged code has failed in a process that had run no mutant
}

// Run tries each mutant of the job, and writes what became of it into the result.
func Run(s *subject.Subject, spare *runner.Spare, result *job.LaneResult, progress func(mutants int)) error {
	t := newTester(s, spare)
	defer t.module.Stop()
	err := t.findPassingCase()
	for _, mutant := range s.Job.Mutants {
		if err != nil {
			return err
		}
		if s.Job.Hunt != nil {
			var work int
			work, err = t.hunt(mutant)
			result.WorkToFailure = append(result.WorkToFailure, work)
			continue
		}
		var outcome job.MutantResult
		outcome, err = t.try(mutant)
		result.Mutants = append(result.Mutants, outcome)
		progress(1)
	}
	for _, b := range t.cases.batches {
		result.Cases += len(b.calls)
	}
	t.module.Release()
	return err
}

func newTester(s *subject.Subject, spare *runner.Spare) *tester {
	t := &tester{
		subject: s, compares: s.Target.ContractOnly == "", module: execute.NewMutants(s, spare),
		checks: map[runner.Mode]*check.Check{
			againstModel: check.Differential(s), againstClauses: check.SourceContract(s),
		},
	}
	budget := s.Job.Settings.Budget()
	switch {
	case !t.compares:
		t.modes, budget = []runner.Mode{againstClauses}, max(budget/contractShare, min(budget, execute.UsualBatch))
	case len(s.Target.Contract.Ensures) == 0 || s.Job.Hunt != nil:
		t.modes = []runner.Mode{againstModel}
	default:
		t.modes = []runner.Mode{againstModel, againstClauses}
	}
	t.cases = &cases{
		subject: s, compares: t.compares, search: s.NewSearch(!t.compares), left: budget, seen: map[string]bool{},
		workAt: map[*value.Value]int{},
	}
	return t
}

func (t *tester) findPassingCase() error {
	for position := 0; t.cases.at(position) != nil; position++ {
		_, err := t.vet(t.cases.at(position))
		if err != nil || len(t.cases.at(position).calls) > 0 {
			return err
		}
	}
	return &report.Obstacle{
		ReasonCode: report.NoAcceptedInput,
		Reason:     "The search found no input on which the unchanged code passes.",
		NextStep:   "See what `xcheck run` says of this target.",
	}
}

func (t *tester) judge(call *execute.Call, event *runner.Event, mode runner.Mode) check.Judgement {
	j, _ := t.checks[mode].Judge(execute.Alone(call, event), check.Quick) // `run` reports the obstacle
	if mode == againstClauses && t.subject.Target.Throws && !event.Has(runner.Returned) {
		j.Failures = nil // the comparison has judged that throw
	}
	return j
}

func (t *tester) fails(call *execute.Call, event *runner.Event, mode runner.Mode) bool {
	j := t.judge(call, event, mode)
	_, failed := j.Failure("")
	return failed
}

func (t *tester) runAlone(mutant int, call execute.Call, mode runner.Mode) ([]runner.Event, error) {
	outcome, err := t.module.Run(mutant, t.cases.encode([]execute.Call{call}).encoded, mode)
	return outcome.Events, err
}

// try tests one mutant. If an earlier one has left the module in a bad state, it starts afresh.
func (t *tester) try(mutant int) (job.MutantResult, error) {
	result, witness, err := t.search(mutant)
	if err != nil || witness == nil {
		return result, err
	}
	for _, mode := range t.modes {
		events, err := t.runAlone(0, *witness, mode)
		if err != nil || len(events) > 0 && t.fails(witness, &events[0], mode) {
			t.module.Stop()
			result, _, searchErr := t.search(mutant)
			return result, errors.Join(err, searchErr)
		}
	}
	return result, nil
}

func (t *tester) search(mutant int) (result job.MutantResult, witness *execute.Call, err error) {
	var example *check.Failure
	enoughAdmitted := max(t.subject.Job.Settings.Budget(), job.DefaultCases) / admittedShare
	for position, admitted := 0, 0; admitted < enoughAdmitted && t.cases.at(position) != nil; position++ {
		found, err := t.testVetted(mutant, t.cases.at(position))
		if err != nil {
			return result, nil, err
		}
		if found.breach != nil {
			return describe(t.subject, job.CaughtByContract, found.breach, found.clause), &found.breach.Seen.Call, nil
		}
		example, admitted = cmp.Or(example, found.example), admitted+len(found.admitted)
	}
	if example == nil {
		return job.MutantResult{Status: job.Survived}, nil, nil
	}
	return describe(t.subject, job.CaughtByModel, t.smallest(mutant, example), ""), &example.Seen.Call, nil
}

// hunt returns the work of the search up to the first case that a mutant fails, or 0.
func (t *tester) hunt(mutant int) (int, error) {
	for position := 0; t.cases.at(position) != nil; position++ {
		found, err := t.testVetted(mutant, t.cases.at(position))
		if first := cmp.Or(found.example, found.breach); first != nil {
			return t.cases.workAt[first.Seen.Call.Result], err
		} else if err != nil {
			return 0, err
		}
	}
	return 0, nil
}

// testVetted is test, but for the cases that the unchanged code fails too.
func (t *tester) testVetted(mutant int, b *batch) (failures, error) {
	found, err := t.test(mutant, b)
	if err != nil || b.isVetted || found.breach == nil && found.admitted == nil {
		return found, err
	}
	if changed, err := t.vet(b); !changed {
		return found, err
	}
	return t.test(mutant, b)
}

// failures is how a mutant fared in one batch.
type failures struct {
	breach   *check.Failure // the first that the contract catches
	clause   string
	admitted []execute.Call // the cases with a wrong result that the contract admits
	example  *check.Failure // the first of those
}

func (t *tester) test(mutant int, b *batch) (found failures, err error) {
	for _, mode := range t.modes {
		if mode == againstClauses && t.compares {
			b = t.cases.encode(found.admitted)
		}
		outcome, err := t.module.Run(mutant, b.encoded, mode|t.visitLimit(mode))
		if err != nil {
			return found, err
		}
		for _, event := range outcome.Events {
			call := &b.calls[event.Index]
			stands, err := t.confirmHang(mutant, call, &event, mode)
			if err != nil {
				return found, err
			}
			if !stands {
				continue
			}
			j := t.judge(call, &event, mode)
			f, failed := j.Failure("")
			if !failed {
				continue
			}
			clause, breaks := breaksContract(t.subject, &f)
			if breaks {
				return failures{breach: &f, clause: clause, example: found.example}, nil
			}
			if mode == againstModel {
				found.example, found.admitted = cmp.Or(found.example, &f), append(found.admitted, *call)
			}
		}
	}
	return found, nil
}

// visitLimit leaves alone the clauses of calls that have ended before, since a quantifier visits a mutant often.
func (t *tester) visitLimit(mode runner.Mode) runner.Mode {
	if mode == againstClauses && (t.compares || t.subject.Target.ContractOnly == manifest.Theorem) {
		return 0
	}
	return runner.FewVisits
}

// confirmHang looks again at a call that was ended for its visits. If the unchanged code needs many too, the
// call gets its full time, and its event is replaced. It reports false when the call then has none.
func (t *tester) confirmHang(mutant int, call *execute.Call, event *runner.Event, mode runner.Mode) (bool, error) {
	if event.Error != endlessMutant {
		return true, nil
	}
	unchanged, err := t.runAlone(mutant, *call, mode|runner.FewVisits|runner.OnlyVisits)
	if err != nil || len(unchanged) == 0 || unchanged[0].Error != endlessMutant {
		return true, err
	}
	unlimited, err := t.runAlone(mutant, *call, mode)
	if err != nil || len(unlimited) == 0 {
		return false, err
	}
	*event = unlimited[0]
	return true, nil
}

// smallest shrinks an input on which a mutant differs and keeps the contract.
func (t *tester) smallest(mutant int, start *check.Failure) *check.Failure {
	smallest, tries := start, 0
	try := func(args []value.Value) shrink.Verdict {
		tries++
		call, accepted := t.checks[againstModel].Prepare(args, check.BoundaryFuel)
		if !accepted || call.Rounded != nil {
			return shrink.Rejected
		}
		events, err := t.runAlone(mutant, call, runner.Unguarded|runner.FewVisits)
		if err != nil || len(events) == 0 {
			return shrink.Passes
		}
		same, isSame := triage.Like(start).Find(new(t.judge(&call, &events[0], againstModel)))
		if _, breaks := breaksContract(t.subject, &same); !isSame || breaks {
			return shrink.Passes
		}
		smallest = &same
		return shrink.Fails
	}
	stop := func() bool { return tries >= mostTries }
	shrink.Minimize(start.Args, shrink.Options{Space: t.subject.Space, Try: try, Stop: stop})
	return smallest
}

// vet takes out the cases that the unchanged code fails, and reports whether there were any.
func (t *tester) vet(b *batch) (changed bool, err error) {
	b.isVetted = true
	passing, err := t.passing(b.calls)
	if err == nil && len(passing) < len(b.calls) && t.module.HasRunAny && !t.hasFindings {
		// A mutant may have left the module in a bad state.
		t.module.Stop()
		passing, err = t.passing(b.calls)
	}
	if err != nil || len(passing) == len(b.calls) {
		return false, err
	}
	b.calls, b.encoded, t.hasFindings = passing, t.cases.encode(passing).encoded, true
	return true, nil
}

func (t *tester) passing(calls []execute.Call) ([]execute.Call, error) {
	calls = slices.Clone(calls)
	for _, mode := range t.modes {
		for cut := true; cut; {
			outcome, err := t.module.Run(0, t.cases.encode(calls).encoded, mode)
			t.cases.wait += t.subject.Budget.NoteCalls(outcome.Done, outcome.Took)
			if err != nil {
				return nil, err
			}
			cut = outcome.CutBy != nil
			for _, event := range slices.Backward(outcome.Events) {
				isLast := event.Index == outcome.Done-1
				if cut && isLast || t.fails(&calls[event.Index], &event, mode) {
					calls = slices.Delete(calls, event.Index, event.Index+1)
				}
			}
		}
	}
	return calls, nil
}
