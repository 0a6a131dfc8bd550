package invariants

import (
	"fmt"
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
)

// term is an expression with its names resolved, so that two from different modules can be compared.
type term struct {
	head   string
	args   []term
	callee *syntax.Decl // of a call, whose args start with any receiver
	hole   int          // from 1, where it stands for any term
	typ    *syntax.Decl // the declared type of its value, where that is known
}

// boundHead starts the head of a variable that a quantifier, let or pattern binds.
const boundHead = "bound "

func (t term) equal(other term) bool {
	return t.head == other.head && t.callee == other.callee && t.hole == other.hole && slices.EqualFunc(t.args, other.args, term.equal)
}

func (t term) contains(test func(term) bool) bool {
	return test(t) || slices.ContainsFunc(t.args, func(arg term) bool { return arg.contains(test) })
}

// filled returns the term with each hole replaced by the value of its number.
func (t term) filled(values ...term) term {
	if t.hole > 0 {
		return values[t.hole-1]
	}
	t.args = slices.Clone(t.args)
	for i, arg := range t.args {
		t.args[i] = arg.filled(values...)
	}
	return t
}

// match reports whether filling the pattern's holes can give a term, and records the values that do.
func (t term) match(with term, values map[int]term) bool {
	if t.hole == 0 {
		return t.head == with.head && t.callee == with.callee && slices.EqualFunc(t.args, with.args, func(a, b term) bool { return a.match(b, values) })
	}
	earlier, isKnown := values[t.hole]
	if isKnown {
		return earlier.equal(with)
	}
	values[t.hole] = with
	return !with.contains(func(part term) bool { return strings.HasPrefix(part.head, boundHead) })
}

func selection(of term, name string) term { return term{head: "select " + name, args: []term{of}} }

// reader makes terms of the expressions of one declaration.
type reader struct {
	program *syntax.Program
	scope   *syntax.Decl
	// values gives what stands for each parameter, by its Binder, and under nil for `this`.
	values map[*syntax.Node]term
}

func hasReceiver(decl *syntax.Decl) bool {
	return decl.Parent.Kind != syntax.Module && !decl.Has("static")
}

// formals returns the parameters of a declaration, after one without a Variable for any receiver.
func formals(decl *syntax.Decl) []syntax.Param {
	if !hasReceiver(decl) {
		return decl.Params
	}
	own := &syntax.Type{Name: decl.Parent.Name}
	for _, param := range decl.Parent.TypeParams {
		own.Args = append(own.Args, &syntax.Type{Name: param.Name})
	}
	return append([]syntax.Param{{Type: own}}, decl.Params...)
}

// newReader returns a reader in which each formal of a declaration is the hole of its position.
func newReader(program *syntax.Program, decl *syntax.Decl) (r reader, holes []term) {
	r = reader{program, decl, map[*syntax.Node]term{}}
	for i, param := range formals(decl) {
		holes = append(holes, term{hole: i + 1, typ: r.namedType(decl, param.Type)})
		r.values[param.Variable] = holes[i]
	}
	return r, holes
}

// namedType looks from the module, since a constructor may have the name of its type.
func (r reader) namedType(scope *syntax.Decl, t *syntax.Type) *syntax.Decl {
	if t == nil || t.Kind != syntax.Named || scope.IsTypeParam(t.Name) {
		return nil
	}
	for scope.Kind != syntax.Module {
		scope = scope.Parent
	}
	return r.program.LookupType(scope, t.Name)
}

// typeKey is equal for two types that are written alike, in whichever modules.
func (r reader) typeKey(scope *syntax.Decl, t *syntax.Type) string {
	key, decl := fmt.Sprint(t.Kind, t.Name), r.namedType(scope, t)
	if decl != nil {
		key = decl.FullName()
	} else if scope.IsTypeParam(t.Name) {
		key = "any"
	}
	for _, argument := range t.Args {
		key += "<" + r.typeKey(scope, argument) + ">"
	}
	return key
}

func (r reader) call(callee *syntax.Decl, args []term) term {
	made := term{head: "call", callee: callee, args: args}
	if len(callee.Results) == 1 {
		made.typ = r.namedType(callee, callee.Results[0].Type)
	}
	return made
}

