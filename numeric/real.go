package numeric

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"strings"
)

// Real is an exact rational in lowest terms. The zero value is 0, and values are immutable.
type Real struct {
	num       Int
	denMinus1 Int // offset by one so that the zero value is 0/1
}

var one = IntOf(1)

// RealOf returns num / den. It panics if den is 0.
func RealOf(num, den Int) Real {
	switch den.Sign() {
	case 0:
		panic("division by zero")
	case -1:
		num, den = num.Neg(), den.Neg()
	}
	common := gcd(num, den)
	if common != one {
		num, den = num.Div(common), den.Div(common)
	}
	return RealOfReduced(num, den)
}

// RealOfReduced returns num / den, which must be in lowest terms with den positive.
func RealOfReduced(num, den Int) Real {
	if den.large == nil {
		return Real{num, Int{small: den.small - 1}}
	}
	return Real{num, den.Sub(one)}
}

// RealOfInt returns n.
func RealOfInt(n Int) Real { return Real{num: n} }

// RealOfDouble returns the exact value of f if it is finite. It takes −0 as 0.
func RealOfDouble(f float64) (Real, bool) {
	n, whole := IntOfDouble(f)
	if whole {
		return Real{num: n}, true
	}
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return Real{}, false
	}
	fraction, exponent := math.Frexp(f)
	significand := int64(fraction * 0x1p53)
	twos := bits.TrailingZeros64(uint64(significand))
	return RealOfReduced(IntOf(significand>>twos), Pow2(53-exponent-twos)), true
}

// Num returns the numerator, which carries the sign.
func (a Real) Num() Int { return a.num }

// Den returns the denominator, which is positive.
func (a Real) Den() Int {
	if a.denMinus1.small < math.MaxInt64 {
		return Int{small: a.denMinus1.small + 1}
	}
	return a.denMinus1.Add(one)
}

// Add returns a + b.
func (a Real) Add(b Real) Real {
	// A whole number leaves the other's denominator as it is.
	switch {
	case a.IsInt() && b.IsInt():
		return Real{num: a.num.Add(b.num)}
	case a.IsInt():
		return Real{a.num.Mul(b.Den()).Add(b.num), b.denMinus1}
	case b.IsInt():
		return Real{b.num.Mul(a.Den()).Add(a.num), a.denMinus1}
	}
	// Cancelling before multiplying keeps more sums inside an int64 (Knuth, TAOCP 4.5.1).
	aDen, bDen := a.Den(), b.Den()
	common := gcd(aDen, bDen)
	if common == one {
		return RealOfReduced(a.num.Mul(bDen).Add(b.num.Mul(aDen)), aDen.Mul(bDen))
	}
	aRest := aDen.Div(common)
	num := a.num.Mul(bDen.Div(common)).Add(b.num.Mul(aRest))
	common = gcd(num, common)
	return RealOfReduced(num.Div(common), aRest.Mul(bDen.Div(common)))
}

// Sub returns a − b.
func (a Real) Sub(b Real) Real {
	if a.IsInt() && b.IsInt() {
		return Real{num: a.num.Sub(b.num)}
	}
	return a.Add(b.Neg())
}

// Mul returns a × b.
func (a Real) Mul(b Real) Real {
	if a.IsInt() && b.IsInt() {
		return Real{num: a.num.Mul(b.num)}
	}
	left, right := RealOf(a.num, b.Den()), RealOf(b.num, a.Den())
	return RealOfReduced(left.num.Mul(right.num), left.Den().Mul(right.Den()))
}

// Div returns a / b. It panics if b is 0.
func (a Real) Div(b Real) Real {
	switch b.Sign() {
	case 0:
		panic("division by zero")
	case -1:
		a, b = a.Neg(), b.Neg()
	}
	return a.Mul(RealOfReduced(b.Den(), b.num))
}

// Neg returns −a.
func (a Real) Neg() Real { return Real{a.num.Neg(), a.denMinus1} }

