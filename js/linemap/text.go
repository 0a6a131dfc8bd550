package linemap

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// text is a file in lines, which for JavaScript and source maps end at LF, CR, CRLF, U+2028 or U+2029.
type text struct {
	content string
	lines   []line
}

type line struct {
	start, end int // in bytes, without the terminator
	width      int // in UTF-16 units, as columns count
}

var lineEnd = regexp.MustCompile("\r\n|[\n\r\u2028\u2029]")

func withoutMark(content []byte) []byte { return bytes.TrimPrefix(content, []byte("\uFEFF")) }

func newText(content []byte) *text {
	t, start := &text{content: string(withoutMark(content))}, 0
	for _, end := range append(lineEnd.FindAllStringIndex(t.content, -1), []int{len(t.content), 0}) {
		width := 0
		for _, character := range t.content[start:end[0]] {
			width += utf16.RuneLen(character)
		}
		t.lines, start = append(t.lines, line{start, end[0], width}), end[1]
	}
	return t
}

func (t *text) has(p position) bool { return p.line < len(t.lines) && p.column < t.lines[p.line].width }

// from returns the rest of a line from a position that the text has.
func (t *text) from(p position) string {
	l := t.lines[p.line]
	rest := t.content[l.start:l.end]
	if l.width == len(rest) {
		return rest[p.column:]
	}
	for column := 0; column < p.column; {
		character, size := utf8.DecodeRuneInString(rest)
		rest, column = rest[size:], column+utf16.RuneLen(character)
	}
	return rest
}

// idle matches a token that does nothing of its own, and so is neither reached nor unreached.
var idle = regexp.MustCompile(`^([{}\]);,:]|//|/\*|(else|catch|finally|case|default)\b|$)`)

// codeAt returns the offset of the token at a position, unless it is idle.
func (t *text) codeAt(p position) (offset int, ok bool) {
	if !t.has(p) {
		return 0, false
	}
	rest := strings.TrimLeft(t.from(p), " \t(")
	return t.lines[p.line].end - len(rest), !idle.MatchString(rest)
}
