// Structured text, such as a date, a version or a path, is made of tokens with separators between
// them. This file draws such text, and edits it a token at a time.

package search

import (
	"fmt"
	"slices"
	"strings"

	"xcheck/driver/engine/space"
	"xcheck/numeric"
)

// longestNumeral is past the digits of a double, and of the point at which it prints with an exponent.
const longestNumeral = 24

var separators = []string{"-", ".", ":", "/", ",", " ", "@", "=", "_"}

// structured draws a numeral, a well-known format, or tokens with one separator between them.
func (g *generator) structured() string {
	switch g.Below(8) {
	case 0, 1, 2:
		return g.numeral()
	case 3:
		return g.formatted()
	}
	tokens, numbersOnly := make([]string, g.Between(2, 4)), g.OneIn(2)
	for i := range tokens {
		if numbersOnly {
			tokens[i] = g.Magnitude(8).String()
		} else {
			tokens[i] = g.token()
		}
	}
	return strings.Join(tokens, g.separator())
}

func (g *generator) formatted() string {
	date := fmt.Sprintf("%04d-%02d-%02d", g.Between(1896, 2104), g.Between(1, 12), min(g.Between(1, 34), 31))
	clock := fmt.Sprintf("%02d:%02d", g.Below(24), g.Below(60))
	switch g.Below(5) {
	case 0:
		return clock
	case 1:
		return fmt.Sprintf("%s:%02d", clock, g.Below(60))
	case 2:
		return fmt.Sprintf("%sT%s:%02dZ", date, clock, g.Below(60))
	}
	return date
}

// separator prefers one that the code looks for, or spells out.
func (g *generator) separator() string {
	if g.marks.count > 0 && g.OneIn(2) {
		return g.marks.pick(g.Random)
	}
	if len(g.literals.Strings) > 0 {
		literal := numeric.Pick(g.Random, g.literals.Strings)
		if len(literal) == 1 && !space.IsWordCharacter(rune(literal[0])) {
			return literal
		}
	}
	return numeric.Pick(g.Random, separators)
}

func (g *generator) token() string {
	switch g.Below(8) {
	case 0:
		return ""
	case 1, 2:
		return g.numeral()
	case 3:
		return numeric.Pick(g.Random, []string{".", "..", "*"})
	}
	return g.word()
}

func (g *generator) numeral() string {
	switch g.Below(8) {
	case 0:
		return g.beside(g.Edge()).String()
	case 1, 2:
		return g.digits(g.Between(1, longestNumeral))
	case 3:
		return numeric.Pick(g.Random, []string{"0", "00", "-", "+"}) + g.Magnitude(7).String()
	}
	return g.Magnitude(10).String()
}

func (g *generator) digits(count int) string {
	digits := make([]byte, count)
	for i := range digits {
		digits[i] = byte('0' + g.Below(10))
	}
	return string(digits)
}

// editToken replaces, repeats, empties or removes one token. A run of digits is edited as a number.
func (g *generator) editToken(text string) string {
	tokens := space.Tokens(text)
	if len(tokens) == 0 {
		return g.structured()
	}
	if g.OneIn(12) { // a list of what the text is
		return text + g.separator() + text
	}
	at := g.Below(len(tokens))
	if !space.IsNumeral(tokens[at]) {
		at = g.Below(len(tokens)) // a second try, which favours numerals
	}
	withSeparator := min(at+2, len(tokens))
	roll := g.Below(8)
	switch {
	case space.IsNumeral(tokens[at]) && roll < 6:
		tokens[at] = g.editNumeral(tokens[at])
	case roll < 3:
		tokens[at] = g.token()
	case roll < 5:
		tokens = slices.Insert(tokens, at, g.token(), g.separator())
	case roll < 7:
		tokens = slices.Insert(tokens, at, slices.Clone(tokens[at:withSeparator])...)
	default:
		tokens = slices.Delete(tokens, at, withSeparator)
	}
	return strings.Join(tokens, "")
}

// editNumeral mostly keeps the width, which a format may fix.
func (g *generator) editNumeral(numeral string) string {
	n, _ := numeric.ParseInt(numeral)
	switch g.Below(8) {
	case 0:
		return g.numeral()
	case 1:
		return numeral + g.digits(g.Between(1, 8))
	case 2, 3:
		return g.digits(len(numeral))
	case 4:
		if len(g.literals.Ints) > 0 {
			return padded(g.beside(numeric.Pick(g.Random, g.literals.Ints)), len(numeral))
		}
	case 5:
		return numeric.Pick(g.Random, []string{"0", "0", strings.Repeat("0", len(numeral)), strings.Repeat("9", len(numeral))})
	}
	return padded(n.Add(numeric.IntOf(int64(g.Between(-8, 8)))), len(numeral))
}

func padded(n numeric.Int, width int) string {
	digits := n.Abs().String()
	return strings.Repeat("0", max(width-len(digits), 0)) + digits
}
