package smt

import "xcheck/numeric"

// leadsNegatively tells which of a combination and its negation is written in comparisons.
func (t Term) leadsNegatively() bool {
	factor, _, _ := t.split()
	return factor.Sign() < 0
}

// AtMost returns t ≤ u.
func (t Term) AtMost(u Term) Term {
	difference := t.Sub(u)
	switch {
	case difference.is(number):
		return Bool(difference.value().Sign() <= 0)
	case difference.leadsNegatively():
		return makeTerm(notAbove, "", numeric.Int{}, One.Sub(difference)).Not()
	}
	return makeTerm(notAbove, "", numeric.Int{}, difference)
}

// Less returns t < u.
func (t Term) Less(u Term) Term { return u.AtMost(t).Not() }

// Between returns low ≤ t ≤ high.
func (t Term) Between(low, high Term) Term { return low.AtMost(t).And(t.AtMost(high)) }

// Indexes returns 0 ≤ t < length.
func (t Term) Indexes(length Term) Term { return Zero.AtMost(t).And(t.Less(length)) }

// Equals compares two integers.
func (t Term) Equals(u Term) Term {
	if t == u || t.is(number) && u.is(number) {
		return Bool(t == u)
	}
	difference := t.Sub(u)
	switch {
	case difference.is(number):
		return Bool(difference == Zero)
	case difference.leadsNegatively():
		difference = difference.Neg()
	}
	return makeTerm(isZero, "", numeric.Int{}, difference)
}

// Not negates a truth value.
func (t Term) Not() Term {
	switch {
	case t.is(truth):
		return Bool(t == False)
	case t.is(not):
		return t.arg(0)
	}
	return makeTerm(not, "", numeric.Int{}, t)
}

// And returns the conjunction.
func (t Term) And(u Term) Term {
	switch {
	case t == True || t == u:
		return u
	case u == True:
		return t
	case t == False || u == False || t == u.Not():
		return False
	}
	return makeTerm(and, "", numeric.Int{}, t, u)
}

// Or returns the disjunction.
func (t Term) Or(u Term) Term { return t.Not().And(u.Not()).Not() }

// Implies returns t ⇒ u.
func (t Term) Implies(u Term) Term { return t.Not().Or(u) }

// Iff compares two truth values.
func (t Term) Iff(u Term) Term { return t.Implies(u).And(u.Implies(t)) }

// If chooses between two integers.
func If(condition, yes, no Term) Term {
	switch {
	case condition == True || yes == no:
		return yes
	case condition == False:
		return no
	case condition.is(not):
		return If(condition.Not(), no, yes)
	}
	return makeTerm(choice, "", numeric.Int{}, condition, yes, no)
}

// Conjuncts splits a truth value at each And.
func (t Term) Conjuncts() []Term {
	if !t.is(and) {
		return []Term{t}
	}
	return append(t.arg(0).Conjuncts(), t.arg(1).Conjuncts()...)
}
