package typemap

import (
	"slices"
	"strings"

	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/value"
)

// hints are the TypeScript types that may describe one value, the most trusted first: lsc's
// reading, then the source's annotation. Each question is answered by the first that can.
type hints []*typescript.Type

// hint collects lsc's text of a type and the source's annotation. Either may be missing.
func hint(text string, annotation *typescript.Type) hints {
	var all hints
	if parsed, err := typescript.ParseType(text); err == nil {
		all = append(all, parsed)
	}
	if annotation != nil {
		all = append(all, annotation)
	}
	return all
}

// expand replaces aliases, and wrappers that change no value, by what they stand for.
func (b *Builder) expand(all hints) hints {
	return all.pick(func(t *typescript.Type) *typescript.Type { return b.expandOne(t, 0) })
}

// maxAliases ends a chain of aliases that name each other.
const maxAliases = 12

func (b *Builder) expandOne(t *typescript.Type, aliases int) *typescript.Type {
	switch {
	case aliases > maxAliases:
	case t.Kind == typescript.Union:
		union := &typescript.Type{Kind: typescript.Union, Text: t.Text}
		for _, member := range t.Items {
			union.Items = append(union.Items, b.expandOne(member, aliases+1).Members()...)
		}
		return union
	case t.Kind == typescript.Intersection: // a brand, such as `bigint & { unit: "cents" }`
		for _, item := range t.Items {
			if item.Kind == typescript.Named && slices.Contains([]string{"bigint", "number", "string"}, item.Name) {
				return item
			}
		}
	case t.Kind != typescript.Named:
	case len(t.Items) == 1 && slices.Contains([]string{"Promise", "Readonly", "Partial", "Required"}, t.Name):
		return b.expandOne(t.Items[0], aliases+1)
	default:
		if params, target := b.alias(t.Name); target != nil {
			return b.expandOne(substitute(target, params, t.Items), aliases+1)
		}
	}
	return t
}

// alias returns what a name stands for, unless the model has a datatype for it.
func (b *Builder) alias(name string) (params []string, target *typescript.Type) {
	if b.info != nil {
		if decl := b.info.TypeDecl(name); decl != nil {
			target, _ = typescript.ParseType(decl.AliasOf) // nil for all but an alias
			if source := b.project.Type(name); target != nil && source != nil && target.Text != "bigint" && source.Type.Kind == typescript.Intersection {
				target = source.Type
			}
			return decl.TypeParams, target
		}
	}
	decl := b.project.Type(name)
	if decl == nil || decl.Members != nil {
		return nil, nil
	}
	return decl.TypeParams, decl.Type
}

func substitute(t *typescript.Type, params []string, arguments []*typescript.Type) *typescript.Type {
	if t == nil || len(params) == 0 {
		return t
	}
	if i := slices.Index(params, t.Name); t.Kind == typescript.Named && i >= 0 && i < len(arguments) {
		return arguments[i]
	}
	result := *t
	result.Key, result.Elem = substitute(t.Key, params, arguments), substitute(t.Elem, params, arguments)
	result.Items, result.Properties = nil, nil
	for _, item := range t.Items {
		result.Items = append(result.Items, substitute(item, params, arguments))
	}
	for _, property := range t.Properties {
		property.Type = substitute(property.Type, params, arguments)
		result.Properties = append(result.Properties, property)
	}
	return &result
}

func (all hints) pick(part func(*typescript.Type) *typescript.Type) hints {
	var picked hints
	for _, t := range all {
		if found := part(t); found != nil {
			picked = append(picked, found)
		}
	}
	return picked
}

func (all hints) named(names ...string) bool {
	return slices.ContainsFunc(all, func(t *typescript.Type) bool {
		return t.Kind == typescript.Named && slices.Contains(names, t.Name)
	})
}

// element describes the elements of a collection, the values of a map or a function's result.
func (all hints) element() hints {
	return all.pick(func(t *typescript.Type) *typescript.Type {
		if t.Elem == nil && len(t.Items) > 0 && t.Kind != typescript.Union {
			return t.Items[len(t.Items)-1]
		}
		return t.Elem
	})
}

func (all hints) key() hints {
	return all.pick(func(t *typescript.Type) *typescript.Type {
		if t.Kind == typescript.Named && len(t.Items) == 2 {
			return t.Items[0]
		}
		return t.Key
	})
}

// item describes one item of a tuple, parameter of a function or argument of a generic type.
func (all hints) item(index int) hints {
	return all.pick(func(t *typescript.Type) *typescript.Type {
		if index < len(t.Items) && t.Kind != typescript.Union {
			return t.Items[index]
		}
		return nil
	})
}

func (all hints) length() int {
	for _, t := range all {
		if t.Kind == typescript.Tuple && !strings.Contains(t.Text, "?") {
			return len(t.Items)
		}
	}
	return 0
}

func (all hints) container() value.Container {
	for _, t := range all {
		switch {
		case hints{t}.named("Map", "ReadonlyMap"):
			return value.MapContainer
		case hints{t}.named("Record") || t.Kind == typescript.Object:
			return value.ObjectContainer
		}
	}
	return value.EitherContainer
}

// strings lists the members of a union of string literals.
func (all hints) strings() []string {
	for _, t := range all {
		var members []string
		for _, member := range t.Members() {
			if text, ok := member.Value.(string); ok {
				members = append(members, text)
			}
		}
		if len(members) == len(t.Members()) {
			return members
		}
	}
	return nil
}

// optional splits a union into its spellings of no value and the rest.
func (all hints) optional() (absent []value.Spelling, present hints) {
	for _, t := range all {
		var spellings []value.Spelling
		var rest []*typescript.Type
		for _, member := range t.Members() {
			switch {
			case hints{member}.named("undefined", "void"):
				spellings = append(spellings, value.Undefined)
			case hints{member}.named("null"):
				spellings = append(spellings, value.Null)
			default:
				rest = append(rest, member)
			}
		}
		if slices.Sort(spellings); absent == nil {
			absent = slices.Compact(spellings)
		}
		if len(rest) == 1 {
			present = append(present, rest[0])
		} else if len(rest) > 1 {
			present = append(present, &typescript.Type{Kind: typescript.Union, Items: rest})
		}
	}
	return absent, present
}

// signature tells apart the hints that would give different types.
func (all hints) signature() string {
	var text strings.Builder
	var write func(t *typescript.Type)
	write = func(t *typescript.Type) {
		if t == nil {
			return
		}
		text.WriteString("(" + t.Name + " " + t.Text)
		for _, part := range append([]*typescript.Type{t.Key, t.Elem}, t.Items...) {
			write(part)
		}
		for _, property := range t.Properties {
			write(property.Type)
		}
		text.WriteString(")")
	}
	for _, t := range all {
		write(t)
	}
	return text.String()
}
