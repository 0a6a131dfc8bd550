package typemap

import (
	"fmt"
	"slices"

	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/value"
)

// hints are the TypeScript types that may describe one value, the most trusted first: the
// checker's, then lsc's text, which knows the types that only `//@ declare-type` declares. Each
// question is answered by the first that can.
type hints []*typescript.Type

// hint collects the types that are there.
func hint(types ...*typescript.Type) hints {
	return slices.DeleteFunc(types, func(t *typescript.Type) bool { return t == nil })
}

// maxAliases ends a chain of aliases that name each other.
const maxAliases = 12

// expand drops the types that say nothing, and replaces lsc's aliases by what they stand for.
func (b *Builder) expand(all hints) hints {
	return all.pick(func(t *typescript.Type) *typescript.Type { return b.expandOne(t, 0) })
}

func (b *Builder) expandOne(t *typescript.Type, aliases int) *typescript.Type {
	switch {
	case t == nil || t.Kind == typescript.Unknown || aliases > maxAliases:
		return nil
	case t.Kind == typescript.Union:
		var members hints
		for _, member := range t.Items {
			expanded := b.expandOne(member, aliases+1)
			if expanded != nil {
				members = append(members, expanded.Members()...)
			}
		}
		// A type parameter among the members admits anything, so the others say only how absence is spelled.
		if b.lsc == nil && slices.ContainsFunc(t.Items, func(member *typescript.Type) bool { return member.Kind == typescript.Unknown }) {
			members = slices.DeleteFunc(members, func(member *typescript.Type) bool { return !isAbsent(member) })
		}
		return members.union(t.Text)
	case t.Kind == typescript.Named && b.lsc != nil:
		decl := b.lsc.Info.TypeDecl(t.Name)
		if decl != nil && decl.AliasOf != "" {
			return b.expandOne(b.lsc.Types[decl.AliasOf], aliases+1)
		}
	}
	return t
}

// union joins types into one, which is nil for none.
func (all hints) union(text string) *typescript.Type {
	switch len(all) {
	case 0:
		return nil
	case 1:
		return all[0]
	}
	return &typescript.Type{Kind: typescript.Union, Text: text, Items: all}
}

func (all hints) pick(part func(*typescript.Type) *typescript.Type) hints {
	var picked hints
	for _, t := range all {
		picked = append(picked, hint(part(t))...)
	}
	return picked
}

// keep narrows each type to those of its members that pass a test.
func (all hints) keep(passes func(*typescript.Type) bool) hints {
	return all.pick(func(t *typescript.Type) *typescript.Type {
		return hints(slices.DeleteFunc(slices.Clone(t.Members()), func(member *typescript.Type) bool { return !passes(member) })).union(t.Text)
	})
}

// first returns the first member of the most trusted type.
func (all hints) first() *typescript.Type {
	if len(all) == 0 {
		return &typescript.Type{Kind: typescript.Unknown}
	}
	return all[0].Members()[0]
}

// are reports whether the most trusted type has only members of one kind.
func (all hints) are(kind typescript.TypeKind) bool {
	return len(all) > 0 && !slices.ContainsFunc(all[0].Members(), func(member *typescript.Type) bool { return member.Kind != kind })
}

// element describes the elements of a collection, the values of a map or a function's result.
func (all hints) element() hints {
	return all.pick(func(whole *typescript.Type) *typescript.Type {
		switch t := whole.Members()[0]; {
		case t.Elem != nil:
			return t.Elem
		case len(t.Items) > 0:
			return t.Items[0]
		case len(t.Properties) > 0:
			return t.Properties[0].Type
		}
		return nil
	})
}

// key describes the keys of a map. Those of an object without an index signature are its properties.
func (all hints) key() hints {
	return all.pick(func(t *typescript.Type) *typescript.Type {
		if t.Key != nil {
			return t.Key
		}
		var names hints
		for _, property := range t.Properties {
			names = append(names, &typescript.Type{Kind: typescript.Literal, Text: property.Name, Value: property.Name})
		}
		return names.union("keyof " + t.Text)
	})
}

// item describes one item of a tuple, or one parameter of a function.
func (all hints) item(index int) hints {
	return all.pick(func(t *typescript.Type) *typescript.Type {
		switch {
		case t.Kind == typescript.Array:
			return t.Elem
		case t.Kind != typescript.Union && index < len(t.Items):
			return t.Items[index]
		}
		return nil
	})
}

// length returns the one length that a tuple type admits, or 0.
func (all hints) length() int {
	if !all.are(typescript.Tuple) || all[0].Kind == typescript.Union {
		return 0
	}
	if slices.ContainsFunc(all[0].Items, func(item *typescript.Type) bool { return slices.ContainsFunc(item.Members(), isAbsent) }) {
		return 0 // its last items may be left out
	}
	return len(all[0].Items)
}

// typedArray names the class of a typed array, unless the type admits a plain array too.
func (all hints) typedArray() string {
	if len(all) == 0 || slices.ContainsFunc(all[0].Members(), func(t *typescript.Type) bool { return t.Elem != nil || t.Name == "" }) {
		return ""
	}
	if all.areViews() {
		return "Uint8Array"
	}
	return all.first().Name
}

// areViews reports whether the type admits any view of a buffer, as ArrayBufferView does.
func (all hints) areViews() bool {
	has := func(name string) bool {
		return len(all) > 0 && slices.ContainsFunc(all[0].Members(), func(t *typescript.Type) bool { return t.Name == name })
	}
	return has(typescript.AnyView) || has("DataView") && has("Uint8Array")
}

func (all hints) container() value.Container {
	switch {
	case all.are(typescript.Map):
		return value.MapContainer
	case all.are(typescript.Object):
		return value.ObjectContainer
	}
	return value.EitherContainer
}

// strings lists the members of a union of string literals, sorted.
func (all hints) strings() []string {
	if !all.are(typescript.Literal) {
		return nil
	}
	var members []string
	for _, member := range all[0].Members() {
		members = append(members, fmt.Sprint(member.Value))
	}
	slices.Sort(members)
	return members
}

// properties lists, sorted, the names that a union of plain object types declares. It is empty where the
// type admits others too.
func (all hints) properties() (names []string) {
	_, present := all.optional()
	if !present.are(typescript.Object) {
		return nil
	}
	for _, member := range present[0].Members() {
		if member.Key != nil || member.Name != "" {
			return nil
		}
		for _, property := range member.Properties {
			names = append(names, property.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func isAbsent(t *typescript.Type) bool {
	return t.Kind == typescript.Null || t.Kind == typescript.Undefined
}

// optional splits a union into its spellings of no value and the rest.
func (all hints) optional() (absent []value.Spelling, present hints) {
	stated := all.keep(isAbsent)
	if len(stated) > 0 {
		for _, member := range stated[0].Members() {
			absent = append(absent, map[typescript.TypeKind]value.Spelling{typescript.Undefined: value.Undefined, typescript.Null: value.Null}[member.Kind])
		}
	}
	slices.Sort(absent)
	return slices.Compact(absent), all.keep(func(t *typescript.Type) bool { return !isAbsent(t) })
}

// identity tells apart the hints that may give different types. It ends the reading of a recursive
// type, whose hints come round again.
func (all hints) identity() string {
	var text string
	for _, t := range all {
		for _, member := range t.Members() {
			text += fmt.Sprintf(" %p", member)
		}
		text += ";"
	}
	return text
}
