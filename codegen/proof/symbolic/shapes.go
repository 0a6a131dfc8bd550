package symbolic

import (
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/smt"
	"xcheck/driver/data/value"
)

// The model's local variables have no entry in the type table, and one that a loop changes needs a type for
// its Unknown. Guesses proposes some. A wrong guess only loses a proof, since both sides are checked against it.

// mostGuesses limits the guesses for one value.
const mostGuesses = 16

// Guesses returns types that a value of the model may have, the likeliest first. Known are the source's types.
func Guesses(v Value, known []*Type) (guesses []*Type) {
	add := func(inner []*Type, wrap func(*Type) *Type) {
		for _, t := range inner {
			guesses = append(guesses, wrap(t))
		}
	}
	switch v := v.(type) {
	case Int:
		return []*Type{Number, BigInt}
	case Bool:
		return []*Type{Boolean}
	case Char:
		return []*Type{String.Elem}
	case Unknown:
		return guessesFor(v.Type, known)
	case Seq:
		if v.IsText() {
			return []*Type{String}
		}
		add(guessesForItems(v, known), func(elem *Type) *Type { return &Type{Kind: value.Seq, Elem: elem} })
		guesses = append(guesses, String)
	case Table:
		guesses = guessesForTable(v, known)
	case Data:
		guesses = guessesForData(v, known)
	}
	return guesses[:min(len(guesses), mostGuesses)]
}

func guessesFor(t *Type, known []*Type) []*Type {
	switch t.Kind {
	case value.Int:
		return []*Type{Number, BigInt}
	case value.String:
		return []*Type{t, String}
	case value.Optional:
		return append([]*Type{t}, optionals(t.Decl, guessesFor(t.Elem, known))...)
	case value.Seq:
		var guesses []*Type
		for _, elem := range guessesFor(t.Elem, known) {
			guesses = append(guesses, &Type{Kind: value.Seq, Elem: elem})
		}
		return guesses
	}
	return append([]*Type{t}, declaredAs(t.Decl, known)...)
}

func declaredAs(decl *syntax.Decl, known []*Type) []*Type {
	return slices.DeleteFunc(slices.Clone(known), func(t *Type) bool {
		return decl == nil || t.Decl != decl || t.Kind != value.Data
	})
}

func optionals(decl *syntax.Decl, elems []*Type) (guesses []*Type) {
	for _, elem := range elems {
		for _, absent := range [][]value.Spelling{nil, {value.Undefined}, {value.Null}, {value.Undefined, value.Null}} {
			guesses = append(guesses, OptionalOf(decl, elem, absent...))
		}
	}
	return guesses
}

// guessesForItems goes by the last part first, which is the newest.
func guessesForItems(s Seq, known []*Type) (guesses []*Type) {
	for _, part := range slices.Backward(s.Parts) {
		if part.isWindow() {
			guesses = append(guesses, guessesFor(part.Base.Type.Elem, known)...)
		} else if len(guesses) < mostGuesses {
			guesses = append(guesses, Guesses(part.Item, known)...)
		}
	}
	if guesses == nil {
		return []*Type{Never}
	}
	return guesses
}

func guessesForTable(t Table, known []*Type) (guesses []*Type) {
	var keys, values Seq
	if t.HasBase() {
		keys, values = SeqOf(Unknown{Type: t.Base.Type.Key}), SeqOf(Unknown{Type: t.Base.Type.Elem})
	}
	for _, entry := range t.Entries {
		if entry.Value != nil {
			keys, values = keys.Append(entry.Key), values.Append(entry.Value)
		}
	}
	key := guessesForItems(keys, known)[0]
	if key.Members != nil {
		key = String
	}
	guesses = []*Type{{Kind: value.Set, Key: key, Elem: key}}
	for _, elem := range guessesForItems(values, known) {
		for _, container := range []value.Container{value.MapContainer, value.ObjectContainer} {
			guesses = append(guesses, &Type{Kind: value.Map, Key: key, Elem: elem, Container: container})
		}
	}
	if t.Base.Exists() {
		return append([]*Type{t.Base.Type}, guesses...)
	}
	return guesses
}

