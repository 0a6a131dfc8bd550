package stored

import (
	"cmp"
	"regexp"
	"strings"

	"xcheck/driver/host/dafnytext"
)

// token is a piece of a file that is neither layout nor an ordinary comment.
type token struct {
	text         string
	offset, line int
	startsLine   bool
}

func (t token) isComment() bool {
	return strings.HasPrefix(t.text, "//") || strings.HasPrefix(t.text, "/*")
}

// language finds the tokens of one kind of file.
type language struct {
	// length measures the token or comment at the start of the text. The last token is given.
	length func(text, previous string) int
	// meaningful matches the comments that some tool reads.
	meaningful *regexp.Regexp
}

// scan accepts any text.
func (l language) scan(text string) []token {
	var tokens []token
	previous, line, lastLine := "", 1, 0
	for offset := 0; offset < len(text); {
		length := 1
		if !strings.ContainsRune(" \t\n", rune(text[offset])) {
			length = l.length(text[offset:], previous)
			t := token{text[offset : offset+length], offset, line, line > lastLine}
			if !t.isComment() {
				previous = t.text
			}
			if !t.isComment() || l.meaningful.MatchString(t.text) {
				tokens, lastLine = append(tokens, t), line+strings.Count(t.text, "\n")
			}
		}
		line += strings.Count(text[offset:offset+length], "\n")
		offset += length
	}
	return tokens
}

const (
	lineComment = `//[^\r\n\x{2028}\x{2029}]*`
	quoted      = `"(?:[^"\\\n]|\\.)*"`
	number      = `0[xX][\w]*|\d[\d_]*(?:\.\d[\d_]*)?(?:[eE][-+]?\d+)?n?`
)

var (
	scriptToken = regexp.MustCompile(`(?s)^(?:` + lineComment + `|#![^\n]*|/\*.*?\*/|` + quoted + `|'(?:[^'\\\n]|\\.)*'|\.?(?:` + number + `)|[#\pL_$][\pL\pN\pM_$]*|` +
		`\.\.\.|=>|\+\+|--|\?\.|[=!]==?|(?:>>>|>>|<<|\*\*|&&|\|\||\?\?|[-+*/%&|^<>])=?|.)`)
	regexpLiteral = regexp.MustCompile(`^/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/*\\\[\n])(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\[\n])*/[a-z]*`)
	// After these an expression starts, so that a slash opens a regular expression.
	beforeOperand = regexp.MustCompile(`^(|return|typeof|case|in|of|do|else|void|throw|yield|await|[^\pL\pN_$)\]'"` + "`" + `]+)$`)

	dafnyOperators = regexp.MustCompile(`^[-+*%&|^<>=!:.~]+`)
)

// The languages. TypeScript reads the types in the documentation comments of a JavaScript file.
var (
	typeScript = language{scriptLength, regexp.MustCompile(`//@|^///\s*<|@jsx`)}
	javaScript = language{scriptLength, regexp.MustCompile(`//@|^///\s*<|@jsx|^/\*\*`)}
	dafny      = language{dafnyLength, regexp.MustCompile(`// lsc options:`)}
)

func scriptLength(text, previous string) int {
	if text[0] == '`' {
		return templateLength(text)
	}
	if text[0] == '/' && beforeOperand.MatchString(previous) && regexpLiteral.MatchString(text) {
		return len(regexpLiteral.FindString(text))
	}
	return len(scriptToken.FindString(text))
}

// templateLength measures a template literal with the substitutions in it, and the templates in those.
func templateLength(text string) int {
	var open []byte // backticks and braces
	for i := 0; i < len(text); i++ {
		inText := len(open) > 0 && open[len(open)-1] == '`'
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '`' && inText, c == '}' && !inText:
			open = open[:len(open)-1]
		case c == '`', c == '{' && (!inText || text[i-1] == '$'):
			open = append(open, c)
		}
		if len(open) == 0 {
			return i + 1
		}
	}
	return len(text)
}

// dafnyLength joins adjacent operators and parts a word at a dollar sign, as the stored hashes do.
func dafnyLength(text, _ string) int {
	kind, size, _ := dafnytext.Next(text, false)
	if dollar := strings.IndexByte(text[:size], '$'); kind == dafnytext.Word && dollar >= 0 {
		size = dollar
	}
	return cmp.Or(len(dafnyOperators.FindString(text)), size, 1)
}
