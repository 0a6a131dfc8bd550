package facts

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/numeric"
)

// place is a value inside a parameter or, with a negative root, a bound variable. Unlike a
// manifest.Path it knows which element each of its steps takes.
type place struct {
	root  int
	steps []step
	typ   value.Type
}

type step struct {
	manifest.Step
	// For Each and EachKey: the bound variable that picks the element. In a step by position the
	// element is the one at variable + shift, and otherwise the variable is the element or key.
	variable, shift int
	byPosition      bool
	partial         bool // it may lead to no value
}

var integer = value.Type{Kind: value.Int}

func (p place) then(s step, typ value.Type) place {
	return place{p.root, append(slices.Clip(p.steps), s), typ}
}

func (p place) length() place {
	return p.then(step{Step: manifest.Step{Move: manifest.Length}}, integer)
}

func (p place) isLength() bool {
	return len(p.steps) > 0 && p.steps[len(p.steps)-1].Move == manifest.Length
}

func (p place) key() string {
	var key strings.Builder
	fmt.Fprint(&key, p.root, "/")
	for _, s := range p.steps {
		fmt.Fprint(&key, s, "/")
	}
	return key.String()
}

// variables returns the bound variables that the place depends on.
func (p place) variables() []int {
	var all []int
	if p.root < 0 {
		all = append(all, p.root)
	}
	for _, s := range p.steps {
		if s.variable < 0 {
			all = append(all, s.variable)
		}
	}
	return all
}

// passes reports whether p can only have a value when prefix has one.
func (p place) passes(prefix place) bool {
	return p.root == prefix.root && len(p.steps) >= len(prefix.steps) &&
		slices.EqualFunc(p.steps[:len(prefix.steps)], prefix.steps, func(a, b step) bool {
			return a == b || a.variable < 0 && a.variable == b.variable && !a.byPosition && !b.byPosition
		})
}

func (p place) path() manifest.Path {
	path := manifest.Path{Param: p.root}
	for _, s := range p.steps {
		path.Steps = append(path.Steps, s.Step)
	}
	return path
}

// linear is a constant plus multiples of places.
type linear struct {
	terms    map[string]term
	constant numeric.Int
	real     bool
}

type term struct {
	place
	factor numeric.Int
}

var one = numeric.IntOf(1)

func constant(n int) linear { return linear{constant: numeric.IntOf(int64(n))} }

func atom(p place) linear {
	return linear{terms: map[string]term{p.key(): {p, one}}, real: p.typ.Kind == value.Real}
}

func boundVariable(id int) linear { return atom(place{root: id, typ: integer}) }

func (a linear) plus(b linear) linear {
	sum := linear{map[string]term{}, a.constant.Add(b.constant), a.real || b.real}
	maps.Copy(sum.terms, a.terms)
	for key, t := range b.terms {
		if t.factor = t.factor.Add(sum.terms[key].factor); t.factor.IsZero() {
			delete(sum.terms, key)
		} else {
			sum.terms[key] = t
		}
	}
	return sum
}

func (a linear) times(n numeric.Int) linear {
	product := linear{map[string]term{}, a.constant.Mul(n), a.real}
	for key, t := range a.terms {
		if !n.IsZero() {
			product.terms[key] = term{t.place, t.factor.Mul(n)}
		}
	}
	return product
}

func (a linear) negated() linear       { return a.times(one.Neg()) }
func (a linear) minus(b linear) linear { return a.plus(b.negated()) }
func (a linear) add(n int) linear      { return a.plus(constant(n)) }

func (a linear) sorted() []term {
	var terms []term
	for _, key := range slices.Sorted(maps.Keys(a.terms)) {
		terms = append(terms, a.terms[key])
	}
	return terms
}

// maxShift keeps positions far from the ends of an int.
const maxShift = 1 << 20

// small returns the constant part, if it can be a position.
func (a linear) small() (int, bool) {
	n, ok := a.constant.Int64()
	return int(n), ok && !a.real && -maxShift < n && n < maxShift
}

// position reads a as one bound variable, or none, plus a shift.
func (a linear) position() (variable, shift int, ok bool) {
	shift, ok = a.small()
	for _, t := range a.terms {
		variable, ok = t.root, ok && len(a.terms) == 1 && t.root < 0 && t.factor.Equal(one)
	}
	return variable, shift, ok
}

// maxPremises is how many premises one proof may add up.
const maxPremises = 4

// follows reports whether goal >= 0 is the sum of some premises, each >= 0, and a constant >= 0.
func follows(goal linear, premises []linear, budget int) bool {
	if len(goal.terms) == 0 {
		return goal.constant.Sign() >= 0
	}
	key := slices.Min(slices.Collect(maps.Keys(goal.terms)))
	return budget > 0 && slices.ContainsFunc(premises, func(premise linear) bool {
		return premise.terms[key].factor.Sign() == goal.terms[key].factor.Sign() && follows(goal.minus(premise), premises, budget-1)
	})
}

// ranges returns what holds of lengths and positions whenever the place has a value.
func (p place) ranges() []linear {
	var premises []linear
	for i, s := range p.steps {
		position := constant(s.Index)
		if s.byPosition {
			position = boundVariable(s.variable).add(s.shift)
		} else if s.Move != manifest.Item || !s.partial {
			continue
		}
		length := atom(place{root: p.root, steps: p.steps[:i]}.length())
		premises = append(premises, position, length.minus(position).add(-1))
	}
	return premises
}
