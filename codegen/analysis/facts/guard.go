package facts

import (
	"maps"
	"slices"
	"strings"

	"xcheck/codegen/analysis/linear"
	"xcheck/codegen/dafny/syntax"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
)

// guard is the conditions under which a part of a clause must hold.
type guard struct {
	nonNegative []sum
	nonZero     []sum
	variants    []variantOf
	members     map[int]place // bound variables that range over the elements or keys of a collection
}

func (g guard) atLeastZero(all ...sum) guard {
	g.nonNegative = slices.Concat(g.nonNegative, all)
	return g
}

func (g guard) withVariant(p place, variant int) guard {
	if len(constructors(p.typ)) > 1 {
		g.variants = append(slices.Clip(g.variants), variantOf{p, variant})
	}
	return g
}

// withMember lets a bound variable range over a collection.
func (r *reader) withMember(g guard, variable int, collection place, keys bool) (guard, bool) {
	each, element := step{Step: manifest.Step{Move: manifest.Each}, variable: variable, partial: true}, collection.typ.Elem
	switch kind := collection.typ.Kind; {
	case slices.Contains(collection.variables(), variable) || kind != value.Seq && kind != value.Set && kind != value.Map:
		return g, false
	case kind == value.Map && keys:
		each.Move, element = manifest.EachKey, collection.typ.Key
	}
	members := map[int]place{variable: collection.then(each, r.types[element])}
	maps.Copy(members, g.members)
	g.members = members
	return g, true
}

// collection reads the right side of `in`, where a map stands for its keys.
func (r *reader) collection(e *syntax.Node, s scope, g guard) (p place, keys, ok bool) {
	e = e.Ungrouped()
	if e.Is(syntax.Select, "Keys", "Values") {
		p, ok = r.eval(e.Args[0], s, g).(place)
		if ok && p.typ.Kind == value.Map {
			return p, e.Text == "Keys", true
		}
	}
	p, ok = r.eval(e, s, g).(place)
	return p, true, ok && (p.typ.Kind == value.Seq || p.typ.Kind == value.Set || p.typ.Kind == value.Map)
}

// suppose adds to a guard that e has some truth value. It fails where a guard cannot say that.
func (r *reader) suppose(e *syntax.Node, truth bool, s scope, g guard) (guard, bool) {
	if !r.spend() {
		return g, false
	}
	e = simplified(e)
	switch {
	case e.Is(syntax.Literal, "true", "false"):
		return g, truth == (e.Text == "true")
	case e.Is(syntax.Unary, "!"):
		return r.suppose(e.Args[0], !truth, s, g)
	case e.Is(syntax.Binary, "&&") && truth, e.Is(syntax.Binary, "||") && !truth:
		within, ok := r.suppose(e.Args[0], truth, s, g)
		if ok {
			return r.suppose(e.Args[1], truth, s, within)
		}
	case e.Form == syntax.Select:
		p, _ := r.eval(e.Args[0], s, g).(place)
		name, isTest := strings.CutSuffix(e.Text, "?")
		variant := slices.Index(constructors(p.typ), name)
		if isTest && variant >= 0 && truth {
			return g.withVariant(p, variant), true
		}
		if isTest && variant >= 0 && len(constructors(p.typ)) == 2 {
			return g.withVariant(p, 1-variant), true
		}
	case e.Is(syntax.Binary, "in"):
		variable, isPlace := placeOf(r.eval(e.Args[0], s, g))
		collection, keys, ok := r.collection(e.Args[1], s, g)
		if ok && truth && isPlace && variable.root < 0 {
			return r.withMember(g, variable.root, collection, keys)
		}
	case e.Is(syntax.Binary, "=="):
		difference, ok := difference(r.eval(e.Args[0], s, g), r.eval(e.Args[1], s, g))
		if truth {
			return g.atLeastZero(difference, difference.Negated()), ok
		}
		g.nonZero = append(slices.Clip(g.nonZero), difference)
		return g, ok
	case isOrdering(e):
		slack, ok := r.slack(e, truth, s, g)
		return g.atLeastZero(slack), ok
	}
	return g, false
}

// difference returns a number that is 0 exactly when two values are equal.
func difference(left, right meaning) (sum, bool) {
	for _, side := range []meaning{left, right} {
		all, ok := side.(joined)
		if ok && len(all) == 0 {
			left, right = length(left), length(right)
			break
		}
	}
	a, isNumber := left.(sum)
	b, ok := right.(sum)
	return a.Minus(b), isNumber && ok
}

// slack returns a number that is at least 0 when a comparison has some truth value. For integers
// the converse holds too.
func (r *reader) slack(e *syntax.Node, truth bool, s scope, g guard) (sum, bool) {
	a, isNumber := r.eval(e.Args[0], s, g).(sum)
	b, ok := r.eval(e.Args[1], s, g).(sum)
	return linear.Slack(a, e.Text, b, truth), isNumber && ok
}

// met reports whether the guard holds whenever all the places have a value. A fact says nothing
// when one has none, so a fact about them then needs no guard.
func (r *reader) met(g guard, places []place, premises ...sum) bool {
	for _, p := range places {
		if p.root < 0 {
			return false
		}
		premises = slices.Concat(premises, p.ranges(), r.rowPremises(p))
	}
	premises = append(premises, r.known...)
	holds := func(goal sum) bool { return !goal.Real && linear.Follows(goal, premises) }
	for _, goal := range g.nonNegative {
		if !holds(goal) {
			return false
		}
	}
	for _, goal := range g.nonZero {
		if !holds(goal.Add(-1)) && !holds(goal.Negated().Add(-1)) {
			return false
		}
	}
	for _, variant := range g.variants {
		if !slices.ContainsFunc(places, func(p place) bool { return p.isOf(variant) }) {
			return false
		}
	}
	for _, member := range g.members {
		if !slices.ContainsFunc(places, func(p place) bool { return p.passes(member) }) {
			return false
		}
	}
	return true
}
