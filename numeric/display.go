package numeric

import (
	"math"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"
)

// FormatDouble writes f as JavaScript's Number::toString does, so −0 is "0".
func FormatDouble(f float64) string {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return "NaN"
	case f == 0:
		return "0"
	case f < 0:
		return "-" + FormatDouble(size)
	case math.IsInf(f, 1):
		return "Infinity"
	case size >= 1e-6 && size < 1e21:
		return strconv.FormatFloat(f, 'f', -1, 64)
	}
	// Go pads the exponent to two digits.
	return strings.Replace(strconv.FormatFloat(f, 'e', -1, 64), "e-0", "e-", 1)
}

// ExactDouble writes every digit of the number that f stands for, without an exponent.
func ExactDouble(f float64) string {
	exact, finite := RealOfDouble(f)
	if !finite {
		return FormatDouble(f)
	}
	// No double has more significant decimal digits than this.
	const allDigits = 767
	return quotient(exact, allDigits).Text('f')
}

// ULPs returns the distance between exact and f, in units of the gap between the doubles that lie
// around exact. A correctly rounded f is within 0.5. It is infinite if f is not finite.
func ULPs(exact Real, f float64) float64 {
	actual, finite := RealOfDouble(f)
	if !finite {
		return math.Inf(1)
	}
	distance, _ := actual.Sub(exact).Div(gapAround(exact)).Double()
	return math.Abs(distance)
}

func gapAround(exact Real) Real {
	const leastNormal, greatest, fractionBits = -1022, 1023, 52
	exponent := leastNormal
	if exact.Sign() != 0 {
		exponent = exact.num.BitLen() - exact.Den().BitLen()
		if RealOfReduced(exact.num.Abs(), exact.Den()).Cmp(realPow2(exponent)) < 0 {
			exponent--
		}
	}
	return realPow2(min(max(exponent, leastNormal), greatest) - fractionBits)
}

func realPow2(n int) Real {
	if n < 0 {
		return RealOfReduced(one, Pow2(-n))
	}
	return RealOfInt(Pow2(n))
}

// DecimalError writes f − exact to three significant digits, such as -1.85e-17 or 0.5.
func DecimalError(exact Real, f float64) string {
	actual, finite := RealOfDouble(f)
	if !finite {
		return FormatDouble(f)
	}
	difference := quotient(actual.Sub(exact), 3)
	lead := int64(difference.Exponent) + difference.NumDigits() - 1
	if lead < -6 || lead >= 21 {
		return difference.Text('e')
	}
	return difference.Text('f')
}

// quotient rounds r to a number of significant digits, ties to even, and drops trailing zeros.
func quotient(r Real, digits uint32) *apd.Decimal {
	context := apd.BaseContext.WithPrecision(digits)
	context.Rounding = apd.RoundHalfEven
	result := new(apd.Decimal)
	if _, err := context.Quo(result, decimalOf(r.num), decimalOf(r.Den())); err != nil {
		// Only an exponent past apd's limit of ±100,000 fails.
		return &apd.Decimal{Form: apd.NaN}
	}
	result.Reduce(result)
	return result
}

func decimalOf(n Int) *apd.Decimal {
	return apd.NewWithBigInt(new(apd.BigInt).SetMathBigInt(n.view()), 0)
}
