// Package construct names the kinds of code at which JavaScript and the model may differ. The build
// records them, and a finding's cause cites them.
package construct

// The kinds of manifest.Construct. Harnesses are checked in, so the strings never change. The
// Detail of each is the source line, unless a comment says otherwise.
const (
	AbsenceTest      = "absence-test"      // a strict comparison with null or undefined
	AliasedUpdate    = "aliased-update"    // an update in place of what another name also holds
	ArgumentUpdate   = "argument-update"   // an update in place of a parameter
	ArrayIn          = "array-in"          // `in` on an array
	Assumption       = "assumption"        // `//@ assume`
	Bitwise          = "bitwise"           // a bitwise operator on numbers
	CapturedVariable = "captured-variable" // an assignment to what a closure has captured
	CaseChange       = "case-change"       // toLowerCase or toUpperCase
	CodeUnit         = "code-unit"         // charCodeAt or fromCharCode
	ContainerCast    = "container-cast"    // a Map used as a Record, or the reverse
	DefaultValue     = "default-value"     // of the target's own parameter; Detail is its name
	CalleeDefault    = "callee-default"    // of a callee's optional parameter
	DroppedArgument  = "dropped-argument"  // an argument of a string method that lsc ignores
	ExponentLiteral  = "exponent-literal"  // a number that JavaScript prints with an exponent
	Fraction         = "fraction"          // a division of numbers, or a literal with a fraction
	IdentityTest     = "identity-test"     // a comparison or look-up of arrays or records
	LiveIteration    = "live-iteration"    // a loop that changes what it walks
	LongShift        = "long-shift"        // a shift by a constant of 32 or more
	NoneTag          = "none-tag"          // a test for the tag "none", which the model's match takes for any tag
	NumberText       = "number-text"       // a number joined to a string
	NumericKeys      = "numeric-keys"      // a walk over the keys of a Record with number keys
	RecordLookup     = "record-lookup"     // a computed key on a plain object
	SearchFrom       = "search-from"       // a string's indexOf with a start
	SkippedOutput    = "skipped-output"    // `//@ skip` before a console call
	SkippedStatement = "skipped-statement" // `//@ skip` before anything else
	StringMeasure    = "string-measure"    // a string's length, or a position in it
	StringOrder      = "string-order"      // <, <=, > or >= on strings
	SurrogateLiteral = "surrogate-literal" // a string literal with half a surrogate pair
	SwitchBreak      = "switch-break"      // a break that leaves a switch, and in the model the loop around it

	// lsc picks these three translations by the operand's type, and does not see through an alias.
	AliasCondition = "alias-condition"
	AliasOrder     = "alias-order"
	AliasRemainder = "alias-remainder"
)
