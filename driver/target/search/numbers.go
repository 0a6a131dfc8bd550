package search

import (
	"xcheck/driver/target/space"
	"xcheck/numeric"
)

func (d *drawer) integer(n *space.Node) numeric.Int {
	if n.Generic {
		if d.style.scale == medium {
			return d.Magnitude(10)
		}
		return numeric.IntOf(int64(d.Between(0, 5)))
	}
	drawn := d.within(n.Range, n.BigInt)
	if !drawn.IsSafe() && !n.BigInt {
		drawn = drawn.NearestDouble()
	}
	d.numbers = append(d.numbers, drawn)
	return drawn
}

// Number implements space.Chooser.
func (d *drawer) Number(was numeric.Int, within space.Range) numeric.Int {
	if d.OneIn(5) {
		return within.Clamp(was)
	}
	return d.within(within, false)
}

func (d *drawer) within(r space.Range, bigint bool) numeric.Int {
	n := d.candidate(r, bigint)
	if r.Contains(n) {
		return n
	}
	// Measure the same size from the end of the range that is nearest to zero.
	origin, offset := r.Clamp(numeric.Int{}), n.Abs()
	if n = origin.Add(offset); r.Contains(n) {
		return n
	}
	if n = origin.Sub(offset); r.Contains(n) {
		return n
	}
	if r.Low == nil || r.High == nil || r.Empty() {
		return origin
	}
	return r.Low.Add(d.UpTo(r.High.Sub(*r.Low)))
}

func (d *drawer) candidate(r space.Range, bigint bool) numeric.Int {
	switch roll := d.Below(32); {
	case roll < 4 && len(d.numbers) > 0:
		return d.beside(numeric.Pick(d.Random, d.numbers))
	case roll == 4 || roll == 5:
		if len(d.literals.Ints) > 0 {
			if literal := numeric.Pick(d.Random, d.literals.Ints); d.style.scale >= wide || literal.BitLen() <= 16 {
				return d.beside(literal)
			}
		}
	case roll == 6 && d.style.scale != tiny:
		return d.round()
	}
	switch d.style.scale {
	case tiny:
		return numeric.IntOf(int64(d.Between(-1, 4)))
	case modest:
		return d.signed(d.Magnitude(7))
	case medium:
		return d.signed(d.Magnitude(16))
	case wide:
		if r.Low != nil && r.High != nil && !r.Empty() && d.OneIn(2) {
			return r.Low.Add(d.UpTo(r.High.Sub(*r.Low)))
		}
		if bigint && d.OneIn(3) {
			return d.signed(d.Magnitude(130))
		}
		return d.signed(d.Magnitude(53))
	}
	return d.extreme(r)
}

// round returns a number such as 50 or 3000. A product with a decimal fraction is then whole, so
// that its rounding error shows.
func (d *drawer) round() numeric.Int {
	return numeric.IntOf(numeric.Pick(d.Random, []int64{5, 10, 10, 100, 100, 1000}) * int64(d.Between(1, 10)))
}

func (d *drawer) extreme(r space.Range) numeric.Int {
	switch roll := d.Below(8); {
	case roll < 3:
		return d.signed(d.Magnitude(3))
	case roll < 5 && r.High != nil:
		return r.High.Sub(d.Magnitude(2))
	case roll == 5 && r.Low != nil:
		return r.Low.Add(d.Magnitude(2))
	}
	return d.signed(d.Edge())
}

func (d *drawer) signed(n numeric.Int) numeric.Int {
	if d.OneIn(4) {
		return n.Neg()
	}
	return n
}

// beside returns n, or now and then a neighbour.
func (d *drawer) beside(n numeric.Int) numeric.Int {
	if d.OneIn(3) {
		return n.Add(numeric.IntOf(int64(2*d.Below(2) - 1)))
	}
	return n
}

func (d *drawer) real(n *space.Node) numeric.Real {
	whole := numeric.RealOfInt(d.within(n.Range, false))
	denominator := d.Denominator()
	fraction := numeric.RealOf(d.UpTo(denominator), denominator)
	if d.style.scale >= wide && d.OneIn(8) {
		fraction = numeric.RealOf(d.Magnitude(53), numeric.Pow2(d.Between(53, 120)))
	}
	if x := whole.Add(fraction); n.Range.High == nil || x.Cmp(numeric.RealOfInt(*n.Range.High)) <= 0 {
		return x.NearestDouble()
	}
	return whole.NearestDouble()
}
