// An operand may have been read from a text, as a numeral or as a character. This file finds it there, and puts the
// other operand in its place.

package search

import (
	"strings"
	"unicode"
	"unicode/utf16"

	"xcheck/driver/data/value"
	"xcheck/driver/data/wtf8"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/space"
	"xcheck/driver/rt"
	"xcheck/numeric"
)

// substituteInText serves a comparison of numbers that the code read from a string, as a numeral or
// as the code of a character. It reports whether the input has such a string.
func (g *generator) substituteInText(from, to numeric.Real, places []space.Place) bool {
	to = g.across(from, to)
	if !from.IsInt() || !to.IsInt() || from.Sign() < 0 || to.Sign() < 0 {
		return false
	}
	old, wanted := from.Num(), to.Num()
	return !g.OneIn(4) && (g.replaceNumerals(old, wanted, places) || g.replaceDigits(old, wanted, places)) ||
		max(old.BitLen(), wanted.BitLen()) <= 21 && g.replaceChar(rune(smallInt(old)), rune(smallInt(wanted)), places)
}

func smallInt(n numeric.Int) int {
	small, _ := n.Int64()
	return int(small)
}

// replaceNumerals changes a whole numeral that has some value. It may change others of that value with it, since an
// earlier comparison may have needed them equal.
func (g *generator) replaceNumerals(from, to numeric.Int, places []space.Place) bool {
	written := from.String()
	digits := strings.TrimLeft(written, "0")
	matches := func(token string) bool { return space.IsNumeral(token) && strings.TrimLeft(token, "0") == digits }
	var found []*string
	texts := map[*value.Value][]string{}
	for _, p := range places {
		if isFreeText(p) && strings.Contains(p.Value.Text, written) {
			tokens := space.Tokens(p.Value.Text)
			texts[p.Value] = tokens
			for i := range tokens {
				if matches(tokens[i]) {
					found = append(found, &tokens[i])
				}
			}
		}
	}
	if len(found) == 0 {
		return false
	}
	chosen, alike, keepsWidth := numeric.Pick(g.Random, found), g.OneIn(3), g.OneIn(2)
	for _, numeral := range found {
		switch {
		case numeral != chosen && (!alike || g.OneIn(4)):
		case keepsWidth:
			*numeral = padded(to, len(*numeral))
		default:
			*numeral = to.String()
		}
	}
	for v, tokens := range texts {
		v.Text = strings.Join(tokens, "")
	}
	return true
}

// replaceDigits serves a number that is a field of a longer numeral.
func (g *generator) replaceDigits(from, to numeric.Int, places []space.Place) bool {
	digits, replacement := from.String(), to.String()
	p, start, found := g.pickOccurrence(digits, places)
	if !found {
		return false
	}
	// Leading zeros make room for more digits.
	text, end := p.Value.Text, start+len(digits)
	for start > 0 && text[start-1] == '0' && end-start < len(replacement) {
		start--
	}
	p.Value.Text = text[:start] + padded(to, end-start) + text[end:]
	return true
}

func (g *generator) replaceChar(from, to rune, places []space.Place) bool {
	if utf16.IsSurrogate(from) {
		from = holderOf(from, places)
	}
	p, at, found := g.pickOccurrence(string(from), places)
	if found && to >= 0 && to <= unicode.MaxRune {
		p.Value.Text = p.Value.Text[:at] + string(scalar(to)) + p.Value.Text[at+len(string(from)):]
	}
	return found
}

// replaceRead serves a comparison of the character that the model read last. It finds that very character by the
// string around it, where the same one may stand many times. It reports whether the input holds that string.
func (g *generator) replaceRead(read rt.Read, t *test, places []space.Place) bool {
	text, _ := model.TextOf(read.String)
	if text == "" {
		return false
	}
	runes, from, to := wtf8.Runes(text), t.left, t.right()
	if len(runes) != len(read.String.Items()) { // halves of a pair have joined
		return false
	}
	if !from.Equal(whole(int64(runes[read.Index]))) {
		from, to = to, from
	}
	p, start, isFound := g.pickOccurrence(text, places)
	if !isFound || !from.Equal(whole(int64(runes[read.Index]))) {
		return false
	}
	runes[read.Index] = scalar(rune(min(max(smallInt(g.across(from, to).Num()), 0), unicode.MaxRune)))
	p.Value.Text = p.Value.Text[:start] + wtf8.FromRunes(runes) + p.Value.Text[start+len(text):]
	return true
}

// pickOccurrence returns a random one of the places at which the input's text holds a piece.
func (g *generator) pickOccurrence(piece string, places []space.Place) (chosen space.Place, offset int, found bool) {
	count := 0
	for _, p := range places {
		if !isFreeText(p) && p.Kind != value.Char {
			continue
		}
		for at := 0; at+len(piece) <= len(p.Value.Text); at++ {
			if strings.HasPrefix(p.Value.Text[at:], piece) {
				count++
				if g.OneIn(count) {
					chosen, offset = p, at
				}
			}
		}
	}
	return chosen, offset, count > 0
}

// holderOf returns a character of the input of which a surrogate is one half, as JavaScript reads it.
func holderOf(half rune, places []space.Place) rune {
	for _, p := range places {
		for _, char := range p.Value.Text {
			if high, low := utf16.EncodeRune(char); high == half || low == half {
				return char
			}
		}
	}
	return half
}
