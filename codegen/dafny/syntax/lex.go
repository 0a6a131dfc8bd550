package syntax

import (
	"cmp"
	"fmt"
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

// scan splits text into tokens. On an error it also returns those that came before.
func scan(text string) ([]Token, error) {
	var tokens []Token
	line := 1
	for at := 0; at < len(text); {
		afterDot := len(tokens) > 0 && tokens[len(tokens)-1].Text == "."
		kind, size, problem := lexeme(text[at:], afterDot)
		if problem != "" {
			return tokens, &SyntaxError{Line: line, Message: problem}
		}
		if kind != End {
			tokens = append(tokens, Token{Kind: kind, Text: text[at : at+size], Offset: at, Line: line})
		}
		line += strings.Count(text[at:at+size], "\n")
		at += size
	}
	return tokens, nil
}

// lexeme measures what starts rest. The kind is End for white space and comments.
func lexeme(rest string, afterDot bool) (kind TokenKind, size int, problem string) {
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

// withoutOpenComment drops a comment that is never closed from text that holds no token. Dafny lets
// it run to the end of its file, and it must not run on into what is joined to that file.
func withoutOpenComment(text string) string {
	for at := 0; at < len(text); {
		if strings.HasPrefix(text[at:], "/*") && commentSize(text[at:]) == 0 {
			return text[:at]
		}
		_, size, _ := lexeme(text[at:], false)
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

// pairBrackets sets the Partner of every bracket.
func pairBrackets(tokens []Token) error {
	var open []int
	for i, token := range tokens {
		switch {
		case token.Opens():
			open = append(open, i)
			if len(open) > MaxDepth {
				return &SyntaxError{Line: token.Line, Message: fmt.Sprintf("brackets nest deeper than the limit of %d", MaxDepth), PastLimit: true}
			}
		case token.Closes():
			if len(open) == 0 || closers[tokens[open[len(open)-1]].Text] != token.Text {
				return &SyntaxError{Line: token.Line, Message: fmt.Sprintf("this %q closes nothing", token.Text)}
			}
			partner := open[len(open)-1]
			open = open[:len(open)-1]
			tokens[i].Partner, tokens[partner].Partner = partner, i
		}
	}
	if len(open) > 0 {
		token := tokens[open[len(open)-1]]
		return &SyntaxError{Line: token.Line, Message: fmt.Sprintf("this %q is never closed", token.Text)}
	}
	return nil
}
