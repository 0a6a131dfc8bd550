package manifest

// CallTag is the property that names the operation in each call and result of an Object.
const CallTag = "$call"

// FailedTag is the CallTag of the result of a call that fails.
const FailedTag = "$throw"

// Object describes a target that is a class. A case makes an object, and then calls its members.
//
// The target has two parameters: a datatype with a variant for each of Makers, and a sequence of a
// datatype with one for each of Members. A variant's fields are the call's arguments. The result is
// a sequence with an element for each call: again a variant for each of Members, with the field
// "result" unless there is none, and a last variant for a call that fails.
type Object struct {
	Makers  []Operation `json:"makers"`
	Members []Operation `json:"members"`
}

// Operation is one way to make an object, or to use one.
type Operation struct {
	Name      string     `json:"name"` // in JavaScript; it is the variant's tag
	Access    Access     `json:"access"`
	Arguments []Argument `json:"arguments,omitempty"` // their Params are positions among the variant's fields
	Throws    bool       `json:"throws,omitempty"`
	Async     bool       `json:"async,omitempty"`
	// Observer is set for a member that changes nothing in the model.
	Observer bool `json:"observer,omitempty"`
	// CheckedAlone is set for a method that is also a target of its own.
	CheckedAlone bool `json:"checkedAlone,omitempty"`
}

// Access is how JavaScript performs an Operation.
type Access string

// The accesses.
const (
	ByNew      Access = "new"      // new Class(...)
	ByFactory  Access = "factory"  // Class.name(...)
	ByMethod   Access = "method"   // object.name(...)
	ByProperty Access = "property" // object.name
)
