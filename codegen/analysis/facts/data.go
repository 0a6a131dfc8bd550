package facts

import (
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
)

// variantOf says that a place holds one variant. For an Optional, 0 is Some and 1 is None.
type variantOf struct {
	place   place
	variant int
}

// isOf reports whether p leads through a field of that variant.
func (p place) isOf(v variantOf) bool {
	depth := len(v.place.steps)
	return p.passes(v.place) && len(p.steps) > depth && p.steps[depth].Variant == v.variant
}

func constructors(t value.Type) []string {
	if t.TellsNull() { // facts have one variant for all that is absent, which no constructor then stands for
		return []string{syntax.SanitizeName(t.ConstructorOf(1)), ""}
	}
	if t.Kind == value.Optional {
		return []string{syntax.SanitizeName(t.ConstructorOf(1)), syntax.SanitizeName(t.ConstructorOf(0))}
	}
	var names []string
	for _, variant := range t.Variants {
		names = append(names, syntax.SanitizeName(variant.Name))
	}
	return names
}

func fieldCount(t value.Type, variant int) int {
	if t.Kind == value.Optional {
		return 1 - variant
	}
	return len(t.Variants[variant].Fields)
}

func (r *reader) inside(p place, variant, index int) place {
	if p.typ.Kind == value.Optional {
		return p.then(step{Step: manifest.Step{Move: manifest.Present}, partial: true}, r.types[p.typ.Elem])
	}
	field := step{Step: manifest.Step{Move: manifest.Field, Variant: variant, Index: index}, partial: len(p.typ.Variants) > 1}
	return p.then(field, r.types[p.typ.Variants[variant].Fields[index].Type])
}

// fieldIndex finds a field by its name in Dafny, where the table has its name in JavaScript. All
// the datatypes that the type could stand for must agree. The result is -1 otherwise.
func (r *reader) fieldIndex(t value.Type, variant int, name string) int {
	if t.Form == value.Class {
		if strings.HasSuffix(name, "_") || strings.HasSuffix(name, "'") || strings.HasPrefix(name, "i_") {
			return -1 // lsc may have renamed it
		}
		return slices.IndexFunc(t.Variants[variant].Fields, func(f value.Field) bool { return syntax.SanitizeName(f.Name) == name })
	}
	var indices []int
	for _, d := range r.program.Decls {
		if d.Kind == syntax.Datatype && slices.EqualFunc(d.Variants, t.Variants, sameVariant) && hasField(d, name) {
			indices = append(indices, slices.IndexFunc(d.Variants[variant].Fields, func(f syntax.Param) bool { return f.Name == name }))
		}
	}
	indices = slices.Compact(indices)
	if len(indices) != 1 {
		return -1
	}
	return indices[0]
}

func sameVariant(a syntax.Variant, b value.Variant) bool {
	return a.Name == syntax.SanitizeName(b.Name) && len(a.Fields) == len(b.Fields)
}

func hasField(d *syntax.Decl, name string) bool {
	return slices.ContainsFunc(d.Variants, func(v syntax.Variant) bool {
		return slices.ContainsFunc(v.Fields, func(f syntax.Param) bool { return f.Name == name })
	})
}

// unrestricted reports whether a type admits every value of its base, so that a variable of that
// type ranges over a whole collection.
func (r *reader) unrestricted(t *syntax.Type, in *syntax.Decl) bool {
	if t == nil {
		return true
	}
	if !r.spend() || t.Name == "nat" {
		return false
	}
	d := r.program.LookupType(in, t.Name)
	if d != nil && (d.Constraint != nil || !r.unrestricted(d.Type, d)) {
		return false
	}
	return !slices.ContainsFunc(t.Args, func(arg *syntax.Type) bool { return !r.unrestricted(arg, in) })
}

// assumeMatch reads each case under the guard that its variant is the one. It stops at the first
// pattern that is more than a constructor over variables, since that leaves part of a variant to later cases.
func (r *reader) assumeMatch(e *syntax.Node, truth bool, s scope, g guard) {
	subject, ok := r.eval(e.Args[0], s, g).(place)
	if !ok {
		return
	}
	seen := map[int]bool{}
	for _, arm := range e.Args[1:] {
		pattern := arm.Vars[0]
		variant := slices.Index(constructors(subject.typ), pattern.Text)
		if variant < 0 || seen[variant] || len(pattern.Vars) != fieldCount(subject.typ, variant) {
			return
		}
		seen[variant] = true
		inner := s
		for index, field := range pattern.Vars {
			part := r.inside(subject, variant, index)
			if field.Form != syntax.Variable || slices.Contains(constructors(part.typ), field.Text) {
				return
			}
			inner = inner.with(field.Text, meaningOf(part))
		}
		r.assume(arm.Body, truth, inner, g.withVariant(subject, variant))
	}
}