// Cmp returns −1, 0 or 1 as a is below, equal to or above b.
func (a Real) Cmp(b Real) int {
	if a.IsSmall() && b.IsSmall() {
		aHigh, aLow := signedProduct(a.num.small, uint64(b.denMinus1.small)+1)
		bHigh, bLow := signedProduct(b.num.small, uint64(a.denMinus1.small)+1)
		byHigh, byLow := bit(aHigh > bHigh)-bit(aHigh < bHigh), bit(aLow > bLow)-bit(aLow < bLow)
		return byHigh + byLow*bit(byHigh == 0)
	}
	if a.denMinus1 == b.denMinus1 || a.Sign() != b.Sign() {
		return a.num.Cmp(b.num)
	}
	x, xIsExact := a.dyadicDouble()
	y, yIsExact := b.dyadicDouble()
	if xIsExact && yIsExact {
		return cmp.Compare(x, y)
	}
	return a.num.Mul(b.Den()).Cmp(b.num.Mul(a.Den()))
}

// signedProduct multiplies into 128 bits, without the branches that random signs would mislead.
func signedProduct(x int64, y uint64) (high int64, low uint64) {
	unsigned, low := bits.Mul64(uint64(x), y)
	return int64(unsigned - y&uint64(x>>63)), low
}

// dyadicDouble returns a as a double, if it is a safe integer over a power of two that keeps it exact.
func (a Real) dyadicDouble() (f float64, isExact bool) {
	const mostTwos, bias, fractionBits = 1074, 1023, 52
	twos := a.denMinus1.BitLen()
	switch {
	case !a.num.IsSafe() || twos > mostTwos || !a.denMinus1.isAllOnes():
		return 0, false
	case twos < bias:
		return float64(a.num.small) * math.Float64frombits(uint64(bias-twos)<<fractionBits), true
	}
	return math.Ldexp(float64(a.num.small), -twos), true
}

// IsSmall reports whether a is held without math/big.
func (a Real) IsSmall() bool { return a.num.large == nil && a.denMinus1.large == nil }

// Sign returns −1, 0 or 1.
func (a Real) Sign() int { return a.num.Sign() }

// Equal reports whether a and b are the same number.
func (a Real) Equal(b Real) bool { return a.num.Equal(b.num) && a.denMinus1.Equal(b.denMinus1) }

// IsInt reports whether a is a whole number.
func (a Real) IsInt() bool { return a.denMinus1.IsZero() }

// Floor returns the greatest integer that is not above a.
func (a Real) Floor() Int {
	if a.IsInt() {
		return a.num
	}
	return a.num.Div(a.Den())
}

// Double returns the nearest double, with ties to even. It may be infinite.
func (a Real) Double() (f float64, exact bool) {
	f, exact = a.dyadicDouble()
	switch den := a.Den(); {
	case exact:
		return f, true
	case a.IsInt():
		return a.num.Double()
	case a.num.IsSafe() && den.IsSafe():
		// Both operands are exact, and IEEE 754 rounds their quotient correctly.
		return float64(a.num.small) / float64(den.small), false
	}
	return a.largeDouble(), false
}

func (a Real) largeDouble() float64 {
	// Num and Denom refer to the Rat's own parts, so setting them skips a needless reduction.
	ratio := big.NewRat(1, 2)
	ratio.Num().Set(a.num.view())
	ratio.Denom().Set(a.Den().view())
	f, _ := ratio.Float64() // its flag calls 2^−1075 exact
	return f
}

// IsDouble reports whether binary64 holds a exactly.
func (a Real) IsDouble() bool {
	if a.IsInt() {
		return a.num.IsDouble()
	}
	_, isExact := a.dyadicDouble()
	return isExact
}

// String writes a as Dafny prints it: 2.0, 0.25 or (1.0 / 3.0).
func (a Real) String() string {
	if a.IsInt() {
		return a.num.String() + ".0"
	}
	ratio := new(big.Rat).SetFrac(a.num.view(), a.Den().view())
	places, ends := ratio.FloatPrec()
	if ends {
		return ratio.FloatString(places)
	}
	return "(" + strings.Replace(ratio.String(), "/", ".0 / ", 1) + ".0)"
}
