package facts

import (
	"maps"
	"slices"
	"strings"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
)

// guard is the conditions under which a part of a clause must hold.
type guard struct {
	nonNegative []linear
	nonZero     []linear
	variants    []variantOf
	members     map[int]place // bound variables that range over the elements or keys of a collection
}

func (g guard) atLeastZero(all ...linear) guard {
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
func (r *reader) collection(e *expr, s scope, g guard) (p place, keys, ok bool) {
	if e.op == "." && (e.text == "Keys" || e.text == "Values") {
		if p, ok = r.eval(e.args[0], s, g).(place); ok && p.typ.Kind == value.Map {
			return p, e.text == "Keys", true
		}
	}
	p, ok = r.eval(e, s, g).(place)
	return p, true, ok && (p.typ.Kind == value.Seq || p.typ.Kind == value.Set || p.typ.Kind == value.Map)
}

// suppose adds to a guard that e has some truth value. It fails where a guard cannot say that.
func (r *reader) suppose(e *expr, truth bool, s scope, g guard) (guard, bool) {
	if !r.spend() {
		return g, false
	}
	switch e.op {
	case "true", "false":
		return g, truth == (e.op == "true")
	case "!":
		return r.suppose(e.args[0], !truth, s, g)
	case "&&", "||":
		if g, ok := r.suppose(e.args[0], truth, s, g); ok && truth == (e.op == "&&") {
			return r.suppose(e.args[1], truth, s, g)
		}
	case ".":
		p, _ := r.eval(e.args[0], s, g).(place)
		name, isTest := strings.CutSuffix(e.text, "?")
		variant := slices.Index(constructors(p.typ), name)
		if isTest && variant >= 0 && truth {
			return g.withVariant(p, variant), true
		}
		if isTest && variant >= 0 && len(constructors(p.typ)) == 2 {
			return g.withVariant(p, 1-variant), true
		}
	case "in":
		variable, isPlace := placeOf(r.eval(e.args[0], s, g))
		if collection, keys, ok := r.collection(e.args[1], s, g); ok && truth && isPlace && variable.root < 0 {
			return r.withMember(g, variable.root, collection, keys)
		}
	case "==":
		difference, ok := difference(r.eval(e.args[0], s, g), r.eval(e.args[1], s, g))
		if truth {
			return g.atLeastZero(difference, difference.negated()), ok
		}
		g.nonZero = append(slices.Clip(g.nonZero), difference)
		return g, ok
	case "<", "<=", ">", ">=":
		slack, ok := r.slack(e, truth, s, g)
		return g.atLeastZero(slack), ok
	}
	return g, false
}

// difference returns a number that is 0 exactly when two values are equal.
func difference(left, right meaning) (linear, bool) {
	for _, side := range []meaning{left, right} {
		if all, ok := side.(joined); ok && len(all) == 0 {
			left, right = length(left), length(right)
			break
		}
	}
	a, isNumber := left.(linear)
	b, ok := right.(linear)
	return a.minus(b), isNumber && ok
}

// slack returns a number that is at least 0 when a comparison has some truth value. For integers
// the converse holds too.
func (r *reader) slack(e *expr, truth bool, s scope, g guard) (linear, bool) {
	a, isNumber := r.eval(e.args[0], s, g).(linear)
	b, ok := r.eval(e.args[1], s, g).(linear)
	slack := a.minus(b)
	if (e.op[0] == '<') == truth {
		slack = slack.negated()
	}
	if strict := (len(e.op) == 1) == truth; strict && !slack.real {
		slack = slack.add(-1)
	}
	return slack, isNumber && ok
}

// met reports whether the guard holds whenever all the places have a value. A fact says nothing
// when one has none, so a fact about them then needs no guard.
func (r *reader) met(g guard, places []place, premises ...linear) bool {
	for _, p := range places {
		if p.root < 0 {
			return false
		}
		premises = append(premises, p.ranges()...)
	}
	premises = append(premises, r.known...)
	holds := func(goal linear) bool { return !goal.real && follows(goal, premises, maxPremises) }
	for _, goal := range g.nonNegative {
		if !holds(goal) {
			return false
		}
	}
	for _, goal := range g.nonZero {
		if !holds(goal.add(-1)) && !holds(goal.negated().add(-1)) {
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
