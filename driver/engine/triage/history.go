// Code that keeps state may fail only after earlier calls. Such a failure is brought back in three steps:
//
//  1. The calls before the failing one are made again in a new process.
//  2. Runs of them are dropped, ever shorter, while the failure stays.
//  3. Those that remain are made simpler: they overlap less, and their arguments are shrunk.
//  4. The arguments of the last are shrunk, first together with equal ones of the others.

package triage

import (
	"slices"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/campaign"
	"xcheck/driver/engine/check"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/shrink"
	"xcheck/driver/engine/subject"
)

// maxHistoryStarts bounds the processes spent on finding which earlier calls matter.
const maxHistoryStarts = 60

// trace makes the calls of an untraced failure again, to find the one that hangs, ends the process or prints.
func (t *Triage) trace(u execute.Untraced) error {
	isAlike := func(event runner.Event) bool {
		if u.Event.IsCostly() {
			return event.IsCostly()
		}
		return len(event.Console) > 0
	}
	if t.found.has(func(f Finding) bool { return isAlike(f.Seen.Event) && t.fails(f) }) {
		return nil
	}
	// Each try repeats thousands of calls and waits for a timeout, and the run fails in any case.
	if u.Event.Has(runner.TimedOut) && t.found.has(t.isDecisive) {
		return nil
	}
	events := t.lab.runEach(u.Calls)
	if at := slices.IndexFunc(events, isAlike); at >= 0 {
		w := campaign.Witness{Args: u.Calls[at].Args, Event: events[at]}
		if u.Calls[at].IsCompany() || t.pursue(w) || t.pursueSchedule(u.Calls[:at+1], "") {
			return nil
		}
	}
	if u.Event.Has(runner.OutOfMemory) {
		t.warn("Node ran out of memory after many calls, and was started again. The code may keep what it is given.")
	}
	if !u.IsOwnDoing() {
		return nil // the cases have since passed
	}
	what := u.Event.Error
	if what == "" {
		what = "The code printed " + jsvalue.Quote(u.Event.Console[0])
	}
	return &report.Obstacle{
		ReasonCode: report.WorkerFailed,
		Reason:     what + ", but not when the same calls were made again.",
		NextStep:   "Look for code that depends on chance, the clock or a timer.",
	}
}

// pursueState follows a failure that does not occur alone. It may need earlier calls. If even those
// do not bring it back, it still happened, and is reported as it was seen.
func (t *Triage) pursueState(w campaign.Witness, earlier subject.Case) error {
	calls := earlier.Then(w.Args)
	if w.Event.IsCostly() {
		return t.trace(execute.Untraced{Event: w.Event, Calls: calls})
	}
	isAlike := func(f Finding) bool {
		return f.Category == w.Category && (f.EarlierCalls > 0 || f.Varies) && f.Severity.Reaches(w.Severity)
	}
	if t.found.has(isAlike) || t.pursueSchedule(calls, w.Category) {
		return nil
	}
	alone, ok := t.lab.Observe(subject.Alone(w.Args), execute.Isolation{})
	if !ok || alone.Status != check.Judged {
		return nil // a closer look shows that the input says nothing
	}
	return t.takeAsSeen(w, true)
}

// pursueSchedule reports whether the last of some calls fails, and then makes a finding of the
// shortest and simplest such case.
func (t *Triage) pursueSchedule(calls subject.Case, wanted report.Category) bool {
	f, ok := t.lab.failing(calls, execute.Isolation{}.Confirming(), wanted)
	if !ok {
		return false
	}
	in := execute.ToRepeat(1, f.Seen.Event.Flags)
	f = t.simplifier.fewestCalls(f)
	if f.Seen.Event.IsCostly() && t.lab.companyFailsAlone(f.Seen.Case) {
		return true // which is a finding of that target
	}
	f = t.simplifier.simplestCalls(t.simplifier.shrinkTogether(t.simplifier.leastOverlap(f)))
	smaller := t.simplifier.shrink(f, in)
	if t.subject.Target.Object != nil { // the calls on a second object were needed only to keep in step
		smaller = t.simplifier.simplestCalls(t.simplifier.leastOverlap(smaller))
	}
	smaller, ok = t.lab.confirm(smaller, in)
	if ok && smaller.Category == f.Category {
		f = smaller
	}
	// The earlier calls are blamed only if this very input passes without them.
	if alone, fails := t.lab.alone(&f); fails {
		f = alone
	}
	t.found.add(t.lab.explain(f))
	return true
}

// alone looks for a failure without its earlier calls.
func (l *Lab) alone(f *check.Failure) (check.Failure, bool) {
	return l.failing(subject.Alone(f.Args), toRepeat(f).Confirming(), f.Category)
}

func (l *Lab) failsAlone(f *check.Failure) bool {
	_, fails := l.alone(f)
	return fails
}

