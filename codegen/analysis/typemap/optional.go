package typemap

import (
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/value"
)

// optionParts returns the constructors of a datatype in the order of value.Type.Constructors, or nil.
// It must have one with a single field, and either one without or the two Undefined and Null.
func optionParts(decl *syntax.Decl) []syntax.Variant {
	isSome := func(v syntax.Variant) bool { return len(v.Fields) == 1 && !v.Fields[0].Ghost }
	some, absent := slices.IndexFunc(decl.Variants, isSome), slices.DeleteFunc(slices.Clone(decl.Variants), isSome)
	slices.SortFunc(absent, func(a, b syntax.Variant) int { return strings.Compare(b.Name, a.Name) })
	switch {
	case len(absent) != len(decl.Variants)-1 || slices.ContainsFunc(absent, func(v syntax.Variant) bool { return v.Fields != nil }):
		return nil
	case len(absent) == 1, len(absent) == 2 && absent[0].Name == "Undefined" && absent[1].Name == "Null":
		return slices.Insert(absent, 1, decl.Variants[some])
	}
	return nil
}

// isUsualOption reports whether a datatype has the form `None | Some(value)`.
func isUsualOption(decl *syntax.Decl) bool {
	parts := optionParts(decl)
	return parts != nil && parts[0].Name == "None" && parts[1].Name == "Some"
}

// isOptional reports whether JavaScript writes a datatype as a bare value or none. Other names than
// None and Some need a type of the source that admits null or undefined.
func (b *Builder) isOptional(decl *syntax.Decl, spelled hints) bool {
	parts := optionParts(decl)
	if parts == nil || b.typeDecl(decl) != nil {
		return false
	}
	absent, present := spelled.optional()
	objects := present.keep(func(t *typescript.Type) bool { return t.Kind == typescript.Object })
	isTag := func(v syntax.Variant) bool {
		tag, _ := findTag(syntax.Restore(v.Name), tagField(decl, objects), objects[0])
		return tag != nil
	}
	if b.lsc == nil && len(objects) > 0 && isTag(parts[0]) && isTag(parts[1]) {
		return false
	}
	return isUsualOption(decl) || absent != nil || len(parts) == 3 && b.lsc != nil
}

func (b *Builder) optional(t *syntax.Type, decl *syntax.Decl, spelled hints) (value.ID, error) {
	parts := optionParts(decl)
	none, some := parts[0], parts[1]
	inner := b.closed(some.Fields[0].Type, decl, t.Args)
	absent, present := spelled.optional()
	switch {
	case len(parts) == 3 && absent != nil && len(present) == 0 && inner.Name == "int" && !b.inResult:
		return 0, unsupported("it admits only null and undefined, and the model's %s has other values too", written(t))
	case len(parts) == 3 && absent == nil:
		absent = []value.Spelling{value.Undefined, value.Null}
	case absent == nil:
		absent = []value.Spelling{value.Undefined}
	}
	elem, err := b.of(inner, present)
	if err != nil {
		return 0, err
	}
	if b.Table[elem].Kind == value.Optional || b.admitsAbsent(elem) {
		return 0, unsupported("JavaScript cannot tell %s from a %s that holds nothing in %s", none.Name, some.Name, written(t))
	}
	model := Model{Type: written(t), Decl: decl}
	shape := value.Type{Kind: value.Optional, Elem: elem, Absent: absent}
	for _, part := range parts {
		model.Constructors = append(model.Constructors, Constructor{Name: part.Name})
		if !isUsualOption(decl) {
			shape.Constructors = append(shape.Constructors, syntax.Restore(part.Name))
		}
	}
	model.Constructors[1].Fields = []Field{{some.Fields[0].Name, written(inner)}}
	return b.intern(shape, model)
}

// omittable returns the type of a property that is declared with `?`.
func (b *Builder) omittable(id value.ID) (value.ID, error) {
	t := b.Table[id]
	if t.Kind != value.Optional {
		return id, nil
	}
	hasNull := slices.Contains(t.Absent, value.Null)
	t.Absent = []value.Spelling{value.Omitted, value.Undefined}
	if hasNull {
		t.Absent = append(t.Absent, value.Null)
	}
	return b.intern(t, b.Models[id])
}
