package search

import (
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode"

	"xcheck/driver/engine/space"
	"xcheck/numeric"
)

// extraRepeats is the most that an open-ended repetition adds to its minimum.
const extraRepeats = 4

// javaScriptOnly matches, from the left, each escape and each construct that Go writes differently.
var javaScriptOnly = regexp.MustCompile(`\\u[0-9a-fA-F]{4}|\\u\{|\\k<\w+>|\\.|\[\^\]|\(\?<?[=!]|[()\[\]]`)

// parsePattern reads the source of a JavaScript regular expression, as nearly as Go can. What a
// pattern looks ahead for becomes part of the text, and what it forbids or refers back to is left out.
func parsePattern(source string) *syntax.Regexp {
	var closers []string
	inClass := false
	translated := javaScriptOnly.ReplaceAllStringFunc(source, func(token string) string {
		switch {
		case token == `\u{`:
			return `\x{`
		case strings.HasPrefix(token, `\u`) && len(token) > 2:
			return `\x{` + token[2:] + `}`
		case token == `\0`:
			return `\x00`
		case strings.HasPrefix(token, `\k<`) || token[0] == '\\' && unicode.IsDigit(rune(token[1])):
			return "(?:)"
		case token[0] == '\\':
			return token
		case token == "[^]" && !inClass:
			return `[\s\S]`
		case inClass || token == "[" || token == "]":
			inClass = !strings.HasSuffix(token, "]")
			return token
		case token == ")" && len(closers) > 0:
			closer := closers[len(closers)-1]
			closers = closers[:len(closers)-1]
			return closer
		case strings.HasSuffix(token, "!"):
			closers = append(closers, "){0}")
			return "(?:"
		case strings.HasSuffix(token, "="):
			closers = append(closers, ")")
			return "(?:"
		}
		closers = append(closers, ")")
		return token
	})
	pattern, _ := syntax.Parse(translated, syntax.Perl) // nil where Go cannot read it
	return pattern
}

// matching appends a text that the pattern matches.
func (g *generator) matching(text []rune, pattern *syntax.Regexp) []rune {
	least, most := 1, 1
	switch pattern.Op {
	case syntax.OpLiteral:
		return append(text, pattern.Rune...)
	case syntax.OpCharClass:
		return g.appendOfClass(text, pattern.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return append(text, g.char())
	case syntax.OpAlternate:
		return g.matching(text, numeric.Pick(g.Random, pattern.Sub))
	case syntax.OpStar:
		least, most = 0, extraRepeats
	case syntax.OpPlus:
		most = 1 + extraRepeats
	case syntax.OpQuest:
		least = 0
	case syntax.OpRepeat:
		least, most = pattern.Min, pattern.Max
		if most < 0 {
			most = least + extraRepeats
		}
	}
	for range g.Between(least, most) {
		for _, part := range pattern.Sub {
			text = g.matching(text, part)
		}
	}
	return text
}

// appendOfClass picks from ranges, given as their first and last characters in turn.
func (g *generator) appendOfClass(text, ranges []rune) []rune {
	if len(ranges) == 0 {
		return text
	}
	at := 2 * g.Below(len(ranges)/2)
	low, high := ranges[at], ranges[at+1]
	// A negated class holds nearly everything, of which printable ASCII is the most telling.
	if low <= '~' && high >= ' ' && high-low > '~'-' ' {
		low, high = max(low, ' '), min(high, '~')
	}
	if g.OneIn(3) { // a class that is wrong is mostly so at an end
		return append(text, scalar(numeric.Pick(g.Random, []rune{low, high})))
	}
	return append(text, scalar(rune(g.Between(int(low), int(high)))))
}

// rematch returns a text that matches a pattern, or nearly does. Where the pattern leaves an end open,
// the text mostly keeps the subject's tokens there, since requires may ask for a whole format.
func (g *generator) rematch(subject, source string, pattern *syntax.Regexp) string {
	text := g.nearly(string(g.matching(nil, pattern)))
	tokens := space.Tokens(subject)
	replaced := min(len(space.Tokens(text)), len(tokens))
	if g.OneIn(4) {
		replaced = 0
	}
	fixesStart, fixesEnd := strings.HasPrefix(source, "^"), strings.HasSuffix(source, "$")
	switch {
	case fixesStart && fixesEnd || g.OneIn(6):
		return text
	case fixesStart || !fixesEnd && g.OneIn(2):
		return text + strings.Join(tokens[replaced:], "")
	}
	return strings.Join(tokens[:len(tokens)-replaced], "") + text
}
