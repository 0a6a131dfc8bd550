package loop

import (
	"fmt"

	"xcheck/driver/data/job"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/rt"
	"xcheck/driver/target/model"
	"xcheck/driver/target/shrink"
	"xcheck/driver/target/space"
)

// hunt looks for safe inputs that meet requires and make the model compute an unsafe integer.
func (l *lane) hunt() error {
	if l.target.ContractOnly != "" {
		return nil
	}
	b := newLab(l, report.Differential)
	defer b.worker.Stop()
	try := func(args []value.Value) shrink.Verdict {
		verdict := l.overflows(args)
		if verdict == shrink.Fails && l.job.Hunt.Differing {
			if s, ok := b.observe(args, setting{}); !ok || s.Category != report.ResultMismatch {
				return shrink.Passes
			}
		}
		return verdict
	}
	args, found := l.findOverflow(try)
	if !found {
		return b.err
	}
	args = shrink.Minimize(args, shrink.Options{Space: l.space, Try: try})
	l.overflows(args)
	operation := *rt.Traced().Unsafe
	s, ok := b.observe(args, setting{patient: true})
	if !ok {
		return b.err
	}
	runtime := jsvalue.Display(s.Result)
	if !s.Returned {
		runtime = "no result: " + l.errorText(&s)
	}
	l.result.Overflow = &job.Overflow{
		Args: l.encode(args, l.types.Formal), Call: l.call(args),
		Operation:   fmt.Sprintf("%v %s %v = %v", operation.Left.Num(), operation.Operator, operation.Right.Num(), operation.Result.Num()),
		ModelResult: l.types.Display(l.target.Result, s.Model), RuntimeResult: runtime,
		Agree: s.Returned && l.differ(s.Model, s.Runtime) == nil,
	}
	return nil
}

func (l *lane) overflows(args []value.Value) shrink.Verdict {
	switch _, outcome := l.machine.Run(args, rt.Options{}); {
	case outcome.Status == model.Rejected:
		return shrink.Rejected
	case outcome.Status == model.Done && rt.Traced().Unsafe != nil:
		return shrink.Fails
	}
	return shrink.Passes
}

func (l *lane) findOverflow(try func([]value.Value) shrink.Verdict) ([]value.Value, bool) {
	for _, candidate := range l.job.Hunt.Candidates {
		if args, err := l.fromFormal(candidate); err == nil && !l.space.Conform(args, space.Doubles) && try(args) == shrink.Fails {
			return args, true
		}
	}
	search, budget := l.newSearch(false), l.job.Settings.Budget()
	var arena value.Arena
	for l.result.Cases < budget && search.Work() < leastWork {
		found, ok := search.Next(&arena)
		if ok {
			l.result.Cases++
			if rt.Traced().Unsafe != nil && try(found.Args) == shrink.Fails {
				return value.CloneAll(found.Args), true
			}
		}
		arena.Reset()
	}
	return nil, false
}
