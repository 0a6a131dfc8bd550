package rt

import (
	"fmt"
	"math"
	"math/big"
	"reflect"

	"xcheck/numeric"
)

type signed interface {
	int8 | int16 | int32 | int64 | int
}

type unsigned interface {
	uint8 | uint16 | uint32 | uint64
}

// IntOf returns n.
func IntOf(n int) Int { return IntOfInt64(int64(n)) }

// IntOfInt64 returns n.
func IntOfInt64(n int64) Int { return Int{numeric.IntOf(n)} }

// IntOfUint64 returns n.
func IntOfUint64(n uint64) Int {
	if n <= math.MaxInt64 {
		return IntOfInt64(int64(n))
	}
	return Int{numeric.IntOfBig(new(big.Int).SetUint64(n))}
}

// IntOfInt8 returns n.
func IntOfInt8(n int8) Int { return IntOfInt64(int64(n)) }

// IntOfInt16 returns n.
func IntOfInt16(n int16) Int { return IntOfInt64(int64(n)) }

// IntOfInt32 returns n.
func IntOfInt32(n int32) Int { return IntOfInt64(int64(n)) }

// IntOfUint8 returns n.
func IntOfUint8(n uint8) Int { return IntOfInt64(int64(n)) }

// IntOfUint16 returns n.
func IntOfUint16(n uint16) Int { return IntOfInt64(int64(n)) }

// IntOfUint32 returns n.
func IntOfUint32(n uint32) Int { return IntOfInt64(int64(n)) }

// IntOfAny returns the value of an Int or of a native integer.
func IntOfAny(x any) Int {
	n, ok := x.(Int)
	if ok {
		return n
	}
	native := reflect.ValueOf(x)
	if native.CanInt() {
		return IntOfInt64(native.Int())
	}
	return IntOfUint64(native.Uint())
}

// narrow converts a, and panics rather than truncate it.
func narrow[T signed | uint8 | uint16 | uint32](a Int) T {
	n, fits := a.n.Int64()
	if !fits || int64(T(n)) != n {
		panic(fmt.Sprintf("%v does not fit in %T", a.n, T(0)))
	}
	return T(n)
}

// Int converts a, which must fit.
func (a Int) Int() int { return narrow[int](a) }

// Int8 converts a, which must fit.
func (a Int) Int8() int8 { return narrow[int8](a) }

// Int16 converts a, which must fit.
func (a Int) Int16() int16 { return narrow[int16](a) }

// Int32 converts a, which must fit.
func (a Int) Int32() int32 { return narrow[int32](a) }

// Int64 converts a, which must fit.
func (a Int) Int64() int64 { return narrow[int64](a) }

// Uint8 converts a, which must fit.
func (a Int) Uint8() uint8 { return narrow[uint8](a) }

// Uint16 converts a, which must fit.
func (a Int) Uint16() uint16 { return narrow[uint16](a) }

// Uint32 converts an index or a length, which must fit. In a verified model only the length in
// seq(n, f) can be too large, and that is a lack of fuel rather than a fault.
func (a Int) Uint32() uint32 {
	n := a.clamped()
	if n < 0 {
		panic("negative index or length")
	}
	if n > math.MaxUint32 {
		panic(OutOfFuel{})
	}
	return uint32(n)
}

// Uint64 converts a, which must fit.
func (a Int) Uint64() uint64 {
	if a.n.Sign() < 0 || a.n.BitLen() > 64 {
		panic(fmt.Sprintf("%v does not fit in uint64", a.n))
	}
	n, fits := a.n.Int64()
	if fits {
		return uint64(n)
	}
	return a.n.Big().Uint64()
}

// Euclidean division of native integers. Dafny's own goes wrong at the least value of each type.
var (
	DivInt8, ModInt8   = quotient[int8], remainder[int8]
	DivInt16, ModInt16 = quotient[int16], remainder[int16]
	DivInt32, ModInt32 = quotient[int32], remainder[int32]
	DivInt64, ModInt64 = quotient[int64], remainder[int64]
)

func quotient[T signed](x, y T) T {
	switch {
	case x%y >= 0:
		return x / y
	case y > 0:
		return x/y - 1
	}
	return x/y + 1
}

func remainder[T signed](x, y T) T {
	switch rest := x % y; {
	case rest >= 0:
		return rest
	case y > 0:
		return rest + y
	default:
		return rest - y
	}
}
