package triage

import (
	"slices"
	"sync"

	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/check"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/shrink"
	"xcheck/driver/engine/space"
	"xcheck/driver/engine/subject"
	"xcheck/driver/rt"
)

// A simpler witness may take the model fuelGrowth times as long as the first, or leastShrinkFuel.
const (
	fuelGrowth      = 4
	leastShrinkFuel = 20 * space.OrdinaryCount
)

// simplifier makes witnesses simpler. Package shrink proposes the candidates, and a Likeness judges them.
type simplifier struct {
	lab     *Lab
	subject *subject.Subject
	// slowTries are the inputs on which a try has timed out.
	slowTries [][]value.Value
}

// shrink simplifies the last call of a failure.
func (s *simplifier) shrink(start check.Failure, in execute.Isolation) check.Failure {
	return s.shrinkLike(s.lab.likeness(&start, in), in)
}

func (s *simplifier) shrinkLike(like Likeness, in execute.Isolation) check.Failure {
	start := *like.start
	event, fuel := &start.Seen.Event, model.MaxFuel
	if !event.IsCostly() {
		fuel = min(max(fuelGrowth*start.Seen.Call.Fuel, leastShrinkFuel), model.MaxFuel)
	}
	modelRulesOut := s.modelFilter(like, fuel)
	smallest, mayHang, isSpent := start, s.hangTest(&start), s.lab.Allowance(MaxShrinkStarts)
	// Where filling the heap outlasts the short wait of a try, no try can repeat the failure.
	diesTooSlowly := false
	try := func(args []value.Value) shrink.Verdict {
		rt.StartRecycling()
		defer rt.StopRecycling()
		if modelRulesOut(args) || mayHang(args) {
			return shrink.Passes
		}
		candidate, ok := s.lab.observeWithin(fuel, start.Seen.Case.WithLast(args), in)
		if candidate.Event.Has(runner.TimedOut) {
			s.slowTries, diesTooSlowly = append(s.slowTries, args), event.Has(runner.OutOfMemory)
		}
		if !ok {
			return shrink.Rejected
		}
		same, isSame := like.Find(&candidate)
		if !isSame {
			return shrink.Passes
		}
		smallest = same
		return shrink.Fails
	}
	shrink.Minimize(start.Args, shrink.Options{
		Space: s.subject.Space, Precision: space.Precision(start.Seen.Call.Rounded != nil), Coarse: event.IsCostly(),
		Try: try, Stop: func() bool { return diesTooSlowly || isSpent() },
	})
	return smallest
}

// modelFilter returns a test by which the model alone shows that an input cannot fail like a witness. That
// costs far less than a call of JavaScript.
func (s *simplifier) modelFilter(like Likeness, fuel int) (rulesOut func(args []value.Value) bool) {
	switch start := like.start; {
	case start.Category == report.RepresentationMismatch:
		return func(args []value.Value) bool { return s.subject.Space.IsExact(args) && s.subject.Accepts(args, fuel) }
	case like.diagnosis.Firm && like.diagnosis.NeedsInexactStep && start.Trace.Inexact != nil:
		followsModel := roundsAsTheModel(s.subject, start)
		return func(args []value.Value) bool { return survivesRounding(s.subject, args, fuel, followsModel) }
	}
	return func([]value.Value) bool { return false }
}

// hangTest returns a test that keeps the shrinking of a call that ends away from inputs that hang: those
// that have done so, and those on which the copy runs away. It asks the copy only once some call has hung,
// and only if the copy ends on the witness itself.
func (s *simplifier) hangTest(start *check.Failure) (mayHang func(args []value.Value) bool) {
	copyEnds := sync.OnceValue(func() bool {
		verdict, copyRuns := s.tryOnCopy(start.Args)
		return copyRuns && verdict != shrink.Fails
	})
	isCostly := start.Seen.Event.IsCostly()
	isUseless := isCostly || start.EarlierCalls > 0
	return func(args []value.Value) bool {
		wasSlow := func(slow []value.Value) bool { return shrink.Same(s.subject.Space, slow, args) }
		if !isCostly && slices.ContainsFunc(s.slowTries, wasSlow) {
			return true
		}
		if isUseless || !s.lab.executor.ExpectsLosses() || !copyEnds() {
			return false
		}
		verdict, copyRuns := s.tryOnCopy(args)
		isUseless = !copyRuns
		return verdict == shrink.Fails
	}
}

// roundsAsTheModel reports whether JavaScript gave what the model gives when it rounds each step.
func roundsAsTheModel(s *subject.Subject, f *check.Failure) bool {
	if !f.Returned || f.IsEffect() {
		return false
	}
	rounded, outcome := s.Machine.Run(f.Args, rt.Options{Round: true})
	return outcome.Status == model.Done && s.Types.Equal(s.Target.Result, rounded, f.Runtime)
}

// survivesRounding reports whether the model accepts an input, and doubles hold each of its steps. Where
// JavaScript follows the model's steps, it is enough that rounding them leaves the result as it is.
func survivesRounding(s *subject.Subject, args []value.Value, fuel int, followsModel bool) bool {
	var exact, rounded value.Value
	run := func(options rt.Options, result *value.Value) bool {
		return s.Accepts(args, fuel) && s.Machine.Call(options, result, nil).Status == model.Done
	}
	if s.IsOutside(args) || !run(rt.Options{Fuel: fuel}, &exact) {
		return false
	}
	if rt.Traced().Inexact == nil {
		return true
	}
	if !followsModel || !run(rt.Options{Fuel: fuel, Round: true}, &rounded) {
		return false
	}
	return s.Space.IsExact(args) && s.Types.Equal(s.Target.Result, exact, rounded)
}

// unrepresentable shrinks an accepted input that JavaScript cannot hold. It needs no worker.
func unrepresentable(s *subject.Subject, args []value.Value) check.Failure {
	try := func(args []value.Value) shrink.Verdict {
		if !s.Accepts(args, check.BoundaryFuel) {
			return shrink.Rejected
		}
		if s.Space.IsExact(args) {
			return shrink.Passes
		}
		return shrink.Fails
	}
	args = shrink.Minimize(args, shrink.Options{Space: s.Space, Precision: space.Exact, Try: try})
	return check.Unrepresentable(s, args)
}
