// Package jsvalue holds untyped JavaScript values, as reports and saved cases encode them.
package jsvalue

import (
	"fmt"
	"math"
	"slices"

	"xcheck/numeric"
)

// maxArrayLength is JavaScript's.
const maxArrayLength = 1<<32 - 1

// Kind tells which fields of a Value are set.
type Kind uint8

// The kinds. The worker gets their numbers from package runner.
const (
	Undefined Kind = iota
	Null
	Bool     // Bool
	Number   // Number
	BigInt   // Int
	String   // Text, in WTF-8, so lone surrogates survive
	Array    // Items; Text names the class of a typed array, which JSON leaves out
	Sparse   // Length; Items alternate a Number index and its value
	Set      // Items
	Map      // Items alternate key and value
	Object   // Items alternate a String key and its value; Text names a class other than Object, and Bool says that its constructor ran
	Token    // Int: an opaque value that xcheck passed in
	Function // a drawn function: Items[0] is its default result, then alternate an Array of arguments and its result; if it is async, Text is as value.Value.Delays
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

// HoldsData reports whether a value is more than undefined or a function.
func (v Value) HoldsData() bool {
	return v.Kind != Undefined && v.Kind != Function && (v.Kind != Other || v.Text != "a function")
}

// OfSparse returns a Sparse, unless no array could have that length and those indices.
func OfSparse(length float64, items []Value) (Value, error) {
	if !isIndex(length, maxArrayLength+1) {
		return Value{}, fmt.Errorf("%v is no length of an array", length)
	}
	for entry := range slices.Chunk(items, 2) {
		if !isIndex(entry[0].Number, length) {
			return Value{}, fmt.Errorf("%v is no index in an array of %v", entry[0].Number, length)
		}
	}
	return Value{Kind: Sparse, Length: int(length), Items: items}, nil
}

func isIndex(number, length float64) bool {
	return !math.Signbit(number) && number < length && number == math.Trunc(number)
}

// dateClass and timeProperty make up the Object that stands for a Date.
const dateClass, timeProperty = "Date", "time"

// DateOf returns the Date that holds a number of milliseconds.
func DateOf(milliseconds Value) Value {
	return Value{Kind: Object, Text: dateClass, Items: []Value{{Kind: String, Text: timeProperty}, milliseconds}}
}

// Time returns the milliseconds of what may be a Date that has lost its class, as it does in JSON.
// It also reports whether the value is known to be one.
func (v Value) Time() (milliseconds Value, isDate bool) {
	milliseconds, hasTime := v.Property(timeProperty)
	return milliseconds, hasTime && v.Kind == Object && v.Text == dateClass
}
