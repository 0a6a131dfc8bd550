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
	if slices.Contains(r.program.NodeRefs(s.decl, s.decl.Body), s.decl) {
		for _, param := range s.decl.Params {
			if r.assumeWalk(s, param.Name, truth, g) {
				return
			}
		}
	}
	r.assume(s.decl.Body, truth, s, g)
}

// cursor returns the position that an argument stands for, and how to put it at another.
func cursor(m meaning) (position sum, move func(sum) meaning) {
	rest, ok := asSuffix(m)
	if ok {
		return rest.from, func(to sum) meaning { return suffix{rest.of, to} }
	}
	if number, ok := m.(sum); ok && !number.Real {
		return number, func(to sum) meaning { return to }
	}
	return sum{}, nil
}

func (r *reader) assumeWalk(s scope, param string, truth bool, g guard) bool {
	first, move := cursor(s.names[param])
	if move == nil {
		return false
	}
	id := r.fresh()
	at := boundVariable(id)
	anywhere := s.with(param, move(at))
	for _, call := range r.recursiveCalls(anywhere, truth) {
		for _, direction := range []int{1, -1} {
			if call.truth != truth || !sameArguments(call.scope, s.with(param, move(at.Add(direction)))) {
				continue
			}
			bounds, ok := walkBounds(call.guard, id, direction)
			if ok {
				started := at.Minus(first).Scaled(constant(direction).Constant)
				r.assume(s.decl.Body, truth, anywhere, g.atLeastZero(append(bounds, started)...))
				return true
			}
		}
	}
	return false
}

// recursiveCalls returns the recursive calls that a body implies, and records nothing.
func (r *reader) recursiveCalls(s scope, truth bool) []recurrence {
	recurrences, listing := r.recurrences, r.listing
	r.recurrences, r.listing = nil, true
	r.assume(s.decl.Body, truth, s, guard{})
	calls := r.recurrences
	r.recurrences, r.listing = recurrences, listing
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
	number, ok := m.(sum)
	if ok {
		return number.Add(0)
	}
	return m
}

// walkBounds returns conditions that imply the guard of a recursive call, and that hold at every
// earlier position when they hold at one.
func walkBounds(g guard, id, direction int) ([]sum, bool) {
	key := place{root: id}.key()
	bounds := slices.Clone(g.nonNegative)
	for _, gap := range g.nonZero {
		if gap.Terms[key].Factor.Sign() == direction {
			gap = gap.Negated()
		}
		bounds = append(bounds, gap.Add(-1))
	}
	for _, bound := range bounds {
		for other, t := range bound.Terms {
			if other == key && t.Factor.Sign() == direction || other != key && slices.ContainsFunc(t.Unknown.variables(), func(v int) bool { return v <= id }) {
				return nil, false
			}
		}
	}
	return bounds, len(g.variants) == 0 && len(g.members) == 0
}
