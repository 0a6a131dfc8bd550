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

// defaultTagField holds the constructor's name when nothing says otherwise.
const defaultTagField = "kind"

// layout is how JavaScript writes a datatype or class, in the order of the model's declaration.
type layout struct {
	name       string
	form       value.Form
	tagField   string
	typeParams []string
	variants   []variantLayout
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

func (l layout) signature() string {
	text := l.tagField
	for _, variant := range l.variants {
		text += fmt.Sprint(" ", variant.tag)
		for _, p := range variant.properties {
			text += fmt.Sprint(" ", p.name, p.optional, p.spelled.signature())
		}
	}
	return text
}

// DafnyName returns the name that lsc gives to a name of the source.
func DafnyName(info *lsc.Info, name string) string {
	if emitted, ok := info.Dafny.EmittedNames[name]; ok {
		name = emitted
	}
	return syntax.SanitizeName(name)
}

// typeDecl returns lsc's description of a datatype, or nil.
func (b *Builder) typeDecl(decl *syntax.Decl) *lsc.TypeDecl {
	if b.info == nil {
		return nil
	}
	for i, described := range b.info.TypeDecls {
		if DafnyName(b.info, described.Name) == decl.Name && described.Kind != "alias" && described.Kind != "opaque" {
			return &b.info.TypeDecls[i]
		}
	}
	return nil
}

func (b *Builder) layOut(decl *syntax.Decl, spelled hints) (layout, error) {
	if described := b.typeDecl(decl); described != nil {
		return b.describedLayout(decl, described)
	}
	if b.info != nil && decl.Kind == syntax.Class {
		for _, class := range b.info.Classes {
			if DafnyName(b.info, class.Name) == decl.Name {
				described := &lsc.TypeDecl{Name: class.Name, Kind: "class"}
				for _, field := range class.Fields {
					described.Fields = append(described.Fields, lsc.Field{Name: field.Name, TSType: field.TSType})
				}
				return b.describedLayout(decl, described)
			}
		}
	}
	return b.inferredLayout(decl, spelled)
}

// describedLayout follows lsc's description of a type.
func (b *Builder) describedLayout(decl *syntax.Decl, described *lsc.TypeDecl) (layout, error) {
	l := layout{name: described.Name, typeParams: described.TypeParams}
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
	members := b.members(hints{{Kind: typescript.Named, Name: described.Name}})
	modelled := variants(decl)
	for i, variant := range modelled {
		source := partner(b, sources, func(v lsc.Variant) string { return v.Name }, variant.Name, i, len(modelled))
		if source == nil {
			return l, stale
		}
		var spelling variantLayout
		annotated := b.project.Properties(&typescript.Type{Kind: typescript.Named, Name: described.Name})
		switch l.form {
		case value.Enum:
			spelling.tag = source.Name
		case value.Tagged:
			if spelling.tag = source.Name; source.Name == "true" || source.Name == "false" {
				spelling.tag = source.Name == "true"
			}
			for _, member := range members {
				if tag := b.tagOf(member, l.tagField); tag != nil && fmt.Sprint(tag) == source.Name {
					spelling.tag, annotated = tag, b.project.Properties(member)
				}
			}
		}
		for j, field := range variant.Fields {
			found := partner(b, source.Fields, func(f lsc.Field) string { return f.Name }, field.Name, j, len(variant.Fields))
			if found == nil {
				return l, stale
			}
			annotation := annotated[found.Name]
			spelling.properties = append(spelling.properties, property{found.Name, hint(found.TSType, annotation.Type), annotation.Optional})
		}
		l.variants = append(l.variants, spelling)
	}
	return l, nil
}

// partner finds what the model's member of a name and position stands for. Position settles the
// names that lsc changed, but it would mislead where the model is older than the source.
func partner[T any](b *Builder, candidates []T, nameOf func(T) string, name string, position, count int) *T {
	for i, candidate := range candidates {
		if DafnyName(b.info, nameOf(candidate)) == name {
			return &candidates[i]
		}
	}
	if position < len(candidates) && (count == len(candidates) || strings.Contains(names.Fold(name), names.Fold(nameOf(candidates[position])))) {
		return &candidates[position]
	}
	return nil
}

// members lists the members of the union that the first hint names or spells out.
func (b *Builder) members(spelled hints) []*typescript.Type {
	if len(spelled) == 0 {
		return nil
	}
	if decl := b.project.Type(spelled[0].Name); spelled[0].Kind == typescript.Named && decl != nil && decl.Type != nil {
		return decl.Type.Members()
	}
	return spelled[0].Members()
}

// tagOf returns the value of a property that has a literal type, or nil.
func (b *Builder) tagOf(member *typescript.Type, field string) any {
	if t := b.project.Properties(member)[field].Type; t != nil {
		return t.Value
	}
	return nil
}

// inferredLayout pairs a hand-written type with its annotation by the names of their members.
func (b *Builder) inferredLayout(decl *syntax.Decl, spelled hints) (layout, error) {
	l := layout{name: syntax.Restore(decl.Name), form: value.Tagged}
	if len(spelled) == 0 {
		spelled = hints{{Kind: typescript.Named, Name: l.name}}
	}
	members, modelled := b.members(spelled), variants(decl)
	hasFields := slices.ContainsFunc(modelled, func(v syntax.Variant) bool { return len(v.Fields) > 0 })
	switch l.tagField = b.tagField(decl, members); {
	case decl.Kind == syntax.Class:
		l.form, l.tagField = value.Class, ""
	case l.tagField != "":
	case !hasFields:
		l.form = value.Enum
	case len(modelled) == 1:
		l.form = value.Record
	default:
		l.tagField = defaultTagField
	}
	for _, variant := range modelled {
		var spelling variantLayout
		annotation := spelled[0]
		if l.form == value.Enum || l.form == value.Tagged {
			spelling.tag, annotation = b.inferredTag(variant.Name, l.tagField, spelled[0], members)
		}
		annotated := b.project.Properties(annotation)
		for _, field := range variant.Fields {
			if field.Name == "" {
				return l, unsupported("a field of %s has no name to give its JavaScript property", decl.Name)
			}
			name := syntax.Restore(field.Name)
			if _, ok := annotated[name]; !ok {
				name = strings.TrimSuffix(name, "_") // for the names that Dafny reserves
			}
			spelling.properties = append(spelling.properties, property{name, hint("", annotated[name].Type), annotated[name].Optional})
		}
		l.variants = append(l.variants, spelling)
	}
	return l, nil
}

// tagField returns the property that {:tag "name"} gives, or else one that has a literal type in
// every member of a union.
func (b *Builder) tagField(decl *syntax.Decl, members []*typescript.Type) string {
	for _, attribute := range decl.Attributes {
		if tokens := attribute.Args.Tokens(); attribute.Name == "tag" && len(tokens) == 1 && tokens[0].Kind == syntax.String {
			return tokens[0].Unquote()
		}
	}
	if len(members) < 2 {
		return ""
	}
	var fields []string
	for field := range b.project.Properties(members[0]) {
		if !slices.ContainsFunc(members, func(member *typescript.Type) bool { return b.tagOf(member, field) == nil }) {
			fields = append(fields, field)
		}
	}
	if fields == nil {
		return ""
	}
	return slices.Min(fields)
}

// inferredTag returns a constructor's tag, and the member of the union that has it.
func (b *Builder) inferredTag(constructor, tagField string, whole *typescript.Type, members []*typescript.Type) (any, *typescript.Type) {
	name := syntax.Restore(constructor)
	if enum := b.project.Type(whole.Name); enum != nil {
		for _, member := range enum.Members {
			if member.Value != nil && names.Fold(member.Name) == names.Fold(name) {
				return member.Value, whole
			}
		}
	}
	for _, member := range members {
		tag := member.Value
		if tagField != "" {
			tag = b.tagOf(member, tagField)
		}
		if tag != nil && names.Fold(fmt.Sprint(tag)) == names.Fold(name) {
			return tag, member
		}
	}
	return name, whole
}
