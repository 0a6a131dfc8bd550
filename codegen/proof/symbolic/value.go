package symbolic

import (
	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/smt"
)

// Value is an Int, Bool, Char, Real, Seq, Table, Data or Unknown, or one of an interpreter's own values.
// Those of this package never change.
type Value any

// Int is an integer.
type Int struct{ smt.Term }

// Bool is a truth value.
type Bool struct{ smt.Term }

// Char is a character, as its code.
type Char struct{ smt.Term }

// Real is an exact quotient, whose Denominator is not zero.
type Real struct{ Numerator, Denominator smt.Term }

// Data is a value of a datatype, or a tuple if Decl is nil.
type Data struct {
	Decl    *syntax.Decl
	Variant int
	Fields  []Value
}

// Unknown is any value of a type: an input, the result of a call, a variable at the head of a loop, or a
// part of one of those. Its Term is the value itself for a number or a string, and otherwise a handle,
// of which uninterpreted functions give the parts. A handle also stands for the way in which JavaScript
// spells the value, such as the order of a map's keys.
type Unknown struct {
	Term smt.Term
	Type *Type
	// Held is set once JavaScript is known to hold the value. Only then do its numbers have to be safe: the
	// model may compute what JavaScript never does.
	Held bool
}

// Exists tells an Unknown from the zero value.
func (u Unknown) Exists() bool { return u.Type != nil }

// Hold returns the value as one that JavaScript holds.
func (u Unknown) Hold() Unknown { return Unknown{u.Term, u.Type, true} }

func (u Unknown) part(t *Type, function string, args ...smt.Term) Unknown {
	return Unknown{smt.Apply(function, append([]smt.Term{u.Term}, args...)...), t, u.Held}
}

func (u Unknown) length() smt.Term { return smt.Apply("length", u.Term) }

// Tag returns the Code of a datatype's variant, or the spelling of an optional value.
func (u Unknown) Tag() smt.Term {
	if u.Type.IsEnum() {
		return u.Term
	}
	return smt.Apply("tag", u.Term)
}

// Field returns a field of a variant, which must be the one that the value has.
func (u Unknown) Field(variant, field int) Unknown {
	return u.part(u.Type.Variants[variant].Fields[field].Type, "field", smt.Int(variant), smt.Int(field))
}

// As returns all the fields of a variant, which must be the one that the value has.
func (u Unknown) As(variant int) Data {
	data := Data{Decl: u.Type.Decl, Variant: variant}
	for i := range u.Type.Variants[variant].Fields {
		data.Fields = append(data.Fields, u.Field(variant, i))
	}
	return data
}
