package typemap

import (
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/value"
	"xcheck/numeric"
)

// State is a named type of immutable values, which the functions of a reducer could pass along.
// It is zero for any other type.
type State struct {
	Type string // as it is written at the top level
	Decl *syntax.Decl
}

// stateOf follows the synonyms of a closed type for as long as they lead to another name.
func (b *Builder) stateOf(t *syntax.Type) State {
	decl := b.lookUpType(nil, t.Name)
	for i := 0; i < maxSynonyms && decl != nil && decl.Kind == syntax.Synonym; i++ {
		next := b.closed(decl.Type, decl, t.Args)
		if b.lookUpType(nil, next.Name) == nil {
			break
		}
		t, decl = next, b.lookUpType(nil, next.Name)
	}
	if decl == nil || decl.Kind == syntax.AbstractType || SuccessOf(decl) != nil || b.IsReference(t, nil) {
		return State{}
	}
	return State{written(t), decl}
}

// paramTypes returns the closed types of a callable's receiver and compiled parameters.
func (b *Builder) paramTypes(c Callable) (types []*syntax.Type) {
	if c.HasReceiver() {
		types = append(types, b.own(c.Decl.Parent))
	}
	for _, param := range c.Params() {
		types = append(types, b.closed(param.Type, c.Decl, nil))
	}
	return types
}

// Gives returns the state that a callable's result is, or holds if it is a success.
func (b *Builder) Gives(c Callable) (state State) {
	outs, fallible := Compiled(c.Decl.Results), b.Fallible(c)
	if fallible != nil {
		state = b.stateOf(fallible.value)
	} else if len(outs) == 1 {
		state = b.stateOf(b.closed(outs[0].Type, c.Decl, nil))
	}
	return state
}

// Takes returns the position in a callable's signature of the first parameter that is a state, or -1.
func (b *Builder) Takes(c Callable, state State) int {
	return slices.IndexFunc(b.paramTypes(c), func(t *syntax.Type) bool { return b.stateOf(t) == state })
}

// Carried returns the type of a state that each side keeps to itself, so that it needs no spelling.
func (b *Builder) Carried(state State) (value.ID, error) {
	return b.intern(value.Type{Kind: value.Token, Name: syntax.Restore(state.Decl.Name)}, Model{Type: state.Type})
}

// carries reports whether a closed type is the state that a callable carries.
func (b *Builder) carries(c Callable, t *syntax.Type) bool {
	return c.Carried != 0 && b.stateOf(t).Type == b.Models[c.Carried].Type
}

// StepsBack returns the type of the number by which a call of a reducer names the state that it takes.
func (b *Builder) StepsBack(most int) (value.ID, error) {
	return b.intern(value.Type{Kind: value.Int, Min: &numeric.Int{}, Max: new(numeric.IntOf(int64(most)))}, Model{Type: "int"})
}

// Spelling is how one function of the source writes a state.
type Spelling struct {
	// Type is 0 where the source has a form of its own, which cannot be compared with the model's.
	Type value.ID
	// name is the source's for such a form, without its type arguments.
	name string
}

// SpellingAt returns the spelling of the state at a position of a callable's signature, or at -1 of its
// result. It reports false where the source does not state a type.
func (b *Builder) SpellingAt(c Callable, position int) (spelling Spelling, isStated bool) {
	var spelled hints
	var t *syntax.Type
	switch {
	case position < 0:
		t, spelled = b.closed(Compiled(c.Decl.Results)[0].Type, c.Decl, nil), hint(c.Annotated.Result)
		if b.Fallible(c) != nil {
			t = b.Fallible(c).value
		}
	case position < c.receiverArguments() && len(c.Annotated.Params) > 0:
		t, spelled = b.paramTypes(c)[0], hint(c.Annotated.Params[0].Type)
	case position < c.receiverArguments():
		t = b.paramTypes(c)[0]
	default:
		t = b.paramTypes(c)[position]
		_, spelled = b.param(c, position-c.receiverArguments())
	}
	// No state is drawn, so the constraint of a subset type need not run.
	t, decl := b.unaliased(t)
	for decl != nil && decl.Kind == syntax.SubsetType && decl.Type != nil {
		t, decl = b.unaliased(b.closed(decl.Type, decl, t.Args))
	}
	isStated = spelled.first() != nil && spelled.first().Kind != typescript.Unknown && (position >= 0 || !c.Annotated.Inferred)
	before := value.ID(len(b.Table))
	id, err := b.of(t, spelled)
	if err == nil && !b.Table.Holds(id, value.Function) {
		return Spelling{Type: id}, isStated
	}
	b.forget(before)
	if isStated {
		spelling.name, _, _ = strings.Cut(spelled.first().Text, "<")
	}
	return spelling, isStated
}

// SameSpelling reports whether a state that is written in one way can be passed where the other is expected.
func (b *Builder) SameSpelling(one, other Spelling) bool {
	left, right := b.Table.Reach(one.Type), b.Table.Reach(other.Type)
	return one.name == other.name && slices.EqualFunc(left, right, func(x, y value.ID) bool {
		s, t := &b.Table[x], &b.Table[y]
		return s.Kind == t.Kind && s.BigInt == t.BigInt && s.Date == t.Date && s.Array == t.Array && s.Container == t.Container &&
			s.Form == t.Form && s.TagField == t.TagField && (s.Form != value.Class || s.Name == t.Name) &&
			slices.EqualFunc(s.Variants, t.Variants, sameProperties)
	})
}

func sameProperties(one, other value.Variant) bool {
	return one.Tag == other.Tag && slices.EqualFunc(one.Fields, other.Fields, func(x, y value.Field) bool { return x.Name == y.Name })
}
