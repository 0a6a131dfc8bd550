package relate

import (
	"slices"

	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/driver/data/value"
)

// bound is a guess at an invariant that the model does not state: one integer of a loop has grown by no more
// than another, such as a count and an index. With no first it says that the second has not fallen. Each is
// true before the loop, and is dropped if a round does not keep it.
type bound struct{ slower, faster string }

// guessBounds adds the bounds that speak of a new pair.
func (p *plan) guessBounds(added *pair) {
	for _, other := range p.pairs {
		switch {
		case added.t.Kind != value.Int || other.t.Kind != value.Int:
		case other == added:
			p.bounds = append(p.bounds, bound{"", added.model})
		default:
			p.bounds = append(p.bounds, bound{added.model, other.model}, bound{other.model, added.model})
		}
	}
}

func (s *step) holdsOf(b bound, h *head, now map[string]symbolic.Value) smt.Term {
	growth := func(name string) smt.Term {
		if name == "" {
			return smt.Zero
		}
		return s.Integer(now[name]).Sub(s.Integer(h.model.entry[name]))
	}
	return growth(b.slower).AtMost(growth(b.faster))
}

func (s *step) checkBounds(h *head) {
	kept := slices.DeleteFunc(slices.Clone(h.plan.bounds), func(b bound) bool {
		return !s.Shows(s.holdsOf(b, h, h.model.again))
	})
	if len(kept) < len(h.plan.bounds) {
		h.plan.bounds = kept
		panic(s.learnt())
	}
}
