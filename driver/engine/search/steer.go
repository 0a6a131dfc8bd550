// Steering turns a rejected input into an accepted one:
//
//  1. Evaluate requires with its comparisons logged, and measure the progress: which clause was
//     false, how many comparisons came before, and how far apart the last operands were.
//  2. Edit the input so that one of the last comparisons may come out the other way. After some
//     edits without progress, use the solver for one step.
//  3. Keep the edit unless it lost progress, and repeat until requires holds or the steps run out.

package search

import (
	"cmp"

	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/space"
	"xcheck/driver/rt"
	"xcheck/numeric"
)

const (
	// steerPatience is how many edits in a row may bring no progress, and steerSteps how many
	// there are in all.
	steerPatience = 12
	steerSteps    = 80
	// solveAfter is how many idle edits come before the costlier solver is tried.
	solveAfter = 6
	// followedComparisons is how many of the last ones an edit may follow.
	followedComparisons = 6
	// evaluationCost is what one evaluation costs beyond its fuel, in the same unit.
	evaluationCost = 40
)

// progress is how far an input has come.
type progress struct {
	clause   int          // the false one, or one past the last
	branches int          // that the body took
	compared int          // conjunctions and quantifiers stop at what is false, so more is further
	gap      int          // the bits of the distance between the last two operands
	limit    numeric.Real // the second of those
	parts    int          // of the input

	last [followedComparisons]rt.Comparison
	read rt.Read
}

func (p *progress) cmp(other *progress) int {
	return cmp.Or(p.clause-other.clause, p.compared-other.compared, other.gap-p.gap)
}

// lastComparisons returns those that an edit may follow.
func (p *progress) lastComparisons() []rt.Comparison { return p.last[:min(p.compared, len(p.last))] }

// measure evaluates requires, and perhaps the body, noting how far it got.
func (s *Search) measure(of Function, args []value.Value, withCall bool) (outcome model.Outcome, reached progress) {
	options := rt.Options{Fuel: s.fuel, Watch: true}
	outcome = of.Machine.Accept(args, options)
	reached.clause, reached.parts = outcome.Clause, value.Parts(args)
	s.work += outcome.Fuel + evaluationCost + reached.parts
	if withCall && outcome.Status == model.Done {
		outcome = s.call(args, options)
		reached.clause, reached.branches = len(s.Rejected), len(rt.Touched())
	}
	var log []rt.Comparison
	log, reached.compared = rt.Comparisons()
	copy(reached.last[:], log[max(len(log)-followedComparisons, 0):])
	reached.read = rt.LastRead()
	if len(log) > 0 {
		a, _ := model.NumberOf(log[len(log)-1].Left)
		b, _ := model.NumberOf(log[len(log)-1].Right)
		reached.gap, reached.limit = a.Sub(b).Floor().BitLen(), b
	}
	return outcome, reached
}

// steer edits a rejected input, led by the comparisons at which requires stopped, until it is
// accepted. On success the machine is ready for Call.
func (s *Search) steer(of Function, args []value.Value, precision space.Precision) ([]value.Value, bool) {
	outcome, best := s.measure(of, args, false)
	for step, idle := 0, 0; outcome.Status != model.Done; step++ {
		if step == steerSteps || idle == steerPatience || best.parts > largestKept {
			return nil, false
		}
		var candidate []value.Value
		solved := false
		if idle == solveAfter {
			candidate, solved = s.solveRejection(of, args, precision)
			_, best = s.measure(of, args, false) // the solver has recycled the operands of the last comparisons
		}
		if !solved {
			candidate, _ = s.editPast(of, args, &best, precision)
		}
		var reached progress
		outcome, reached = s.measure(of, candidate, false)
		idle++
		order := reached.cmp(&best)
		if outcome.Status == model.Done || outcome.Status == model.Rejected && order >= 0 {
			args, best = candidate, reached
			if order > 0 {
				idle = 0
			}
		}
	}
	return args, true
}

// editPast returns an edited copy of an input, and reports whether the edit was aimed at one of its last comparisons.
func (s *Search) editPast(of Function, args []value.Value, at *progress, precision space.Precision) ([]value.Value, bool) {
	args = s.arena.Copy(args)
	s.places = of.Space.Places(args, s.places[:0])
	s.partsLeft = s.profile.parts
	isAimed := at.compared > 0 && !s.OneIn(6)
	if isAimed {
		hint := s.modelTest(s.recentHint(at.lastComparisons()))
		isAimed = hint.operands == chars && s.replaceRead(at.read, &hint, s.places) || s.follow(&hint, nil, s.places)
	}
	if !isAimed {
		s.editOnce(s.places)
	}
	s.settle(of.Space, args, precision)
	return args, isAimed
}

// recentHint mostly picks the last comparison, which is the one that failed.
func (s *Search) recentHint(last []rt.Comparison) rt.Comparison {
	if s.OneIn(4) {
		return numeric.Pick(s.Random, last)
	}
	return last[len(last)-1]
}

// settle brings edited arguments back inside the facts.
func (s *Search) settle(in *space.Space, args []value.Value, precision space.Precision) {
	in.Conform(args, precision)
	s.relate(in, args, precision)
}

func (s *Search) relate(in *space.Space, args []value.Value, precision space.Precision) {
	if in.Related() && in.Relate(args, s.arena, &s.generator) == space.Edited {
		in.Conform(args, precision)
	}
}

// accept evaluates requires. On success the machine is ready for Call.
func (s *Search) accept(of Function, args []value.Value) model.Outcome {
	outcome := of.Machine.Accept(args, rt.Options{Fuel: s.firstFuel()})
	s.work += outcome.Fuel + evaluationCost
	if outcome.Status == model.Rejected && of.Machine == s.target.Machine {
		s.Rejected[outcome.Clause+1]++
	}
	return outcome
}

// admit is accept, and then steering if that is needed. It returns the arguments that were accepted.
func (s *Search) admit(of Function, args []value.Value, precision space.Precision) ([]value.Value, model.Outcome) {
	outcome := s.accept(of, args)
	if outcome.Status != model.Rejected || s.isLight {
		return args, outcome
	}
	steered, ok := s.steer(of, args, precision)
	if !ok {
		return nil, outcome
	}
	s.steered = true
	return steered, model.Outcome{}
}

// solveRejection solves for another outcome of the comparison at which requires stopped.
func (s *Search) solveRejection(of Function, args []value.Value, precision space.Precision) ([]value.Value, bool) {
	attempt := s.newSolver(of, false, precision)
	tests := attempt.observe(args)
	if len(tests) == 0 {
		return nil, false
	}
	last := len(tests) - 1
	sign := tests[last].gap.Sign()
	if sign == 0 {
		sign = 2*s.Below(2) - 1
	} else if !s.OneIn(4) {
		sign = 0
	}
	return attempt.solve(args, tests, last, -sign)
}
