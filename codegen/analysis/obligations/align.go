package obligations

import (
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
)

// piece is a stretch of a body in the .dfy: a generated line, or proof that was added by hand.
type piece struct {
	line  *line
	proof syntax.Span
}

const differs = "code in the .dfy that differs from what lsc generates, and is more than a proof"

// align checks that the .dfy holds the generated unit with nothing added but specification and
// proof, and splits its body into pieces.
func (a *Analysis) align(u *Unit) string {
	g := u.generated
	m := a.Model.Lookup(nil, g.FullName())
	if m == nil || m.Kind != g.Kind || m.FullName() != g.FullName() || !sameTokens(g.ParamList, m.ParamList) {
		return differs
	}
	u.model = m
	if g.Body.Empty() {
		return ""
	}
	if !m.ByMethod.Empty() {
		return differs
	}
	if slices.ContainsFunc(a.Model.Reach(m), skipsVerification) || a.narrowed {
		return "a model that tells Dafny to skip proofs, with {:verify false} or {:only}"
	}
	for _, clause := range m.Requires() {
		if !containsClause(g.Requires(), clause) {
			u.addedRequires = append(u.addedRequires, syntax.Restore(clause.Compact()))
		}
	}
	names := u.names()
	for _, l := range u.lines {
		if l.first() == "ghost" && names[l.Program.At(l.Start+2).Text] {
			return "a ghost variable that shares its name with a real one"
		}
	}
	matcher := aligner{proofs: proofs{a.Model, m, names}, lines: u.lines, failed: map[[2]int]bool{}}
	if !matcher.match(m.Body.Start, 0) {
		return differs
	}
	u.pieces = matcher.pieces
	return ""
}

func skipsVerification(d *syntax.Decl) bool {
	return slices.ContainsFunc(d.Attributes, func(a syntax.Attribute) bool {
		return strings.EqualFold(a.Name, "verify") && a.Args.Compact() == "false"
	})
}

// usesOnly reports whether the model has Dafny verify some parts alone, and assume the others.
func usesOnly(p *syntax.Program) bool {
	for i, token := range p.Tokens {
		if name := p.At(i + 1).Text; token.Text == "{:" && name == "only" || token.Text == "@" && name == "VerifyOnly" {
			return true
		}
	}
	return false
}

func sameTokens(a, b syntax.Span) bool {
	return slices.EqualFunc(a.Tokens(), b.Tokens(), func(x, y syntax.Token) bool { return x.Text == y.Text })
}

func containsClause(clauses []syntax.Span, clause syntax.Span) bool {
	return slices.ContainsFunc(clauses, func(other syntax.Span) bool { return sameTokens(other, clause) })
}

type aligner struct {
	proofs
	lines  []line
	pieces []piece
	failed map[[2]int]bool
}

// match backtracks, since an added line can look like the next generated one.
func (al *aligner) match(at, next int) bool {
	end := al.decl.Body.End
	if at >= end || next == len(al.lines) || al.failed[[2]int{at, next}] {
		return at == end && next == len(al.lines)
	}
	try := func(p piece, at, next int) bool {
		al.pieces = append(al.pieces, p)
		if al.match(at, next) {
			return true
		}
		al.pieces = al.pieces[:len(al.pieces)-1]
		return false
	}
	l := &al.lines[next]
	past := at + l.End - l.Start
	if past <= end && sameTokens(l.Span, syntax.Span{Program: al.program, Start: at, End: past}) && try(piece{line: l}, past, next+1) {
		return true
	}
	if past = al.end(at); past > at && try(piece{proof: syntax.Span{Program: al.program, Start: at, End: past}}, past, next) {
		return true
	}
	al.failed[[2]int{at, next}] = true
	return false
}
