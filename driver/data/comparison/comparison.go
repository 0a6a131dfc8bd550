// Package comparison describes the tests that the instrumented copy of the JavaScript makes.
package comparison

import "xcheck/driver/data/jsvalue"

// Relation is what a comparison asks of its operands. The operators that negate one or swap its
// operands, such as !== and >, are reported as that one.
type Relation uint8

// The relations.
const (
	Equal    Relation = iota // also a case of a switch, a member of a collection, and a condition against 0 or ""
	Less                     //
	Contains                 // the string Left holds Right
	Prefix                   // Left starts with Right
	Suffix                   // Left ends with Right
	Matches                  // Left matches the regular expression whose source is Right
	Wraps                    // a bitwise operator met Left, which does not fit its 32 bits, or else a 32-bit array was used; reported only when it holds
)

// Comparison is one test. An operand is a number, a string, or else undefined.
type Comparison struct {
	Site        int // its place in the code
	Relation    Relation
	Holds       bool
	Left, Right jsvalue.Value
}
