package value

import (
	"cmp"

	"xcheck/numeric"
)

// Value is one value of a Type, which says how to read it. The zero Value is false, 0, the empty
// string or collection, and an Optional that is undefined.
//
//	Bool      Tag is 0 or 1
//	Int       Int
//	Real      Items are the numerator and the positive denominator, in lowest terms; none for 0
//	Char      Text, of one scalar
//	String    Text, in WTF-8
//	Seq, Set  Items; a Set's are distinct and in insertion order
//	Tuple     Items
//	Map       Items alternate key and value; keys are distinct and in insertion order
//	Optional  one item when present; otherwise none, and Tag is its Spelling
//	Data      Tag is the variant, Items its fields
//	Token     Int, a small identity
//	Function  Items[0] is the default result; then alternate a Tuple of arguments and its result
//	          Where it Promises, Text has its Delays
//
// Two tags mark what JavaScript can hold and the model cannot: see Double and Foreign.
type Value struct {
	Tag   int
	Int   numeric.Int
	Text  string
	Items []Value
}

const (
	// Double tags an Int or Real that is a double outside the type: NaN, an infinity, −0 or, for
	// an Int, a fraction. Int holds its bits.
	Double = -1
	// Foreign tags a JavaScript result of the wrong shape. Text shows it.
	Foreign = -2
)

// Delays returns, for a Function that Promises, a digit for each call in turn: how many turns of the queue of
// promises go by before it settles. The digits repeat.
func (v Value) Delays() string { return cmp.Or(v.Text, noDelay) }

const noDelay = "0"

// SetDelays undoes Delays.
func (v *Value) SetDelays(digits string) {
	v.Text = digits
	if digits == noDelay {
		v.Text = ""
	}
}
