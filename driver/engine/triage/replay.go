package triage

import (
	"cmp"

	"xcheck/driver/data/job"
	"xcheck/driver/data/report"
	"xcheck/driver/engine/check"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/model"
)

// Replay runs one saved case as it is, in a new process, and returns its finding if it still has one.
func (t *Triage) Replay(saved job.Case) ([]Finding, error) {
	calls, err := t.subject.Read(saved)
	if err != nil {
		return nil, refusal("The case cannot be replayed: " + err.Error() + ".")
	}
	j, ok := t.lab.Observe(calls, execute.Isolation{}.Confirming())
	in := execute.ToRepeat(len(calls)-1, j.Event.Flags)
	if ok && in.Repeats > 0 {
		j, ok = t.lab.Observe(calls, in.Confirming())
	}
	f, failed := j.Failure(saved.Category)
	if !failed {
		f, failed = j.Failure("")
	}
	if ok && failed {
		f, _ = t.lab.confirm(f, in)
	}
	ok = ok && (failed || j.Status == check.Judged)
	if !t.subject.Space.IsExact(calls.Last()) && (saved.Category == report.InputDomain || len(j.Failures) == 0) {
		ok = t.subject.Accepts(calls.Last(), model.MaxFuel)
		f, failed = check.Unrepresentable(t.subject, calls.Last()), true
	}
	switch {
	case !ok:
		why := "The case cannot be replayed: the model does not accept it, or cannot decide it."
		return nil, cmp.Or(t.lab.Err, refusal(why))
	case failed:
		return []Finding{t.lab.explain(f)}, t.lab.Err
	case !t.lab.check.Compares:
		return nil, refusal("The contract issue no longer occurs.")
	}
	return nil, t.lab.Err
}

func refusal(reason string) error {
	const nextStep = "Run the check again without --replay."
	return &report.Obstacle{ReasonCode: report.ReplayRefused, Reason: reason, NextStep: nextStep}
}