func guessesForData(data Data, known []*Type) []*Type {
	guesses, decl := declaredAs(data.Decl, known), data.Decl
	if isOption(decl) {
		return append(guesses, optionals(decl, guessesForItems(SeqOf(data.Fields...), known))...)
	}
	if decl != nil && len(decl.Variants) != 1 {
		return guesses
	}
	// A record that no signature mentions has the model's names for its fields.
	t := &Type{Kind: value.Tuple, Variants: make([]Variant, 1)}
	for i, item := range data.Fields {
		field := Field{Type: guessesForItems(SeqOf(item), known)[0]}
		if decl != nil {
			field.Name = syntax.Restore(decl.Variants[0].Fields[i].Name)
		}
		t.Variants[0].Fields = append(t.Variants[0].Fields, field)
	}
	if decl != nil {
		t.Kind, t.Decl, t.Form = value.Data, decl, value.Record
	}
	return append(guesses, t)
}

func isOption(decl *syntax.Decl) bool {
	has := func(name string, fields int) bool {
		return slices.ContainsFunc(decl.Variants, func(v syntax.Variant) bool {
			return v.Name == name && len(v.Fields) == fields
		})
	}
	return decl != nil && len(decl.Variants) == 2 && has("None", 0) && has("Some", 1)
}

// Inhabits returns the claim that a value of the model has a type, however JavaScript spells it.
func (p *Path) Inhabits(v Value, t *Type) smt.Term { return p.inhabits(v, t, deepestEquality) }

func (p *Path) inhabits(v Value, t *Type, depth int) smt.Term {
	if u, isUnknown := v.(Unknown); isUnknown && u.Type.Fits(t) {
		return smt.True
	}
	if t.Unsupported != "" || depth == 0 {
		return smt.False
	}
	all := func(values []Value, typeOf func(i int) *Type) smt.Term {
		is := smt.True
		for i, part := range values {
			is = is.And(p.inhabits(part, typeOf(i), depth-1))
		}
		return is
	}
	return p.Claim(func() smt.Term {
		switch v := p.Open(v).(type) {
		case Int:
			return smt.Bool(t.Kind == value.Int).And(t.Model.Holds(v.Term))
		case Bool:
			return smt.Bool(t.Kind == value.Bool)
		case Char:
			return smt.Bool(t.Kind == value.Char)
		case Seq:
			is := smt.Bool(t.Kind == value.Seq || t.Kind == value.String)
			for i := 0; i < len(v.Parts) && is != smt.False; i++ {
				if part := v.Parts[i]; part.isWindow() {
					is = is.And(smt.Bool(part.Base.Type.Elem.Fits(t.Elem)))
				} else {
					is = is.And(p.inhabits(part.Item, t.Elem, depth-1))
				}
			}
			return is
		case Table:
			if t.Key == nil || v.HasBase() && (!v.Base.Type.Key.Fits(t.Key) || !v.Base.Type.Elem.Fits(t.Elem)) {
				return smt.False
			}
			is := smt.True
			for _, entry := range v.Entries {
				if entry.Value != nil {
					is = is.And(all([]Value{entry.Key, entry.Value}, func(i int) *Type {
						return []*Type{t.Key, t.Elem}[i]
					}))
				}
			}
			return is
		case Data:
			if v.Decl != t.Decl || v.Variant >= len(t.Variants) || len(v.Fields) != len(t.Variants[v.Variant].Fields) ||
				t.Kind == value.Optional && len(v.Fields) == 0 && t.Absent == nil {
				return smt.False
			}
			return all(v.Fields, func(i int) *Type { return t.Variants[v.Variant].Fields[i].Type })
		}
		return smt.False
	})
}
