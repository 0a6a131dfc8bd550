package syntax

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"xcheck/driver/host/dafnytext"
)

// Sanitize drops a byte-order mark and an unclosed comment, reads CRLF as LF, and passes every
// identifier through SanitizeName. Strings and other comments stay as they are, and so does every line's number.
func Sanitize(text string) string {
	text = strings.ReplaceAll(strings.TrimLeft(text, "\uFEFF"), "\r\n", "\n")
	tokens, _ := scan(text) // Parse reports the error
	var edits []Edit
	end := 0
	for _, token := range tokens {
		end = token.EndOffset()
		if token.Kind != Word {
			continue
		}
		name := SanitizeName(token.Text)
		if name != token.Text {
			edits = append(edits, Edit{token.Offset, end, name})
		}
		if strings.HasSuffix(name, "__") {
			symbol := symbolSuffix.FindString(text[end:])
			edits = append(edits, Edit{end, end + len(symbol), strings.ReplaceAll(symbol, "@", "Ux0040_")})
		}
	}
	return Apply(text[:end]+dafnytext.WithoutOpenComment(text[end:]), edits)
}

// symbolSuffix matches the end of i__@iterator@13, which is what lsc calls a property that has a symbol for its key.
var symbolSuffix = regexp.MustCompile(`^@[A-Za-z0-9_]+(@\d+)?`)

// SanitizeName spells out the characters that JavaScript allows in a name and Dafny does not:
// "$el" becomes "Ux0024_el".
func SanitizeName(name string) string {
	var spelled strings.Builder
	for _, r := range name {
		if r == '$' || r >= utf8.RuneSelf {
			fmt.Fprintf(&spelled, "Ux%04X_", r)
		} else {
			spelled.WriteRune(r)
		}
	}
	return spelled.String()
}

var spelledOut = regexp.MustCompile(`Ux[0-9A-F]{4,5}_`)

// Restore undoes SanitizeName throughout text that is meant for people.
func Restore(text string) string {
	return spelledOut.ReplaceAllStringFunc(text, func(match string) string {
		code, _ := strconv.ParseInt(match[2:len(match)-1], 16, 32) // the pattern admits only digits
		return string(rune(code))
	})
}

// Edit replaces the bytes from From up to To.
type Edit struct {
	From, To int
	Text     string
}

// Apply makes edits that do not overlap. Insertions at one offset keep their order.
func Apply(text string, edits []Edit) string {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(a.From-b.From, a.To-b.To) })
	var out strings.Builder
	at := 0
	for _, edit := range edits {
		out.WriteString(text[at:edit.From])
		out.WriteString(edit.Text)
		at = edit.To
	}
	out.WriteString(text[at:])
	return out.String()
}

var escape = regexp.MustCompile(`(?:\\u[0-9a-fA-F]{4})+|\\U\{[0-9a-fA-F_]+\}|\\.`)

// Unquote returns the value of a String or Char token.
func (t Token) Unquote() string {
	if t.Text[0] == '@' {
		return strings.ReplaceAll(t.Text[2:len(t.Text)-1], `""`, `"`)
	}
	return escape.ReplaceAllStringFunc(t.Text[1:len(t.Text)-1], unescape)
}

func unescape(match string) string {
	switch {
	case len(match) > 2 && match[1] == 'u':
		var units []uint16
		for _, digits := range strings.Split(match, `\u`)[1:] {
			unit, _ := strconv.ParseUint(digits, 16, 16) // the pattern admits only four digits
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	case len(match) > 2 && match[1] == 'U':
		code, err := strconv.ParseInt(strings.ReplaceAll(match[3:len(match)-1], "_", ""), 16, 32)
		if err != nil {
			return string(utf8.RuneError)
		}
		return string(rune(code))
	}
	i := strings.Index("0nrt", match[1:])
	if i >= 0 {
		return "\x00\n\r\t"[i : i+1]
	}
	return match[1:]
}
