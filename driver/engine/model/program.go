// Package model calls a compiled Dafny model on exact values.
package model

import (
	"xcheck/driver/data/value"
	"xcheck/driver/rt"
)

// Program is the compiled side of one target. Values cross as `any`, in package rt's types:
// bool, Int, Real, CodePoint, Sequence (strings too), Tuple, Set and Map. The rest need a Binding.
type Program struct {
	Folder    string // the target's folder, which is unique over the harness
	Target    Function
	Producers []Function      // as manifest.Target.Producers names them, and then its Maker
	Helpers   []Function      // as manifest.Manifest.Helpers names them
	Bindings  map[int]Binding // by value.ID, in a harness of format 1
	// Externs has an entry for each of manifest.Manifest.Externs that Throws. Its two Makers turn a result
	// into the model's success, and the text of an error into its failure.
	Externs []Function
	// Converters holds the same by the Model name of each type.
	Converters map[string]Binding
	// Siblings are those of the job. Package harness sets them.
	Siblings []Program
}

// Function is a compiled function with its clauses.
type Function struct {
	Name     string
	Requires []func(args []any) bool
	// Narrowing is the predicate of manifest.Target.Narrowing.
	Narrowing func(args []any) bool
	// Call returns nil for no result, and a Tuple for several. For a method it returns a Tuple of
	// the result (an empty Tuple for none) and the receiver, which it may have changed. Modified
	// parameters follow in the same way. A function that Throws may return a Failed instead.
	Call func(args []any) any
	// Ensures gets the arguments as they were before the call. An entry is nil where the clause
	// could not be compiled.
	Ensures []func(args []any, result any) bool
	// EnsuresOnFailure is Ensures for a call that failed, where the function Throws.
	EnsuresOnFailure []func(args []any) bool

	// Makers and Members are all that a class or reducer has, in the order of its manifest.Object. A
	// maker's Call returns the object, which a member takes as its first argument, or the first state.
	Makers, Members []Function
}

// Failed is what a Call returns where the model's result is a failure. It holds a description.
type Failed struct{ Description rt.Sequence }

// Failure returns the result that stands for a failure. No JavaScript result equals it.
func Failure(description string) value.Value {
	return value.Value{Tag: value.Foreign, Text: "a throw, for " + description}
}

// IsFailure reports whether a result of the model is a Failure.
func IsFailure(result value.Value) bool { return result.Tag == value.Foreign }

// Binding converts the values of one type whose Go form belongs to the model.
type Binding struct {
	// Make and Split serve Data; Optional, whose variants are as in value.Type.Constructors; and Token, which
	// has one variant with an Int field. Make keeps no reference to fields. Split appends to it.
	Make  func(variant int, fields []any) any
	Split func(v any, fields []any) (int, []any)

	// Wrap serves Function: it returns a Go function of the model's own signature.
	Wrap func(call func(args ...any) any) any

	// Holds, Narrow and Widen serve subset types and newtypes of any kind. Holds judges a value of
	// the base type, Narrow converts one that passed, and Widen converts back. Each may be nil.
	Holds  func(base any) bool
	Narrow func(base any) any
	Widen  func(v any) any
}
