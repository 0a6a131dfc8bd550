package facts

import "xcheck/driver/data/manifest"

// assume records the facts that follow when e has some truth value wherever the guard holds.
func (r *reader) assume(e *expr, truth bool, s scope, g guard) {
	if !r.spend() {
		return
	}
	switch e.op {
	case "!":
		r.assume(e.args[0], !truth, s, g)
	case "&&", "||":
		if truth == (e.op == "&&") {
			r.assume(e.args[0], truth, s, g)
			r.assume(e.args[1], truth, s, g)
		} else {
			r.assumeIf(e.args[0], !truth, e.args[1], truth, s, g)
			r.assumeIf(e.args[1], !truth, e.args[0], truth, s, g)
		}
	case "if":
		r.assumeChoice(e, truth, s, g)
	case "var":
		if len(e.vars) == 1 {
			r.assume(e.args[1], truth, s.with(e.vars[0].name, r.eval(e.args[0], s, g)), g)
		}
	case "forall", "exists":
		if truth == (e.op == "forall") {
			r.assumeForall(e, truth, s, g)
		}
	case "match":
		r.assumeMatch(e, truth, s, g)
	case opCall:
		r.assumeCall(e, truth, s, g)
	case "<", "<=", ">", ">=":
		if slack, ok := r.slack(e, truth, s, g); ok {
			r.relate(slack, false, g)
		}
	case "==":
		r.assumeEquality(e, truth, s, g)
	case "in":
		element, isPlace := placeOf(r.eval(e.args[0], s, g))
		if collection, keys, ok := r.collection(e.args[1], s, g); ok && keys && isPlace && truth {
			r.state(g, manifest.Fact{Relation: manifest.Member}, element, collection)
		}
	}
}

func (r *reader) assumeIf(condition *expr, when bool, e *expr, truth bool, s scope, g guard) {
	if g, ok := r.suppose(condition, when, s, g); ok {
		r.assume(e, truth, s, g)
	}
}

func (r *reader) assumeChoice(e *expr, truth bool, s scope, g guard) {
	impossible := "false"
	if !truth {
		impossible = "true"
	}
	for i, when := range []bool{true, false} {
		if branch, other := e.args[1+i], e.args[2-i]; other.op == impossible {
			r.assume(e.args[0], when, s, g)
			r.assume(branch, truth, s, g)
		} else {
			r.assumeIf(e.args[0], when, branch, truth, s, g)
		}
	}
}

func (r *reader) assumeForall(e *expr, truth bool, s scope, g guard) {
	for _, v := range e.vars {
		variable := boundVariable(r.fresh())
		if v.typ != nil && v.typ.Name == "nat" {
			g = g.atLeastZero(variable)
		} else if !r.unrestricted(v.typ, s.decl) {
			return
		}
		s = s.with(v.name, variable)
	}
	r.assume(e.args[0], truth, s, g)
}

func (r *reader) assumeCall(e *expr, truth bool, s scope, g guard) {
	if inner, ok := r.enter(e, s, g); ok {
		r.assumeBody(inner, truth, g)
		return
	}
	if !truth || e.args[0].dotted() != "Std.Collections.Seq.All" || len(e.args) != 3 || len(e.args[2].vars) != 1 {
		return
	}
	collection, _ := r.eval(e.args[1], s, g).(place)
	variable, test := r.fresh(), e.args[2]
	if g, ok := r.withMember(g, variable, collection, false); ok && test.op == opLambda {
		r.assume(test.args[0], true, s.with(test.vars[0].name, boundVariable(variable)), g)
	}
}

func (r *reader) assumeEquality(e *expr, equal bool, s scope, g guard) {
	left, right := e.args[0], e.args[1]
	if isMultiset(left) && isMultiset(right) && equal {
		left, right = node(opLength, left.args[1]), node(opLength, right.args[1])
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
		if terms := gap.sorted(); isNumber && len(terms) == 1 && gap.constant.IsZero() && terms[0].neverNegative() {
			r.relate(atom(terms[0].place).add(-1), false, g)
		}
	}
}

func isMultiset(e *expr) bool {
	return e.op == opCall && len(e.args) == 2 && e.args[0].dotted() == "multiset"
}

func (p place) neverNegative() bool { return p.isLength() || p.typ.Min != nil && p.typ.Min.Sign() >= 0 }
