// Code that keeps state may fail only after earlier calls. Such a failure is brought back in three steps:
//
//  1. The calls before the failing one are made again in a new process.
//  2. Runs of them are dropped, ever shorter, while the failure stays.
//  3. The arguments of those that remain are shrunk, and then those of the last.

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
		if t.pursue(campaign.Witness{Args: u.Calls[at].Args, Event: events[at]}) || t.pursueSchedule(u.Calls[:at+1], "") {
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
	in := execute.Isolation{Fresh: true}
	f, ok := t.lab.failing(calls, in.Confirming(), wanted)
	if !ok {
		return false
	}
	f = t.simplifier.simplestCalls(t.simplifier.fewestCalls(f))
	smaller, ok := t.lab.confirm(t.simplifier.shrink(f, in), in)
	if ok && smaller.Category == f.Category {
		f = smaller
	}
	// The earlier calls are blamed only if this very input passes without them.
	alone, fails := t.lab.failing(subject.Alone(f.Args), in.Confirming(), f.Category)
	if fails {
		f = alone
	}
	t.found.add(t.explain(f))
	return true
}

// failsAfter reports whether a failure stays after other earlier calls, and then takes those.
func (s *simplifier) failsAfter(earlier subject.Case, f *check.Failure) bool {
	candidate, ok := s.lab.Observe(earlier.Then(f.Args), execute.Isolation{}.Confirming())
	same, isSame := Like(f).Find(&candidate)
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
			call, ok := s.lab.check.Prepare(args, model.MaxFuel)
			if !ok || call.Rounded != nil {
				return shrink.Rejected
			}
			earlier := slices.Clone(f.Seen.Case.Earlier())
			earlier[i].Args = args
			if s.failsAfter(earlier, &f) {
				return shrink.Fails
			}
			return shrink.Passes
		}
		shrink.Minimize(f.Seen.Case[i].Args, shrink.Options{Space: s.subject.Space, Try: try, Stop: isSpent})
	}
	return f
}
