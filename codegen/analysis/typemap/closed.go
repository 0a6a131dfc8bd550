package typemap

import (
	"strings"

	"xcheck/codegen/dafny/syntax"
)

// generic is the name of the type that stands for every type parameter of a target.
const generic = "<generic>"

// closed returns a type written in scope without its type parameters, and with names that hold at
// the top level. The arguments stand for scope's own parameters; any other is generic.
func (b *Builder) closed(t *syntax.Type, scope *syntax.Decl, arguments []*syntax.Type) *syntax.Type {
	result := &syntax.Type{Kind: t.Kind, Name: t.Name}
	for _, argument := range t.Args {
		result.Args = append(result.Args, b.closed(argument, scope, arguments))
	}
	if t.Kind != syntax.Named {
		return result
	}
	for owner := scope; owner != nil; owner = owner.Parent {
		for i, param := range owner.TypeParams {
			switch {
			case param.Name != t.Name:
			case owner == scope && i < len(arguments):
				return arguments[i]
			default:
				return &syntax.Type{Name: generic}
			}
		}
	}
	if decl := b.lookUpType(scope, t.Name); decl != nil {
		result.Name = decl.FullName()
		for len(result.Args) < len(decl.TypeParams) { // Dafny lets a signature leave them out
			result.Args = append(result.Args, &syntax.Type{Name: generic})
		}
	}
	return result
}

// lookUpType passes over a constructor or function that has the name of a type.
func (b *Builder) lookUpType(scope *syntax.Decl, name string) *syntax.Decl {
	for scope != nil && scope.Kind != syntax.Module {
		scope = scope.Parent
	}
	decl := b.program.Lookup(scope, name)
	if decl != nil && !decl.IsCallable() && decl.Kind != syntax.Const && strings.HasSuffix("."+name, "."+decl.Name) {
		return decl
	}
	for _, other := range b.program.Decls {
		if other.FullName() == name && !other.IsCallable() && other.Kind != syntax.Const {
			return other
		}
	}
	return nil
}

// written spells a closed type in Dafny.
func written(t *syntax.Type) string { return strings.ReplaceAll(t.String(), generic, "int") }
