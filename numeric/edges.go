package numeric

// edgePowers are where JavaScript's integers change behaviour: the 32-bit operators, the largest
// product of two equal factors that stays exact, and the end of the safe integers. Repeats weigh.
var edgePowers = []int{8, 16, 24, 26, 27, 30, 31, 31, 31, 32, 32, 32, 51, 52, 52, 53, 53, 53, 53, 53}

// vastIntegers are past the safe integers: where doubles grow coarse, where 64 bits end, where
// numbers print with an exponent, and where a product or a sum becomes infinite.
var vastIntegers = []Int{
	Pow2(54), Pow2(63), Pow2(64), Pow2(70), Pow2(128), Pow2(512), Pow2(1023),
	IntOf(1e18).Mul(IntOf(1000)), IntOf(1e18).Mul(IntOf(10000)),
}

// Edge returns a positive integer at or beside a place where JavaScript's numbers change behaviour.
func (r *Random) Edge() Int {
	base := Pow2(Pick(r, edgePowers))
	if r.OneIn(12) {
		base = Pick(r, vastIntegers)
	}
	return base.Add(IntOf(Pick(r, []int64{-3, -2, -1, -1, -1, 0, 0, 1, 2})))
}

// Denominator returns the denominator of a fraction that people write, most of them not dyadic.
func (r *Random) Denominator() Int {
	return IntOf(Pick(r, []int64{1, 2, 2, 3, 4, 7, 10, 10, 100, 1000}))
}

// NearestDouble returns the integer nearest to a that a double holds, or the largest finite one.
func (a Int) NearestDouble() Int {
	if a.IsSafe() {
		return a
	}
	f, _ := a.Double()
	rounded, finite := IntOfDouble(f)
	if finite {
		return rounded
	}
	return Pow2(MaxExponent).Sub(Pow2(971)).Mul(IntOf(int64(a.Sign())))
}

// NearestDouble returns the rational nearest to a that a double holds, or the largest finite one.
func (a Real) NearestDouble() Real {
	f, exact := a.Double()
	if exact {
		return a
	}
	rounded, finite := RealOfDouble(f)
	if finite {
		return rounded
	}
	return RealOfInt(a.Floor().NearestDouble())
}

// NearestQuotient returns the rational nearest to num / den that a double holds. den must be positive.
func NearestQuotient(num, den Int) Real {
	if num.IsSafe() && den.IsSafe() {
		// Both operands are exact, and IEEE 754 rounds their quotient correctly.
		rounded, _ := RealOfDouble(float64(num.small) / float64(den.small))
		return rounded
	}
	return RealOf(num, den).NearestDouble()
}
