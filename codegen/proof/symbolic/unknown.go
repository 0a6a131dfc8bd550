package symbolic

import (
	"xcheck/codegen/proof/smt"
	"xcheck/driver/data/value"
	"xcheck/numeric"
)

// Longest is the length of the longest array.
var Longest = smt.Big(numeric.IntOf(1<<32 - 1))

// present is the Tag of an optional that has a value. Each other Tag is a value.Spelling.
var present = smt.Int(-1)

// Open returns what an Unknown is at its outermost level, and any other value as it is. It forks on the
// variants of a datatype.
func (p *Path) Open(v Value) Value {
	u, isUnknown := v.(Unknown)
	if !isUnknown {
		return v
	}
	p.Describe(u)
	switch u.Type.Kind {
	case value.Int:
		return Int{u.Term}
	case value.Bool:
		return Bool{u.Term.Equals(smt.One)}
	case value.Char:
		return Char{u.Term}
	case value.String, value.Seq:
		return Seq{[]Part{{Base: u, From: smt.Zero, To: u.length()}}}
	case value.Set, value.Map:
		return Table{Base: u}
	case value.Void, value.Tuple, value.Optional, value.Data:
		variant := 0
		for variant < len(u.Type.Variants)-1 && !p.Branch(p.Is(u, variant)) {
			variant++
		}
		return u.As(variant)
	}
	return u
}

// Is tells whether a value of a datatype has a variant.
func (p *Path) Is(u Unknown, variant int) smt.Term {
	p.Describe(u)
	switch t := u.Type; {
	case len(t.Variants) == 1:
		return smt.True
	case t.Kind == value.Optional && t.Variants[variant].Fields == nil:
		return u.Tag().Equals(present).Not()
	}
	return u.Tag().Equals(u.Type.Variants[variant].Code)
}

// IsSpelled tells whether an optional value is absent in one way.
func (p *Path) IsSpelled(u Unknown, spelling value.Spelling) smt.Term {
	p.Describe(u)
	if !u.Type.Admits(spelling) {
		return smt.False
	}
	return u.Tag().Equals(smt.Int(int(spelling)))
}

// Describe assumes what the type of an Unknown says of its outermost level.
func (p *Path) Describe(u Unknown) {
	if u.Type.Unsupported != "" {
		panic(p.Stuck("%s", u.Type.Unsupported))
	}
	if p.described[u] {
		return
	}
	p.touch(u)
	switch t := u.Type; t.Kind {
	case value.Int:
		p.Assume(t.Model.Holds(u.Term))
		if u.Held {
			p.Assume(t.Held.Holds(u.Term))
		}
	case value.Char:
		p.Assume(p.isCharacter(u.Term))
	case value.String:
		if u.Held {
			p.Assume(t.IsMember(u.Term, p.UTF16))
		}
	case value.Seq, value.Set, value.Map:
		p.describeCollection(u)
	case value.Optional:
		p.describeOptional(u)
	case value.Data:
		if t.Form != value.Record && t.Form != value.Class {
			p.Assume(t.IsCode(u.Tag()))
		}
	}
}

func (p *Path) describeOptional(u Unknown) {
	isValid := smt.Bool(u.Type.Elem != Never).And(u.Tag().Equals(present))
	for _, spelling := range u.Type.Absent {
		isValid = isValid.Or(u.Tag().Equals(smt.Int(int(spelling))))
	}
	p.Assume(isValid)
}

func (p *Path) describeCollection(u Unknown) {
	t, length := u.Type, u.length()
	p.Assume(smt.Zero.AtMost(length))
	if u.Held {
		p.Assume(length.AtMost(Longest))
	}
	switch {
	case t.Elem == Never:
		p.Assume(length.Equals(smt.Zero))
	case t.Length > 0 && u.Held:
		p.Assume(length.Equals(smt.Int(t.Length)))
	case p.IsBounded():
		p.Partial = true
		p.Assume(length.AtMost(smt.Int(p.Size)))
	}
	if t.Kind != value.Seq && p.IsBounded() {
		p.describeKeys(u)
	}
}

// mostItems is the greatest length of a collection or string within the bounds.
func (p *Path) mostItems(t *Type) int {
	if t.Kind != value.String {
		return max(p.Size, t.Length)
	}
	most := p.TextSize
	for _, member := range t.Members {
		most = max(most, len(member))
	}
	return most
}

// Apply calls a function that is an input, which gives equal results for equal arguments.
func (p *Path) Apply(function Unknown, args []Value) Unknown {
	t := function.Type
	if t.Unsupported != "" {
		panic(p.Stuck("%s", t.Unsupported))
	}
	if t.Kind != value.Function || len(args) != len(t.Items) || !t.Elem.IsPrimitive() {
		panic(p.Stuck("a call of an argument that is no function on numbers, strings or Booleans"))
	}
	call := application{function: function.Term}
	result := function
	for i, arg := range args {
		id := p.ID(arg, t.Items[i])
		call.args, result = append(call.args, Unknown{id, t.Items[i], true}), result.part(t, "call", id)
	}
	call.result = result.part(t.Elem, "result")
	p.applications = append(p.applications, call)
	return call.result
}
