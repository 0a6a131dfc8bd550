// Code that splits a text goes on to compare the number of its pieces, or their lengths. Neither is a number of
// the input, so this file finds them in the text.

package search

import (
	"slices"
	"strings"
	"unicode/utf8"

	"xcheck/driver/data/comparison"
	"xcheck/driver/engine/space"
	"xcheck/numeric"
)

// mostInserted is the most separators, or characters of a piece, that one edit puts into a string.
const mostInserted = 16

// soughtMarks holds the punctuation that the model has lately compared characters with. A separator is compared with
// every character, and so fills most of the slots.
type soughtMarks struct {
	latest [64]rune
	count  int
}

func (m *soughtMarks) note(char rune) {
	if !space.IsWordCharacter(char) {
		m.latest[m.count%len(m.latest)] = char
		m.count++
	}
}

// pick returns one of the marks, of which there must be some.
func (m *soughtMarks) pick(random *numeric.Random) string {
	return string(numeric.Pick(random, m.latest[:min(m.count, len(m.latest))]))
}

// splitText picks a text and a separator that the code may split it at. JavaScript's log names both.
func (g *generator) splitText(log []test, places []space.Place) (text, separator string, isFound bool) {
	searches := slices.DeleteFunc(slices.Clone(log), func(t test) bool { return t.relation != comparison.Contains })
	if len(searches) > 0 {
		search := numeric.Pick(g.Random, searches)
		text, separator, isFound = search.subject, search.wanted, search.wanted != ""
	} else if g.marks.count > 0 {
		var p space.Place
		if p, isFound = g.pick(places, isFreeText); isFound {
			text, separator = p.Value.Text, g.marks.pick(g.Random)
		}
	}
	return text, separator, isFound && utf8.ValidString(text+separator)
}

// followPieces serves a comparison of two numbers, of which one counts the separators of a text, its pieces or
// the characters of a piece. It reports whether it has found such a count.
func (g *generator) followPieces(a, b numeric.Real, log []test, places []space.Place) bool {
	const tries = 3
	for range tries {
		text, separator, isFound := g.splitText(log, places)
		if !isFound {
			return false
		}
		for _, operands := range [][2]numeric.Real{{a, b}, {b, a}} {
			from, to := operands[0], g.across(operands[0], operands[1])
			if !from.IsInt() || to.Sign() < 0 || to.Sub(from).Cmp(whole(mostInserted)) > 0 {
				continue
			}
			if pieces := g.recount(strings.Split(text, separator), smallInt(from.Num()), smallInt(to.Floor())); pieces != nil {
				return g.overwrite(text, strings.Join(pieces, separator), places)
			}
		}
	}
	return false
}

// recount changes one of the counts of the pieces that equals from. It returns nil if none does.
func (g *generator) recount(pieces []string, from, to int) []string {
	const ofPieces = -1
	var fitting []int
	if from == len(pieces) || from == len(pieces)-1 && from > 0 {
		fitting = append(fitting, ofPieces, ofPieces)
	}
	for at, piece := range pieces {
		if utf8.RuneCountInString(piece) == from && len(pieces) > 1 {
			fitting = append(fitting, at)
		}
	}
	if len(fitting) == 0 {
		return nil
	}
	if at := numeric.Pick(g.Random, fitting); at != ofPieces {
		pieces[at] = string(resized(g.Random, []rune(pieces[at]), to, []rune("a11")))
		return pieces
	}
	return resized(g.Random, pieces, max(len(pieces)+to-from, 1), []string{"", "a", "1", "1"})
}

// resized drops items, or adds some that are like the others or fillers.
func resized[T any](random *numeric.Random, items []T, size int, fillers []T) []T {
	for len(items) > size {
		at := random.Below(len(items))
		items = slices.Delete(items, at, at+1)
	}
	for len(items) < size {
		added := numeric.Pick(random, fillers)
		if len(items) > 0 && random.OneIn(2) {
			added = numeric.Pick(random, items)
		}
		items = slices.Insert(items, max(random.Below(len(items)+1), random.Below(len(items)+1)), added)
	}
	return items
}
