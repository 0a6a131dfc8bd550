package jsvalue

import (
	"fmt"
	"iter"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// surrogateSize is the length of a surrogate in WTF-8.
const surrogateSize = 3

// codePoints yields the code points of WTF-8 text, lone surrogates included.
func codePoints(text string) iter.Seq[rune] {
	return func(yield func(rune) bool) {
		for text != "" {
			r, size := utf8.DecodeRuneInString(text)
			if first, ok := leadingSurrogate(text); ok {
				r, size = first, surrogateSize
				second, _ := leadingSurrogate(text[size:])
				if pair := utf16.DecodeRune(first, second); pair != unicode.ReplacementChar {
					r, size = pair, 2*surrogateSize
				}
			}
			if !yield(r) {
				return
			}
			text = text[size:]
		}
	}
}

func leadingSurrogate(text string) (rune, bool) {
	if len(text) < surrogateSize || text[0] != 0xED || text[1]&0xE0 != 0xA0 || text[2]&0xC0 != 0x80 {
		return 0, false
	}
	return 0xD000 | rune(text[1]&0x3F)<<6 | rune(text[2]&0x3F), true
}

func appendCodePoint(out []byte, r rune) []byte {
	if utf16.IsSurrogate(r) {
		return append(out, 0xED, 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
	}
	return utf8.AppendRune(out, r)
}

// The characters that have a short escape, and the letters of those escapes.
const (
	escaped       = "\"\\\b\f\n\r\t"
	escapeLetters = `"\bfnrt`
)

func appendQuoted(out []byte, text string, verbatim func(rune) bool) []byte {
	out = append(out, '"')
next:
	for r := range codePoints(text) {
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
	for r := range codePoints(text) {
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
