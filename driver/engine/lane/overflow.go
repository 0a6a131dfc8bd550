package lane

import (
	"fmt"

	"xcheck/driver/data/job"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/calltext"
	"xcheck/driver/engine/campaign"
	"xcheck/driver/engine/check"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/explain"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/shrink"
	"xcheck/driver/engine/space"
	"xcheck/driver/engine/subject"
	"xcheck/driver/engine/triage"
	"xcheck/driver/rt"
)

// searchOverflow looks for a safe input which meets requires and makes the model compute an unsafe integer.
func (l *lane) searchOverflow() error {
	s, differential := l.subject, check.Differential(l.subject)
	if s.Target.ContractOnly != "" {
		return nil
	}
	executor := execute.NewExecutor(l.node(differential))
	defer executor.Release()
	lab := triage.NewLab(s, differential, l.gate, executor)
	try := func(args []value.Value) shrink.Verdict {
		verdict := overflows(s, args)
		if verdict == shrink.Fails && s.Job.OverflowSearch.Differing {
			j, ok := lab.Observe(subject.Alone(args), execute.Isolation{})
			if !ok || j.Symptoms.Category != report.ResultMismatch {
				return shrink.Passes
			}
		}
		return verdict
	}
	args, found := l.findOverflow(try)
	if !found {
		return lab.Err
	}
	args = shrink.Minimize(args, shrink.Options{Space: s.Space, Try: try, Stop: lab.Allowance(triage.MaxShrinkStarts)})
	overflows(s, args)
	step := *rt.Traced().Unsafe
	j, ok := lab.Observe(subject.Alone(args), execute.Isolation{FullTimeout: true})
	if !ok {
		return lab.Err
	}
	seen := j.Symptoms
	runtime := jsvalue.Display(seen.Result)
	if !seen.Returned {
		runtime = "no result: " + explain.ErrorText(&j.Event, s.Job.Settings.Timeout)
	}
	l.result.Overflow = &job.Overflow{
		Args: s.Encode(args, s.Types.Formal), Call: calltext.Of(s.Types, s.Target, args),
		Operation:   fmt.Sprintf("%v %s %v = %v", step.Left.Num(), step.Operator, step.Right.Num(), step.Result.Num()),
		ModelResult: s.Types.Display(s.Target.Result, seen.Model), RuntimeResult: runtime,
		Agree: seen.Returned && s.Differ(seen.Model, seen.Runtime) == nil,
	}
	return nil
}

// overflows runs the model on an input.
func overflows(s *subject.Subject, args []value.Value) shrink.Verdict {
	_, outcome := s.Machine.Run(args, rt.Options{})
	switch {
	case outcome.Status == model.Rejected:
		return shrink.Rejected
	case outcome.Status == model.Done && rt.Traced().Unsafe != nil:
		return shrink.Fails
	}
	return shrink.Passes
}

func (l *lane) findOverflow(try func([]value.Value) shrink.Verdict) ([]value.Value, bool) {
	s := l.subject
	for _, candidate := range s.Job.OverflowSearch.Candidates {
		args, err := s.FromFormal(candidate)
		if err == nil && !s.Space.Conform(args, space.Doubles) && try(args) == shrink.Fails {
			return args, true
		}
	}
	search, budget := s.NewSearch(false), s.Job.Settings.Budget()
	var arena value.Arena
	for l.result.Cases < budget && search.Work() < campaign.LeastWork {
		found := search.Next(&arena)
		if found != nil {
			l.result.Cases++
			if rt.Traced().Unsafe != nil && try(found.Args) == shrink.Fails {
				return value.CloneAll(found.Args), true
			}
		}
		arena.Reset()
	}
	return nil, false
}
