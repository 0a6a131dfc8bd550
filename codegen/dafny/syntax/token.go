// Package syntax reads a Dafny program.
//
// A Program is a tree of declarations (Decl), whose clauses and bodies are trees of expressions and
// statements (Node). Each name is tied to the variable or the declarations that it may mean. The
// package infers no types and admits more than Dafny does, which stays the judge of what is valid.
package syntax

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"xcheck/driver/host/dafnytext"
)

// Limits that keep a damaged file from exhausting memory or the stack.
const (
	MaxSize  = 16 << 20 // bytes of a program, with all that it includes
	MaxDepth = 1000     // nesting of brackets, and of types
)

// The kinds of token.
const (
	End         = dafnytext.End
	Word        = dafnytext.Word
	Number      = dafnytext.Number
	String      = dafnytext.String
	Char        = dafnytext.Char
	Punctuation = dafnytext.Punctuation
)

// Token is one lexeme. Comments and white space make none.
type Token struct {
	Kind   dafnytext.Kind
	Text   string
	Offset int // in bytes, into Program.Text
	Line   int // from 1, in Program.Text
	// Partner is the index of the matching bracket, for a bracket.
	Partner int
}

// EndOffset is the offset just past the token.
func (t Token) EndOffset() int { return t.Offset + len(t.Text) }

// IsArithmetic reports whether an operator is +, - or *: those that can make an integer larger.
func IsArithmetic(op string) bool { return op == "+" || op == "-" || op == "*" }

// Opens reports whether the token is an opening bracket.
func (t Token) Opens() bool { return t.Kind == Punctuation && closers[t.Text] != "" }

// Closes reports whether the token is a closing bracket.
func (t Token) Closes() bool { return t.Text == ")" || t.Text == "]" || t.Text == "}" }

// IsName reports whether the token is an identifier.
func (t Token) IsName() bool { return t.Kind == Word && !keywords[t.Text] }

var closers = map[string]string{"(": ")", "[": "]", "{": "}", "{:": "}"}

var keywords = wordSet(`abstract allocated array array? as assert assume bool break by calc case char class
	codatatype const constructor continue datatype decreases else ensures exists expect export extends false
	for forall fresh function ghost if imap import in include int invariant is iset iterator label lemma map
	match method modifies modify module multiset nameonly nat new newtype null object object? old opaque
	opened ORDINAL predicate print provides reads real refines requires return returns reveals seq set
	static string then this trait true twostate type unchanged var while witness yield yields`)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for _, word := range strings.Fields(words) {
		set[word] = true
	}
	return set
}

// Span is the tokens from Start up to End. The zero Span is empty.
type Span struct {
	Program    *Program
	Start, End int
}

// Empty reports whether the span has no token.
func (s Span) Empty() bool { return s.Start >= s.End }

// Holds reports whether another span lies inside this one.
func (s Span) Holds(other Span) bool {
	return s.Start <= other.Start && other.End <= s.End && !s.Empty()
}

// Tokens returns the span's tokens. Their Partner counts from the start of the program.
func (s Span) Tokens() []Token {
	if s.Empty() {
		return nil
	}
	return s.Program.Tokens[s.Start:s.End]
}

// Offsets returns the bytes of Program.Text that the span covers.
func (s Span) Offsets() (from, to int) {
	if s.Empty() {
		return 0, 0
	}
	return s.Program.Tokens[s.Start].Offset, s.Program.Tokens[s.End-1].EndOffset()
}

// Text returns the span as written, with the comments and line breaks between its tokens.
func (s Span) Text() string {
	if s.Empty() {
		return ""
	}
	from, to := s.Offsets()
	return s.Program.Text[from:to]
}

// Compact returns the span without comments, and with one space for each gap between tokens.
func (s Span) Compact() string { return s.Replace(nil) }

// Replacement is text that takes the place of a span, or goes before an empty one.
type Replacement struct {
	Span Span
	Text string
}

// Replace is Compact with replacements that lie inside the span and do not overlap.
func (s Span) Replace(replacements []Replacement) string {
	replacements = slices.SortedStableFunc(slices.Values(replacements), func(a, b Replacement) int {
		return cmp.Or(a.Span.Start-b.Span.Start, a.Span.End-b.Span.End)
	})
	var text strings.Builder
	for i := s.Start; i < s.End; {
		if i > s.Start && s.Program.At(i-1).EndOffset() < s.Program.At(i).Offset {
			text.WriteByte(' ')
		}
		if len(replacements) > 0 && replacements[0].Span.Start == i {
			text.WriteString(replacements[0].Text)
			i, replacements = replacements[0].Span.End, replacements[1:]
			continue
		}
		text.WriteString(s.Program.At(i).Text)
		i++
	}
	return text.String()
}

// TokenSpan returns the span of the one token at an index.
func (p *Program) TokenSpan(index int) Span { return Span{p, index, index + 1} }

// Lines returns the lines of Program.Text on which the first and the last token start.
func (s Span) Lines() (first, last int) {
	if s.Empty() {
		return 0, 0
	}
	return s.Program.Tokens[s.Start].Line, s.Program.Tokens[s.End-1].Line
}

// Inner returns the span without its first and last token, such as the braces of a body.
func (s Span) Inner() Span { return Span{s.Program, s.Start + 1, s.End - 1} }

// SyntaxError is text that could not be read.
type SyntaxError struct {
	Path    string // empty from Parse
	Line    int
	Message string
	// PastLimit is set where the text may be valid, and nests too deeply.
	PastLimit bool
}

func (e *SyntaxError) Error() string {
	if e.Path == "" {
		return fmt.Sprintf("line %d: %s", e.Line, e.Message)
	}
	return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Message)
}
