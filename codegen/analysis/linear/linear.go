// Package linear reasons about sums of the form c + a·x + b·y + ..., with whole factors.
//
// The caller chooses what the unknowns x and y are, and gives each a key. Package facts uses places
// in a function's arguments, and package contract uses expressions of a clause. Both state what they
// know as sums that are at least zero.
package linear

import (
	"maps"
	"slices"

	"xcheck/numeric"
)

// Sum is a constant plus multiples of unknowns of type U. Its zero value is the number 0, and no
// operation changes a Sum.
type Sum[U any] struct {
	Terms    map[string]Term[U] // by the unknown's key; no factor is zero
	Constant numeric.Int
	// Real is set where the value need not be whole.
	Real bool
}

// Term is a multiple of an unknown.
type Term[U any] struct {
	Unknown U
	Factor  numeric.Int
}

var one = numeric.IntOf(1)

// Of returns the sum that is one unknown.
func Of[U any](key string, unknown U, isReal bool) Sum[U] {
	return Sum[U]{Terms: map[string]Term[U]{key: {unknown, one}}, Real: isReal}
}

// Plus returns a + b.
func (a Sum[U]) Plus(b Sum[U]) Sum[U] {
	sum := Sum[U]{map[string]Term[U]{}, a.Constant.Add(b.Constant), a.Real || b.Real}
	maps.Copy(sum.Terms, a.Terms)
	for key, t := range b.Terms {
		t.Factor = t.Factor.Add(sum.Terms[key].Factor)
		if t.Factor.IsZero() {
			delete(sum.Terms, key)
		} else {
			sum.Terms[key] = t
		}
	}
	return sum
}

// Scaled returns a × n.
func (a Sum[U]) Scaled(n numeric.Int) Sum[U] {
	product := Sum[U]{map[string]Term[U]{}, a.Constant.Mul(n), a.Real}
	for key, t := range a.Terms {
		if !n.IsZero() {
			product.Terms[key] = Term[U]{t.Unknown, t.Factor.Mul(n)}
		}
	}
	return product
}

// Negated returns -a.
func (a Sum[U]) Negated() Sum[U] { return a.Scaled(one.Neg()) }

// Minus returns a - b.
func (a Sum[U]) Minus(b Sum[U]) Sum[U] { return a.Plus(b.Negated()) }

// Add returns a + n.
func (a Sum[U]) Add(n int) Sum[U] { return a.Plus(Sum[U]{Constant: numeric.IntOf(int64(n))}) }

// MaxBits is the size of the largest number that Times makes.
const MaxBits = 4096

// Times returns a × b, if one of the two is a constant and the product is of a modest size.
func (a Sum[U]) Times(b Sum[U]) (Sum[U], bool) {
	if len(a.Terms) == 0 {
		a, b = b, a
	}
	if len(b.Terms) > 0 || a.bits()+b.bits() > MaxBits {
		return Sum[U]{}, false
	}
	product := a.Scaled(b.Constant)
	product.Real = a.Real || b.Real
	return product, true
}

func (a Sum[U]) bits() int {
	bits := a.Constant.BitLen()
	for _, t := range a.Terms {
		bits = max(bits, t.Factor.BitLen())
	}
	return bits
}

// Sorted returns the terms in the order of their keys.
func (a Sum[U]) Sorted() []Term[U] {
	var terms []Term[U]
	for _, key := range slices.Sorted(maps.Keys(a.Terms)) {
		terms = append(terms, a.Terms[key])
	}
	return terms
}

// Slack returns a sum that is at least zero when `a operator b` has some truth value. The operator
// is <, <=, > or >=. Unless the sum is Real, the converse holds too.
func Slack[U any](a Sum[U], operator string, b Sum[U], truth bool) Sum[U] {
	slack := a.Minus(b)
	isBelow, isStrict := operator[0] == '<', len(operator) == 1
	if isBelow == truth {
		slack = slack.Negated()
	}
	if isStrict == truth && !slack.Real {
		slack = slack.Add(-1)
	}
	return slack
}

// Side is an end of a range.
type Side int

// The sides.
const (
	Lower Side = -1
	Upper Side = 1
)

// Bound solves a >= 0 for one unknown: numerator / divisor is its bound on that side, and the divisor
// is positive. It reports false where a does not limit the unknown on that side.
func (a Sum[U]) Bound(key string, side Side) (numerator Sum[U], divisor numeric.Int, ok bool) {
	own := a.Terms[key]
	if own.Factor.Sign() != -int(side) {
		return numerator, divisor, false
	}
	rest := a.Minus(Sum[U]{Terms: map[string]Term[U]{key: own}})
	return rest.Scaled(numeric.IntOf(int64(side))), own.Factor.Abs(), true
}

// maxPremises is how many premises one proof may add up.
const maxPremises = 4

// Follows reports whether goal >= 0 is the sum of some premises, each >= 0, and a constant >= 0.
func Follows[U any](goal Sum[U], premises []Sum[U]) bool { return follows(goal, premises, maxPremises) }

func follows[U any](goal Sum[U], premises []Sum[U], budget int) bool {
	if len(goal.Terms) == 0 {
		return goal.Constant.Sign() >= 0
	}
	key := slices.Min(slices.Collect(maps.Keys(goal.Terms)))
	return budget > 0 && slices.ContainsFunc(premises, func(premise Sum[U]) bool {
		return premise.Terms[key].Factor.Sign() == goal.Terms[key].Factor.Sign() && follows(goal.Minus(premise), premises, budget-1)
	})
}
