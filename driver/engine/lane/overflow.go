package lane

import (
	"fmt"

	"xcheck/driver/data/job"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/calltext"
	"xcheck/driver/engine/check"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/explain"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/space"
	"xcheck/driver/engine/subject"
	"xcheck/driver/engine/triage"
	"xcheck/driver/rt"
)

// replayOverflows reports the first of the job's inputs that is safe, meets requires, and makes the model
// compute an unsafe integer.
func (l *lane) replayOverflows() error {
	s := l.subject
	for _, candidate := range s.Job.Overflows {
		args, err := s.FromFormal(candidate)
		if err != nil || s.Space.Conform(args, space.Doubles) {
			continue
		}
		if _, outcome := s.Machine.Run(args, rt.Options{}); outcome.Status == model.Done && rt.Traced().Unsafe != nil {
			step := rt.Traced().Unsafe
			operation := fmt.Sprintf("%v %s %v = %v", step.Left.Num(), step.Operator, step.Right.Num(),
				step.Result.Num())
			return l.showOverflow(args, operation)
		}
	}
	return nil
}

func (l *lane) showOverflow(args []value.Value, operation string) error {
	s, differential := l.subject, check.Differential(l.subject)
	executor := execute.NewExecutor(l.node(differential))
	defer executor.Release()
	lab := triage.NewLab(s, differential, l.gate, executor)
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
		Args: s.Encode(args, s.Types.Formal), Call: calltext.Of(s.Types, s.Target, args), Operation: operation,
		ModelResult: s.Types.Display(s.Target.Result, seen.Model), RuntimeResult: runtime,
		Agree: seen.Returned && s.Differ(seen.Model, seen.Runtime) == nil,
	}
	return nil
}
