package smt_test

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"xcheck/codegen/proof/smt"
	"xcheck/driver/host/toolchain"
	"xcheck/numeric"
)

func start(t *testing.T) *smt.Solver {
	z3, err := toolchain.Z3(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	solver := smt.New(t.Context(), z3)
	t.Cleanup(solver.Close)
	solver.Reset(1e7)
	return solver
}

// formula is one computation three times: on unknowns, on their values as constants, and in math/big.
type formula struct {
	open, closed smt.Term
	want         *big.Int
}

func truth(t smt.Term) smt.Term { return smt.If(t, smt.One, smt.Zero) }

func bit(b bool) *big.Int {
	if b {
		return big.NewInt(1)
	}
	return new(big.Int)
}

func floor(a, b *big.Int) *big.Int {
	ratio := new(big.Rat).SetFrac(a, b)
	return new(big.Int).Div(ratio.Num(), ratio.Denom())
}

var operations = []struct {
	term    func(a, b smt.Term) smt.Term
	exact   func(z, a, b *big.Int) *big.Int
	divides bool
}{
	{smt.Term.Add, (*big.Int).Add, false},
	{smt.Term.Sub, (*big.Int).Sub, false},
	{smt.Term.Mul, (*big.Int).Mul, false},
	{smt.Term.Div, (*big.Int).Div, true},
	{smt.Term.Mod, (*big.Int).Mod, true},
	{smt.Term.TruncDiv, (*big.Int).Quo, true},
	{smt.Term.Rem, (*big.Int).Rem, true},
	{smt.Term.FloorDiv, func(_, a, b *big.Int) *big.Int { return floor(a, b) }, true},
	{smt.Term.CeilDiv, func(z, a, b *big.Int) *big.Int { return z.Neg(floor(z.Neg(a), b)) }, true},
	{func(a, b smt.Term) smt.Term {
		return a.Max(b).Sub(a.Min(b))
	}, func(z, a, b *big.Int) *big.Int { return z.Abs(z.Sub(a, b)) }, false},
	{func(a, _ smt.Term) smt.Term { return a.Abs() }, func(z, a, _ *big.Int) *big.Int { return z.Abs(a) }, false},
	{func(a, b smt.Term) smt.Term { return truth(a.Less(b)) }, func(_, a, b *big.Int) *big.Int {
		return bit(a.Cmp(b) < 0)
	}, false},
	{func(a, b smt.Term) smt.Term {
		return truth(a.Equals(b))
	}, func(_, a, b *big.Int) *big.Int { return bit(a.Cmp(b) == 0) }, false},
	{
		func(a, b smt.Term) smt.Term { return truth(a.AtMost(b).Iff(b.Less(smt.Zero)).Or(a.Indexes(b))) },
		func(_, a, b *big.Int) *big.Int {
			return bit(a.Cmp(b) <= 0 == (b.Sign() < 0) || a.Sign() >= 0 && a.Cmp(b) < 0)
		}, false,
	},
}

func TestSimplifiedTermsKeepTheirValues(t *testing.T) {
	solver, random := start(t), rand.New(rand.NewPCG(17, 1))
	values := []int64{0, 1, -1, 2, -3, 7, 1 << 53, -1 << 62}
	for range 60 {
		depth := solver.Push()
		var formulas []formula
		for i := range 6 {
			value := values[random.IntN(len(values))]
			f := formula{smt.Apply("x", smt.Int(i%3)), smt.Big(numeric.IntOf(value)), big.NewInt(value)}
			if i < 3 {
				solver.Assert(f.open.Equals(f.closed))
			} else {
				f.open = f.closed
			}
			formulas = append(formulas, f)
		}
		for len(formulas) < 14 {
			op := operations[random.IntN(len(operations))]
			a, b := formulas[random.IntN(len(formulas))], formulas[random.IntN(len(formulas))]
			if op.divides && b.want.Sign() == 0 {
				continue
			}
			f := formula{op.term(a.open, b.open), op.term(a.closed, b.closed), op.exact(new(big.Int), a.want, b.want)}
			if got, _ := f.closed.Constant(); got.String() != f.want.String() {
				t.Fatalf("on the constants %v and %v: got %v, want %v", a.want, b.want, got, f.want)
			}
			if answer := solver.Check(f.open.Equals(f.closed).Not(), nil); answer != smt.Impossible {
				t.Fatalf("on unknowns that are %v and %v, Z3 does not get %v: %v", a.want, b.want, f.want, solver.Err())
			}
			formulas = append(formulas, f)
		}
		solver.PopTo(depth)
	}
}

func TestOnlyAnExactCheckKnowsProducts(t *testing.T) {
	solver, x := start(t), smt.Apply("x")
	isNegative := x.Mul(x).Less(smt.Zero)
	if solver.Sketch(isNegative) != smt.Possible || solver.Check(isNegative, nil) != smt.Impossible {
		t.Error("a sketch must allow a negative square, and a check must not")
	}
	var root numeric.Int
	solver.Check(x.Mul(x).Equals(smt.Int(49)).And(x.Less(smt.Zero)), func() { root = solver.Value(x) })
	if root.String() != "-7" {
		t.Errorf("got %v", root)
	}
}

func TestASolverOutOfResourcesDecidesNothing(t *testing.T) {
	solver, x := start(t), smt.Apply("x")
	solver.Reset(1)
	if answer := solver.Check(x.Mod(smt.Int(7)).Equals(smt.Int(3)).And(x.Mod(smt.Int(14)).Equals(smt.One)),
		nil); answer != smt.Undecided {
		t.Errorf("got %v", answer)
	}
}
