// Package jsvalue holds untyped JavaScript values, as reports and saved cases encode them.
package jsvalue

import "xcheck/numeric"

// Kind tells which fields of a Value are set.
type Kind uint8

// The kinds. The worker numbers them the same way.
const (
	Undefined Kind = iota
	Null
	Bool     // Bool
	Number   // Number
	BigInt   // Int
	String   // Text, in WTF-8, so lone surrogates survive
	Array    // Items
	Sparse   // Length; Items alternate a Number index and its value
	Set      // Items
	Map      // Items alternate key and value
	Object   // Items alternate a String key and its value; Text names a class other than Object
	Token    // Int: an opaque value that xcheck passed in
	Function // a drawn function: Items[0] is its default result, then alternate an Array of arguments and its result
	Other    // Text describes what has no encoding: a symbol, a function, a cycle, a part past the size limit; with Bool, it is shown as it is
	Rational // Real; only the model has these
)

// Value is a JavaScript value, or a model value in the same encoding.
type Value struct {
	Kind   Kind
	Bool   bool
	Number float64
	Int    numeric.Int
	Real   numeric.Real
	Text   string
	Length int
	Items  []Value
}
