package symbolic

import (
	"math"
	"reflect"
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/smt"
	"xcheck/driver/data/value"
	"xcheck/numeric"
)

// Types returns a Type for each entry of a source's type table.
func Types(table value.Table, program *syntax.Program) []*Type {
	types := make([]*Type, len(table))
	for id := range table {
		types[id] = &Type{}
	}
	for id := range table {
		*types[id] = veiled(convert(&table[id], types, program))
	}
	return types
}

// veiled makes a Token of a type that is not supported. Its kind would mislead: a Date is an Int that equals no
// number, and a datatype may be spelled as undefined.
func veiled(t Type) Type {
	if t.Unsupported == "" || t.Kind == value.Real {
		return t
	}
	return Type{Kind: value.Token, Unsupported: t.Unsupported, behind: &t}
}

func convert(from *value.Type, types []*Type, program *syntax.Program) Type {
	t := Type{Kind: from.Kind, Unsupported: whyUnsupported(from)}
	//exhaustive:enforce
	switch from.Kind {
	case value.Bool, value.Char, value.Real, value.Token:
	case value.Int:
		t.BigInt, t.Held = from.BigInt, Range{from.Min, from.Max}
		if !from.Packed {
			t.Model = t.Held
		}
		if !from.BigInt {
			t.Held = t.Held.Meet(Safe)
		}
	case value.String:
		t.Elem, t.Members = String.Elem, from.Members
	case value.Seq:
		t.Elem, t.Length, t.IsArray = types[from.Elem], from.Length, from.IsArray()
	case value.Set:
		t.Key, t.Elem = types[from.Elem], types[from.Elem]
	case value.Map:
		t.Key, t.Elem, t.Container = types[from.Key], types[from.Elem], from.Container
	case value.Void, value.Tuple:
		t.Variants = make([]Variant, 1)
		for _, item := range from.Items {
			t.Variants[0].Fields = append(t.Variants[0].Fields, Field{Type: types[item]})
		}
	case value.Function:
		t.Elem = types[from.Elem]
		for _, item := range from.Items {
			t.Items = append(t.Items, types[item])
		}
	case value.Optional:
		t.Elem, t.Absent = types[from.Elem], from.Absent
		if t.findDecl(from, program); t.Unsupported == "" {
			return *OptionalOf(t.Decl, t.Elem, t.Absent...)
		}
	case value.Data:
		t.findDecl(from, program)
		t.addVariants(from, types, program.Dialect.UTF16())
	}
	return t
}

func whyUnsupported(t *value.Type) string {
	switch {
	case t.Kind == value.Real:
		return "a number that may be a fraction"
	case t.Kind == value.Token:
		return "a value of the opaque type " + t.Name
	case t.Promises:
		return "a callback that returns a promise"
	case t.Date:
		return "a Date"
	case t.Array != "":
		return "a " + t.Array
	case t.Collection == value.Multiset, t.Collection == value.Array2:
		return "a value of the type " + t.Model
	case t.Constructed:
		return "a class with arrow functions for methods"
	case !isPlain(t) || t.Form == value.Untagged:
		return "a value of the type " + t.Model + ", as JavaScript spells it"
	}
	return ""
}

// isPlain reports whether a type says only what this package has taken into account. A field that is added to
// value.Type thus costs proofs until it is listed here, and can never make a false one.
func isPlain(t *value.Type) bool {
	return reflect.DeepEqual(*t, value.Type{
		Kind: t.Kind, Name: t.Name, Model: t.Model, BigInt: t.BigInt, Min: t.Min, Max: t.Max, Members: t.Members,
		UTF16: t.UTF16, Length: t.Length, Packed: t.Packed, Elem: t.Elem, Key: t.Key, Items: t.Items,
		Collection: t.Collection, Container: t.Container, Absent: t.Absent, Form: t.Form, TagField: t.TagField,
		Variants: t.Variants, Constrained: t.Constrained, Generic: t.Generic, Closed: t.Closed, Others: t.Others,
	})
}

func (t *Type) findDecl(from *value.Type, program *syntax.Program) {
	if t.Decl = declarationOf(from.Model, program); t.Decl == nil {
		t.Unsupported = "the type " + from.Model
	}
}

// declarationOf finds the datatype or class that a closed type names, through synonyms and subset types.
func declarationOf(written string, program *syntax.Program) *syntax.Decl {
	t, err := syntax.ParseType(written)
	if err != nil {
		return nil
	}
	at := slices.IndexFunc(program.Decls, func(d *syntax.Decl) bool {
		return !d.IsCallable() && d.Kind != syntax.Const && d.FullName() == t.Name
	})
	if at < 0 {
		return nil
	}
	decl := program.Decls[at]
	for steps := len(program.Decls); steps > 0 && decl != nil; steps-- {
		switch {
		case decl.Kind == syntax.Datatype || decl.Kind == syntax.Class:
			return decl
		case decl.Kind != syntax.Synonym && decl.Kind != syntax.SubsetType || decl.Type == nil:
			return nil
		}
		decl = program.LookupType(decl.Parent, decl.Type.Name)
	}
	return nil
}

func (t *Type) addVariants(from *value.Type, types []*Type, utf16 bool) {
	t.Form, t.TagField, t.IsClosed, t.Others = from.Form, from.TagField, from.Closed, from.Others
	for i, variant := range from.Variants {
		converted := Variant{Code: smt.Int(i)}
		if t.Form == value.Enum || t.Form == value.Tagged {
			converted.Code = t.addTag(variant, utf16)
		}
		for _, field := range variant.Fields {
			converted.Fields = append(converted.Fields, Field{field.Name, types[field.Type]})
		}
		if slices.ContainsFunc(t.Variants, func(earlier Variant) bool { return earlier.Code == converted.Code }) {
			t.Unsupported = "the type " + from.Model + ", two of whose constructors have one tag"
		}
		t.Variants = append(t.Variants, converted)
	}
	hasSameFields := func(a Variant, b syntax.Variant) bool { return len(a.Fields) == len(b.Fields) }
	if t.Decl != nil && t.Decl.Kind == syntax.Datatype &&
		!slices.EqualFunc(t.Variants, t.Decl.Variants, hasSameFields) {
		t.Unsupported = "the type " + from.Model + ", which has ghost fields"
	}
}

// addTag widens the type of the tags by that of a variant, and returns its ID.
func (t *Type) addTag(variant value.Variant, utf16 bool) (id smt.Term) {
	var own Type
	switch tag := variant.Tag.(type) {
	case bool:
		own, id = *Boolean, smt.If(smt.Bool(tag), smt.One, smt.Zero)
	case float64:
		whole, _ := numeric.IntOfDouble(math.Trunc(tag))
		own, id = *Number, smt.Big(whole)
		if tag != math.Trunc(tag) || !whole.IsSafe() {
			t.Unsupported = "a tag that is no safe integer"
		}
	default:
		text, isGiven := tag.(string)
		if !isGiven {
			text = variant.Name
		}
		own, id = *String, numberOf(textOf(text, utf16).Parts)
		if t.Tag != nil {
			own.Members = t.Tag.Members
		}
		own.Members = append(own.Members, text)
	}
	if t.Tag != nil && t.Tag.Kind != own.Kind {
		t.Unsupported = "a union whose tags have different types"
	}
	t.Tag = &own
	return id
}
