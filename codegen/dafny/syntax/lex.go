package syntax

import (
	"fmt"
	"strings"

	"xcheck/driver/host/dafnytext"
)

// scan splits text into tokens. On an error it also returns those that came before.
func scan(text string) ([]Token, error) {
	var tokens []Token
	line := 1
	for at := 0; at < len(text); {
		afterDot := len(tokens) > 0 && tokens[len(tokens)-1].Text == "."
		kind, size, problem := dafnytext.Next(text[at:], afterDot)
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
