// Package typescript reads from a source what lsc does not tell: its imports, exports, type
// spellings and signatures. It works on tokens, and passes over what it does not understand.
package typescript

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// TokenKind classifies a Token.
type TokenKind uint8

// The kinds of token.
const (
	End  TokenKind = iota // past the last token
	Word                  // an identifier or keyword
	Number
	String
	Template // a template literal, or a piece of one up to or from a substitution
	Regexp
	Punctuation
	Comment
)

// Token is a piece of source text.
type Token struct {
	Kind   TokenKind
	Text   string
	Offset int // in bytes
	Line   int // of its start, from 1
}

var (
	numberPattern = regexp.MustCompile(`^(0[xXoObB][\da-fA-F_]+n?|(\d[\d_]*\.?[\d_]*|\.\d[\d_]*)([eE][+-]?\d+)?n?)`)
	regexpPattern = regexp.MustCompile(`^/(\\.|\[(\\.|[^\]\\\n])*\]|[^/\\\[\n])+/[a-z]*`)
	// A `>` always stands alone, since it may close type arguments.
	operators = []string{"...", "===", "!==", "=>", "==", "!=", "<=", "&&", "||", "??", "++", "--"}
	// After these words an expression starts, so a slash opens a regular expression.
	prefixWords = setOf("return typeof case in of do else void delete throw new yield await instanceof")
)

// Scan splits a source into tokens, comments included. It accepts any text.
func Scan(source string) []Token {
	var (
		tokens []Token
		last   Token  // comments aside
		braces []bool // for each open brace, whether it began a template's substitution
	)
	line := 1
	for offset := 0; offset < len(source); {
		rest := source[offset:]
		first, length := utf8.DecodeRuneInString(rest)
		kind := Punctuation
		switch {
		case unicode.IsSpace(first) || first == '\uFEFF':
			kind = End
		case strings.HasPrefix(rest, "//") || offset == 0 && strings.HasPrefix(rest, "#!"):
			kind, length = Comment, spanUntil(rest, func(r rune) bool { return r == '\n' || r == '\r' })
		case strings.HasPrefix(rest, "/*"):
			_, after, _ := strings.Cut(rest[2:], "*/")
			kind, length = Comment, len(rest)-len(after)
		case first == '"' || first == '\'':
			kind, length = String, quotedLength(rest, rest[:1], "\n")
		case first == '`' || first == '}' && len(braces) > 0 && braces[len(braces)-1]:
			if first == '}' {
				braces = braces[:len(braces)-1]
			}
			kind, length = Template, quotedLength(rest, "`", "${")
			if strings.HasSuffix(rest[:length], "${") {
				braces = append(braces, true)
			}
		case first == '{':
			braces = append(braces, false)
		case first == '}':
			braces = braces[:max(len(braces)-1, 0)]
		case (first == '.' || unicode.IsDigit(first)) && numberPattern.MatchString(rest):
			kind, length = Number, len(numberPattern.FindString(rest))
		case isWordRune(first):
			kind, length = Word, spanUntil(rest, func(r rune) bool { return !isWordRune(r) })
		case first == '/' && !endsOperand(last) && last.Text != "<" && regexpPattern.MatchString(rest):
			kind, length = Regexp, len(regexpPattern.FindString(rest))
		default:
			for _, operator := range operators {
				if strings.HasPrefix(rest, operator) {
					length = len(operator)
					break
				}
			}
		}
		if token := (Token{kind, rest[:length], offset, line}); kind != End {
			tokens = append(tokens, token)
			if kind != Comment {
				last = token
			}
		}
		line += strings.Count(rest[:length], "\n")
		offset += length
	}
	return tokens
}

func isWordRune(r rune) bool {
	return r == '_' || r == '$' || r == '#' || unicode.In(r, unicode.L, unicode.Nd, unicode.Nl, unicode.Mn, unicode.Mc)
}

func spanUntil(text string, stops func(rune) bool) int {
	if length := strings.IndexFunc(text, stops); length >= 0 {
		return length
	}
	return len(text)
}

// quotedLength measures from an opening character through the first unescaped closer.
func quotedLength(text string, closers ...string) int {
	for i := 1; i < len(text); i++ {
		if text[i] == '\\' {
			if i++; strings.HasPrefix(text[i:], "\r\n") {
				i++
			}
			continue
		}
		for _, closer := range closers {
			if strings.HasPrefix(text[i:], closer) {
				return i + len(closer)
			}
		}
	}
	return len(text)
}

// endsOperand reports whether an expression can end with the token.
func endsOperand(t Token) bool {
	switch t.Kind {
	case Word:
		return !prefixWords[t.Text]
	case Template:
		return !strings.HasSuffix(t.Text, "${")
	case Punctuation:
		return t.Text == ")" || t.Text == "]" || t.Text == "}" || t.Text == "++" || t.Text == "--"
	}
	return t.Kind != End
}

var escapePattern = regexp.MustCompile(`(?s)(\\u[\da-fA-F]{4})+|\\(u\{[\da-fA-F]+\}|x[\da-fA-F]{2}|\r\n|.)`)

// Value is what a string literal holds, and the text of any other token.
func (t Token) Value() string {
	if t.Kind != String && t.Kind != Template || len(t.Text) < 2 {
		return t.Text
	}
	return escapePattern.ReplaceAllStringFunc(t.Text[1:len(t.Text)-1], unescape)
}

func unescape(escape string) string {
	body := escape[1:]
	switch {
	case body == "\n" || body == "\r\n":
		return ""
	case strings.HasPrefix(body, "u{") || len(body) == 3 && body[0] == 'x':
		code, _ := strconv.ParseUint(strings.Trim(body[1:], "{}"), 16, 31)
		return string(rune(code))
	case len(body) > 1 && body[0] == 'u':
		var units []uint16
		for _, digits := range strings.Split(escape, `\u`)[1:] {
			unit, _ := strconv.ParseUint(digits, 16, 16)
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	}
	if i := strings.Index("nrtbfv0", body); i >= 0 {
		return "\n\r\t\b\f\v\x00"[i : i+1]
	}
	return body
}

// Float is the value of a number token.
func (t Token) Float() float64 {
	digits := strings.TrimSuffix(strings.ReplaceAll(t.Text, "_", ""), "n")
	if whole, err := strconv.ParseUint(digits, 0, 64); err == nil {
		return float64(whole)
	}
	number, _ := strconv.ParseFloat(digits, 64)
	return number
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for _, word := range strings.Fields(words) {
		set[word] = true
	}
	return set
}
