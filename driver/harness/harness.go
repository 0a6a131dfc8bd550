// Package harness is the facade that generated programs call. Checked-in harnesses depend on it
// and on package rt, so both only ever gain names.
package harness

import "xcheck/driver/engine/model"

type (
	// Program is one target's binary.
	Program = model.Program
	// Function is a compiled function with its clauses.
	Function = model.Function
	// Failed is the result of a Function whose model fails.
	Failed = model.Failed
	// Binding converts the values of one type.
	Binding = model.Binding
)
