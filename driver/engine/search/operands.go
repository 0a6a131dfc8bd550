package search

import (
	"math"
	"strings"
	"unicode/utf8"

	"xcheck/driver/data/comparison"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/space"
	"xcheck/numeric"
)

// mostInserted is the most separators that one edit puts into a string.
const mostInserted = 16

func numericOperands(c *comparison.Comparison) (left, right numeric.Real, ok bool) {
	isSolvable := func(v jsvalue.Value) bool {
		return v.Kind == jsvalue.Number && math.Abs(v.Number) < math.Ldexp(1, longestGap)
	}
	if !isSolvable(c.Left) || !isSolvable(c.Right) {
		return left, right, false
	}
	left, _ = numeric.RealOfDouble(c.Left.Number)
	right, _ = numeric.RealOfDouble(c.Right.Number)
	return left, right, true
}

// hasOperands reports whether a comparison is of two numbers or two strings, which can guide an edit.
func hasOperands(c *comparison.Comparison) bool {
	if c.Left.Kind == jsvalue.Number {
		return c.Right.Kind == jsvalue.Number
	}
	return c.Left.Kind == jsvalue.String && c.Right.Kind == jsvalue.String
}

// distance says how far a comparison is from its other outcome. It is coarse for numbers, so that
// creeping toward a bound that cannot be passed does not count as progress.
func distance(c *comparison.Comparison) float64 {
	switch {
	case c.Left.Kind == jsvalue.Number:
		gap := math.Abs(c.Left.Number - c.Right.Number)
		if math.IsNaN(gap) || math.IsInf(gap, 0) {
			return math.MaxFloat64
		}
		return min(gap, 4+math.Floor(math.Log2(gap+1)/4))
	case c.Relation != comparison.Equal || c.Holds:
		return 1
	}
	left, right := c.Left.Text, c.Right.Text
	shared := 0
	for shared < min(len(left), len(right)) && left[shared] == right[shared] {
		shared++
	}
	// Some text to replace is nearer than none.
	return float64(max(len(right)-shared, 0)) + 0.5 - 0.25*float64(min(len(left), 1))
}

// followCode edits an input so that one comparison of the JavaScript may come out the other way. It
// reports whether it found anything to edit.
func (g *generator) followCode(c comparison.Comparison, log []comparison.Comparison, places []space.Place) bool {
	left, right, areNumbers := numericOperands(&c)
	if c.Left.Kind == jsvalue.Number && (!areNumbers || g.OneIn(6)) && g.spellNumber(c, places) {
		return true
	}
	if areNumbers {
		return g.followNumbersOfCode(left, right, log, places)
	}
	subject, wanted := c.Left.Text, c.Right.Text
	if c.Left.Kind != jsvalue.String || c.Right.Kind != jsvalue.String || !utf8.ValidString(subject) || !utf8.ValidString(wanted) {
		return false
	}
	switch {
	case c.Holds && c.Relation != comparison.Less:
		return g.overwrite(subject, g.editText(subject), places)
	case c.Relation == comparison.Matches:
		pattern := parsePattern(wanted)
		return pattern != nil && g.overwrite(subject, g.rematch(subject, wanted, pattern), places)
	case c.Relation == comparison.Prefix:
		return g.overwrite(subject, wanted+subject, places)
	case c.Relation == comparison.Suffix:
		return g.overwrite(subject, subject+wanted, places)
	case c.Relation == comparison.Contains:
		return g.overwrite(subject, g.insert(subject, wanted), places)
	case g.OneIn(4):
		subject, wanted = wanted, subject
	}
	return g.overwrite(subject, wanted, places) || g.overwrite(wanted, subject, places)
}

func (g *generator) followNumbersOfCode(left, right numeric.Real, log []comparison.Comparison, places []space.Place) bool {
	if g.OneIn(2) {
		left, right = right, left
	}
	// A number may count the pieces into which a string was split.
	sought := numeric.Pick(g.Random, log)
	if sought.Relation == comparison.Contains && utf8.ValidString(sought.Left.Text+sought.Right.Text) && g.OneIn(2) {
		text := sought.Left.Text
		for range min(smallInt(abs(left.Sub(right)).Floor())+g.Below(2), mostInserted) {
			text = g.insert(text, sought.Right.Text+numeric.Pick(g.Random, []string{"", "a", "1"}))
		}
		return g.overwrite(sought.Left.Text, text, places)
	}
	if g.OneIn(8) {
		right = right.Add(right) // well past a limit, where a fault may only start to show
	}
	return g.followNumbers(left, right, space.LongestInput, places)
}

// spellNumber makes a string the numeral of an operand, since the other may have been parsed from it.
func (g *generator) spellNumber(c comparison.Comparison, places []space.Place) bool {
	number := c.Right.Number
	if math.IsNaN(number) || !math.IsNaN(c.Left.Number) && g.OneIn(3) {
		number = c.Left.Number
	}
	p, found := g.pick(places, isFreeText)
	if found {
		p.Value.Text = numeric.FormatDouble(number + numeric.Pick(g.Random, []float64{0, 0, 1, -1}))
	}
	return found
}

// nearly mostly returns the text, and now and then one that just misses it.
func (g *generator) nearly(text string) string {
	if g.OneIn(6) {
		return g.editText(text)
	}
	return text
}

func (g *generator) insert(text, piece string) string {
	runes := []rune(text)
	at := g.Below(len(runes) + 1)
	return string(runes[:at]) + piece + string(runes[at:])
}

// overwrite replaces a piece of the input's text, which the code may have changed the case of.
func (g *generator) overwrite(old, replacement string, places []space.Place) bool {
	p, found := g.pick(places, func(p space.Place) bool { return isFreeText(p) && strings.EqualFold(p.Value.Text, old) })
	if found && !g.OneIn(4) {
		p.Value.Text = replacement
		return true
	}
	if old == "" {
		p, found = g.pick(places, isFreeText)
		if found {
			p.Value.Text = g.insert(p.Value.Text, replacement)
		}
		return found
	}
	for _, spelling := range []string{old, strings.ToLower(old), strings.ToUpper(old)} {
		p, at, found := g.pickOccurrence(spelling, places)
		if found && (p.Kind == value.String || utf8.RuneCountInString(replacement) == 1) {
			p.Value.Text = p.Value.Text[:at] + replacement + p.Value.Text[at+len(spelling):]
			return true
		}
	}
	return false
}
