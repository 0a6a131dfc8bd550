package search

import (
	"xcheck/driver/data/value"
	"xcheck/driver/rt"
	"xcheck/driver/target/model"
	"xcheck/driver/target/space"
	"xcheck/numeric"
)

const (
	// stackFillingDepth is past the depth at which Node's stack ends for the smallest function.
	stackFillingDepth = 13_000
	// A recursion of leastScaledDepth shows how deep an input goes. The search scales up mostDeepenings
	// such inputs at most, and stops when one has been too costly.
	leastScaledDepth = 24
	mostDeepenings   = 12
)

// deepening is the search for one input whose recursion fills JavaScript's stack.
type deepening struct {
	next  []value.Value
	tries int
}

// noteDepth prepares a deeper input after a run whose recursion seems to follow a number of the input.
// It multiplies each number that is about as large as the depth, or larger.
func (s *Search) noteDepth(args []value.Value) {
	depth, d := rt.Strained().Depth, &s.deepening
	if depth >= stackFillingDepth {
		d.tries = mostDeepenings
	}
	if depth < leastScaledDepth || d.tries >= mostDeepenings || d.next != nil {
		return
	}
	scaled := value.CloneAll(args)
	for _, p := range s.space.Places(scaled, nil) {
		if p.Kind == value.Int && p.Value.Int.Abs().Cmp(numeric.IntOf(int64(depth/2))) >= 0 && p.Value.Int.BitLen() < 32 {
			p.Value.Int = p.Value.Int.Mul(numeric.IntOf(int64(stackFillingDepth/max(depth-4, 1) + 1)))
			d.next = scaled
		}
	}
	if d.next != nil {
		d.tries++
	}
}

// deepen runs the input that noteDepth prepared.
func (s *Search) deepen(arena *value.Arena) *Case {
	args := s.deepening.next
	s.arena, s.steered = arena, false
	s.space.Conform(args, space.Doubles)
	outcome := s.retry(args, model.MaxFuel)
	switch {
	case outcome.Status == model.Spent:
		s.deepening.tries = mostDeepenings
	case outcome.Status == model.Done && s.isSlowOnlyInJavaScript():
		outcome.Status = model.Spent
	default:
		s.learn(args, outcome)
	}
	s.deepening.next = nil
	return s.caseOf(outcome)
}
