package rt

import (
	"fmt"
	"math/big"

	"xcheck/numeric"
)

// Real is Dafny's real. The zero value is 0.
type Real struct{ r numeric.Real }

// ZeroReal is 0. NilReal fills a variable that the model never reads.
var ZeroReal, NilReal Real

// Exact returns the value of a.
func (a Real) Exact() numeric.Real { return a.r }

// RealOfFrac returns num / den. The compiler uses it to convert an integer.
func RealOfFrac(num, den Int) Real {
	if den == One {
		return Real{numeric.RealOfInt(num.n)}
	}
	return Real{numeric.RealOf(num.n, den.n)}
}

var realLiterals = map[string]Real{}

// RealOfString returns the value of a literal such as 15/10.
func RealOfString(literal string) Real { return remember(realLiterals, literal, parseReal) }

func parseReal(literal string) Real {
	ratio, ok := new(big.Rat).SetString(literal)
	if !ok {
		panic(fmt.Sprintf("%q is not a rational", literal))
	}
	return Real{numeric.RealOfReduced(numeric.IntOfBig(ratio.Num()), numeric.IntOfBig(ratio.Denom()))}
}

// Plus returns a + b.
func (a Real) Plus(b Real) Real { return Real{realStep(a.r, '+', b.r)} }

// Minus returns a − b.
func (a Real) Minus(b Real) Real { return Real{realStep(a.r, '-', b.r)} }

// Times returns a × b.
func (a Real) Times(b Real) Real { return Real{realStep(a.r, '*', b.r)} }

// DivBy returns a / b.
func (a Real) DivBy(b Real) Real { return Real{realStep(a.r, '/', b.r)} }

// Cmp returns −1, 0 or 1 as a is below, equal to or above b.
func (a Real) Cmp(b Real) int {
	if watching || rounding || !a.r.IsSmall() || !b.r.IsSmall() {
		return a.cmpUnderProbes(b)
	}
	return a.r.Cmp(b.r)
}

func (a Real) cmpUnderProbes(b Real) int {
	chargeReals(a.r, b.r)
	if watching {
		logComparison(a, b, false)
	}
	if rounding && !muted {
		// JavaScript compares with the double nearest to a literal such as 0.3.
		return roundReal(a.r).Cmp(roundReal(b.r))
	}
	return a.r.Cmp(b.r)
}

// Sign compares a with 0.
func (a Real) Sign() int { return a.Cmp(Real{}) }

// Int returns the floor of a.
func (a Real) Int() Int {
	chargeReals(a.r, numeric.Real{})
	return Int{a.r.Floor()}
}

// IsInteger reports whether a is a whole number.
func (a Real) IsInteger() bool { return a.r.IsInt() }

func (a Real) String() string {
	chargeReals(a.r, a.r)
	return a.r.String()
}
