package render

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
)

// minMarkedLength spares the reader a mark under values that are taken in at a glance.
const minMarkedLength = 8

// marked is a line of text with one part to look at, which may be empty.
type marked struct{ Before, Mark, After string }

func (m marked) String() string { return m.Before + m.Mark + m.After }

// contrast splits two values where their texts first differ. That place is marked when it is the
// difference that was found, and not, say, a key that comes in another order.
func contrast(values [2]string, difference *report.Difference) (sides [2]marked) {
	texts := [2][]rune{[]rune(jsvalue.Printable(values[0])), []rune(jsvalue.Printable(values[1]))}
	shorter := min(len(texts[0]), len(texts[1]))
	start, common := 0, 0
	for start < shorter && texts[0][start] == texts[1][start] {
		start++
	}
	for start+common < shorter && texts[0][len(texts[0])-1-common] == texts[1][len(texts[1])-1-common] {
		common++
	}
	for i, text := range texts {
		from, to := start, start
		if difference != nil && len(text) >= minMarkedLength {
			part := []rune([2]string{difference.Model, difference.Runtime}[i])
			if slices.Equal(part, text) && start > 0 {
				to = len(text) - common
			} else if at := covering(text, part, start); at >= 0 && len(part) < len(text) {
				from, to = at, at+len(part)
			}
		}
		sides[i] = marked{string(text[:from]), string(text[from:to]), string(text[to:])}
	}
	return sides
}

// covering returns where part occurs in text so as to touch the position, or -1.
func covering(text, part []rune, position int) int {
	for at := max(position-len(part), 0); at <= position && at+len(part) <= len(text); at++ {
		if slices.Equal(text[at:at+len(part)], part) {
			return at
		}
	}
	return -1
}

// cut shortens the text to about limit characters around the mark. A limit of 0 keeps it whole.
func (m marked) cut(limit int) marked {
	before, mark, after := []rune(m.Before), []rune(m.Mark), []rune(m.After)
	if limit == 0 || len(before)+len(mark)+len(after) <= limit {
		return m
	}
	keep := limit / 2
	if len(before) > keep {
		before = append([]rune("…"), before[len(before)-keep:]...)
	}
	room := limit - len(before)
	switch {
	case len(mark) > room:
		mark, after = mark[:room], []rune("…")
	case len(mark)+len(after) > room:
		after = append(after[:room-len(mark)], '…')
	}
	return marked{string(before), string(mark), string(after)}
}

// columns is the width of text on a terminal.
func columns(text string) int {
	total := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			total += 2
		case !unicode.Is(unicode.Mn, r):
			total++
		}
	}
	return total
}

func padding(text string, to int) string { return strings.Repeat(" ", max(to-columns(text), 0)) }
