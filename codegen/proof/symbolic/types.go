package symbolic

import (
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/smt"
	"xcheck/driver/data/value"
	"xcheck/numeric"
)

// Type is a value.Type whose parts are pointers, and that knows its declaration in the model.
type Type struct {
	Kind value.Kind
	// Unsupported is set where values can be passed on, and not looked at. The Kind is then Token or Real.
	Unsupported string
	behind      *Type // what such a Token stands for, of which a witness needs some value

	BigInt  bool
	Model   Range    // Int: what the model's type admits
	Held    Range    // Int: what JavaScript can hold of that
	Members []string // String: all that JavaScript can hold, if any are given
	Length  int      // Seq: the only length that JavaScript can hold, if positive
	IsArray bool     // Seq: the model can change it in place

	Key   *Type   // Map and Set
	Elem  *Type   // Seq, Map, Optional and Function; a Set's is its Key
	Items []*Type // Function

	Container value.Container
	Absent    []value.Spelling

	Decl     *syntax.Decl // Data and Optional
	Form     value.Form
	TagField string
	Tag      *Type     // Enum and Tagged: the type of the tags
	Variants []Variant // Data, Optional and Tuple, in the model's order
	// IsClosed is set where a result may have no property but its variant's and the Others.
	IsClosed bool
	Others   []string
}

// Variant is one constructor.
type Variant struct {
	Code   smt.Term // the ID of its tag, where it has one
	Fields []Field
}

// Field is a field, under its name in JavaScript.
type Field struct {
	Name string
	Type *Type
}

// Range is some integers. A nil end is open.
type Range struct{ Min, Max *numeric.Int }

// Around returns the integers within ±n.
func Around(n numeric.Int) Range { return Range{new(n.Neg()), &n} }

// Safe holds the integers that a double tells apart.
var Safe = Around(numeric.IntOf(numeric.MaxSafe))

// Holds tells whether an integer is in the range.
func (r Range) Holds(n smt.Term) smt.Term {
	holds := smt.True
	if r.Min != nil {
		holds = smt.Big(*r.Min).AtMost(n)
	}
	if r.Max != nil {
		holds = holds.And(n.AtMost(smt.Big(*r.Max)))
	}
	return holds
}

// Meet returns the integers that are in both ranges.
func (r Range) Meet(other Range) Range {
	if r.Min == nil || other.Min != nil && r.Min.Less(*other.Min) {
		r.Min = other.Min
	}
	if r.Max == nil || other.Max != nil && other.Max.Less(*r.Max) {
		r.Max = other.Max
	}
	return r
}

func (r Range) isWithin(other Range) bool { return r.Meet(other) == r }

// The types that have no parts. Never has no value, so a collection of it is empty.
var (
	Number  = &Type{Kind: value.Int, Held: Safe}
	BigInt  = &Type{Kind: value.Int, BigInt: true}
	Boolean = &Type{Kind: value.Bool}
	String  = &Type{Kind: value.String, Elem: &Type{Kind: value.Char}}
	Never   = &Type{Kind: value.Token, Unsupported: "an element of an empty collection"}
)

// OptionalOf returns the type of an optional value, given the datatype of None and Some.
func OptionalOf(decl *syntax.Decl, elem *Type, absent ...value.Spelling) *Type {
	t := &Type{Kind: value.Optional, Decl: decl, Elem: elem, Absent: absent, Variants: make([]Variant, 2)}
	t.Variants[t.Some()] = Variant{Code: present, Fields: []Field{{Type: elem}}}
	return t
}

// Some returns the variant of an Optional that has a value.
func (t *Type) Some() int {
	return slices.IndexFunc(t.Decl.Variants, func(v syntax.Variant) bool { return v.Name == "Some" })
}

// Admits reports whether an Optional may be absent in one way.
func (t *Type) Admits(spelling value.Spelling) bool { return slices.Contains(t.Absent, spelling) }

// IsEnum reports whether JavaScript writes a datatype as its bare tags.
func (t *Type) IsEnum() bool { return t.Form == value.Enum }

// IsPrimitive reports whether the values have an ID, and no parts in JavaScript.
func (t *Type) IsPrimitive() bool {
	return t.IsEnum() || slices.Contains([]value.Kind{value.Int, value.Bool, value.Char, value.String}, t.Kind)
}

// HoldsObjects reports whether JavaScript can have an object for a value of the type.
func (t *Type) HoldsObjects() bool {
	if t.Kind == value.Optional {
		return t.Elem.HoldsObjects()
	}
	return !t.IsPrimitive() && t.Kind != value.Void && t != Never
}

// IsCode tells whether an integer is the Code of some variant.
func (t *Type) IsCode(code smt.Term) smt.Term {
	is := smt.False
	for _, variant := range t.Variants {
		is = is.Or(code.Equals(variant.Code))
	}
	return is
}

// IsMember tells whether a String type admits the string with an ID.
func (t *Type) IsMember(id smt.Term, utf16 bool) smt.Term {
	is := smt.Bool(t.Members == nil)
	for _, member := range t.Members {
		is = is.Or(id.Equals(numberOf(textOf(member, utf16).Parts)))
	}
	return is
}

// Parts returns the types directly inside a type.
func (t *Type) Parts() []*Type {
	parts := append([]*Type{t.Key, t.Elem}, t.Items...)
	for _, variant := range t.Variants {
		for _, field := range variant.Fields {
			parts = append(parts, field.Type)
		}
	}
	return slices.DeleteFunc(parts, func(part *Type) bool { return part == nil })
}

// Fits reports whether each value of a type, as JavaScript spells it, is also one of another.
func (t *Type) Fits(other *Type) bool { return t.fits(other, map[[2]*Type]bool{}) }

func (t *Type) fits(other *Type, assumed map[[2]*Type]bool) bool {
	if t == other || t == Never || assumed[[2]*Type{t, other}] {
		return true
	}
	assumed[[2]*Type{t, other}] = true
	isAlike := t.Kind == other.Kind && t.Unsupported == "" && other.Unsupported == "" && t.Kind != value.Function &&
		t.BigInt == other.BigInt && t.IsArray == other.IsArray && t.Container == other.Container &&
		t.Decl == other.Decl && t.Form == other.Form && t.TagField == other.TagField &&
		(t.Tag == nil || other.Tag != nil && t.Tag.Kind == other.Tag.Kind) &&
		slices.EqualFunc(t.Variants, other.Variants, isSpelledAlike)
	isNarrower := t.Model.isWithin(other.Model) && t.Held.isWithin(other.Held) && isSubset(t.Absent, other.Absent) &&
		(other.Members == nil || t.Members != nil && isSubset(t.Members, other.Members)) &&
		(other.Length == 0 || t.Length == other.Length)
	return isAlike && isNarrower && slices.EqualFunc(t.Parts(), other.Parts(), func(a, b *Type) bool {
		return a.fits(b, assumed)
	})
}

func isSpelledAlike(a, b Variant) bool {
	return a.Code == b.Code && slices.EqualFunc(a.Fields, b.Fields, func(a, b Field) bool { return a.Name == b.Name })
}

func isSubset[T comparable](some, all []T) bool {
	return !slices.ContainsFunc(some, func(item T) bool { return !slices.Contains(all, item) })
}
