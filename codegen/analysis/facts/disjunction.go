package facts

import (
	"slices"

	"xcheck/driver/data/manifest"
)

// maxAlternatives bounds the disjunctions in which each part is read on the supposition that all
// the others fail, which takes quadratic time.
const maxAlternatives = 12

// assumeEither records what follows when at least one of some claims holds: what a claim says
// wherever the others fail, and what all of them say.
func (r *reader) assumeEither(claims []claim, s scope, g guard) {
	for i, c := range claims {
		rest, ok := g, len(claims) <= maxAlternatives
		for j, other := range claims {
			if ok && i != j {
				rest, ok = r.suppose(other.expr, !other.truth, s, rest)
			}
		}
		if ok {
			r.assume(c.expr, c.truth, s, rest)
		}
	}
	// The first claims are often the negated premises of an implication, which belong in the guard.
	for first, ok := 0, true; ok && first < min(len(claims)-1, maxAlternatives); first++ {
		r.assumeCommon(claims[first:], s, g)
		g, ok = r.suppose(claims[first].expr, !claims[first].truth, s, g)
	}
}

// assumeCommon records the strongest facts that each of some claims implies.
func (r *reader) assumeCommon(claims []claim, s scope, g guard) {
	if r.listing {
		return
	}
	var common []finding
	for i, c := range claims {
		found := r.findings(c, s, g)
		if i == 0 {
			common = found
		} else {
			common = shared(common, found)
		}
		if len(common) == 0 {
			return
		}
	}
	for _, f := range common {
		r.record(f)
	}
}

// findings returns what a claim implies, and records nothing.
func (r *reader) findings(c claim, s scope, g guard) []finding {
	outer, inequalities := r.found, r.inequalities
	r.found = nil
	r.assume(c.expr, c.truth, s, g)
	found := r.found
	// With the bounds that are known so far, the claim's own inequalities may give constant ones.
	r.found, r.inequalities = slices.Concat(outer, found), r.inequalities[len(inequalities):]
	r.propagate()
	found = append(found, r.found[len(outer)+len(found):]...)
	r.found, r.inequalities = outer, inequalities
	return found
}

// shared returns the findings that follow from each of two lists.
func shared(first, second []finding) []finding {
	var both []finding
	for _, a := range first {
		for _, b := range second {
			if a.about != "" && a.about == b.about {
				both = append(both, weakest(a, b)...)
			}
		}
	}
	return slices.CompactFunc(both, finding.same)
}

// weakest returns what two findings about the same places both imply.
func weakest(a, b finding) []finding {
	if a.same(b) {
		return []finding{a}
	}
	var implied []finding
	for _, side := range []manifest.Relation{manifest.AtLeast, manifest.AtMost} {
		if !a.bounds(side) || !b.bounds(side) {
			continue
		}
		looser := a
		if (b.Offset.Cmp(a.Offset) < 0) == (side == manifest.AtLeast) {
			looser = b
		}
		looser.Relation = side
		implied = append(implied, looser)
	}
	return implied
}

// bounds reports whether the finding limits a number on one side. Other values are only ever
// equal at an offset of zero, so weakest never asks this of two of them.
func (f finding) bounds(side manifest.Relation) bool {
	return f.Relation == side || f.Relation == manifest.Equal
}
