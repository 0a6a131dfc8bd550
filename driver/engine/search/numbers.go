package search

import (
	"math"

	"xcheck/driver/engine/space"
	"xcheck/numeric"
)

func (g *generator) integer(n *space.Node) numeric.Int {
	if n.Generic {
		if g.profile.scale == medium {
			return g.Magnitude(10)
		}
		return numeric.IntOf(int64(g.Between(0, 5)))
	}
	drawn := g.within(n.Range, n.BigInt)
	if !drawn.IsSafe() && !n.BigInt {
		drawn = drawn.NearestDouble()
	}
	g.numbers = append(g.numbers, drawn)
	return drawn
}

// Number implements space.Chooser.
func (g *generator) Number(was numeric.Int, within space.Range) numeric.Int {
	if g.OneIn(5) {
		return within.Clamp(was)
	}
	return g.within(within, false)
}

func (g *generator) within(r space.Range, bigint bool) numeric.Int {
	n, fits := r.Fold(g.candidate(r, bigint))
	if fits {
		return n
	}
	if r.Low == nil || r.High == nil || r.Empty() {
		return r.Clamp(numeric.Int{})
	}
	return r.Low.Add(g.UpTo(r.High.Sub(*r.Low)))
}

func (g *generator) candidate(r space.Range, bigint bool) numeric.Int {
	roll := g.Below(32)
	switch {
	case g.reuseOften && roll >= 16 && len(g.numbers) > 0:
		return numeric.Pick(g.Random, g.numbers)
	case roll < 4 && len(g.numbers) > 0:
		return g.beside(numeric.Pick(g.Random, g.numbers))
	case roll == 4 || roll == 5:
		if len(g.literals.Ints) > 0 {
			literal := numeric.Pick(g.Random, g.literals.Ints)
			if g.profile.scale >= wide || literal.BitLen() <= 16 {
				return g.beside(literal)
			}
		}
	case roll == 6 && g.profile.scale != tiny:
		return g.round()
	}
	switch g.profile.scale {
	case tiny:
		return numeric.IntOf(int64(g.Between(-1, 4)))
	case modest:
		return g.SignedMagnitude(7)
	case medium:
		return g.SignedMagnitude(16)
	case wide:
		if r.Low != nil && r.High != nil && !r.Empty() && g.OneIn(2) {
			return r.Low.Add(g.UpTo(r.High.Sub(*r.Low)))
		}
		if bigint && g.OneIn(3) {
			return g.signed(g.Magnitude(130))
		}
		return g.SignedMagnitude(53)
	}
	return g.extreme(r)
}

// round returns a number such as 50 or 3000. A product with a decimal fraction is then whole, so
// that its rounding error shows.
func (g *generator) round() numeric.Int {
	return numeric.IntOf(numeric.Pick(g.Random, []int64{5, 10, 10, 100, 100, 1000}) * int64(g.Between(1, 10)))
}

func (g *generator) extreme(r space.Range) numeric.Int {
	roll := g.Below(8)
	switch {
	case roll < 3:
		return g.SignedMagnitude(3)
	case roll < 5 && r.High != nil:
		return r.High.Sub(g.Magnitude(2))
	case roll == 5 && r.Low != nil:
		return r.Low.Add(g.Magnitude(2))
	}
	return g.signed(g.Edge())
}

func (g *generator) signed(n numeric.Int) numeric.Int {
	if g.OneIn(4) {
		return n.Neg()
	}
	return n
}

// beside returns n, or now and then a neighbour.
func (g *generator) beside(n numeric.Int) numeric.Int {
	if g.OneIn(3) {
		return n.Add(numeric.IntOf(int64(2*g.Below(2) - 1)))
	}
	return n
}

func (g *generator) real(n *space.Node) numeric.Real {
	floor, denominator := g.within(n.Range, false), g.Denominator()
	numerator := numeric.IntOf(int64(g.Below(smallInt(denominator))))
	isAtTop := n.Range.High != nil && !floor.Less(*n.Range.High)
	if g.profile.scale >= wide && g.OneIn(8) && !isAtTop {
		whole, _ := floor.NearestDouble().Double()
		significand, _ := g.Magnitude(53).Double()
		fine, _ := numeric.RealOfDouble(whole + math.Ldexp(significand, -g.Between(53, 120)))
		return fine
	}
	if numerator.IsZero() || isAtTop {
		return numeric.RealOfInt(floor.NearestDouble())
	}
	return numeric.NearestQuotient(floor.Mul(denominator).Add(numerator), denominator)
}
