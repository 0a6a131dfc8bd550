package facts

import (
	"cmp"
	"reflect"
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
)

// finding is a fact with the identity of its places. Unlike its paths, that tells which element of
// a collection is meant. It is empty for a fact about a collection as a whole.
type finding struct {
	manifest.Fact
	about string
	terms []place
}

func (f finding) same(other finding) bool {
	return f.about == other.about && reflect.DeepEqual(f.Fact, other.Fact)
}

// state records a fact, if it holds without its guard.
func (r *reader) state(g guard, fact manifest.Fact, subject place, terms ...place) {
	about := subject.key()
	for _, t := range terms {
		if len(t.variables()) > 0 {
			return
		}
		fact.Terms, about = append(fact.Terms, t.path()), about+" "+t.key()
	}
	fact.Subject = subject.path()
	if r.met(g, append(terms, subject)) {
		r.record(finding{fact, about, terms})
	}
}

func (r *reader) record(f finding) {
	if !r.listing && !slices.ContainsFunc(r.found, f.same) {
		r.found = append(r.found, f)
	}
}

// relate records that a number is at least 0, or equal to it.
func (r *reader) relate(n sum, equal bool, g guard) {
	r.keepInequality(n, g)
	if equal {
		r.keepInequality(n.Negated(), g)
	}
	var above, below []place
	terms := n.Sorted()
	for _, t := range terms {
		switch {
		case (t.Unknown.typ.Kind == value.Real) != (terms[0].Unknown.typ.Kind == value.Real):
			return
		case len(terms) == 1 && !equal && t.Unknown.typ.Kind == value.Int:
			n.Constant = n.Constant.Div(t.Factor.Abs()) // rounds down
		case !t.Factor.Abs().Equal(one):
			return
		}
		if t.Factor.Sign() > 0 {
			above = append(above, t.Unknown)
		} else {
			below = append(below, t.Unknown)
		}
	}
	if len(above) == 1 && len(below) == 1 && !equal && n.Constant.Sign() <= 0 {
		r.order(below[0], above[0], n.Constant.Sign() < 0, g)
	}
	fact := manifest.Fact{Relation: manifest.AtLeast, Offset: n.Constant.Neg()}
	if len(above) != 1 || len(below) == 1 && leads(below[0], above[0]) {
		fact = manifest.Fact{Relation: manifest.AtMost, Offset: n.Constant}
		above, below = below, above
	}
	if equal {
		fact.Relation = manifest.Equal
	}
	if len(above) == 1 {
		r.state(g, fact, above[0], below...)
	}
}

// learn keeps an unguarded relation, which may show that a guard covers a whole collection.
func (r *reader) learn(e *syntax.Node, s scope) {
	e = simplified(e)
	switch {
	case e.Is(syntax.Binary, "&&"):
		r.learn(e.Args[0], s)
		r.learn(e.Args[1], s)
	case e.Is(syntax.Binary, "==") || isOrdering(e):
		g, ok := r.suppose(e, true, s, guard{})
		if ok && !g.nonNegative[0].Real && len(r.known) < maxKnown {
			r.known = append(r.known, g.nonNegative...)
		}
	case e.Form == syntax.Quantifier:
		for _, f := range r.findings(claim{e, true}, s, guard{}) {
			isLength := slices.ContainsFunc(f.Subject.Steps, func(s manifest.Step) bool { return s.Move == manifest.Length })
			if isLength && f.bounds(manifest.AtMost) && !slices.ContainsFunc(f.terms, place.isPartial) && len(r.rowLimits) < maxKnown {
				r.rowLimits = append(r.rowLimits, f)
			}
		}
	}
}

// rowPremises returns what is known of the lengths of the rows in which a place lies. Where each row of a
// grid has n elements, a guard `k < n` then covers a whole row.
func (r *reader) rowPremises(p place) (premises []sum) {
	for i, s := range p.steps {
		length := place{root: p.root, steps: p.steps[:i]}.length()
		for _, limit := range r.rowLimits {
			if s.byPosition && reflect.DeepEqual(limit.Subject, length.path()) {
				slack := sum{Constant: limit.Offset}.Minus(atom(length))
				for _, term := range limit.terms {
					slack = slack.Plus(atom(term))
				}
				premises = append(premises, slack)
			}
		}
	}
	return premises
}

const maxKnown = 24

// leads reports whether a makes the better subject: an element before a single value, a number
// before a length, and otherwise the later one.
func leads(a, b place) bool {
	rank := func(p place) int {
		switch {
		case len(p.variables()) > 0:
			return 2
		case p.isLength():
			return 0
		}
		return 1
	}
	return cmp.Or(rank(a)-rank(b), a.root-b.root, cmp.Compare(a.key(), b.key())) > 0
}

// equate records that two values other than numbers are equal.
func (r *reader) equate(left, right meaning, g guard) {
	a, leftWhole := left.(place)
	b, rightWhole := right.(place)
	equal := manifest.Fact{Relation: manifest.Equal}
	switch {
	case leftWhole && rightWhole && leads(a, b):
		r.state(g, equal, a, b)
	case leftWhole && rightWhole && leads(b, a):
		r.state(g, equal, b, a)
	case leftWhole && !rightWhole && len(parts(right)) > 0:
		r.state(g, equal, a, slices.Clone(parts(right))...)
	case rightWhole && !leftWhole && len(parts(left)) > 0:
		r.state(g, equal, b, slices.Clone(parts(left))...)
	}
}

// order records that one element of a sequence is at most, or less than, another.
func (r *reader) order(low, high place, strict bool, g guard) {
	if low.typ.Kind != value.Int || low.isLength() {
		return
	}
	if r.allPairs(low, high, true, g) {
		r.record(finding{Fact: manifest.Fact{Subject: low.path(), Relation: manifest.Ascending, Strict: strict}})
	}
	if r.allPairs(high, low, true, g) {
		r.record(finding{Fact: manifest.Fact{Subject: low.path(), Relation: manifest.Descending, Strict: strict}})
	}
}

func (r *reader) distinguish(left, right meaning, g guard) {
	a, isPlace := placeOf(left)
	b, ok := placeOf(right)
	if isPlace && ok && !a.isLength() && (r.allPairs(a, b, false, g) || r.allPairs(b, a, false, g)) {
		r.record(finding{Fact: manifest.Fact{Subject: a.path(), Relation: manifest.Distinct}})
	}
}

// allPairs reports whether two places are the same part of two elements of a sequence, and the
// guard admits every choice with the first before the second. For a transitive relation, every
// choice of neighbours will do.
func (r *reader) allPairs(first, second place, transitive bool, g guard) bool {
	at := slices.IndexFunc(first.steps, func(s step) bool { return s.byPosition })
	if len(first.variables()) != 1 || at < 0 || !reflect.DeepEqual(first.path(), second.path()) ||
		slices.ContainsFunc(first.steps[at+1:], func(s step) bool { return s.partial }) {
		return false
	}
	a, b := first.steps[at], second.steps[at]
	if !b.byPosition {
		return false
	}
	if a.variable == b.variable {
		return transitive && b.shift == a.shift+1 && r.met(g, []place{first, second})
	}
	gap := boundVariable(b.variable).Minus(boundVariable(a.variable)).Add(b.shift - a.shift - 1)
	return r.met(g, []place{first, second}, gap)
}
