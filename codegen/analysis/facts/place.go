package facts

import (
	"fmt"
	"slices"
	"strings"

	"xcheck/codegen/analysis/linear"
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

// isPartial reports whether some inputs have no value at the place.
func (p place) isPartial() bool {
	return slices.ContainsFunc(p.steps, func(s step) bool { return s.partial })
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

// sum is a number that is made of places.
type sum = linear.Sum[place]

var one = numeric.IntOf(1)

func constant(n int) sum { return sum{}.Add(n) }

func atom(p place) sum { return linear.Of(p.key(), p, p.typ.Kind == value.Real) }

func boundVariable(id int) sum { return atom(place{root: id, typ: integer}) }

// maxShift keeps positions far from the ends of an int.
const maxShift = 1 << 20

// asPosition reads a number as one bound variable, or none, plus a shift.
func asPosition(a sum) (variable, shift int, ok bool) {
	n, ok := a.Constant.Int64()
	ok = ok && !a.Real && -maxShift < n && n < maxShift
	for _, t := range a.Terms {
		variable = t.Unknown.root
		ok = ok && len(a.Terms) == 1 && variable < 0 && t.Factor.Equal(one)
	}
	return variable, int(n), ok
}

// ranges returns what holds of lengths and positions whenever the place has a value.
func (p place) ranges() []sum {
	var premises []sum
	for i, s := range p.steps {
		position := constant(s.Index)
		if s.byPosition {
			position = boundVariable(s.variable).Add(s.shift)
		} else if s.Move != manifest.Item || !s.partial {
			continue
		}
		length := atom(place{root: p.root, steps: p.steps[:i]}.length())
		premises = append(premises, position, length.Minus(position).Add(-1))
	}
	return premises
}
