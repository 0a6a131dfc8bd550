package loop

import (
	"fmt"

	"xcheck/driver/data/job"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/shrink"
	"xcheck/driver/engine/space"
	"xcheck/driver/rt"
)

// overflow is the check that looks for safe inputs which meet requires and make the model compute
// an unsafe integer.
type overflow struct{ *lane }

func (check overflow) run() error {
	l := check.lane
	if l.target.ContractOnly != "" {
		return nil
	}
	r := newReproducer(l, differential{l})
	defer r.stop()
	try := func(args []value.Value) shrink.Verdict {
		verdict := l.overflows(args)
		if verdict == shrink.Fails && l.job.OverflowSearch.Differing {
			o, ok := r.observe(testCase{args}, conditions{})
			if !ok || o.Category != report.ResultMismatch {
				return shrink.Passes
			}
		}
		return verdict
	}
	args, found := l.findOverflow(try)
	if !found {
		return r.err
	}
	args = shrink.Minimize(args, shrink.Options{Space: l.space, Try: try, Stop: r.budget(maxShrinkStarts)})
	l.overflows(args)
	operation := *rt.Traced().Unsafe
	o, ok := r.observe(testCase{args}, conditions{fullTimeout: true})
	if !ok {
		return r.err
	}
	runtime := jsvalue.Display(o.Result)
	if !o.Returned {
		runtime = "no result: " + l.errorText(&o)
	}
	l.result.Overflow = &job.Overflow{
		Args: l.encode(args, l.types.Formal), Call: l.callText(args),
		Operation:   fmt.Sprintf("%v %s %v = %v", operation.Left.Num(), operation.Operator, operation.Right.Num(), operation.Result.Num()),
		ModelResult: l.types.Display(l.target.Result, o.Model), RuntimeResult: runtime,
		Agree: o.Returned && l.differ(o.Model, o.Runtime) == nil,
	}
	return nil
}

// overflows runs the model on an input.
func (l *lane) overflows(args []value.Value) shrink.Verdict {
	_, outcome := l.machine.Run(args, rt.Options{})
	switch {
	case outcome.Status == model.Rejected:
		return shrink.Rejected
	case outcome.Status == model.Done && rt.Traced().Unsafe != nil:
		return shrink.Fails
	}
	return shrink.Passes
}

func (l *lane) findOverflow(try func([]value.Value) shrink.Verdict) ([]value.Value, bool) {
	for _, candidate := range l.job.OverflowSearch.Candidates {
		args, err := l.fromFormal(candidate)
		if err == nil && !l.space.Conform(args, space.Doubles) && try(args) == shrink.Fails {
			return args, true
		}
	}
	search, budget := l.newSearch(differential{l}), l.job.Settings.Budget()
	var arena value.Arena
	for l.result.Cases < budget && search.Work() < leastWork {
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
