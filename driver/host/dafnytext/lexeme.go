// Package dafnytext finds the lexemes of Dafny. The parser reads them, and so does a run, to tell an edit
// of a model from a change of its layout.
package dafnytext

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// longSymbols has each symbol before its own prefixes.
var longSymbols = []string{
	"<==>", "==>", "<==", "-->", "...", "{:", ":=", ":|", ":-", "::", "..", "==", "!=", "<=", ">=",
	"&&", "||", "=>", "->", "~>",
}

var (
	charLiteral   = regexp.MustCompile(`^'(?:[^'\\\n]|\\['"\\0nrt]|\\u[0-9a-fA-F]{4}|\\U\{[0-9a-fA-F_]+\})'`)
	numberLiteral = regexp.MustCompile(`^(?:0x[0-9a-fA-F_]+|[0-9][0-9_]*(?:\.[0-9][0-9_]*)?)`)
	stringLiteral = regexp.MustCompile(`^(?:"(?:[^"\\\n]|\\.)*"|@"(?:[^"]|"")*")`)
)

// Kind classifies a lexeme.
type Kind uint8

// The kinds.
const (
	End         Kind = iota // no token: white space, a comment, or what lies past the last token
	Word                    // an identifier or a keyword; primes and ? are part of it
	Number                  // decimal, hexadecimal or real
	String                  // with its quotes, and the @ of a verbatim string
	Char                    // with its quotes
	Punctuation             // an operator or a bracket; "{:" and "!in" are one, while ">>", "!!" and "<-" are two
)

// Next measures the lexeme that starts rest. With a problem, its size is 0.
func Next(rest string, afterDot bool) (kind Kind, size int, problem string) {
	first, width := utf8.DecodeRuneInString(rest)
	switch {
	case unicode.IsSpace(first):
		return End, width, ""
	case strings.HasPrefix(rest, "//"):
		comment, _, _ := strings.Cut(rest, "\n")
		return End, len(comment), ""
	case strings.HasPrefix(rest, "/*"):
		return End, cmp.Or(commentSize(rest), len(rest)), ""
	case first == '"' || strings.HasPrefix(rest, `@"`):
		size = len(stringLiteral.FindString(rest))
		if size == 0 {
			return End, 0, "this string is never closed"
		}
		return String, size, ""
	case '0' <= first && first <= '9':
		number := numberLiteral.FindString(rest)
		if afterDot { // pair.0.1 selects twice
			number, _, _ = strings.Cut(number, ".")
		}
		return Number, len(number), ""
	case first == '\'' && charLiteral.MatchString(rest):
		return Char, len(charLiteral.FindString(rest)), ""
	case inWord(first):
		return Word, wordSize(rest), ""
	case strings.HasPrefix(rest, "!in") && wordSize(rest[1:]) == len("in"):
		return Punctuation, len("!in"), ""
	}
	for _, symbol := range longSymbols {
		if strings.HasPrefix(rest, symbol) {
			return Punctuation, len(symbol), ""
		}
	}
	return Punctuation, width, ""
}

// WithoutOpenComment drops a comment that is never closed from text that holds no token. Dafny lets
// it run to the end of its file, and it must not run on into what is joined to that file.
func WithoutOpenComment(text string) string {
	for at := 0; at < len(text); {
		if strings.HasPrefix(text[at:], "/*") && commentSize(text[at:]) == 0 {
			return text[:at]
		}
		_, size, _ := Next(text[at:], false)
		at += max(size, 1)
	}
	return text
}

// commentSize is 0 for a comment that is never closed.
func commentSize(rest string) int {
	depth := 0
	for at := 0; at+1 < len(rest); at++ {
		switch rest[at : at+2] {
		case "/*":
			depth++
			at++
		case "*/":
			depth--
			at++
			if depth == 0 {
				return at + 1
			}
		}
	}
	return 0
}

func wordSize(rest string) int {
	size := strings.IndexFunc(rest, func(r rune) bool { return !inWord(r) })
	if size >= 0 {
		return size
	}
	return len(rest)
}

// inWord admits the characters of JavaScript's identifiers too, so that Sanitize can find them.
func inWord(r rune) bool {
	return r == '_' || r == '\'' || r == '?' || r == '$' || unicode.In(r, unicode.L, unicode.Nd, unicode.Nl, unicode.M, unicode.Pc)
}
