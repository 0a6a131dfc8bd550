package typemap

// A generic function of a hand-written model is checked at the type arguments that the source's types
// call for: `seq<T>` against `string` makes T a char. A parameter of which they say nothing, or only
// that it is a number, stands for small integers.

import (
	"maps"
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/value"
)

// generic is the name of the type that stands for a type parameter without an argument.
const generic = "<generic>"

type typeParam struct {
	owner *syntax.Decl
	name  string
}

// Infer learns type arguments from a callable. The members of a type share that type's, so all callables
// come here before any has its Signature made.
func (b *Builder) Infer(c Callable) {
	if b.lsc != nil || len(c.Decl.TypeParams)+len(c.Decl.Parent.TypeParams) == 0 {
		return
	}
	b.isInferring = true
	defer func() { b.isInferring = false }()
	earlier := b.typeArguments
	for _, candidate := range c.candidates() {
		b.typeArguments = maps.Clone(earlier)
		var err error
		for known := -1; known < len(b.typeArguments); {
			known = len(b.typeArguments)
			before := value.ID(len(b.Table))
			_, _, err = b.call(candidate)
			b.forget(before)
		}
		if err == nil {
			return
		}
	}
}

// standIn returns the closed type for a type parameter.
func (b *Builder) standIn(param typeParam) *syntax.Type {
	if argument := b.typeArguments[param]; argument != nil {
		return argument
	}
	t := &syntax.Type{Name: generic}
	b.unbound[t] = param
	return t
}

// learn takes an argument for the parameter that t stands for, if it is one and may still have one.
func (b *Builder) learn(t, argument *syntax.Type) {
	if param, isUnbound := b.unbound[t]; isUnbound && b.isInferring && argument != nil && b.typeArguments[param] == nil {
		b.typeArguments[param] = argument
	}
}

// generic returns the type of a type parameter without an argument.
func (b *Builder) generic(t *syntax.Type, spelled hints) (value.ID, error) {
	_, present := b.expand(spelled).optional()
	isNumber := func(member *typescript.Type) bool { return member.Kind == typescript.Number }
	if len(present) > 0 && len(present.keep(isNumber)) == 0 {
		b.learn(t, counterpart(present, 0))
		if err := b.mismatch(present, "a type that Dafny has built in, which a type parameter needs"); err != nil {
			return 0, err
		}
	}
	return b.intern(value.Type{Kind: value.Int, Generic: true}, Model{Type: written(t)})
}

// counterpart returns the type built into Dafny that a type of the source spells, or nil.
func counterpart(spelled hints, depth int) *syntax.Type {
	compose := func(kind syntax.TypeKind, name string, parts ...hints) *syntax.Type {
		t := &syntax.Type{Kind: kind, Name: name}
		for _, part := range parts {
			t.Args = append(t.Args, counterpart(part, depth+1))
		}
		if slices.Contains(t.Args, nil) {
			return nil
		}
		return t
	}
	first := spelled.first()
	switch kind := widened(first); {
	case depth == maxAliases: // a type that holds itself
		return nil
	case kind == typescript.Unknown || kind == typescript.Number || kind == typescript.BigInt || isDate(first):
		return compose(syntax.Named, "int")
	case kind == typescript.Boolean:
		return compose(syntax.Named, "bool")
	case kind == typescript.String:
		return compose(syntax.Named, "string")
	case kind == typescript.Array:
		return compose(syntax.Named, "seq", spelled.element())
	case kind == typescript.Set:
		return compose(syntax.Named, "set", spelled.element())
	case kind == typescript.Map || kind == typescript.Object && first.Key != nil:
		return compose(syntax.Named, "map", spelled.key(), spelled.element())
	case kind == typescript.Tuple && len(first.Items) > 1:
		var items []hints
		for _, item := range first.Items {
			items = append(items, hint(item))
		}
		return compose(syntax.Tuple, "", items...)
	}
	return nil
}

// TypeArgument writes in Dafny the type that stands for a type parameter of scope, or of what holds it.
func (b *Builder) TypeArgument(scope *syntax.Decl, name string) string {
	return written(b.closed(&syntax.Type{Name: name}, scope, nil))
}

// Instantiations says which type stands for each type parameter of a callable.
func (b *Builder) Instantiations(c Callable) []string {
	var all []string
	for _, param := range slices.Concat(c.Decl.Parent.TypeParams, c.Decl.TypeParams) {
		argument := b.closed(&syntax.Type{Name: param.Name}, c.Decl, nil).String()
		all = append(all, syntax.Restore(param.Name)+" = "+strings.ReplaceAll(argument, generic, "number"))
	}
	return all
}

// own returns the closed type of `this` in a class or a datatype.
func (b *Builder) own(decl *syntax.Decl) *syntax.Type {
	t := &syntax.Type{Name: decl.Name}
	for _, param := range decl.TypeParams {
		t.Args = append(t.Args, &syntax.Type{Name: param.Name})
	}
	return b.closed(t, decl, nil)
}
