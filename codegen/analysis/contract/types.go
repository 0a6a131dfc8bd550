package contract

import (
	"slices"
	"strings"

	"xcheck/codegen/source/lsc"
	"xcheck/driver/data/jsvalue"
)

// resolve follows aliases. lsc's types can be unknown, so they only ever choose between a plain
// operator and a support function that looks at the values.
func (m *module) resolve(ty lsc.Ty) lsc.Ty {
	for range m.Info.TypeDecls {
		declaration := m.declaration(ty)
		if declaration == nil || declaration.AliasOfTy == nil {
			break
		}
		ty = *declaration.AliasOfTy
	}
	return ty
}

// present is resolve, past an optional.
func (m *module) present(ty lsc.Ty) lsc.Ty {
	ty = m.resolve(ty)
	if ty.Kind == "optional" {
		return m.resolve(*ty.Inner)
	}
	return ty
}

func (m *module) declaration(ty lsc.Ty) *lsc.TypeDecl {
	if ty.Kind != "user" {
		return nil
	}
	return m.Info.TypeDecl(ty.Name)
}

func (m *module) is(e *lsc.Expr, kinds ...string) bool {
	return slices.Contains(kinds, m.resolve(e.Ty).Kind)
}

// usesBigints reports whether a clause may mix bigints with numbers, which the proof does freely.
func (m *module) usesBigints(tree *lsc.Expr) bool {
	found := false
	tree.Walk(func(e *lsc.Expr) {
		found = found || m.present(e.Ty).Big || e.VarTy.Big || e.Kind == "bigint" || e.Name == "BigInt"
	})
	return found
}

// anyShape compares all of a value.
const anyShape = "null"

// shape describes where a type holds records: by a name in the table of shapes, or as [shape]
// for a collection of them.
func (m *module) shape(ty lsc.Ty) string {
	return m.shapeWithin(ty, len(m.Info.TypeDecls)+maxNesting)
}

// maxNesting ends the unfolding of an alias that contains itself.
const maxNesting = 8

func (m *module) shapeWithin(ty lsc.Ty, budget int) string {
	ty = m.present(ty)
	for _, inner := range []*lsc.Ty{ty.Elem, ty.Value} {
		if inner != nil && budget > 0 {
			shape := m.shapeWithin(*inner, budget-1)
			if shape != anyShape {
				return "[" + shape + "]"
			}
		}
	}
	declaration := m.declaration(ty)
	fields := declaredFields(declaration)
	if fields == nil {
		return anyShape
	}
	name := declaration.Name + m.suffix
	_, started := m.shapes[name]
	if !started {
		m.shapes[name] = anyShape
		var entries []string
		for _, field := range fields {
			entries = append(entries, propertyKey(field.Name)+": "+m.shape(field.Type))
		}
		m.shapes[name] = "{ " + strings.Join(entries, ", ") + " }"
	}
	return jsvalue.Quote(name)
}

// declaredFields lists the properties of a record, or of all variants of a union. A property
// that variants give different types has none.
func declaredFields(declaration *lsc.TypeDecl) []lsc.Field {
	if declaration == nil || declaration.Discriminant == lsc.ArrayDiscriminant {
		return nil
	}
	fields := slices.Clone(declaration.Fields)
	if declaration.Discriminant != "" {
		fields = append(fields, lsc.Field{Name: declaration.Discriminant})
	}
	for _, variant := range declaration.Variants {
		for _, field := range variant.Fields {
			i := slices.IndexFunc(fields, func(f lsc.Field) bool { return f.Name == field.Name })
			if i < 0 {
				fields = append(fields, field)
			} else if fields[i].TSType != field.TSType {
				fields[i].Type = lsc.Ty{}
			}
		}
	}
	return fields
}

// shapeArgument is the last argument of a support function that compares values of the first
// of these types that has a shape.
func (m *module) shapeArgument(types ...lsc.Ty) []string {
	for _, ty := range types {
		shape := m.shape(ty)
		if shape != anyShape {
			return []string{shape}
		}
	}
	return nil
}

// elementType is the type of what `in` looks for in a container.
func (m *module) elementType(container *lsc.Expr) lsc.Ty {
	ty := m.present(container.Ty)
	for _, inner := range []*lsc.Ty{ty.Elem, ty.Key} {
		if inner != nil {
			return *inner
		}
	}
	return lsc.Ty{}
}
