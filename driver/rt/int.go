package rt

import (
	"fmt"
	"math"

	"xcheck/numeric"
)

// Int is Dafny's int. The zero value is 0.
type Int struct{ n numeric.Int }

// The constants that Dafny's compiler names.
var (
	Zero = IntOf(0)
	One  = IntOf(1)
	Two  = IntOf(2)
	// NilInt stands for a missing bound. It is known by the identity of its digits, not by its value.
	NilInt = Int{numeric.Pow2(64)}
)

// Exact returns the value of a.
func (a Int) Exact() numeric.Int { return a.n }

var intLiterals = map[string]Int{}

// IntOfString returns the value of a decimal literal.
func IntOfString(literal string) Int { return remember(intLiterals, literal, parseInt) }

func parseInt(literal string) Int {
	n, ok := numeric.ParseInt(literal)
	if !ok {
		panic(fmt.Sprintf("%q is not an integer", literal))
	}
	return Int{n}
}

// remember reads each literal once, since models evaluate literals inside their loops.
func remember[T any](known map[string]T, literal string, read func(string) T) T {
	v, ok := known[literal]
	if !ok {
		v = lasting(func() T { return read(literal) })
		known[literal] = v
	}
	return v
}

// clamped returns a, or the nearest int64.
func (a Int) clamped() int64 {
	n, _ := a.n.Int64()
	return n
}

// quiet reports whether a step's numbers all have under 30 bits, so that no probe need see it.
func quiet(x, y, result int64) bool {
	const half = 1 << 29
	return uint64((x+half)|(y+half)|(result+half)) < 2*half
}

// traced reports whether a sum or difference has nothing to add to the run's trace. A loop or recursion that
// counts down from a large number makes thousands of those.
func traced(x, y, result int64) bool {
	const half = 1 << 61
	return uint64((x+half)|(y+half)) < 2*half && max(result, -result) < tracedBelow
}

// Plus returns a + b.
func (a Int) Plus(b Int) Int {
	x, y := a.clamped(), b.clamped()
	if quiet(x, y, x+y) || traced(x, y, x+y) {
		return IntOfInt64(x + y)
	}
	return Int{intStep(a.n, '+', b.n)}
}

// Minus returns a − b.
func (a Int) Minus(b Int) Int {
	x, y := a.clamped(), b.clamped()
	if quiet(x, y, x-y) || traced(x, y, x-y) {
		return IntOfInt64(x - y)
	}
	return Int{intStep(a.n, '-', b.n)}
}

// Times returns a × b.
func (a Int) Times(b Int) Int {
	x, y := a.clamped(), b.clamped()
	if quiet(x, y, x*y) {
		return IntOfInt64(x * y)
	}
	return Int{intStep(a.n, '*', b.n)}
}

// DivBy returns the Euclidean quotient.
func (a Int) DivBy(b Int) Int {
	x, y := a.clamped(), b.clamped()
	if quiet(x, y, 0) {
		return IntOfInt64(quotient(x, y))
	}
	return Int{intStep(a.n, '/', b.n)}
}

// Modulo returns the Euclidean remainder.
func (a Int) Modulo(b Int) Int {
	x, y := a.clamped(), b.clamped()
	if quiet(x, y, 0) {
		return IntOfInt64(remainder(x, y))
	}
	return Int{intStep(a.n, '%', b.n)}
}

// Negated returns −a.
func (a Int) Negated() Int {
	chargeItems(words(a.n))
	return Int{a.n.Neg()}
}

// Cmp returns −1, 0 or 1 as a is below, equal to or above b.
func (a Int) Cmp(b Int) int { return a.n.CmpOr(b.n, watching, slowCmp) }

func slowCmp(a, b numeric.Int) int {
	if watching {
		logComparison(BoxInt(a), BoxInt(b), false)
	}
	return a.Cmp(b)
}

// Sign compares a with 0.
func (a Int) Sign() int { return a.Cmp(Int{}) }

// Min returns the lesser of two bounds of a range.
func (a Int) Min(b Int) Int {
	if a.n.Cmp(b.n) <= 0 {
		return a
	}
	return b
}

// Max returns the greater of two bounds of a range.
func (a Int) Max(b Int) Int {
	if a.n.Cmp(b.n) >= 0 {
		return a
	}
	return b
}

func (a Int) String() string {
	size := words(a.n)
	Charge(size * size)
	return a.n.String()
}

// count returns a as the size of something to be made. Past any fuel, the exact size is of no use.
func (a Int) count() int {
	if a.Uint32() > math.MaxInt32 {
		panic(OutOfFuel{})
	}
	return int(a.clamped())
}

// Ord is Dafny's ORDINAL. A compiled program can reach only the finite ones.
type Ord = Int

// IsLimitOrd reports whether a is a limit ordinal.
func (a Int) IsLimitOrd() bool { return a.n.IsZero() }

// IsSuccOrd reports whether a is a successor ordinal.
func (a Int) IsSuccOrd() bool { return !a.n.IsZero() }

// OrdOffset returns the distance of a from the limit ordinal below it.
func (a Int) OrdOffset() Int { return a }

// IsNatOrd reports whether a is finite.
func (Int) IsNatOrd() bool { return true }
