package facts

import (
	"reflect"
	"slices"
)

// recurrence is a recursive call that was met while a helper's body was read.
type recurrence struct {
	scope scope
	truth bool
	guard guard
}

// assumeBody reads the body of a helper that is known to have some truth value.
//
// A recursive helper is read at every position of its walk at once. Suppose that it moves one
// argument by one, and that f(i) implies f(i+1) as long as i stays under some bounds. Then f holds
// for each i from the first up to those bounds, and so does all else that its body says.
func (r *reader) assumeBody(s scope, truth bool, g guard) {
	if slices.Contains(r.active, s.decl) {
		r.recurrences = append(r.recurrences, recurrence{s, truth, g})
		return
	}
	defer r.within(s.decl)()
	if slices.Contains(r.program.SpanRefs(s.decl, s.decl.Body), s.decl) {
		for _, param := range s.decl.Params {
			if r.assumeWalk(s, param.Name, truth, g) {
				return
			}
		}
	}
	r.assume(r.body(s.decl), truth, s, g)
}

// cursor returns the position that an argument stands for, and how to put it at another.
func cursor(m meaning) (position linear, move func(linear) meaning) {
	if rest, ok := asSuffix(m); ok {
		return rest.from, func(to linear) meaning { return suffix{rest.of, to} }
	}
	if number, ok := m.(linear); ok && !number.real {
		return number, func(to linear) meaning { return to }
	}
	return linear{}, nil
}

func (r *reader) assumeWalk(s scope, param string, truth bool, g guard) bool {
	first, move := cursor(s.names[param])
	if move == nil {
		return false
	}
	id := r.fresh()
	at := boundVariable(id)
	anywhere := s.with(param, move(at))
	for _, call := range r.probe(anywhere, truth) {
		for _, direction := range []int{1, -1} {
			if call.truth != truth || !sameArguments(call.scope, s.with(param, move(at.add(direction)))) {
				continue
			}
			if bounds, ok := walkBounds(call.guard, id, direction); ok {
				started := at.minus(first).times(constant(direction).constant)
				r.assume(r.body(s.decl), truth, anywhere, g.atLeastZero(append(bounds, started)...))
				return true
			}
		}
	}
	return false
}

// probe returns the recursive calls that a body implies, and records nothing.
func (r *reader) probe(s scope, truth bool) []recurrence {
	recurrences, probing := r.recurrences, r.probing
	r.recurrences, r.probing = nil, true
	r.assume(r.body(s.decl), truth, s, guard{})
	calls := r.recurrences
	r.recurrences, r.probing = recurrences, probing
	return calls
}

// sameArguments lets an unknown argument pass: nothing that is read depends on it.
func sameArguments(a, b scope) bool {
	for name, m := range b.names {
		if m != nil && !reflect.DeepEqual(normal(m), normal(a.names[name])) {
			return false
		}
	}
	return a.decl == b.decl
}

func normal(m meaning) meaning {
	if number, ok := m.(linear); ok {
		return number.add(0)
	}
	return m
}

// walkBounds returns conditions that imply the guard of a recursive call, and that hold at every
// earlier position when they hold at one.
func walkBounds(g guard, id, direction int) ([]linear, bool) {
	key := place{root: id}.key()
	bounds := slices.Clone(g.nonNegative)
	for _, gap := range g.nonZero {
		if gap.terms[key].factor.Sign() == direction {
			gap = gap.negated()
		}
		bounds = append(bounds, gap.add(-1))
	}
	for _, bound := range bounds {
		for other, t := range bound.terms {
			if other == key && t.factor.Sign() == direction || other != key && slices.ContainsFunc(t.variables(), func(v int) bool { return v <= id }) {
				return nil, false
			}
		}
	}
	return bounds, len(g.variants) == 0 && len(g.members) == 0
}
