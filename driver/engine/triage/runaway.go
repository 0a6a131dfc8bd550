// The instrumented copy of the module counts its steps, and so shows in a millisecond that a call runs far
// longer than the model. A witness that hangs is shrunk on it, where a few tries on the module would leave
// it large. The copy only proposes an input, which must then fail on the module like any other witness.

package triage

import (
	"xcheck/driver/data/value"
	"xcheck/driver/engine/check"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/shrink"
	"xcheck/driver/engine/space"
	"xcheck/driver/engine/subject"
	"xcheck/numeric"
)

// maxRunaways bounds the tries of a shrinking that take all the steps which the copy is given.
const maxRunaways = 150

// tryOnCopy gives Fails if the copy runs away on an input. It reports false if the copy cannot run.
func (s *simplifier) tryOnCopy(args []value.Value) (verdict shrink.Verdict, copyRuns bool) {
	call, accepted := s.lab.check.Prepare(args, execute.LongRun)
	if !accepted || call.Rounded != nil {
		return shrink.Rejected, true
	}
	runsAway, copyRuns := s.lab.executor.RunsAway(call)
	if runsAway {
		return shrink.Fails, true
	}
	return shrink.Passes, copyRuns
}

// shrinkRunaway returns the simplest input that it finds on which the copy runs away. It reports
// false, with the given input, if the copy does not do so on that.
func (s *simplifier) shrinkRunaway(args []value.Value) ([]value.Value, bool) {
	count, copyRuns := 0, true
	try := func(args []value.Value) (verdict shrink.Verdict) {
		verdict, copyRuns = s.tryOnCopy(args)
		if verdict == shrink.Fails {
			count++
		}
		return verdict
	}
	if try(args) != shrink.Fails {
		return args, false
	}
	stop := func() bool { return !copyRuns || count >= maxRunaways }
	return shrink.Minimize(args, shrink.Options{Space: s.subject.Space, Try: try, Stop: stop}), true
}

// ConfirmHang implements campaign.Examiner.
func (t *Triage) ConfirmHang(args []value.Value) *runner.Event {
	defer t.lab.executor.Release()
	args, ranAway := t.simplifier.shrinkRunaway(args)
	if !ranAway || !t.subject.Space.IsSmall(args) {
		return nil
	}
	confirmed, failed := t.lab.failing(subject.Alone(args), execute.Isolation{}.Confirming(), "")
	if !failed || !confirmed.Seen.Event.IsLoss() {
		return nil
	}
	found := t.lab.explain(confirmed)
	if !t.isDecisive(found) {
		return nil
	}
	t.found.add(found)
	return &confirmed.Seen.Event
}

// confirmLonger serves a loop that outlasts the short wait of an experiment, but not the whole timeout. It
// makes the large numbers a good deal larger, if the input then stays simpler than the first witness.
// They become powers of 1000, so that the speed of the machine seldom changes them.
func (l *Lab) confirmLonger(slow check.Failure, first []value.Value, in execute.Isolation) (check.Failure, bool) {
	step, leastGrowth, inputs := numeric.IntOf(1000), numeric.IntOf(50), l.subject.Space
	longer := value.CloneAll(slow.Args)
	for _, p := range inputs.Places(longer, nil) {
		size := p.Value.Int.Abs()
		if p.Kind == value.Int && p.Value.Tag != value.Double && !size.Less(step) {
			power := step
			for power.Less(size.Mul(leastGrowth)) {
				power = power.Mul(step)
			}
			p.Value.Int = power.Mul(numeric.IntOf(int64(p.Value.Int.Sign())))
		}
	}
	inputs.Conform(longer, space.Doubles)
	if shrink.Same(inputs, longer, slow.Args) || shrink.RankOf(inputs, longer).Cmp(shrink.RankOf(inputs, first)) >= 0 {
		return check.Failure{}, false
	}
	return l.failing(slow.Seen.Case.WithLast(longer), in.Confirming(), slow.Category)
}
