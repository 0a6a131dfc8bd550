// Package numeric holds exact integers and rationals, and their relation to binary64.
package numeric

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"strconv"
)

// MaxSafe is JavaScript's Number.MAX_SAFE_INTEGER.
const MaxSafe = 1<<53 - 1

// MaxExponent is that of the first power of two that no double reaches.
const MaxExponent = 1024

// Int is an exact integer. It stays in an int64 until it overflows, so ordinary arithmetic
// allocates nothing. The zero value is 0, and values are immutable. Compare them with Equal.
type Int struct {
	small int64    // saturated when large is set, so signs and range checks need only this field
	large *big.Int // nil whenever the value fits small
}

// IntOf returns n.
func IntOf(n int64) Int { return Int{small: n} }

// IntOfBig returns the value of n, which the caller may go on to change.
func IntOfBig(n *big.Int) Int {
	if n.IsInt64() {
		return Int{small: n.Int64()}
	}
	return owning(new(big.Int).Set(n))
}

func owning(n *big.Int) Int {
	switch {
	case n.IsInt64():
		return Int{small: n.Int64()}
	case n.Sign() < 0:
		return Int{math.MinInt64, n}
	}
	return Int{math.MaxInt64, n}
}

// ParseInt reads decimal digits with an optional sign.
func ParseInt(text string) (Int, bool) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return Int{small: n}, true
	}
	n, ok := new(big.Int).SetString(text, 10)
	if !ok {
		return Int{}, false
	}
	return owning(n), true
}

// IntOfDouble returns the value of f if it is a whole number. It takes −0 as 0.
func IntOfDouble(f float64) (Int, bool) {
	if f >= -0x1p63 && f < 0x1p63 {
		n := int64(f)
		if float64(n) == f {
			return Int{small: n}, true
		}
		return Int{}, false
	}
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return Int{}, false
	}
	n, _ := big.NewFloat(f).Int(nil)
	return owning(n), true
}

// Pow2 returns two to the power n, which must not be negative.
func Pow2(n int) Int {
	if n < 63 {
		return Int{small: 1 << n}
	}
	return owning(new(big.Int).SetBit(new(big.Int), n, 1))
}

// view returns a as a big.Int that must not be changed.
func (a Int) view() *big.Int {
	if a.large != nil {
		return a.large
	}
	return big.NewInt(a.small)
}

// Big returns a as a new big.Int.
func (a Int) Big() *big.Int { return new(big.Int).Set(a.view()) }

// Int64 returns a and true if it fits, and otherwise the nearest int64 and false.
func (a Int) Int64() (int64, bool) { return a.small, a.large == nil }

// Add returns a + b.
func (a Int) Add(b Int) Int {
	sum := a.small + b.small
	if a.large == nil && b.large == nil && (sum^a.small)&(sum^b.small) >= 0 {
		return Int{small: sum}
	}
	return owning(new(big.Int).Add(a.view(), b.view()))
}

// Sub returns a − b.
func (a Int) Sub(b Int) Int {
	rest := a.small - b.small
	if a.large == nil && b.large == nil && (a.small^b.small)&(a.small^rest) >= 0 {
		return Int{small: rest}
	}
	return owning(new(big.Int).Sub(a.view(), b.view()))
}

// Mul returns a × b.
func (a Int) Mul(b Int) Int {
	if a.large == nil && b.large == nil {
		high, low := bits.Mul64(magnitude(a.small), magnitude(b.small))
		if high == 0 && low <= math.MaxInt64 {
			return Int{small: a.small * b.small}
		}
	}
	return owning(new(big.Int).Mul(a.view(), b.view()))
}

// Div returns the Euclidean quotient, as Dafny's / does. It panics if b is 0.
func (a Int) Div(b Int) Int {
	if a.small == math.MinInt64 || a.large != nil || b.large != nil {
		return owning(new(big.Int).Div(a.view(), b.view()))
	}
	quotient := a.small / b.small
	if a.small%b.small < 0 {
		quotient -= int64(b.Sign())
	}
	return Int{small: quotient}
}

// Mod returns the Euclidean remainder, which is never negative. It panics if b is 0.
func (a Int) Mod(b Int) Int {
	if a.large != nil || b.large != nil {
		return owning(new(big.Int).Mod(a.view(), b.view()))
	}
	rest := a.small % b.small
	if rest < 0 {
		rest += int64(magnitude(b.small))
	}
	return Int{small: rest}
}

// Neg returns −a.
func (a Int) Neg() Int { return Int{}.Sub(a) }

// Abs returns the magnitude of a.
func (a Int) Abs() Int {
	if a.small < 0 {
		return a.Neg()
	}
	return a
}

