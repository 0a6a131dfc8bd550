package search

import (
	"math"
	"slices"

	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/space"
	"xcheck/driver/rt"
	"xcheck/numeric"
)

const (
	// stackFillingDepth is past the depth at which Node's stack ends for the smallest function.
	stackFillingDepth = 13_000
	// A recursion of leastScaledDepth shows how deep an input goes.
	leastScaledDepth = 24
	// A trial aims at one part in trialShare of the depth.
	trialShare = 12
)

// deepening is the Strategy that looks for one input whose recursion fills JavaScript's stack.
type deepening struct {
	base        []value.Value // the input to scale next, if there is one
	depth, fuel int           // of its run
	isOver      bool          // there has been one, or it is out of reach
}

// isScaled reports whether a place holds a number that the recursion may follow: one that is about as
// large as its depth, or larger.
func (d *deepening) isScaled(p space.Place) bool {
	return p.Kind == value.Int && p.Value.Int.Abs().Cmp(numeric.IntOf(int64(d.depth/2))) >= 0 && p.Value.Int.BitLen() < 32
}

// noteDepth prepares a deeper input after a run whose recursion seems to follow a number of the input.
func (s *Search) noteDepth(args []value.Value, fuel int) {
	depth, d := rt.Strained().Depth, &s.deepening
	if depth >= stackFillingDepth {
		d.isOver = true
	}
	if depth < leastScaledDepth || d.isOver || d.base != nil {
		return
	}
	d.depth, d.fuel = depth, fuel
	if slices.ContainsFunc(s.space.Places(args, nil), d.isScaled) {
		d.base = value.CloneAll(args)
	}
}

func (d *deepening) IsReady(*Search) bool { return d.base != nil }

// Attempt scales and runs the input that noteDepth prepared.
func (d *deepening) Attempt(s *Search) *Case {
	defer func() { d.base = nil }()
	factor, isInReach := s.fillingFactor()
	if !isInReach {
		return nil
	}
	args := s.scaled(factor)
	outcome := s.retry(args, model.MaxFuel)
	switch {
	case outcome.Status == model.Spent:
		d.isOver = true
	case outcome.Status == model.Done && s.isSlowOnlyInJavaScript():
		outcome.Status = model.Spent
	default:
		s.learn(args, outcome)
	}
	return s.caseOf(outcome)
}

func (s *Search) scaled(factor int) []value.Value {
	args := s.arena.Copy(s.deepening.base)
	for _, p := range s.space.Places(args, nil) {
		if s.deepening.isScaled(p) {
			p.Value.Int = p.Value.Int.Mul(numeric.IntOf(int64(factor)))
		}
	}
	s.space.Conform(args, space.Doubles)
	return args
}

// fillingFactor returns the factor that takes the recursion to stackFillingDepth. A trial with a smaller
// one shows how the depth and the fuel grow, and so spares the deep runs that would be in vain.
func (s *Search) fillingFactor() (factor int, isInReach bool) {
	d := &s.deepening
	trial := max(stackFillingDepth/trialShare/d.depth, 2)
	outcome := s.retry(s.scaled(trial), max(model.MaxFuel/trialShare, 4*d.fuel))
	depth := rt.Strained().Depth
	followsNumber := outcome.Status == model.Done && 4*(depth-d.depth) >= (trial-1)*d.depth
	if outcome.Status == model.Spent || followsNumber && d.expectedFuel(depth, outcome.Fuel) > model.MaxFuel {
		d.isOver = true
		return 0, false
	}
	if !followsNumber {
		return 0, false
	}
	return (stackFillingDepth-d.depth)*(trial-1)/(depth-d.depth) + 2, true
}

// expectedFuel estimates the fuel at stackFillingDepth from that of a trial, as a power of the depth.
func (d *deepening) expectedFuel(trialDepth, trialFuel int) float64 {
	power := math.Log(float64(trialFuel)/float64(d.fuel)) / math.Log(float64(trialDepth)/float64(d.depth))
	return float64(trialFuel) * math.Pow(stackFillingDepth/float64(trialDepth), power)
}
