package typescript

import "strings"

// cursor walks the tokens of a text, comments aside. Copying it saves its position.
type cursor struct {
	text   string
	tokens []Token
	closes []int // for a token that opens a bracket or substitution, the one that closes it; else itself
	at     int
	depth  int // of the type being parsed
}

func newCursor(text string, all []Token) cursor {
	c := cursor{text: text}
	var open []int
	for _, token := range all {
		if token.Kind == Comment {
			continue
		}
		i := len(c.tokens)
		c.tokens, c.closes = append(c.tokens, token), append(c.closes, i)
		bracket := token.Kind == Punctuation
		closing := bracket && strings.Contains(")]}", token.Text) || token.Kind == Template && token.Text[0] == '}'
		opening := bracket && strings.Contains("([{", token.Text) || token.Kind == Template && !endsOperand(token)
		switch {
		case closing && !opening && len(open) > 0:
			c.closes[open[len(open)-1]] = i
			open = open[:len(open)-1]
		case opening && !closing:
			open = append(open, i)
		}
	}
	return c
}

func (c *cursor) peek(ahead int) Token {
	if i := c.at + ahead; 0 <= i && i < len(c.tokens) {
		return c.tokens[i]
	}
	return Token{Offset: len(c.text)}
}

func (c *cursor) done() bool { return c.at >= len(c.tokens) }

func (c *cursor) is(text string) bool { return c.peek(0).Text == text }

// take passes the next token if it is one of the given ones.
func (c *cursor) take(texts ...string) bool {
	for _, text := range texts {
		if c.is(text) {
			c.at++
			return true
		}
	}
	return false
}

// next passes a token, and with an opening bracket all through its partner.
func (c *cursor) next() Token {
	token := c.peek(0)
	if !c.done() {
		c.at = c.closes[c.at] + 1
	}
	return token
}

// enter passes a bracketed group and returns a cursor over its inside.
func (c *cursor) enter() cursor {
	inside := *c
	c.next()
	inside.tokens, inside.at = c.tokens[:max(c.at-1, 0)], inside.at+1
	return inside
}

// startsLine reports whether a line break comes before the next token.
func (c *cursor) startsLine() bool {
	last := c.peek(-1)
	return c.peek(0).Line > last.Line+strings.Count(last.Text, "\n")
}

// since returns the text passed from the token at start.
func (c *cursor) since(start int) string {
	if start >= c.at || c.at > len(c.tokens) {
		return ""
	}
	last := c.peek(-1)
	return c.text[c.tokens[start].Offset : last.Offset+len(last.Text)]
}

var infixWords = setOf("as satisfies in instanceof")

// skipExpression stops at a comma, a semicolon or the start of the next statement.
func (c *cursor) skipExpression() {
	for start := c.at; !c.done() && !c.is(",") && !c.is(";"); {
		token, last := c.peek(0), c.peek(-1)
		ended := endsOperand(last) || last.Text == ">" || last.Text == "!"
		if c.at > start && c.startsLine() && ended && token.Kind == Word && !infixWords[token.Text] {
			return
		}
		if trial := *c; c.is("<") && trial.typeArguments() != nil {
			*c = trial
			continue
		}
		c.next()
	}
}

// skipPast passes everything through the next of the given token.
func (c *cursor) skipPast(text string) {
	for !c.done() && c.next().Text != text {
	}
}
