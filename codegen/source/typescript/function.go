package typescript

import "slices"

// Function is a function that can be reached from the top level of a source. Its name is dotted
// when it is a member of a class, a namespace or an object.
type Function struct {
	Signature             // of the implementation
	Overloads []Signature // what callers see, where that differs

	Line, EndLine int // 0 for a function of another file

	// Export is the name under which the first part of the function's name is exported, "default"
	// included, and Bound says whether that part also has a value at the source's top level.
	Export string
	Bound  bool

	Method      bool  // it is called on an instance of its class
	OwnProperty bool  // the constructor gives it to each instance, as it does an arrow function
	Private     bool  // it is a private or protected member
	Receiver    *Type // of a method

	// Unresolved is set for an export whose type the checker cannot find. It may be no function at all.
	Unresolved bool
}

// Signature is one way to call a function. Its types are nil until File.ReadTypes has read them.
type Signature struct {
	Params     []Param // a `this` parameter aside
	Result     *Type   // without its Promise
	Async      bool    // the result is a promise
	MaybeAsync bool    // or may be a plain value as well
	Inferred   bool    // the source does not state the result's type
}

// Param is one parameter.
type Param struct {
	Name      string // empty when it is destructured
	Type      *Type
	Optional  bool
	Default   string // the text of its default value
	Rest      bool
	Forwarded bool // a rest parameter that is only handed on whole, as the arguments of other functions
	// Keys gives, for each name that an object pattern binds directly, the property that it reads.
	Keys map[string]string
	// Defaults gives the text of the default value of those names that have one.
	Defaults map[string]string
}

// Takes reports whether a call may have so many arguments, a rest parameter counting as one.
func (s Signature) Takes(arguments int) bool {
	return arguments <= len(s.Params) && !slices.ContainsFunc(s.Params[arguments:], func(p Param) bool { return !p.Optional && !p.Rest })
}

func (s *Signature) link(types table) {
	s.Result = types.resolve(s.Result)
	for i, param := range s.Params {
		s.Params[i].Type = types.resolve(param.Type)
	}
}

func (f *Function) link(types table) {
	f.Signature.link(types)
	f.Receiver = types.resolve(f.Receiver)
	for i := range f.Overloads {
		f.Overloads[i].link(types)
	}
}
