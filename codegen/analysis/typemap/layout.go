package typemap

import (
	"fmt"
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/gen/names"
	"xcheck/codegen/source/lsc"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
)

// layout is how JavaScript writes a datatype or class, in the order of the model's declaration.
type layout struct {
	name     string
	form     value.Form
	tagField string
	variants []variantLayout
}

type variantLayout struct {
	tag        any
	properties []property
}

type property struct {
	name     string
	spelled  hints
	optional bool
}

// identity is the same for the layouts that give the same type.
func (l layout) identity() string {
	text := fmt.Sprint(l.name, l.form, l.tagField)
	for _, variant := range l.variants {
		text += fmt.Sprint(" ", variant.tag)
		for _, p := range variant.properties {
			text += fmt.Sprint(" ", p.name, p.optional, p.spelled.identity())
		}
	}
	return text
}

// closure says whether the source declares every property of the type, and which of them some variant lacks.
func (l layout) closure(declared []string) (isClosed bool, others []string) {
	if len(declared) == 0 || l.form != value.Record && l.form != value.Tagged {
		return false, nil
	}
	for _, name := range declared {
		lacks := func(v variantLayout) bool {
			return !slices.ContainsFunc(v.properties, func(p property) bool { return p.name == name })
		}
		if name != l.tagField && slices.ContainsFunc(l.variants, lacks) {
			others = append(others, name)
		}
	}
	return true, others
}

// DafnyName returns the name that lsc gives to a name of the source.
func DafnyName(info *lsc.Info, name string) string {
	emitted, ok := info.Dafny.EmittedNames[name]
	if ok {
		name = emitted
	}
	return syntax.SanitizeName(name)
}

// typeDecl returns lsc's description of a datatype or class, or nil.
func (b *Builder) typeDecl(decl *syntax.Decl) *lsc.TypeDecl {
	if b.lsc == nil {
		return nil
	}
	info := &b.lsc.Info
	for i, described := range info.TypeDecls {
		if DafnyName(info, described.Name) == decl.Name && described.Kind != "alias" && described.Kind != "opaque" {
			return &info.TypeDecls[i]
		}
	}
	for _, class := range info.Classes {
		if DafnyName(info, class.Name) == decl.Name && decl.Kind == syntax.Class {
			described := &lsc.TypeDecl{Name: class.Name, Kind: "class"}
			for _, field := range class.Fields {
				described.Fields = append(described.Fields, lsc.Field{Name: field.Name, TSType: field.TSType})
			}
			return described
		}
	}
	return nil
}

// layOut decides how a datatype or class is written. Where the signature says nothing of it, a
// type of the same name in the source does.
func (b *Builder) layOut(decl *syntax.Decl, spelled hints) (layout, error) {
	described := b.typeDecl(decl)
	name := syntax.Restore(decl.Name)
	if described != nil {
		name = described.Name
		spelled = spelled.keep(func(t *typescript.Type) bool { return t.Kind != typescript.Named })
	}
	if len(spelled) == 0 {
		spelled = b.expand(hint(b.source.Named[name]))
	}
	_, spelled = spelled.optional()
	if described != nil {
		return b.describedLayout(decl, described, spelled)
	}
	return b.pairedLayout(decl, spelled)
}

// describedLayout follows lsc's description of a type.
func (b *Builder) describedLayout(decl *syntax.Decl, described *lsc.TypeDecl, spelled hints) (layout, error) {
	l := layout{name: described.Name}
	sources := described.Variants
	switch {
	case described.Kind == "string-union":
		l.form = value.Enum
		for _, member := range described.Values {
			sources = append(sources, lsc.Variant{Name: member})
		}
	case described.Discriminant == lsc.ArrayDiscriminant:
		l.form = value.ArrayOrOther
	case described.Discriminant != "":
		l.form, l.tagField = value.Tagged, described.Discriminant
	default:
		l.form, sources = value.Record, []lsc.Variant{{Name: described.Name, Fields: described.Fields}}
		if decl.Kind == syntax.Class {
			l.form = value.Class
		}
	}
	stale := &report.Obstacle{
		ReasonCode: report.StaleModel,
		Reason:     fmt.Sprintf("the model's %s does not have the members that the source gives it", described.Name),
		NextStep:   "Run `lsc regen` on the source.",
	}
	modelled := variants(decl)
	for i, variant := range modelled {
		source := partner(b, sources, func(v lsc.Variant) string { return v.Name }, variant.Name, i, len(modelled))
		if source == nil {
			return l, stale
		}
		var spelling variantLayout
		object := spelled.first()
		if l.form == value.Enum || l.form == value.Tagged {
			spelling.tag = source.Name
		}
		if l.form == value.Tagged {
			spelling.tag, object = describedTag(source.Name, l.tagField, spelled)
		}
		for j, field := range variant.Fields {
			found := partner(b, source.Fields, func(f lsc.Field) string { return f.Name }, field.Name, j, len(variant.Fields))
			if found == nil {
				return l, stale
			}
			declared := propertyOf(object, found.Name)
			spelling.properties = append(spelling.properties, property{found.Name, hint(declared.Type, b.lsc.Types[found.TSType]), declared.Optional})
		}
		l.variants = append(l.variants, spelling)
	}
	return l, nil
}

// describedTag returns the tag that lsc names a variant after, and the member of the union that has it.
func describedTag(name, tagField string, spelled hints) (any, *typescript.Type) {
	for _, t := range spelled {
		for _, member := range t.Members() {
			for _, tag := range tagsOf(member, tagField) {
				if fmt.Sprint(tag.Value) == name {
					return tag.Value, member
				}
			}
		}
	}
	if name == "true" || name == "false" {
		return name == "true", &typescript.Type{}
	}
	return name, &typescript.Type{}
}

// partner finds what the model's member of a name and position stands for. Position settles the
// names that lsc changed, but it would mislead where the model is older than the source.
func partner[T any](b *Builder, candidates []T, nameOf func(T) string, name string, position, count int) *T {
	for i, candidate := range candidates {
		if DafnyName(&b.lsc.Info, nameOf(candidate)) == name {
			return &candidates[i]
		}
	}
	if position < len(candidates) && (count == len(candidates) || strings.Contains(names.Fold(name), names.Fold(nameOf(candidates[position])))) {
		return &candidates[position]
	}
	return nil
}

// propertyOf returns a property of an object type, or the zero Property.
func propertyOf(object *typescript.Type, name string) typescript.Property {
	at := slices.IndexFunc(object.Properties, func(p typescript.Property) bool { return p.Name == name })
	if at < 0 {
		return typescript.Property{}
	}
	return object.Properties[at]
}

// tagsOf returns the literals that a property admits, or nil if it admits anything else.
func tagsOf(object *typescript.Type, field string) []*typescript.Type {
	declared := hint(propertyOf(object, field).Type)
	if !declared.are(typescript.Literal) {
		return nil
	}
	return declared[0].Members()
}
