package typescript

import (
	"context"
	"encoding/json"
	"slices"

	"xcheck/driver/host/toolchain"
)

// TypeKind tells which fields of a Type are set.
type TypeKind string

// The kinds of type.
const (
	Unknown   TypeKind = "unknown" // any, unknown, never or a free type parameter: it says nothing
	Boolean   TypeKind = "boolean"
	Number    TypeKind = "number"
	BigInt    TypeKind = "bigint"
	String    TypeKind = "string"
	Null      TypeKind = "null"
	Undefined TypeKind = "undefined" // void too
	Literal   TypeKind = "literal"   // Value; Name for a member of an enum
	Array     TypeKind = "array"     // Elem; or Name alone, for a typed array
	Tuple     TypeKind = "tuple"     // Items
	Set       TypeKind = "set"       // Elem
	Map       TypeKind = "map"       // Key and Elem
	Object    TypeKind = "object"    // Properties; Key and Elem for an index signature; Name for a class
	Func      TypeKind = "function"  // Items are the parameters, and Elem is the result; Async if that is promised
	Union     TypeKind = "union"     // Items
	Named     TypeKind = "named"     // Name, which was not resolved
	Other     TypeKind = "other"     // has no spelling; Name for a type of TypeScript's library, such as Date
)

// AnyArray is the Name of an Array that admits plain and typed arrays alike, as ArrayLike does.
const AnyArray = "ArrayLike"

// AnyView is the Name of an Array that admits every view of a buffer.
const AnyView = "ArrayBufferView"

// Type says how JavaScript writes a value. Aliases, brands and type operators are resolved, so a
// recursive type is a cycle of pointers.
type Type struct {
	Kind       TypeKind
	Text       string // as TypeScript prints it
	Name       string
	Value      any // a string, bool or float64
	Key, Elem  *Type
	Items      []*Type
	Properties []Property
	Async      bool

	position int // in the script's table, until resolve has replaced this reference
}

// Property is a member of an object type, other than a method.
type Property struct {
	Name     string
	Optional bool // declared with `?`
	Type     *Type
}

// Members lists the members of a union, or else the type itself.
func (t *Type) Members() []*Type {
	if t.Kind == Union {
		return t.Items
	}
	return []*Type{t}
}

// IsDefinite reports whether a type leaves no choice in how any part of a value is written.
func (t *Type) IsDefinite() bool {
	if t == nil {
		return false
	}
	seen := map[*Type]bool{nil: true}
	for queue := []*Type{t}; len(queue) > 0; queue = queue[1:] {
		part := queue[0]
		if seen[part] {
			continue
		}
		seen[part] = true
		has := func(kind TypeKind) bool {
			return slices.ContainsFunc(part.Members(), func(member *Type) bool { return member.Kind == kind })
		}
		arrays := slices.DeleteFunc(slices.Clone(part.Members()), func(member *Type) bool { return member.Kind != Array })
		if has(Unknown) || has(Named) || has(Number) && has(BigInt) || len(arrays) > 1 || part.Name == AnyArray || part.Name == AnyView {
			return false
		}
		queue = append(append(queue, part.Key, part.Elem), part.Items...)
		for _, property := range part.Properties {
			queue = append(queue, property.Type)
		}
	}
	return true
}

// UnmarshalJSON reads an entry of the script's table, or a position that refers to one.
func (t *Type) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, &t.position)
	}
	type entry Type
	return json.Unmarshal(data, (*entry)(t))
}

// table holds the types of one answer, which refer to each other by position.
type table []*Type

func (all table) resolve(reference *Type) *Type {
	if reference == nil {
		return nil
	}
	return all[reference.position]
}

// link replaces each reference among the types by the type itself.
func (all table) link() {
	for _, t := range all {
		t.Key, t.Elem = all.resolve(t.Key), all.resolve(t.Elem)
		for i, item := range t.Items {
			t.Items[i] = all.resolve(item)
		}
		for i, property := range t.Properties {
			t.Properties[i].Type = all.resolve(property.Type)
		}
	}
}

// ParseTypes parses texts of types and resolves no name in them. It returns the types by text.
func ParseTypes(ctx context.Context, texts []string) (map[string]*Type, error) {
	var answer struct {
		Types     table
		Positions []*Type
	}
	err := toolchain.AskTypeScript(ctx, "written-types", append([]string{}, texts...), &answer)
	if err != nil {
		return nil, err
	}
	answer.Types.link()
	parsed := map[string]*Type{}
	for i, text := range texts {
		parsed[text] = answer.Types.resolve(answer.Positions[i])
	}
	return parsed, nil
}