// Cmp returns −1, 0 or 1 as a is below, equal to or above b.
func (a Int) Cmp(b Int) int {
	switch {
	case a.small < b.small:
		return -1
	case a.small > b.small:
		return 1
	case a.large == b.large:
		return 0
	}
	return a.view().Cmp(b.view())
}

// CmpOr is Cmp, but leaves large numbers to slow, and all numbers when always is set. Go inlines
// it, because it counts the call of a parameter as cheap.
func (a Int) CmpOr(b Int, always bool, slow func(a, b Int) int) int {
	if always || a.large != b.large {
		return slow(a, b)
	}
	// On random inputs a branch would often be mispredicted.
	return bit(a.small > b.small) - bit(a.small < b.small)
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

// Less reports whether a is below b. Unlike Cmp it is inlined.
func (a Int) Less(b Int) bool { return a.small < b.small || a.large != b.large && a.largeLess(b) }

//go:noinline
func (a Int) largeLess(b Int) bool { return a.Cmp(b) < 0 }

// Sign returns −1, 0 or 1.
func (a Int) Sign() int { return int(a.small>>63) | int(uint64(-a.small)>>63) }

// Equal reports whether a and b are the same number.
func (a Int) Equal(b Int) bool { return a == b || a.large != nil && a.Cmp(b) == 0 }

// IsZero reports whether a is 0.
func (a Int) IsZero() bool { return a.small == 0 }

// IsSafe reports whether a is one of JavaScript's safe integers.
func (a Int) IsSafe() bool { return -MaxSafe <= a.small && a.small <= MaxSafe }

// BitLen returns the number of bits in the magnitude of a.
func (a Int) BitLen() int {
	if a.large != nil {
		return a.large.BitLen()
	}
	return bits.Len64(magnitude(a.small))
}

// Double returns the nearest double, with ties to even. It may be infinite.
func (a Int) Double() (f float64, exact bool) {
	if a.IsSafe() {
		return float64(a.small), true
	}
	return a.unsafeDouble()
}

func (a Int) unsafeDouble() (f float64, exact bool) {
	if a.large == nil {
		f = float64(a.small)
		return f, f < 0x1p63 && int64(f) == a.small
	}
	f, accuracy := a.large.Float64()
	return f, accuracy == big.Exact
}

// IsDouble reports whether binary64 holds a exactly.
func (a Int) IsDouble() bool {
	return a.IsSafe() || a.BitLen() <= MaxExponent && a.BitLen()-a.twos() <= 53
}

// twos returns how often 2 divides a, which must not be 0.
func (a Int) twos() int {
	if a.large != nil {
		return int(a.large.TrailingZeroBits())
	}
	return bits.TrailingZeros64(uint64(a.small))
}

// isPow2 reports whether a, which must be positive, is a power of two.
func (a Int) isPow2() bool { return a.twos() == a.BitLen()-1 }

// isAllOnes reports whether a, which must not be negative, is one less than a power of two.
func (a Int) isAllOnes() bool {
	if a.large == nil {
		return a.small&(a.small+1) == 0
	}
	ones := 0
	for _, word := range a.large.Bits() {
		ones += bits.OnesCount(uint(word))
	}
	return ones == a.large.BitLen()
}

func (a Int) String() string {
	if a.large != nil {
		return a.large.String()
	}
	return strconv.FormatInt(a.small, 10)
}

// MarshalText writes a in decimal.
func (a Int) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText reads a in decimal.
func (a *Int) UnmarshalText(text []byte) error {
	n, ok := ParseInt(string(text))
	if !ok {
		return fmt.Errorf("%q is not a decimal integer", text)
	}
	*a = n
	return nil
}

func magnitude(n int64) uint64 {
	if n < 0 {
		return uint64(-n)
	}
	return uint64(n)
}

// gcd returns the greatest common divisor of a and a positive b.
func gcd(a, b Int) Int {
	switch {
	case a.IsZero():
		return b
	case b.isPow2(): // as the denominator of every double is
		return Pow2(min(a.twos(), b.twos()))
	case b.large != nil:
		return owning(new(big.Int).GCD(nil, nil, a.view(), b.large))
	}
	// One division first, since the binary algorithm is slow on numbers of unlike size.
	x, y := uint64(b.small), uint64(a.Mod(b).small)
	twos := bits.TrailingZeros64(x | y)
	for x >>= bits.TrailingZeros64(x); y != 0 && x != 1; {
		y >>= bits.TrailingZeros64(y)
		x, y = min(x, y), max(x, y)-min(x, y)
	}
	return Int{small: int64(x << twos)}
}
