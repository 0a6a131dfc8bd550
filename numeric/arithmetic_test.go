package numeric

import (
	"encoding/json"
	"flag"
	"math"
	"math/big"
	"testing"

	"pgregory.net/rapid"
)

// property checks with a fixed seed.
func property(t *testing.T, holds func(*rapid.T)) {
	t.Helper()
	for name, setting := range map[string]string{"rapid.seed": "17", "rapid.checks": "3000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, setting); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, holds)
}

// nearBoundaries returns the integers around each power of two at which a representation changes.
func nearBoundaries() (near []*big.Int) {
	for _, exponent := range []uint{0, 2, 31, 32, 52, 53, 54, 62, 63, 64, 126, 1023, 1024, 1074, 1075} {
		for offset := int64(-2); offset <= 2; offset++ {
			n := new(big.Int).Lsh(big.NewInt(1), exponent)
			n.Add(n, big.NewInt(offset))
			near = append(near, n, new(big.Int).Neg(n))
		}
	}
	return near
}

var bigInts = rapid.OneOf(
	rapid.SampledFrom(nearBoundaries()),
	rapid.Map(rapid.Int64(), big.NewInt),
	rapid.Custom(func(t *rapid.T) *big.Int {
		return new(big.Int).Lsh(big.NewInt(rapid.Int64().Draw(t, "digits")), rapid.UintRange(0, 1000).Draw(t, "shift"))
	}),
)

// checkInt demands the right value in the one form that the type allows for it.
func checkInt(t rapid.TB, name string, got Int, want *big.Int) {
	small, fits := got.Int64()
	f, exact := got.Double()
	wantF, accuracy := new(big.Float).SetInt(want).Float64()
	if got.String() != want.String() || got.Big().Cmp(want) != 0 || !got.Equal(IntOfBig(want)) ||
		fits != want.IsInt64() || fits && small != want.Int64() ||
		got.Sign() != want.Sign() || got.IsZero() != (want.Sign() == 0) ||
		got.BitLen() != want.BitLen() || got.IsSafe() != (want.BitLen() <= 53) ||
		f != wantF || exact != (accuracy == big.Exact) || got.IsDouble() != exact {
		t.Fatalf("%s gave %#v (%v), want %v", name, got, got, want)
	}
}

func checkIntOperations(t rapid.TB, x, y *big.Int) {
	a, b := IntOfBig(x), IntOfBig(y)
	checkInt(t, "Add", a.Add(b), new(big.Int).Add(x, y))
	checkInt(t, "Sub", a.Sub(b), new(big.Int).Sub(x, y))
	checkInt(t, "Mul", a.Mul(b), new(big.Int).Mul(x, y))
	checkInt(t, "Neg", a.Neg(), new(big.Int).Neg(x))
	checkInt(t, "Abs", a.Abs(), new(big.Int).Abs(x))
	if y.Sign() != 0 {
		checkInt(t, "Div", a.Div(b), new(big.Int).Div(x, y))
		checkInt(t, "Mod", a.Mod(b), new(big.Int).Mod(x, y))
	}
	if a.Cmp(b) != x.Cmp(y) || a.Equal(b) != (x.Cmp(y) == 0) || a.Less(b) != (x.Cmp(y) < 0) ||
		a.CmpOr(b, false, Int.Cmp) != x.Cmp(y) || a.CmpOr(a, false, Int.Cmp) != 0 {
		t.Fatalf("%v and %v compare as %d", a, b, a.Cmp(b))
	}
}

func TestIntAgreesWithBigAtEveryPairOfBoundaries(t *testing.T) {
	for _, x := range nearBoundaries() {
		for _, y := range nearBoundaries() {
			checkIntOperations(t, x, y)
		}
	}
	for n := range 130 {
		checkInt(t, "Pow2", Pow2(n), new(big.Int).Lsh(big.NewInt(1), uint(n)))
	}
}

func TestIntAgreesWithBig(t *testing.T) {
	property(t, func(t *rapid.T) { checkIntOperations(t, bigInts.Draw(t, "x"), bigInts.Draw(t, "y")) })
}

func checkReal(t rapid.TB, name string, got Real, want *big.Rat) {
	checkInt(t, name+" numerator", got.Num(), want.Num())
	checkInt(t, name+" denominator", got.Den(), want.Denom())
	checkInt(t, name+" floor", got.Floor(), new(big.Int).Div(want.Num(), want.Denom()))
	f, exact := got.Double()
	wantF, _ := want.Float64()
	wantExact := !math.IsInf(wantF, 0) && new(big.Rat).SetFloat64(wantF).Cmp(want) == 0
	if math.Float64bits(f) != math.Float64bits(wantF) || exact != wantExact || got.IsDouble() != wantExact ||
		got.Sign() != want.Sign() || got.IsInt() != want.IsInt() {
		t.Fatalf("%s gave %v, as a double %v (%v); want %v (%v)", name, want, f, exact, wantF, wantExact)
	}
}

func drawReal(t *rapid.T) (Real, *big.Rat) {
	parts := rapid.OneOf(bigInts, rapid.Map(rapid.Int64Range(-60, 60), big.NewInt))
	num, den := parts.Draw(t, "num"), parts.Filter(func(n *big.Int) bool { return n.Sign() != 0 }).Draw(t, "den")
	return RealOf(IntOfBig(num), IntOfBig(den)), new(big.Rat).SetFrac(num, den)
}

func TestRealAgreesWithBig(t *testing.T) {
	property(t, func(t *rapid.T) {
		a, x := drawReal(t)
		b, y := drawReal(t)
		checkReal(t, "RealOf", a, x)
		checkReal(t, "Add", a.Add(b), new(big.Rat).Add(x, y))
		checkReal(t, "Sub", a.Sub(b), new(big.Rat).Sub(x, y))
		checkReal(t, "Sub from itself", a.Sub(a), new(big.Rat))
		checkReal(t, "Mul", a.Mul(b), new(big.Rat).Mul(x, y))
		checkReal(t, "Neg", a.Neg(), new(big.Rat).Neg(x))
		if y.Sign() != 0 {
			checkReal(t, "Div", a.Div(b), new(big.Rat).Quo(x, y))
		}
		if a.Cmp(b) != x.Cmp(y) || a.Equal(b) != (x.Cmp(y) == 0) || a.Add(b).Sub(b).Cmp(a) != 0 {
			t.Fatalf("%v and %v compare as %d", x, y, a.Cmp(b))
		}
	})
}

func TestDoublesConvertExactly(t *testing.T) {
	specials := rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 0x1p63, -0x1p63, 5e-324})
	property(t, func(t *rapid.T) {
		f := rapid.OneOf(specials, rapid.Float64(), rapid.Map(rapid.Uint64(), math.Float64frombits)).Draw(t, "f")
		want := new(big.Rat).SetFloat64(f)
		r, finite := RealOfDouble(f)
		n, whole := IntOfDouble(f)
		if finite != (want != nil) || whole != (finite && want.IsInt()) {
			t.Fatalf("finite %v, whole %v", finite, whole)
		}
		if finite {
			checkReal(t, "RealOfDouble", r, want)
		}
		if whole {
			checkInt(t, "IntOfDouble", n, want.Num())
		}
	})
}

