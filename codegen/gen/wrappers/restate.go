package wrappers

import (
	"slices"

	"xcheck/codegen/dafny/syntax"
)

// restatement turns a clause into an expression over plain parameters.
type restatement struct {
	*call
	owner *syntax.Decl
	// before and after name the receiver on each side of the call.
	before, after string
	// result replaces the call of the function on its own parameters, unless it is empty.
	result  string
	failure string
}

func (r *restatement) restate(clause *syntax.Node) string {
	if r.result == "" && r.changesArguments() && slices.Contains(r.decl.Ensures(), clause) {
		r.failure = "the call may change an object argument"
	}
	return r.inState(clause, r.after)
}

// inState restates an expression in which the receiver has some name.
func (r *restatement) inState(e *syntax.Node, receiver string) string {
	var replacements []syntax.Replacement
	e.Inspect(func(n *syntax.Node) bool {
		text := r.replacement(n, receiver)
		if text != "" {
			replacements = append(replacements, syntax.Replacement{Span: n.Span, Text: text})
			return false
		}
		if n.Form == syntax.Name && r.namesMember(n) {
			replacements = append(replacements, syntax.Replacement{Span: r.source.TokenSpan(n.At), Text: receiver + "." + n.Text})
		}
		for _, t := range n.Types {
			replacements = append(replacements, r.typeParamsAsInt(t)...)
		}
		return true
	})
	return e.Span.Replace(replacements)
}

// replacement returns what takes the place of a whole node, or "" where the node stays.
func (r *restatement) replacement(n *syntax.Node, receiver string) string {
	switch {
	case n.Is(syntax.Builtin, "old") && len(n.Args) == 1:
		if r.changesArguments() {
			r.failure = "it speaks of an object argument before the call"
		}
		return "(" + r.inState(n.Args[0], r.before) + ")"
	case n.Is(syntax.Builtin, "fresh", "unchanged", "allocated"):
		r.failure = "it speaks of the heap"
	case n.Form == syntax.This:
		return receiver
	case r.isOwnCall(n):
		return r.result
	}
	return ""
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

func (r *restatement) typeParamsAsInt(t *syntax.Type) []syntax.Replacement {
	if t.Kind == syntax.Named && r.owner.IsTypeParam(t.Name) {
		return []syntax.Replacement{{Span: r.source.TokenSpan(t.NameAt), Text: "int"}}
	}
	var replacements []syntax.Replacement
	for _, argument := range t.Args {
		replacements = append(replacements, r.typeParamsAsInt(argument)...)
	}
	return replacements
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

// changesArguments reports whether the call may modify more than its receiver. A clause gets only
// the receiver on both sides of the call.
func (r *restatement) changesArguments() bool {
	for n := range syntax.All(r.decl.Exprs("modifies")...) {
		if slices.ContainsFunc(r.decl.Params, func(param syntax.Param) bool { return n.Binder == param.Variable }) {
			return true
		}
	}
	return false
}
