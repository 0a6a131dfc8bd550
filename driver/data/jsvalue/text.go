package jsvalue

import (
	"fmt"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"xcheck/driver/data/wtf8"
)

// The characters that have a short escape, and the letters of those escapes.
const (
	escaped       = "\"\\\b\f\n\r\t"
	escapeLetters = `"\bfnrt`
)

func appendQuoted(out []byte, text string, verbatim func(rune) bool) []byte {
	out = append(out, '"')
next:
	for _, r := range wtf8.Runes(text) {
		for i, special := range escaped {
			if r == special {
				out = append(out, '\\', escapeLetters[i])
				continue next
			}
		}
		out = appendEscaped(out, r, verbatim)
	}
	return append(out, '"')
}

func appendEscaped(out []byte, r rune, verbatim func(rune) bool) []byte {
	switch {
	case verbatim(r):
		return utf8.AppendRune(out, r)
	case r > 0xFFFF:
		return fmt.Appendf(out, `\u{%x}`, r)
	}
	return fmt.Appendf(out, `\u%04x`, r)
}

func verbatimInJSON(r rune) bool { return r >= ' ' && !utf16.IsSurrogate(r) }

// verbatimInLiteral leaves out combining marks too: with them, different strings look the same.
func verbatimInLiteral(r rune) bool {
	return unicode.IsPrint(r) && !unicode.In(r, unicode.Mn, unicode.Me, unicode.Other_Default_Ignorable_Code_Point)
}

// verbatimInProse keeps the joiners, on which emoji and several scripts depend.
func verbatimInProse(r rune) bool { return unicode.IsGraphic(r) || unicode.Is(unicode.Join_Control, r) }

// Quote returns WTF-8 text as a JavaScript string literal in which every character can be seen.
func Quote(text string) string { return string(appendQuoted(nil, text, verbatimInLiteral)) }

// Printable returns WTF-8 text as one line that is safe on a terminal: control, bidirectional
// and other invisible characters become JavaScript escapes.
func Printable(text string) string {
	var out []byte
	for _, r := range wtf8.Runes(text) {
		switch r {
		case '\n':
			out = append(out, `\n`...)
		case '\t':
			out = append(out, `\t`...)
		default:
			out = appendEscaped(out, r, verbatimInProse)
		}
	}
	return string(out)
}