func TestDivisionByZeroPanics(t *testing.T) {
	for i, divide := range []func(){
		func() { one.Div(Int{}) }, func() { Pow2(70).Mod(Int{}) }, func() { RealOf(one, Int{}) }, func() { Real{}.Div(Real{}) },
	} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("division %d returned", i)
				}
			}()
			divide()
		}()
	}
}

func TestSmallArithmeticAllocatesNothing(t *testing.T) {
	a, b := IntOf(MaxSafe), IntOf(-977)
	x, y := RealOf(IntOf(7), IntOf(100)), RealOf(IntOf(-5), IntOf(6))
	if n := testing.AllocsPerRun(10, func() {
		a.Add(b).Sub(b).Mul(b).Div(b).Mod(a).Neg().Abs().Double()
		x.Add(y).Mul(y).Div(x).Sub(y).Double()
		x.Cmp(y.Neg())
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzParseInt(f *testing.F) {
	for _, seed := range []string{"0", "-0", "+7", "010", "0x10", "1_0", "1e3", " 1", "", "-", "9223372036854775808", "-9223372036854775809"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var got, again Int
		want, valid := new(big.Int).SetString(text, 10)
		if err := got.UnmarshalText([]byte(text)); (err == nil) != valid {
			t.Fatalf("%q gave %v", text, err)
		}
		if valid {
			encoded, _ := json.Marshal(got)
			if err := json.Unmarshal(encoded, &again); err != nil {
				t.Fatal(err)
			}
			checkInt(t, "the round trip", again, want)
		}
	})
}

func TestRealsCompareAtEveryPairOfBoundaries(t *testing.T) {
	var reals []Real
	var ratios []*big.Rat
	for _, num := range []int64{0, 1, -1, 3, MaxSafe, -MaxSafe, MaxSafe + 2, math.MaxInt64, math.MinInt64} {
		for _, den := range nearBoundaries() {
			if den.Sign() > 0 {
				reals, ratios = append(reals, RealOf(IntOf(num), IntOfBig(den))), append(ratios, new(big.Rat).SetFrac(big.NewInt(num), den))
			}
		}
	}
	for i, a := range reals {
		checkReal(t, "RealOf", a, ratios[i])
		for k, b := range reals {
			if a.Cmp(b) != ratios[i].Cmp(ratios[k]) {
				t.Fatalf("%v and %v compare as %d", ratios[i], ratios[k], a.Cmp(b))
			}
		}
	}
}
