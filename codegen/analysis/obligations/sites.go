package obligations

import (
	"fmt"
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
	"xcheck/numeric"
)

// site is one `(L op R)`, the form in which lsc writes every binary operation of the source.
type site struct {
	syntax.Span
	unit     *Unit
	id       int
	operator int  // the index of its token
	integer  bool // set by Type
}

func (s *site) op() string       { return s.Program.At(s.operator).Text }
func (s *site) arithmetic() bool { return syntax.IsArithmetic(s.op()) }
func (s *site) left() syntax.Span {
	return syntax.Span{Program: s.Program, Start: s.Start + 1, End: s.operator}
}
func (s *site) right() syntax.Span {
	return syntax.Span{Program: s.Program, Start: s.operator + 1, End: s.End - 1}
}

var siteOperators = []string{"+", "-", "*", "/", "%", "<", "<=", ">", ">="}

// operandEnd returns the index past the operand that starts at a token: a name, literal, length or
// bracket, with the selections, subscripts and arguments after it.
func operandEnd(p *syntax.Program, i int) int {
	for {
		switch token := p.At(i); {
		case token.Opens():
			i = token.Partner + 1
		case token.IsName() || token.Kind == syntax.Number || token.Kind == syntax.String ||
			slices.Contains([]string{".", "this", "seq", "map"}, token.Text):
			i++
		default:
			return i
		}
	}
}

// lengthEnd returns the index past the |x| that starts at a token, or 0.
func lengthEnd(p *syntax.Program, i int) int {
	before := p.At(i - 1)
	if p.At(i).Text != "|" || before.Line == p.At(i).Line && (before.IsName() || before.Closes() || before.Kind == syntax.String || before.Kind == syntax.Number) {
		return 0
	}
	if end := operandEnd(p, i+1); end > i+1 && p.At(end).Text == "|" {
		return end + 1
	}
	return 0
}

// isSign tells the minus of a negative literal from a subtraction, which lsc sets between spaces.
// It also takes |s|-2, lsc's position from the end, which stays between -2 and |s|.
func isSign(p *syntax.Program, i int) bool {
	return p.At(i).Text == "-" && p.At(i+1).Kind == syntax.Number && p.At(i).EndOffset() == p.At(i+1).Offset
}

func siteAt(p *syntax.Program, open int) *site {
	operand := func(i int) int {
		if isSign(p, i) {
			return i + 2
		}
		return max(lengthEnd(p, i), operandEnd(p, i))
	}
	if p.At(open).Text != "(" {
		return nil
	}
	operator, closer := operand(open+1), p.At(open).Partner
	if operator == open+1 || !slices.Contains(siteOperators, p.At(operator).Text) || operand(operator+1) != closer {
		return nil
	}
	return &site{Span: syntax.Span{Program: p, Start: open, End: closer + 1}, operator: operator}
}

// findSites accounts for every + - * in the unit's code, or says which it cannot.
func (a *Analysis) findSites(u *Unit) string {
	p := a.generated
	u.sites = map[int]*site{}
	accounted := map[int]bool{}
	for _, l := range u.lines {
		if isLoopStep(l) {
			accounted[l.Start+3] = true
		}
	}
	for i := range u.code {
		token, before := p.At(i), p.At(i-1)
		if s := siteAt(p, i); s != nil {
			s.unit, s.id = u, len(a.sites)
			u.sites[i], a.sites, accounted[s.operator] = s, append(a.sites, s), true
		}
		negation := isSign(p, i) || token.Text == "-" && before.Text == "("
		switch {
		case token.Text == "*" && !accounted[i]:
			return "a value that the model leaves open (havoc)"
		case syntax.IsArithmetic(token.Text) && !accounted[i] && !negation:
			return "arithmetic in a form that lsc is not known to write"
		case token.Text == "real" || token.Kind == syntax.Number && strings.Contains(token.Text, "."):
			return realArithmetic
		case token.Kind == syntax.Number:
			if n, ok := numeric.ParseInt(token.Text); !ok || !n.IsSafe() {
				return fmt.Sprintf("the literal %.40s, which is no safe integer", token.Text)
			}
		}
	}
	return ""
}

const realArithmetic = "arithmetic on fractions"

// isLoopStep recognises the `i := i + 1;` that lsc adds to a for-of loop, and JavaScript never computes.
func isLoopStep(l line) bool {
	return l.Compact() == fmt.Sprintf("%s := %[1]s + 1;", l.first())
}
