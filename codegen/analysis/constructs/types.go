package constructs

import (
	"cmp"
	"slices"
	"strings"

	"xcheck/codegen/source/lsc"
	"xcheck/codegen/source/typescript"
)

// The sorts of value that matter here: TypeScript's kinds, with dictionaries apart from other objects.
const (
	unknown = typescript.Unknown
	number  = typescript.Number
	bigint  = typescript.BigInt
	text    = typescript.String
	array   = typescript.Array
	object  = typescript.Object
	table   = typescript.TypeKind("record")
	mapping = typescript.Map
	set     = typescript.Set
)

func ofKind(kind typescript.TypeKind) *typescript.Type { return &typescript.Type{Kind: kind} }

// parse returns a type that lsc reports as text.
func (f *finder) parse(spelling string) *typescript.Type {
	return cmp.Or(f.Types[spelling], ofKind(unknown))
}

// present drops null and undefined from a union.
func present(t *typescript.Type) *typescript.Type {
	members := slices.DeleteFunc(slices.Clone(t.Members()), func(m *typescript.Type) bool {
		return m.Kind == typescript.Null || m.Kind == typescript.Undefined
	})
	if len(members) == 1 {
		return members[0]
	}
	return t
}

func (f *finder) declaration(t *typescript.Type) *lsc.TypeDecl {
	if t.Kind != typescript.Named {
		return nil
	}
	return f.Info.TypeDecl(t.Name)
}

func (f *finder) resolve(t *typescript.Type) *typescript.Type {
	t = present(t)
	for range f.Info.TypeDecls {
		declaration := f.declaration(t)
		if declaration != nil && declaration.Kind == "alias" {
			t = present(f.parse(declaration.AliasOf))
		}
	}
	return t
}

func (f *finder) sort(t *typescript.Type) typescript.TypeKind {
	t = f.resolve(t)
	switch declaration := f.declaration(t); {
	case t.Kind == typescript.Array || t.Kind == typescript.Tuple:
		return array
	case t.Kind == typescript.Object && t.Key != nil:
		return table
	case t.Kind == typescript.Object || declaration != nil && (declaration.Fields != nil || declaration.Variants != nil):
		return object
	case t.Name == "nat" || t.Name == "int" || t.Name == "real":
		return number
	}
	return t.Kind
}

func (f *finder) composite(t *typescript.Type) bool {
	return slices.Contains([]typescript.TypeKind{array, object, table, mapping, set}, f.sort(t))
}

// aliases reports whether t is another name for one of the sorts.
func (f *finder) aliases(t *typescript.Type, sorts ...typescript.TypeKind) bool {
	return f.declaration(present(t)) != nil && slices.Contains(sorts, f.sort(t))
}

// parts returns the types of a container's keys and values. An array's or a set's are both its elements.
func (f *finder) parts(t *typescript.Type) (key, value *typescript.Type) {
	t = f.resolve(t)
	switch {
	case t.Key == nil && t.Elem != nil:
		return t.Elem, t.Elem
	case t.Key != nil && t.Elem != nil:
		return t.Key, t.Elem
	case len(t.Items) > 0 && t.Kind != typescript.Union:
		return t.Items[0], t.Items[len(t.Items)-1]
	case t.Kind == text:
		return t, t
	}
	return ofKind(unknown), ofKind(unknown)
}

func (f *finder) property(owner *lsc.Expr, name string) *typescript.Type {
	class, _, _ := strings.Cut(f.current, ".")
	if owner.Name == "this" {
		for _, candidate := range f.Extract.Classes {
			i := slices.IndexFunc(candidate.Fields, func(p lsc.Param) bool { return p.Name == name })
			if i >= 0 && candidate.Name == class {
				return f.parse(candidate.Fields[i].TSType)
			}
		}
	}
	t := f.resolve(f.typeOf(owner))
	declaration := f.declaration(t)
	if declaration != nil {
		fields := slices.Clone(declaration.Fields)
		for _, variant := range declaration.Variants {
			fields = append(fields, variant.Fields...)
		}
		i := slices.IndexFunc(fields, func(field lsc.Field) bool { return field.Name == name })
		if i >= 0 {
			return f.parse(fields[i].TSType)
		}
	}
	i := slices.IndexFunc(t.Properties, func(p typescript.Property) bool { return p.Name == name && p.Type != nil })
	if i >= 0 {
		return t.Properties[i].Type
	}
	if name == "length" || name == "size" {
		return ofKind(number)
	}
	return ofKind(unknown)
}

// typeOf infers as lsc does where it matters: arithmetic has the type of its left operand.
func (f *finder) typeOf(e *lsc.Expr) *typescript.Type {
	switch e.Kind {
	case "num":
		return ofKind(number)
	case "str":
		return ofKind(text)
	case "bigint":
		return ofKind(bigint)
	case "var":
		v := f.variables[e.Name]
		if v != nil {
			return v.ty
		}
		constant := f.constant(e.Name)
		if constant != nil {
			return f.parse(constant.TSType)
		}
	case "field":
		return f.property(e.Obj, e.Field)
	case "index":
		_, value := f.parts(f.typeOf(e.Obj))
		return value
	case "record", "recordMerge":
		return &typescript.Type{Kind: typescript.Object}
	case "arrayLiteral":
		literal := &typescript.Type{Kind: typescript.Array}
		if len(e.Elems) > 0 {
			literal.Elem = f.typeOf(e.Elems[0])
		}
		return literal
	case "emptyCollection", "havoc":
		return f.parse(e.TSType)
	case "nonNull", "unop":
		if e.Op == "" || e.Op == "-" {
			return f.typeOf(e.Expr)
		}
	case "optChain":
		return f.typeOf(e.ChainOn(e.Obj))
	case "conditional":
		return f.typeOf(e.Then)
	case "nullish":
		return present(f.typeOf(e.Left))
	case "binop":
		if slices.Contains(strings.Fields("+ - * % & | ^ << >> ||"), e.Op) {
			return f.typeOf(e.Left)
		}
	case "call":
		return f.resultOf(e.Fn)
	}
	return ofKind(unknown)
}

func (f *finder) resultOf(fn *lsc.Expr) *typescript.Type {
	callee := f.Extract.Function(fn.Name)
	if callee != nil {
		return f.parse(callee.ReturnType)
	}
	switch fn.Field {
	case "get", "pop", "shift", "find", "findLast":
		_, value := f.parts(f.typeOf(fn.Obj))
		return value
	case "slice", "substring", "concat", "filter", "sort", "with", "set":
		return f.typeOf(fn.Obj)
	case "trim", "trimStart", "trimEnd", "toLowerCase", "toUpperCase", "repeat", "join":
		return ofKind(text)
	case "floor", "ceil", "abs", "min", "max", "indexOf", "charCodeAt":
		return ofKind(number)
	}
	return ofKind(map[string]typescript.TypeKind{"BigInt": bigint, "Number": number}[fn.Name])
}

func (f *finder) constant(name string) *lsc.Constant {
	i := slices.IndexFunc(f.Extract.Constants, func(c lsc.Constant) bool { return c.Name == name })
	if i >= 0 {
		return &f.Extract.Constants[i]
	}
	return nil
}
