package manifest

import (
	"slices"

	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
)

// CallTag is the property that names the operation in each call and result of an Object.
const CallTag = "$call"

// FailedTag is the CallTag of the result of a call that fails.
const FailedTag = "$throw"

// StateName is the name of the member of a reducer that gives the state itself.
const StateName = "$state"

// MostStepsBack is the age of the oldest state that a call of a reducer may take.
const MostStepsBack = 15

// Object describes a target that is a class or a reducer. A case makes an object or a first state,
// and then calls members.
//
// The target has two parameters: a datatype with a variant for each of Makers, and a sequence of a
// datatype with one for each of Members. A variant's fields are the call's arguments. The result is
// a sequence with an element for each call: again a variant for each of Members, with the field
// "result" unless there is none, and a last variant for a call that fails.
//
// A member of a reducer that is no Observer is a step. It has no "result", and adds a state to those
// that the case keeps: the one that it returns or, if it fails, the one that it took. In place of a
// state, a call has the number of steps that have come after the state that it takes.
type Object struct {
	Makers  []Operation `json:"makers"`
	Members []Operation `json:"members"`
	Reducer bool        `json:"reducer,omitempty"`
	// Invariants are the requires clauses of a reducer that are taken from the proofs, since they cannot run.
	Invariants []string `json:"invariants,omitempty"`
	// LeftOut lists the members of a class that neither its sequences nor another check can call.
	LeftOut []LeftOut `json:"leftOut,omitempty"`
}

// LeftOut is one member that no check calls.
type LeftOut struct {
	Name       string            `json:"name"` // as a target has it
	ReasonCode report.ReasonCode `json:"reasonCode"`
	// Waived is set in a job where xcheck.toml has a waiver for the member.
	Waived bool `json:"waived,omitempty"`
}

// Functions returns the operations of a reducer that are functions of the source. It takes nil too.
func (o *Object) Functions() (functions []Operation) {
	if o == nil {
		return nil
	}
	for _, operation := range slices.Concat(o.Makers, o.Members) {
		if operation.Access == ByFunction {
			functions = append(functions, operation)
		}
	}
	return functions
}

// IsReducer reports whether the object, which may be nil, is a reducer.
func (o *Object) IsReducer() bool { return o != nil && o.Reducer }

// StateTaken returns which of some states, counted from the first, a call of a reducer takes.
func (o *Object) StateTaken(call *value.Value, states int) int {
	back, _ := call.Items[o.Members[call.Tag].State].Int.Int64()
	return states - 1 - min(max(int(back), 0), states-1)
}

// Operation is one way to make an object, or to use one.
type Operation struct {
	Name      string     `json:"name"` // in JavaScript; it is the variant's tag
	Access    Access     `json:"access"`
	Arguments []Argument `json:"arguments,omitempty"` // their Params are positions among the variant's fields
	Throws    bool       `json:"throws,omitempty"`
	Async     bool       `json:"async,omitempty"`
	// Modified lists the positions of the arguments that a member may change. Its "result" is then a
	// Tuple of what it returns and of those, as they are after the call.
	Modified []int `json:"modified,omitempty"`
	// Kept lists those of the arrays and objects that the model may change in a later call.
	Kept []int `json:"kept,omitempty"`
	// Guarded is set for a member with a requires clause that runs.
	Guarded bool `json:"guarded,omitempty"`
	// Observer is set for a member that changes nothing in the model.
	Observer bool `json:"observer,omitempty"`
	// CheckedAlone is set for a method or function that is also checked as a target of its own.
	CheckedAlone bool `json:"checkedAlone,omitempty"`
	// Function names the target of a reducer's function, and State is the position of the state among
	// a member's fields.
	Function string `json:"function,omitempty"`
	State    int    `json:"state,omitempty"`
}

// Access is how JavaScript performs an Operation.
type Access string

// The accesses.
const (
	ByNew      Access = "new"      // new Class(...)
	ByFactory  Access = "factory"  // Class.name(...)
	ByMethod   Access = "method"   // object.name(...)
	ByProperty Access = "property" // object.name
	ByFunction Access = "function" // name(..., state, ...)
	ByState    Access = "state"    // state
)
