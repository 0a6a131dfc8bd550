package wrappers

// A function that xcheck draws is total and reads no object. Dafny cannot compile `f.requires` or
// `f.reads`, so a clause about such a function has their values in their place.

import (
	"slices"

	"xcheck/codegen/analysis/typemap"
	"xcheck/codegen/dafny/syntax"
)

// asksCallback reports whether n is `f.requires(…)`, or the like with another member, of a drawn f.
func (r *restatement) asksCallback(n *syntax.Node, member string) bool {
	return n.Is(syntax.Call) && n.Args[0].Is(syntax.Select, member) && r.isDrawn(n.Args[0].Args[0])
}

// isDrawn reports whether e is an argument, or a field or an element of one.
func (r *restatement) isDrawn(e *syntax.Node) bool {
	switch e = e.Ungrouped(); e.Form {
	case syntax.Name:
		passed := typemap.Compiled(r.owner.Params)[:len(r.callable.Params())]
		return slices.ContainsFunc(passed, func(p syntax.Param) bool { return p.Variable == e.Binder })
	case syntax.Select: // unless it is a member that the model defines, which has clauses of its own
		isDefined := func(d *syntax.Decl) bool { return d.IsCallable() || d.Body != nil }
		return r.isDrawn(e.Args[0]) && !slices.ContainsFunc(r.source.Meanings(r.owner, e), isDefined)
	case syntax.Index:
		return r.isDrawn(e.Args[0])
	}
	return false
}

// holdsOfCallbacks reports whether those values alone make e true. A quantifier then needs no range.
func (r *restatement) holdsOfCallbacks(e *syntax.Node) bool {
	isEmpty := func(n *syntax.Node) bool {
		return r.asksCallback(n.Ungrouped(), "reads") || n.Ungrouped().Is(syntax.Display, "set") && n.Ungrouped().Args == nil
	}
	switch e = e.Ungrouped(); {
	case e.Is(syntax.Quantifier, "forall"):
		return r.holdsOfCallbacks(e.Body)
	case e.Is(syntax.Binary, "==>"):
		return r.holdsOfCallbacks(e.Args[1])
	case e.Is(syntax.Binary, "&&"):
		return r.holdsOfCallbacks(e.Args[0]) && r.holdsOfCallbacks(e.Args[1])
	case e.Is(syntax.Binary, "=="):
		return isEmpty(e.Args[0]) && isEmpty(e.Args[1])
	case e.Is(syntax.Binary, "<="):
		return r.asksCallback(e.Args[0].Ungrouped(), "reads")
	}
	return r.asksCallback(e, "requires")
}
