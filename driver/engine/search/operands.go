package search

import (
	"slices"
	"strings"
	"unicode/utf8"

	"xcheck/driver/data/comparison"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/space"
	"xcheck/numeric"
)

// followTexts is follow for a test of two strings.
func (g *generator) followTexts(t *test, places []space.Place) bool {
	subject, wanted := t.subject, t.wanted
	if !utf8.ValidString(subject) || !utf8.ValidString(wanted) {
		return false
	}
	switch {
	case t.outcome == holding && t.relation != comparison.Less:
		return g.overwrite(subject, g.editText(subject), places)
	case t.relation == comparison.Matches:
		pattern := parsePattern(wanted)
		return pattern != nil && g.overwrite(subject, g.rematch(subject, wanted, pattern), places)
	case t.relation == comparison.Prefix:
		return g.overwrite(subject, wanted+subject, places)
	case t.relation == comparison.Suffix:
		return g.overwrite(subject, subject+wanted, places)
	case t.relation == comparison.Contains:
		return g.overwrite(subject, g.insert(subject, wanted), places)
	case g.OneIn(3):
		subject, wanted = wanted, subject
	}
	return g.overwrite(subject, wanted, places) || g.overwrite(wanted, subject, places) || g.dropUnusual(places)
}

// dropUnusual keeps only the ASCII of a text. Code that changes case or normalises may respell any other character,
// as it does ß to SS, and the operand cannot then be found in the input.
func (g *generator) dropUnusual(places []space.Place) bool {
	isUnusual := func(char rune) bool { return char >= utf8.RuneSelf }
	p, found := g.pick(places, func(p space.Place) bool { return isFreeText(p) && strings.ContainsFunc(p.Value.Text, isUnusual) })
	if found {
		p.Value.Text = string(slices.DeleteFunc([]rune(p.Value.Text), isUnusual))
	}
	return found
}

func (g *generator) followNumbersOfCode(left, right numeric.Real, places []space.Place) bool {
	if g.OneIn(8) {
		right = right.Add(right) // well past a limit, where a fault may only start to show
	}
	return g.followNumbers(left, right, space.LongestInput, places)
}

// spellNumber makes a string the numeral of an operand, since the other may have been parsed from it.
func (g *generator) spellNumber(operand numeric.Real, places []space.Place) bool {
	number := value.OfReal(operand).AsDouble()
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

// spelling returns a piece of text as it is written at some point of the input that holds it in any case, or "".
func (g *generator) spelling(piece string, places []space.Place) string {
	var chosen []rune
	wanted, count := []rune(strings.ToUpper(piece)), 0
	for _, p := range places {
		// Go maps the case of each character to one character, so positions carry over.
		runes, upper := []rune(p.Value.Text), []rune(strings.ToUpper(p.Value.Text))
		for at := range min(len(upper)-len(wanted)+1, largestKept) {
			if !slices.Equal(upper[at:at+len(wanted)], wanted) {
				continue
			}
			if count++; g.OneIn(count) {
				chosen = runes[at : at+len(wanted)]
			}
		}
	}
	return string(chosen)
}

// overwrite replaces a piece of the input's text, which the code may have changed the case of.
func (g *generator) overwrite(old, replacement string, places []space.Place) bool {
	p, found := g.pick(places, func(p space.Place) bool { return p.Kind == value.String && strings.EqualFold(p.Value.Text, old) })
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
	replace := func(spelling string) bool {
		p, at, found := g.pickOccurrence(spelling, places)
		if found && (p.Kind == value.String || utf8.RuneCountInString(replacement) == 1) {
			p.Value.Text = p.Value.Text[:at] + replacement + p.Value.Text[at+len(spelling):]
			return true
		}
		return false
	}
	if !g.OneIn(4) && replace(old) {
		return true
	}
	spelling := g.spelling(old, places)
	return spelling != "" && replace(spelling)
}
