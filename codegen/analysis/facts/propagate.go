package facts

import (
	"slices"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/numeric"
)

// keepInequality notes a sum of integers that is at least 0 for every accepted input.
func (r *reader) keepInequality(n sum, g guard) {
	terms := n.Sorted()
	for _, t := range terms {
		if t.Unknown.typ.Kind != value.Int || len(t.Unknown.variables()) > 0 {
			return
		}
	}
	if len(terms) > 1 && !r.listing && len(r.inequalities) < maxKnown && r.met(g, nil) {
		r.inequalities = append(r.inequalities, n)
	}
}

// propagate gives a number a constant bound on a side where it has none, from an inequality whose other
// terms are bounded. That makes the inputs of `0 <= a <= b <= 9` few enough to list.
func (r *reader) propagate() {
	for before := -1; before != len(r.found); {
		before = len(r.found)
		for _, n := range r.inequalities {
			r.boundEachTerm(n)
		}
	}
}

// boundEachTerm puts their greatest values in the place of all terms but one. What is left of
// the sum is a bound on that one.
func (r *reader) boundEachTerm(n sum) {
	terms := n.Sorted()
	greatest := make([]*numeric.Int, len(terms))
	for i, t := range terms {
		greatest[i] = r.limit(t.Unknown, t.Factor.Sign())
	}
	for kept, term := range terms {
		others := slices.Delete(slices.Clone(greatest), kept, kept+1)
		if slices.Contains(others, nil) || r.limit(term.Unknown, -term.Factor.Sign()) != nil {
			continue
		}
		bound := atom(term.Unknown).Scaled(term.Factor)
		bound.Constant = n.Constant
		for i, t := range terms {
			if i != kept {
				bound.Constant = bound.Constant.Add(t.Factor.Mul(*greatest[i]))
			}
		}
		r.relate(bound, false, guard{})
	}
}

// limit returns the least known upper bound of a place for a side of 1, the greatest lower one for -1, or nil.
func (r *reader) limit(p place, side int) *numeric.Int {
	limit, relation := p.typ.Max, manifest.AtMost
	if side < 0 {
		limit, relation = p.typ.Min, manifest.AtLeast
	}
	if side < 0 && p.isLength() {
		limit = &numeric.Int{}
	}
	for _, f := range r.found {
		if f.about == p.key() && f.bounds(relation) && (limit == nil || limit.Cmp(f.Offset) == side) {
			limit = &f.Offset
		}
	}
	return limit
}
