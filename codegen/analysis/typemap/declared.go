package typemap

import (
	"fmt"
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/value"
)

// anyObject is the spelling that {:record} asks for.
var anyObject = &typescript.Type{Kind: typescript.Object}

// declared returns the ID of a closed type that is not built into Dafny.
func (b *Builder) declared(t *syntax.Type, spelled hints) (value.ID, error) {
	decl := b.lookUpType(nil, t.Name)
	if decl == nil && b.lsc != nil {
		return 0, unsupported("lsc wrote the type %s, which the model does not declare", written(t))
	}
	if decl == nil {
		return 0, unsupported("%s has no JavaScript form", written(t))
	}
	if decl.HasAttribute("bigint") {
		spelled = hints{{Kind: typescript.BigInt}}
	} else if decl.HasAttribute("record") {
		spelled = append(spelled.keep(func(t *typescript.Type) bool { return t.Kind == typescript.Object }), anyObject)
	}
	switch {
	case decl.Kind == syntax.Synonym:
		return b.of(b.closed(decl.Type, decl, t.Args), spelled)
	case decl.Kind == syntax.SubsetType || decl.Kind == syntax.Newtype:
		return b.refined(t, decl, spelled)
	case decl.Kind == syntax.AbstractType:
		model := Model{Type: written(t), Decl: decl, Constructors: []Constructor{{Name: decl.Name, Fields: []Field{{"id", "nat"}}}}}
		return b.intern(value.Type{Kind: value.Token, Name: syntax.Restore(decl.Name)}, model)
	case decl.Kind == syntax.Class || decl.Kind == syntax.Datatype && !decl.Has("co"):
		if b.isOptional(decl, spelled) {
			return b.optional(t, decl, spelled)
		}
		if b.isUntagged(decl, spelled) {
			return b.untagged(t, decl, spelled)
		}
		return b.data(t, decl, spelled)
	}
	return 0, unsupported("%s has no JavaScript form", written(t))
}

func (b *Builder) data(t *syntax.Type, decl *syntax.Decl, spelled hints) (value.ID, error) {
	layout, err := b.layOut(decl, spelled)
	if err != nil {
		return 0, err
	}
	isClosed, others := layout.closure(spelled.properties())
	key := fmt.Sprint(t, layout.identity(), isClosed, others)
	if id, ok := b.known[key]; ok {
		return id, nil
	}
	id := b.add(key, value.Type{Kind: value.Data, Form: layout.form}, Model{Type: written(t), Decl: decl})
	b.open[id] = true
	defer delete(b.open, id)

	shape := value.Type{Kind: value.Data, Model: b.Table[id].Model, Name: layout.name, Form: layout.form, TagField: layout.tagField}
	shape.Closed, shape.Others = isClosed, others
	var constructors []Constructor
	for i, variant := range variants(decl) {
		if variant.Ghost || slices.ContainsFunc(variant.Fields, func(field syntax.Param) bool { return field.Ghost }) {
			return 0, unsupported("%s has a ghost constructor, or a ghost field that cannot be left out", written(t))
		}
		constructor := Constructor{Name: variant.Name}
		for j := 0; decl.Kind != syntax.Class && j < len(decl.Variants[i].Fields); j++ {
			field := decl.Variants[i].Fields[j]
			if field.Ghost {
				constructor.Ghosts = append(constructor.Ghosts, Field{field.Name, written(b.closed(field.Type, decl, t.Args))})
			}
		}
		spelling := value.Variant{Name: syntax.Restore(variant.Name), Tag: layout.variants[i].tag}
		for j, field := range variant.Fields {
			property, fieldType := layout.variants[i].properties[j], b.closed(field.Type, decl, t.Args)
			fieldID, err := b.of(fieldType, property.spelled)
			if err == nil && property.optional {
				fieldID, err = b.omittable(fieldID)
			}
			if err != nil {
				return 0, err
			}
			constructor.Fields = append(constructor.Fields, Field{field.Name, written(fieldType)})
			spelling.Fields = append(spelling.Fields, value.Field{Name: property.name, Type: fieldID})
		}
		constructors, shape.Variants = append(constructors, constructor), append(shape.Variants, spelling)
	}
	b.Table[id], b.Models[id].Constructors = shape, constructors
	return id, nil
}

// variants lists a datatype's constructors, or the state of a class as one constructor. It leaves out
// ghost fields where the others can be passed by name.
func variants(decl *syntax.Decl) []syntax.Variant {
	if decl.Kind != syntax.Class {
		all := slices.Clone(decl.Variants)
		for i, variant := range all {
			if SuccessOf(decl) == nil &&
				!slices.ContainsFunc(variant.Fields, func(field syntax.Param) bool { return field.Name == "" }) {
				all[i].Fields = Compiled(variant.Fields)
			}
		}
		return all
	}
	state := syntax.Variant{Name: decl.Name}
	for _, member := range decl.Members {
		isState := member.Kind == syntax.Field || member.Kind == syntax.Const && member.Body == nil
		if isState && member.Type != nil && !member.IsGhost() && !member.Has("static") {
			state.Fields = append(state.Fields, syntax.Param{Name: member.Name, Type: member.Type})
		}
	}
	return []syntax.Variant{state}
}
