package numeric

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/ericlagergren/decimal"
	"pgregory.net/rapid"
)

func TestFormatDoubleAgreesWithNode(t *testing.T) {
	doubles := []float64{math.NaN(), math.Inf(1), 0, math.MaxFloat64, 5e-324, 0.1 + 0.2}
	for exponent := -1074; exponent < 1024; exponent++ {
		for _, f := range []float64{math.Ldexp(1, exponent), math.Pow10(exponent % 324)} {
			doubles = append(doubles, f, math.Nextafter(f, 0), math.Nextafter(f, math.Inf(1)))
		}
	}
	random := rand.New(rand.NewPCG(17, 0))
	for range 10_000 {
		doubles = append(doubles, math.Float64frombits(random.Uint64()), float64(random.IntN(1e6))*math.Pow10(random.IntN(40)-15))
	}
	var input strings.Builder
	for _, f := range doubles {
		fmt.Fprintln(&input, math.Float64bits(f))
	}
	node := exec.Command("node", "-e", `
		const bits = BigUint64Array.from(require("fs").readFileSync(0, "utf8").trim().split("\n"), BigInt);
		process.stdout.write(Array.from(new Float64Array(bits.buffer), (f) => f + " " + -f).join("\n"));`)
	node.Stdin = strings.NewReader(input.String())
	output, err := node.Output()
	lines := strings.Split(string(output), "\n")
	if err != nil || len(lines) != len(doubles) {
		t.Fatalf("%d lines for %d doubles: %v", len(lines), len(doubles), err)
	}
	for i, f := range doubles {
		if got := FormatDouble(f) + " " + FormatDouble(-f); got != lines[i] {
			t.Errorf("got %s, and Node %s", got, lines[i])
		}
	}
}

// oracleQuotient divides with a decimal library that shares no code with apd.
func oracleQuotient(r *big.Rat, digits int) *big.Rat {
	context := decimal.Context{Precision: digits, RoundingMode: decimal.ToNearestEven}
	num, den := new(decimal.Big).SetBigMantScale(r.Num(), 0), new(decimal.Big).SetBigMantScale(r.Denom(), 0)
	return context.Quo(new(decimal.Big), num, den).Rat(nil)
}

func checkDecimal(t *rapid.T, text string, want *big.Rat) {
	if got, ok := new(big.Rat).SetString(text); !ok || got.Cmp(want) != 0 {
		t.Fatalf("got %s, want %v", text, want)
	}
}

func TestDecimalsAgreeWithAnIndependentLibrary(t *testing.T) {
	property(t, func(t *rapid.T) {
		f := rapid.Float64().Draw(t, "f")
		actual := new(big.Rat).SetFloat64(f)
		checkDecimal(t, ExactDouble(f), actual)
		checkDecimal(t, ExactDouble(f), oracleQuotient(actual, 800))

		exact, ratio := drawReal(t)
		if nearest, _ := exact.Double(); !math.IsInf(nearest, 0) {
			difference := new(big.Rat).SetFloat64(nearest)
			checkDecimal(t, DecimalError(exact, nearest), oracleQuotient(difference.Sub(difference, ratio), 3))
			if ulps := ULPs(exact, nearest); ulps > 0.5 {
				t.Fatalf("the nearest double is %v ULPs away", ulps)
			}
		}
	})
}

func TestDisplayExamples(t *testing.T) {
	ratio := func(num, den int64) Real { return RealOf(IntOf(num), IntOf(den)) }
	for _, c := range []struct{ got, want any }{
		{ExactDouble(0.1), "0.1000000000000000055511151231257827021181583404541015625"},
		{ExactDouble(1e23), "99999999999999991611392"},
		{ExactDouble(-1500), "-1500"},
		{ExactDouble(0), "0"},
		{ExactDouble(math.Inf(-1)), "-Infinity"},
		{DecimalError(ratio(1, 3), 1.0/3), "-1.85e-17"},
		{DecimalError(ratio(MaxSafe+2, 1), 0x1p53), "-1"},
		{DecimalError(ratio(1, 2), 0.5), "0"},
		{DecimalError(ratio(0, 1), 1200), "1200"},
		{DecimalError(ratio(1, 2), math.NaN()), "NaN"},
		{ULPs(ratio(7, 1), 7.000000000000001), 1.0},
		{ULPs(ratio(MaxSafe+2, 1), 0x1p53), 0.5},
		{ULPs(ratio(0, 1), -1e-323), 2.0},
		{ULPs(ratio(1, 1), math.NaN()), math.Inf(1)},
		{ratio(-6, 3).String(), "-2.0"},
		{ratio(-1, 40).String(), "-0.025"},
		{ratio(2, -6).String(), "(-1.0 / 3.0)"},
	} {
		if c.got != c.want {
			t.Errorf("got %v, want %v", c.got, c.want)
		}
	}
}
