package search

import (
	"slices"

	"xcheck/driver/data/value"
	"xcheck/driver/rt"
	"xcheck/driver/target/model"
	"xcheck/driver/target/space"
	"xcheck/numeric"
)

const (
	// stackFillingDepth is past the depth at which Node's stack ends for the smallest function.
	stackFillingDepth = 13_000
	// A recursion of leastScaledDepth shows how deep an input goes. The search scales up such inputs
	// mostDeepenings times at most, and stops when one has been too costly.
	leastScaledDepth = 24
	mostDeepenings   = 12
)

// deepening is the search for one input whose recursion fills JavaScript's stack.
type deepening struct {
	base   []value.Value // the input to scale next, if there is one
	depth  int           // of its recursion
	factor int
	tries  int
}

// isScaled reports whether a place holds a number that the recursion may follow: one that is about as
// large as its depth, or larger.
func (d *deepening) isScaled(p space.Place) bool {
	return p.Kind == value.Int && p.Value.Int.Abs().Cmp(numeric.IntOf(int64(d.depth/2))) >= 0 && p.Value.Int.BitLen() < 32
}

// noteDepth prepares a deeper input after a run whose recursion seems to follow a number of the input.
func (s *Search) noteDepth(args []value.Value) {
	depth, d := rt.Strained().Depth, &s.deepening
	if depth >= stackFillingDepth {
		d.tries = mostDeepenings
	}
	if depth < leastScaledDepth || d.tries >= mostDeepenings || d.base != nil {
		return
	}
	d.depth, d.factor = depth, stackFillingDepth/(depth-4)+1
	if slices.ContainsFunc(s.space.Places(args, nil), d.isScaled) {
		d.base = value.CloneAll(args)
	}
}

// deepen scales and runs the input that noteDepth prepared.
func (s *Search) deepen(arena *value.Arena) *Case {
	d := &s.deepening
	d.tries++
	s.arena, s.steered = arena, false
	args := arena.Copy(d.base)
	for _, p := range s.space.Places(args, nil) {
		if d.isScaled(p) {
			p.Value.Int = p.Value.Int.Mul(numeric.IntOf(int64(d.factor)))
		}
	}
	s.space.Conform(args, space.Doubles)
	outcome := s.retry(args, model.MaxFuel)
	reached := rt.Strained().Depth
	switch {
	case outcome.Status == model.Spent:
		d.tries = mostDeepenings
	case outcome.Status == model.Done && s.isSlowOnlyInJavaScript():
		outcome.Status = model.Spent
	default:
		s.learn(args, outcome)
	}
	// Some calls of a recursion do not grow with the number, so the first factor may fall short.
	if outcome.Status == model.Done && d.tries < mostDeepenings && reached > stackFillingDepth/2 {
		d.factor = d.factor*stackFillingDepth/reached + 2
	} else {
		d.base = nil
	}
	return s.caseOf(outcome)
}
