package typemap

import (
	"strings"

	"xcheck/codegen/dafny/syntax"
)

// closed returns a type written in scope without its type parameters, and with names that hold at
// the top level. The arguments stand for scope's own parameters; any other has its standIn.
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
				return b.standIn(typeParam{owner, param.Name})
			}
		}
	}
	decl, arity := b.lookUpType(scope, t.Name), builtInArity[t.Name]
	if decl != nil {
		result.Name, arity = decl.FullName(), len(decl.TypeParams)
	}
	for len(result.Args) < arity { // Dafny lets a signature leave them out
		result.Args = append(result.Args, &syntax.Type{Name: generic})
	}
	return result
}

var builtInArity = map[string]int{"seq": 1, "set": 1, "multiset": 1, "map": 2, "array": 1, "array?": 1, "array2": 1}

// maxSynonyms ends a chain of synonyms that name each other.
const maxSynonyms = 100

// unaliased follows the synonyms of a closed type. It also returns the declaration of the last, or nil.
func (b *Builder) unaliased(t *syntax.Type) (*syntax.Type, *syntax.Decl) {
	decl := b.lookUpType(nil, t.Name)
	for i := 0; i < maxSynonyms && decl != nil && decl.Kind == syntax.Synonym; i++ {
		t = b.closed(decl.Type, decl, t.Args)
		decl = b.lookUpType(nil, t.Name)
	}
	return t, decl
}

// lookUpType passes over a constructor or function that has the name of a type.
func (b *Builder) lookUpType(scope *syntax.Decl, name string) *syntax.Decl {
	for scope != nil && scope.Kind != syntax.Module {
		scope = scope.Parent
	}
	decl := b.program.LookupType(scope, name)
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
