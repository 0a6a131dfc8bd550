// Package numeric holds exact integers and rationals, and their relation to binary64.
package numeric

import "math/big"

// Int is an exact integer. It stays in an int64 until it overflows, so ordinary arithmetic
// allocates nothing. The zero value is 0, and values are immutable.
type Int struct {
	small int64
	large *big.Int // nil whenever the value fits small
}

// Real is an exact rational in lowest terms. The zero value is 0, and values are immutable.
type Real struct {
	num       Int
	denMinus1 Int // offset by one so that the zero value is 0/1
}
