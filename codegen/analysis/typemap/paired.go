package typemap

import (
	"fmt"
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/gen/names"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/value"
)

// defaultTagField holds the constructor's name when nothing says otherwise.
const defaultTagField = "kind"

// pairedLayout pairs a hand-written type with the source's by the names of their members.
func (b *Builder) pairedLayout(decl *syntax.Decl, spelled hints) (layout, error) {
	l := layout{name: syntax.Restore(decl.Name), form: value.Tagged}
	modelled := variants(decl)
	hasFields := slices.ContainsFunc(modelled, func(v syntax.Variant) bool { return len(v.Fields) > 0 })
	objects := spelled.keep(func(t *typescript.Type) bool { return t.Kind == typescript.Object })
	flagged, isFlagged, err := b.flaggedLayout(decl, objects)
	if isFlagged {
		return flagged, err
	}
	l.tagField = tagField(decl, objects)
	switch {
	case decl.Kind == syntax.Class:
		l.form, l.tagField = value.Class, ""
	case l.tagField != "":
	case !hasFields && len(objects) == 0:
		l.form = value.Enum
	case len(modelled) == 1:
		l.form = value.Record
	default:
		l.tagField = defaultTagField
	}
	// Its methods are there only if the value is an instance, for which the class must be in reach.
	class := objects.first().Name
	if b.source.Values[class] && (l.form == value.Record || l.form == value.Class) {
		l.form, l.name = value.Class, class
	}
	for _, variant := range modelled {
		var spelling variantLayout
		var err error
		object := objects.first()
		if l.form == value.Enum || l.form == value.Tagged {
			spelling.tag, object, err = b.pairTag(syntax.Restore(variant.Name), l.tagField, spelled)
		} else if len(objects) == 0 {
			err = b.mismatch(spelled, "the model's "+l.name)
		}
		if err != nil {
			return l, err
		}
		for _, field := range variant.Fields {
			if field.Name == "" {
				return l, unsupported("a field of %s has no name to give its JavaScript property", decl.Name)
			}
			paired, err := b.pairField(syntax.Restore(field.Name), object)
			if err != nil {
				return l, err
			}
			spelling.properties = append(spelling.properties, paired)
		}
		l.variants = append(l.variants, spelling)
	}
	return l, nil
}

// tagField returns the property that {:tag "name"} gives, or else one that admits only literals in
// every member of the source's type, and whose literals name the constructors best.
func tagField(decl *syntax.Decl, objects hints) string {
	for _, attribute := range decl.Attributes {
		tokens := attribute.Args.Tokens()
		if attribute.Name == "tag" && len(tokens) == 1 && tokens[0].Kind == syntax.String {
			return tokens[0].Unquote()
		}
	}
	best, most := "", 0
	for _, candidate := range objects.first().Properties {
		isTag := !slices.ContainsFunc(objects[0].Members(), func(member *typescript.Type) bool { return tagsOf(member, candidate.Name) == nil })
		named := 0
		for _, variant := range decl.Variants {
			tag, _ := findTag(syntax.Restore(variant.Name), candidate.Name, objects[0])
			if tag != nil {
				named++
			}
		}
		if isTag && named > most && !hasField(decl, candidate.Name) {
			best, most = candidate.Name, named
		}
	}
	return best
}

func hasField(decl *syntax.Decl, name string) bool {
	return slices.ContainsFunc(decl.Variants, func(variant syntax.Variant) bool {
		return slices.ContainsFunc(variant.Fields, func(field syntax.Param) bool { return names.Alike(syntax.Restore(field.Name), name) })
	})
}

// pairTag returns a constructor's tag, and the member of the source's type that has it.
func (b *Builder) pairTag(constructor, tagField string, spelled hints) (any, *typescript.Type, error) {
	if len(spelled) == 0 {
		return constructor, spelled.first(), nil
	}
	tag, member := findTag(constructor, tagField, spelled[0])
	if tag != nil {
		return tag, member, nil
	}
	holder := spelled
	if tagField != "" {
		holder = hint(propertyOf(spelled.first(), tagField).Type, spelled.first().Elem)
	}
	if holder.are(typescript.String) || holder.are(typescript.Unknown) {
		return constructor, spelled.first(), nil
	}
	return constructor, hints{}.first(), b.mismatch(spelled, "the model's constructor "+constructor)
}

// findTag looks for the literal or enum member that is named like a constructor: among the members
// of a type or, with a tagField, in that property of each. It returns nil for none.
func findTag(constructor, tagField string, t *typescript.Type) (tag any, member *typescript.Type) {
	for _, candidate := range t.Members() {
		literals := []*typescript.Type{candidate}
		if tagField != "" {
			literals = tagsOf(candidate, tagField)
		}
		for _, literal := range literals {
			switch text := fmt.Sprint(literal.Value); {
			case literal.Value == nil:
			case literal.Name == constructor || text == constructor:
				return literal.Value, candidate
			case tag == nil && (names.Alike(literal.Name, constructor) || names.Alike(text, constructor)):
				tag, member = literal.Value, candidate
			}
		}
	}
	return tag, member
}

// pairField finds the property that a field of the model stands for.
func (b *Builder) pairField(field string, object *typescript.Type) (property, error) {
	alike := slices.DeleteFunc(slices.Clone(object.Properties), func(p typescript.Property) bool { return !names.Alike(p.Name, field) })
	unreserved := strings.TrimSuffix(field, "_") // Dafny reserves such names as `type`
	for _, name := range []string{field, unreserved} {
		exact := propertyOf(object, name)
		if exact.Type != nil {
			return property{exact.Name, hint(exact.Type), exact.Optional}, nil
		}
	}
	switch {
	case len(alike) == 1:
		return property{alike[0].Name, hint(alike[0].Type), alike[0].Optional}, nil
	case len(alike) > 1:
		return property{}, unsupported("the model's field %s could be %s or %s", field, alike[0].Name, alike[1].Name)
	case object.Kind == typescript.Object && object.Elem == nil:
		return property{name: unreserved}, b.mismatch(hint(object), "a type with the field "+field)
	}
	return property{name: unreserved, spelled: hint(object.Elem)}, nil
}
