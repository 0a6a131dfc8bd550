package wrappers

import (
	"maps"
	"slices"

	"xcheck/codegen/dafny/syntax"
)

// speller writes an expression of the source for another place in the scratch program.
type speller struct {
	*Program
	scope *syntax.Decl            // where the expression was written
	names map[*syntax.Node]string // what stands for a variable, by its Binder
	// clause is set where the expression moves out of its function, into a predicate of its own.
	clause *restatement
	// receiver stands for `this` in such a predicate.
	receiver string
}

// extended returns a copy of the speller in which more variables can be given names.
func (s speller) extended() speller {
	names := map[*syntax.Node]string{}
	maps.Copy(names, s.names)
	s.names = names
	return s
}

func (s speller) spell(e *syntax.Node) string {
	var replacements []syntax.Replacement
	rename := func(at int, text string) {
		replacements = append(replacements, syntax.Replacement{Span: s.source.TokenSpan(at), Text: text})
	}
	e.Inspect(func(n *syntax.Node) bool {
		text := ""
		if s.clause != nil {
			text = s.clause.replacement(n, s)
		}
		if text == "" {
			text = s.splitQuantifier(n)
		}
		switch {
		case text != "":
			replacements = append(replacements, syntax.Replacement{Span: n.Span, Text: text})
			return false
		case n.Form == syntax.Name && s.names[n.Binder] != "":
			rename(n.At, s.names[n.Binder])
		case s.names[n] != "":
			rename(n.At, s.names[n])
		case n.Form == syntax.Name && s.clause != nil && s.clause.namesMember(n):
			rename(n.At, s.receiver+"."+n.Text)
		}
		for _, t := range n.Types {
			for _, at := range s.instantiatedNames(t) {
				rename(at, s.types.TypeArgument(s.scope, s.source.At(at).Text))
			}
		}
		return true
	})
	return e.Span.Replace(replacements)
}

// instantiatedNames returns the tokens of a type that name a type parameter which a clause leaves behind.
func (s speller) instantiatedNames(t *syntax.Type) (tokens []int) {
	if t.Kind == syntax.Named && s.clause != nil && s.scope.IsTypeParam(t.Name) {
		return []int{t.NameAt}
	}
	for _, argument := range t.Args {
		tokens = append(tokens, s.instantiatedNames(argument)...)
	}
	return tokens
}

// restatement turns a clause into an expression over plain parameters. What the call may change is
// given twice: as it was before the call, under its own name, and as a copy from after the call.
type restatement struct {
	*call
	owner *syntax.Decl
	// result replaces the call of the function on its own parameters, unless it is empty.
	result string
	// failure says why the restated clause would not mean what the written one does.
	failure string
}

// before spells an expression in the state before the call.
func (r *restatement) before() speller {
	receiver := r.receiverType()
	if r.callable.HasReceiver() {
		receiver = r.prefix + "This"
	}
	return speller{Program: r.Program, scope: r.owner, clause: r, receiver: receiver}
}

// after spells an expression in the state after the call.
func (r *restatement) after() speller {
	s := r.before()
	s.names = map[*syntax.Node]string{}
	for _, changed := range r.changed() {
		if r.isReceiver(changed) {
			s.receiver = r.afterName(changed)
		} else {
			s.names[r.param(changed).Variable] = r.afterName(changed)
		}
	}
	return s
}

// replacement returns what takes the place of a whole node, or "" where the node stays.
func (r *restatement) replacement(n *syntax.Node, s speller) string {
	switch {
	case r.holdsOfCallbacks(n):
		return "true"
	case r.asksCallback(n, "reads"):
		return "(var " + r.prefix + "Read: set<object?> := {}; " + r.prefix + "Read)"
	case n.Is(syntax.Builtin, "old") && len(n.Args) == 1:
		return "(" + r.old(n.Args[0], s) + ")"
	case n.Is(syntax.Builtin, "fresh", "unchanged", "allocated"):
		r.failure = "it speaks of the heap"
	case n.Form == syntax.Name && r.isGhostParam(n.Binder):
		r.failure = "JavaScript has no value for the ghost " + syntax.Restore(n.Text)
	case n.Form == syntax.This:
		return s.receiver
	case r.isOwnCall(n):
		return r.result
	}
	return ""
}

