package rt

import (
	"math/big"

	"xcheck/numeric"
)

// BV is a bit vector that no native integer holds. The compiler truncates each result itself.
type BV = Int

func (a Int) bitwise(b Int, operate func(z, x, y *big.Int) *big.Int) Int {
	Charge(4 + (words(a.n)+words(b.n))/4)
	return Int{numeric.IntOfBig(operate(new(big.Int), a.n.Big(), b.n.Big()))}
}

// And returns a & b.
func (a Int) And(b Int) Int { return a.bitwise(b, (*big.Int).And) }

// Or returns a | b.
func (a Int) Or(b Int) Int { return a.bitwise(b, (*big.Int).Or) }

// Xor returns a ^ b.
func (a Int) Xor(b Int) Int { return a.bitwise(b, (*big.Int).Xor) }

// Not returns the complement of a.
func (a Int) Not() Int { return a.Xor(IntOf(-1)) }

// Lsh returns a << by.
func (a Int) Lsh(by Int) Int { return Int{a.n.Mul(a.shiftFactor(by))} }

// Rsh returns a >> by.
func (a Int) Rsh(by Int) Int { return Int{a.n.Div(a.shiftFactor(by))} }

func (a Int) shiftFactor(by Int) numeric.Int {
	chargeItems((1 + words(a.n)) * (1 + by.count()/64))
	return numeric.Pow2(by.count())
}

// Lrot rotates the lowest width bits of a to the left.
func (a Int) Lrot(by Int, width uint) Int {
	shifted := a.Lsh(by).n
	size := numeric.Pow2(int(width))
	return Int{shifted.Mod(size).Add(shifted.Div(size))}
}

// Rrot rotates the lowest width bits of a to the right.
func (a Int) Rrot(by Int, width uint) Int { return a.Lrot(IntOf(int(width)-by.Int()), width) }

// Rotations of the lowest width bits of native bit vectors. Dafny's own divide by zero when the
// vector fills its type.
var (
	LrotUint8, RrotUint8   = rotateLeft[uint8], rotateRight[uint8]
	LrotUint16, RrotUint16 = rotateLeft[uint16], rotateRight[uint16]
	LrotUint32, RrotUint32 = rotateLeft[uint32], rotateRight[uint32]
	LrotUint64, RrotUint64 = rotateLeft[uint64], rotateRight[uint64]
)

func rotateLeft[T unsigned](x T, by Int, width uint) T {
	return x<<by.Int()&(T(1)<<width-1) | x>>(int(width)-by.Int())
}

func rotateRight[T unsigned](x T, by Int, width uint) T {
	return rotateLeft(x, IntOf(int(width)-by.Int()), width)
}
