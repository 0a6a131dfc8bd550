package tree

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2/js"

	"xcheck/driver/data/wtf8"
	"xcheck/numeric"
)

var (
	wholeNumber = regexp.MustCompile(`^(0|[1-9][0-9]{0,14})$`)
	legacyOctal = regexp.MustCompile(`^0[0-9]`)
)

func (r *reader) literal(e js.LiteralExpr) *Node {
	text := string(e.Data)
	if text == "this" && r.isInCommonWrapper() {
		return r.name(text)
	}
	r.seek(text)
	switch {
	case js.IsNumeric(e.TokenType):
		return r.number(strings.ReplaceAll(text, "_", ""))
	case e.TokenType == js.StringToken:
		return r.text(text[1 : len(text)-1])
	case e.TokenType == js.RegExpToken:
		return r.node(Pattern, text)
	case text == "this" && !r.isStrict && r.classes == 0: // which is `exports`, in a call such as exports.f()
		return &Node{Kind: Keyword, Text: text, Offset: r.last, Variable: r.module.Common[2]}
	case text == "true", text == "false", text == "null", text == "this":
		return r.node(Keyword, text)
	}
	return r.other("`" + text + "`")
}

func (r *reader) number(text string) *Node {
	digits, isBig := strings.CutSuffix(text, "n")
	whole, isWhole := new(big.Int).SetString(digits, 0)
	fraction, err := strconv.ParseFloat(digits, 64)
	n := r.node(Number, "")
	switch {
	case legacyOctal.MatchString(text), !isWhole && (isBig || err != nil):
		return r.other("the number " + text)
	case isBig:
		n.Kind, n.BigInt = BigInt, numeric.IntOfBig(whole)
	case isWhole:
		n.Number, _ = numeric.IntOfBig(whole).Double()
	default:
		n.Number = fraction
	}
	return n
}

func (r *reader) text(written string) *Node {
	text, isValid := unescape(written)
	if !isValid {
		return r.other("an octal or broken escape")
	}
	return r.node(String, text)
}

func (r *reader) template(e *js.TemplateExpr) *Node {
	var tag *Node
	if e.Tag != nil {
		tag = r.expression(e.Tag)
	}
	piece := func(token []byte, closer string) *Node {
		r.seek(string(token))
		lines := strings.NewReplacer("\r\n", "\n", "\r", "\n")
		return r.text(lines.Replace(string(token[1 : len(token)-len(closer)])))
	}
	var kids []*Node
	for _, part := range e.List {
		kids = append(kids, piece(part.Value, "${"), r.expression(part.Expr))
	}
	n := r.node(Template, "", append(kids, piece(e.Tail, "`"))...)
	if tag != nil {
		return r.other("a tagged template", r.node(Call, "", tag, n))
	}
	return n
}

var (
	codeEscape   = regexp.MustCompile(`^(?:x([[:xdigit:]]{2})|u([[:xdigit:]]{4})|u\{([[:xdigit:]]+)\})`)
	octalEscape  = regexp.MustCompile(`^(?:[1-9]|0[0-9])`)
	namedEscapes = map[rune]rune{'n': '\n', 't': '\t', 'r': '\r', 'b': '\b', 'f': '\f', 'v': '\v', '0': 0}
)

// unescape returns the value, in WTF-8, of what stands between a string's quotes.
func unescape(written string) (text string, isValid bool) {
	var value []byte
	for {
		plain, rest, hasEscape := strings.Cut(written, `\`)
		value = append(value, plain...)
		if !hasEscape {
			return string(value), true
		}
		char, size := utf8.DecodeRuneInString(rest)
		named, isNamed := namedEscapes[char]
		switch code := codeEscape.FindStringSubmatch(rest); {
		case code != nil:
			point, err := strconv.ParseInt(code[1]+code[2]+code[3], 16, 32)
			if err != nil || point > unicode.MaxRune {
				return "", false
			}
			value, size = wtf8.AppendRune(value, rune(point)), len(code[0])
		case char == 'x', char == 'u', octalEscape.MatchString(rest):
			return "", false
		case isNamed:
			value = append(value, byte(named))
		case strings.HasPrefix(rest, "\r\n"):
			size = 2
		case !strings.ContainsRune("\n\r\u2028\u2029", char): // those only continue the line
			value = utf8.AppendRune(value, char)
		}
		written = rest[size:]
	}
}
