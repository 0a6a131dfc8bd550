package facts

import (
	"xcheck/codegen/dafny/syntax"
	"xcheck/driver/data/manifest"
)

// assume records the facts that follow when e has some truth value wherever the guard holds.
func (r *reader) assume(e *syntax.Node, truth bool, s scope, g guard) {
	if !r.spend() {
		return
	}
	e = simplified(e)
	switch {
	case e.Is(syntax.Unary, "!"):
		r.assume(e.Args[0], !truth, s, g)
	case e.Is(syntax.Binary, "&&") && truth, e.Is(syntax.Binary, "||") && !truth:
		r.assume(e.Args[0], truth, s, g)
		r.assume(e.Args[1], truth, s, g)
	case e.Is(syntax.Binary, "&&", "||"):
		r.assumeEither(alternatives(e, truth), s, g)
	case e.Form == syntax.Conditional:
		r.assumeConditional(e, truth, s, g)
	case e.Is(syntax.Let, ":=") && len(e.Vars) == 1 && e.Vars[0].Form == syntax.Variable:
		r.assume(e.Body, truth, s.with(e.Vars[0].Text, r.eval(e.Args[0], s, g)), g)
	case e.Form == syntax.Quantifier && truth == (e.Text == "forall"):
		r.assumeForall(e, truth, s, g)
	case e.Form == syntax.Match:
		r.assumeMatch(e, truth, s, g)
	case e.Form == syntax.Call:
		r.assumeCall(e, truth, s, g)
	case isOrdering(e):
		slack, ok := r.slack(e, truth, s, g)
		if ok {
			r.relate(slack, false, g)
		}
	case e.Is(syntax.Binary, "=="):
		r.assumeEquality(e, truth, s, g)
	case e.Is(syntax.Binary, "in") && truth:
		element, isPlace := placeOf(r.eval(e.Args[0], s, g))
		collection, keys, ok := r.collection(e.Args[1], s, g)
		if ok && keys && isPlace {
			r.state(g, manifest.Fact{Relation: manifest.Member}, element, collection)
		}
	}
}

func isOrdering(e *syntax.Node) bool { return e.Is(syntax.Binary, "<", "<=", ">", ">=") }

func (r *reader) assumeConditional(e *syntax.Node, truth bool, s scope, g guard) {
	condition := e.Args[0]
	if condition.Form == syntax.BindingGuard {
		return
	}
	for i, when := range []bool{true, false} {
		branch, other := e.Args[1+i], e.Args[2-i]
		if len(alternatives(other, truth)) == 0 { // the other branch is impossible
			r.assume(condition, when, s, g)
			r.assume(branch, truth, s, g)
			return
		}
		within, ok := r.suppose(condition, when, s, g)
		if ok {
			r.assume(branch, truth, s, within)
		}
	}
	r.assumeCommon([]claim{{e.Args[1], truth}, {e.Args[2], truth}}, s, g)
}

func (r *reader) assumeForall(e *syntax.Node, truth bool, s scope, g guard) {
	for _, v := range e.Vars {
		variable := boundVariable(r.fresh())
		for _, declared := range v.Types {
			if declared.Name == "nat" {
				g = g.atLeastZero(variable)
			} else if !r.unrestricted(declared, s.decl) {
				return
			}
		}
		s = s.with(v.Text, variable)
	}
	r.assume(quantifiedBody(e), truth, s, g)
}

func (r *reader) assumeCall(e *syntax.Node, truth bool, s scope, g guard) {
	inner, ok := r.enter(e, s, g)
	if ok {
		r.assumeBody(inner, truth, g)
		return
	}
	if !truth || e.Args[0].Path() != "Std.Collections.Seq.All" || len(e.Args) != 3 {
		return
	}
	collection, _ := r.eval(e.Args[1], s, g).(place)
	variable, test := r.fresh(), e.Args[2].Ungrouped()
	g, ok = r.withMember(g, variable, collection, false)
	if ok && test.Form == syntax.Lambda && len(test.Vars) == 1 {
		r.assume(test.Body, true, s.with(test.Vars[0].Text, boundVariable(variable)), g)
	}
}

func (r *reader) assumeEquality(e *syntax.Node, equal bool, s scope, g guard) {
	left, right := e.Args[0].Ungrouped(), e.Args[1].Ungrouped()
	if isMultiset(left) && isMultiset(right) && equal {
		left, right = &syntax.Node{Form: syntax.Length, Args: left.Args}, &syntax.Node{Form: syntax.Length, Args: right.Args}
	}
	a, b := r.eval(left, s, g), r.eval(right, s, g)
	gap, isNumber := difference(a, b)
	switch {
	case equal && isNumber:
		r.relate(gap, true, g)
	case equal:
		r.equate(a, b, g)
	default:
		r.distinguish(a, b, g)
		terms := gap.Sorted()
		if isNumber && len(terms) == 1 && gap.Constant.IsZero() && terms[0].Unknown.neverNegative() {
			r.relate(atom(terms[0].Unknown).Add(-1), false, g)
		}
	}
}

func isMultiset(e *syntax.Node) bool { return e.Is(syntax.Builtin, "multiset") && len(e.Args) == 1 }

func (p place) neverNegative() bool { return p.isLength() || p.typ.Min != nil && p.typ.Min.Sign() >= 0 }