func (r reader) all(nodes []*syntax.Node) (terms []term) {
	for _, n := range nodes {
		terms = append(terms, r.read(n))
	}
	return terms
}

func (r reader) read(n *syntax.Node) term {
	n = n.Ungrouped()
	switch {
	case n.Form == syntax.This:
		return r.values[nil]
	case n.Form == syntax.Name && n.Binder != nil:
		value, isParam := r.values[n.Binder]
		if isParam {
			return value
		}
		return term{head: boundHead + n.Text}
	case n.Form == syntax.Name || n.Form == syntax.Select:
		return r.readName(n)
	case n.Form == syntax.Call:
		callee, receiver := r.callee(n.Args[0])
		isLabelled := slices.ContainsFunc(n.Args, func(arg *syntax.Node) bool { return arg.Form == syntax.Labelled })
		if callee != nil && !isLabelled && len(n.Args)-1 == len(callee.Params) {
			return r.call(callee, append(receiver, r.all(n.Args[1:])...))
		}
	}
	head := fmt.Sprint(n.Form, " ", n.Text, n.Operators, len(n.Vars), len(n.Args))
	if n.Form == syntax.Conditional || n.Is(syntax.Binary, "&&", "==>") || n.Is(syntax.Unary, "!") {
		head = operatorHead(n)
	}
	for _, t := range n.Types {
		head += " " + r.typeKey(r.scope, t)
	}
	return term{head: head, args: r.all(n.Children())}
}

// The heads of the terms that a proof takes apart.
const (
	conditional = "if"
	conjunction = "&&"
	implication = "==>"
	negation    = "!"
)

func operatorHead(n *syntax.Node) string {
	if n.Form == syntax.Conditional {
		return conditional
	}
	return n.Text
}

func (r reader) readName(n *syntax.Node) term {
	decl := r.global(n)
	switch {
	case decl != nil:
		return term{head: "name " + decl.FullName() + " " + n.Text}
	case n.Form == syntax.Select:
		return selection(r.read(n.Args[0]), n.Text)
	case hasReceiver(r.scope):
		return selection(r.values[nil], n.Text)
	}
	return term{head: "unknown " + r.scope.FullName() + " " + n.Text}
}

// global returns the declaration that a name means, unless it needs a receiver.
func (r reader) global(n *syntax.Node) *syntax.Decl {
	isField := func(v syntax.Variant) bool {
		return slices.ContainsFunc(v.Fields, func(field syntax.Param) bool { return field.Name == n.Path() })
	}
	if n.Path() == "" || slices.ContainsFunc(r.scope.Parent.Variants, isField) {
		return nil
	}
	decl := r.program.Lookup(r.scope, n.Path())
	if decl == nil || hasReceiver(decl) {
		return nil
	}
	return decl
}

// callee returns the function that an expression names, with any receiver, or nil where that is in doubt.
func (r reader) callee(n *syntax.Node) (callee *syntax.Decl, receiver []term) {
	callee = r.global(n)
	switch {
	case callee != nil && callee.IsFunction():
		return callee, nil
	case callee != nil:
		return nil, nil
	case n.Form == syntax.Select:
		receiver = []term{r.read(n.Args[0])}
	case n.Form == syntax.Name && n.Binder == nil && hasReceiver(r.scope):
		receiver = []term{r.values[nil]}
	default:
		return nil, nil
	}
	meanings := slices.DeleteFunc(slices.Clone(r.program.Meanings(r.scope, n)), func(d *syntax.Decl) bool {
		isOfOtherType := receiver[0].typ != nil && receiver[0].typ.Kind == syntax.Datatype && d.Parent != receiver[0].typ
		return !d.IsFunction() || !hasReceiver(d) || isOfOtherType
	})
	if len(meanings) != 1 {
		return nil, nil
	}
	return meanings[0], receiver
}

func conjuncts(terms ...term) (all []term) {
	for _, t := range terms {
		if t.head == conjunction {
			all = append(all, conjuncts(t.args...)...)
		} else {
			all = append(all, t)
		}
	}
	return all
}