func (r *restatement) old(e *syntax.Node, s speller) string {
	// The old value of a variable is the same object, with today's contents.
	if e.Ungrouped().Binder != nil || e.Ungrouped().Form == syntax.This {
		return s.spell(e)
	}
	if r.isReference(e) {
		r.failure = identityFailure
	}
	before := r.before()
	before.names = maps.Clone(s.names)
	maps.DeleteFunc(before.names, func(variable *syntax.Node, _ string) bool { return r.after().names[variable] != "" })
	return before.spell(e)
}

const identityFailure = "it asks whether two arrays or objects are the same one"

// comparesIdentities reports whether a clause could tell the copies that it is given from the
// objects themselves.
func (r *restatement) comparesIdentities(clause *syntax.Node) bool {
	return clause.Contains(func(n *syntax.Node) bool {
		isNull := func(operand *syntax.Node) bool { return operand.Is(syntax.Literal, "null") }
		return n.Is(syntax.Binary, "==", "!=", "in", "!in") && r.isReference(n.Args[0]) && !slices.ContainsFunc(n.Args, isNull)
	})
}

// isReference recognises a variable or field that is declared as an array or an object.
func (r *restatement) isReference(e *syntax.Node) bool {
	e = e.Ungrouped()
	switch {
	case e.Form == syntax.This:
		return r.decl.Parent.Kind == syntax.Class
	case e.Is(syntax.Builtin, "old"):
		return slices.ContainsFunc(e.Args, r.isReference)
	case e.Binder != nil:
		return e.Binder.Types != nil && r.types.IsReference(e.Binder.Types[0], r.owner)
	}
	return slices.ContainsFunc(r.source.Meanings(r.owner, e), func(d *syntax.Decl) bool {
		return (d.Kind == syntax.Field || d.Kind == syntax.Const) && d.Type != nil && r.types.IsReference(d.Type, d)
	})
}

func (r *restatement) isGhostParam(variable *syntax.Node) bool {
	return slices.ContainsFunc(slices.Concat(r.owner.Params, r.owner.Results), func(p syntax.Param) bool { return p.Ghost && p.Variable == variable })
}

// namesMember reports whether a bare name is a member, field or constructor test of the owner's type.
func (r *restatement) namesMember(n *syntax.Node) bool {
	holder := r.decl.Parent
	isPart := func(v syntax.Variant) bool {
		return v.Name+"?" == n.Text || slices.ContainsFunc(v.Fields, func(field syntax.Param) bool { return field.Name == n.Text })
	}
	return holder.Kind != syntax.Module && (n.Binder == nil && slices.ContainsFunc(holder.Variants, isPart) ||
		slices.ContainsFunc(r.source.Meanings(r.owner, n), func(d *syntax.Decl) bool { return d.Parent == holder }))
}

// isOwnCall reports whether n calls the function on the parameters of the clause's owner.
func (r *restatement) isOwnCall(n *syntax.Node) bool {
	if n.Form != syntax.Call || n.Args[0].Form != syntax.Name || !slices.Contains(r.source.Meanings(r.owner, n.Args[0]), r.decl) {
		return false
	}
	return slices.EqualFunc(n.Args[1:], r.owner.Params, func(argument *syntax.Node, param syntax.Param) bool {
		return argument.Binder == param.Variable
	})
}

// aboutValues returns the conjuncts of an ensures clause, without those that only call an object new.
func aboutValues(clause *syntax.Node) []*syntax.Node {
	isFresh := func(n *syntax.Node) bool { return n.Is(syntax.Builtin, "fresh") }
	conjuncts := syntax.Conjuncts(clause)
	if !slices.ContainsFunc(conjuncts, isFresh) {
		return []*syntax.Node{clause}
	}
	return slices.DeleteFunc(conjuncts, isFresh)
}
