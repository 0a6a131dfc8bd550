package search

import (
	"slices"

	"xcheck/driver/data/value"
	"xcheck/driver/engine/space"
	"xcheck/numeric"
)

// longestHinted is the greatest length that a comparison can ask of a collection.
const longestHinted = 300

// follow edits a case so that one test may come out the other way:
//
//  1. It looks for one operand in the input, as a number, a length, a numeral or a piece of a string.
//  2. It puts the other operand there, or a neighbour of it.
//  3. Where neither operand is in the input, one was computed from it, so it moves some number
//     by the gap between them.
//  4. Now and then a second number makes up for the change, since an earlier comparison may
//     have needed their sum or their difference.
//
// It reports whether it found anything to edit. The log has the other tests of the JavaScript's run.
func (g *generator) follow(t *test, log []test, places []space.Place) bool {
	if t.collection > 0 && (t.collection == 1 || g.OneIn(2)) && g.addMember(t, places) {
		return true
	}
	left, right := t.left, t.right()
	if g.OneIn(2) {
		left, right = right, left
	}
	switch t.operands {
	case numeral:
		return g.spellNumber(t.left, places)
	case numbers:
		if g.OneIn(2) && g.followPieces(left, right, log, places) {
			return true
		}
		if t.origin == inJavaScript {
			return g.OneIn(6) && g.spellNumber(t.right(), places) || g.followNumbersOfCode(left, right, places)
		}
		return g.followNumbers(left, right, longestHinted, places)
	case chars:
		return g.followChars(left, right, places) || g.followChars(right, left, places)
	case texts:
		return g.followTexts(t, places)
	}
	return g.copyTwin(places)
}

// followNumbers may give a collection any length up to longest.
func (g *generator) followNumbers(a, b numeric.Real, longest int64, places []space.Place) bool {
	inText := func() bool { return g.substituteInText(a, b, places) || g.substituteInText(b, a, places) }
	asItIs := func() bool { return g.substitute(a, b, longest, places) || g.substitute(b, a, longest, places) }
	roll := g.Below(10)
	return roll == 0 && inText() || roll < 8 && (asItIs() || inText()) || g.closeGap(a, b, places)
}

func (g *generator) followChars(from, to numeric.Real, places []space.Place) bool {
	to = g.across(from, to)
	return g.replaceChar(rune(smallInt(from.Num())), rune(smallInt(to.Num())), places) ||
		g.substitute(from, to, 0, places) // the model's bytes count as characters
}

// pick returns a random one of the places that match.
func (g *generator) pick(places []space.Place, matches func(space.Place) bool) (chosen space.Place, found bool) {
	count := 0
	for _, p := range places {
		if matches(p) {
			count++
			if g.OneIn(count) {
				chosen = p
			}
		}
	}
	return chosen, count > 0
}

func holds(p space.Place, n numeric.Real) bool {
	switch p.Kind {
	case value.Int:
		return n.IsInt() && p.Value.Int.Equal(n.Num())
	case value.Real:
		return p.Value.AsReal().Equal(n)
	}
	return false
}

func setNumber(p space.Place, n numeric.Real) {
	if p.Kind == value.Int {
		*p.Value = value.OfInt(n.Floor())
	} else {
		*p.Value = value.OfReal(n)
	}
}

// across returns a number that compares with to otherwise than from does.
func (g *generator) across(from, to numeric.Real) numeric.Real {
	step := int64(to.Cmp(from))
	if step == 0 {
		step = int64(2*g.Below(2) - 1)
	} else if !g.OneIn(3) {
		return to
	}
	return to.Add(numeric.RealOfInt(numeric.IntOf(step)))
}

func (g *generator) substitute(from, to numeric.Real, longest int64, places []space.Place) bool {
	to = g.across(from, to)
	oldSize, isSize := from.Floor().Int64()
	newSize, fits := to.Floor().Int64()
	isSize = isSize && fits && from.IsInt() && oldSize >= 0 && newSize >= 0 && newSize <= longest
	matches := func(p space.Place) bool { return holds(p, from) || isSize && int64(p.Size()) == oldSize }
	chosen, found := g.pick(places, matches)
	if !found {
		return false
	}
	if chosen.Size() < 0 && g.OneIn(4) {
		g.compensate(chosen, to.Sub(from), places)
	}
	alike := g.OneIn(4)
	for _, p := range slices.Backward(places) {
		switch {
		case p.Value != chosen.Value && (!alike || p.ID != chosen.ID || !matches(p)):
		case p.Size() >= 0:
			g.partsLeft += int(newSize)
			p.Resize(int(newSize), g.arena, g.Fill)
		default:
			setNumber(p, to)
		}
	}
	return true
}

func (g *generator) closeGap(a, b numeric.Real, places []space.Place) bool {
	p, found := g.pick(places, isNumber)
	if !found {
		return false
	}
	// An operand is often an input plus a little.
	if g.OneIn(2) {
		distance := func(p space.Place) numeric.Int { return p.Value.AsReal().Sub(a).Floor().Abs() }
		for _, other := range places {
			if isNumber(other) && distance(other).Cmp(distance(p)) < 0 {
				p = other
			}
		}
	}
	gap := g.across(a, b).Sub(a)
	was := p.Value.AsReal()
	if a.Sign() != 0 && g.OneIn(6) {
		setNumber(p, was.Mul(b).Div(a)) // the operand may be a product
		return true
	}
	setNumber(p, was.Add(gap))
	if g.OneIn(3) {
		g.compensate(p, gap, places)
	}
	return true
}

func isNumber(p space.Place) bool { return p.Kind == value.Int || p.Kind == value.Real }

// compensate moves another number by as much, mostly a neighbour: related numbers stand together.
func (g *generator) compensate(changed space.Place, change numeric.Real, places []space.Place) {
	if !g.OneIn(3) {
		at := slices.Index(places, changed)
		places = places[max(at-2, 0):min(at+3, len(places))]
	}
	p, found := g.pick(places, func(p space.Place) bool { return isNumber(p) && p != changed })
	if found {
		if g.OneIn(2) {
			change = change.Neg()
		}
		setNumber(p, p.Value.AsReal().Add(change))
	}
}

// copyTwin serves a comparison of whole values, by making two parts of one type equal.
func (g *generator) copyTwin(places []space.Place) bool {
	from, found := g.pick(places, func(p space.Place) bool { return len(p.Parts) > 0 && p.ID != space.NoID })
	if !found {
		return false
	}
	to, found := g.pick(places, func(p space.Place) bool { return p.ID == from.ID && p.Value != from.Value })
	if found {
		*to.Value = g.arena.Copy([]value.Value{*from.Value})[0]
	}
	return found
}

// addMember puts what the model looked for into a collection of the input.
func (g *generator) addMember(t *test, places []space.Place) bool {
	needle, kind, size := value.Value{Text: t.subject}, value.String, int(t.collection-1)
	if t.operands == numbers && t.left.IsInt() {
		needle.Int, kind = t.left.Num(), value.Int
	} else if t.operands != texts {
		return false
	}
	p, found := g.pick(places, func(p space.Place) bool {
		return p.Width() > 0 && p.Parts[0][0].Kind == kind && p.Size() == size
	})
	if found {
		p.Resize(size+1, g.arena, g.Fill)
		p.Value.Items[size*p.Width()] = needle
	}
	return found
}