// companyFailsAlone reports whether the calls that overlap the last hang or end the process by themselves.
func (l *Lab) companyFailsAlone(calls subject.Case) bool {
	var alone subject.Case
	for _, step := range calls {
		if step.Overlap > 0 {
			alone = append(alone, subject.Step{Args: step.Args, Callee: step.Callee})
		}
	}
	return alone != nil && slices.ContainsFunc(l.runEach(alone), func(e runner.Event) bool { return e.IsCostly() })
}

// failsAfter reports whether a failure stays after other earlier calls, and then takes those.
func (s *simplifier) failsAfter(earlier subject.Case, f *check.Failure) bool {
	return s.failsIn(earlier.Then(f.Args), f)
}

// failsIn reports whether a failure stays in another case, and then takes that.
func (s *simplifier) failsIn(calls subject.Case, f *check.Failure) bool {
	candidate, ok := s.lab.Observe(calls, toRepeat(f).Confirming())
	same, isSame := Likeness{start: f, lab: s.lab}.Find(&candidate)
	if ok && isSame {
		*f = same
	}
	return ok && isSame
}

// fewestCalls drops earlier calls, in ever shorter runs, while the failure stays.
func (s *simplifier) fewestCalls(f check.Failure) check.Failure {
	isSpent, earlier := s.lab.Allowance(maxHistoryStarts), f.Seen.Case.Earlier()
	// Most often the same call, or the one just before, is enough.
	if len(earlier) > 1 {
		if s.failsAfter(subject.Alone(f.Seen.Call.Sent()), &f) || s.failsAfter(earlier[len(earlier)-1:], &f) {
			return f
		}
	}
	for run := f.EarlierCalls; run > 1; {
		run = (min(run, f.EarlierCalls) + 1) / 2
		for start := 0; start < f.EarlierCalls && f.EarlierCalls > 1 && !isSpent(); {
			fewer := slices.Delete(slices.Clone(f.Seen.Case.Earlier()), start, min(start+run, f.EarlierCalls))
			if !s.failsAfter(fewer, &f) {
				start += run
			}
		}
	}
	return f
}

// simplestCalls shrinks the arguments of the earlier calls.
func (s *simplifier) simplestCalls(f check.Failure) check.Failure {
	isSpent := s.lab.Allowance(MaxShrinkStarts)
	for i := 0; i < f.EarlierCalls && !isSpent(); i++ {
		try := func(args []value.Value) shrink.Verdict {
			calls := slices.Clone(f.Seen.Case)
			calls[i].Args = args
			return s.tryCase(calls, &f)
		}
		step := f.Seen.Case[i]
		shrink.Minimize(step.Args, shrink.Options{Space: s.subject.Callee(step.Callee).Space, Try: try, Stop: isSpent})
	}
	return f
}

// tryCase is failsIn for a case with new arguments, which the models may not accept.
func (s *simplifier) tryCase(calls subject.Case, f *check.Failure) shrink.Verdict {
	isRefused := func(step subject.Step) bool {
		if step.IsCompany() {
			return !s.subject.Callee(step.Callee).Admits(step.Args)
		}
		call, ok := s.lab.check.Prepare(step.Args, model.MaxFuel)
		return !ok || call.Rounded != nil
	}
	switch {
	case slices.ContainsFunc(calls, isRefused):
		return shrink.Rejected
	case s.failsIn(calls, f):
		return shrink.Fails
	}
	return shrink.Passes
}

// leastOverlap has each call that overlaps another end before that one, or else start as early as it can.
func (s *simplifier) leastOverlap(f check.Failure) check.Failure {
	isSpent := s.lab.Allowance(MaxShrinkStarts)
	for i := range f.EarlierCalls {
		for overlap := 0; overlap < f.Seen.Case[i].Overlap && !isSpent(); overlap++ {
			calls := slices.Clone(f.Seen.Case)
			calls[i].Overlap = overlap
			s.failsIn(calls, &f)
		}
	}
	return f
}

// shrinkTogether shrinks the arguments of the last call, and keeps those of earlier calls equal to them that
// are so. Calls that meet in a cache meet only while their keys are equal.
func (s *simplifier) shrinkTogether(f check.Failure) check.Failure {
	start, types, params := f.Seen.Case, s.subject.Types, s.subject.Target.Params
	following := func(args []value.Value) (calls subject.Case, hasFollower bool) {
		for _, step := range start.Earlier() {
			step.Args = slices.Clone(step.Args)
			for i, param := range s.subject.Callee(step.Callee).Target.Params {
				for k, own := range params {
					if types.AreAlike(param.Type, own.Type) && types.Equal(own.Type, step.Args[i], start.Last()[k]) {
						step.Args[i], hasFollower = args[k], true
						break
					}
				}
			}
			calls = append(calls, step)
		}
		return calls.Then(args), hasFollower
	}
	if _, hasFollower := following(f.Args); hasFollower {
		try := func(args []value.Value) shrink.Verdict {
			calls, _ := following(args)
			return s.tryCase(calls, &f)
		}
		isSpent := s.lab.Allowance(MaxShrinkStarts)
		shrink.Minimize(f.Args, shrink.Options{Space: s.subject.Space, Try: try, Stop: isSpent})
	}
	return f
}
