package obligations

import (
	"slices"

	"xcheck/codegen/dafny/syntax"
)

// line is one line of a generated body. lsc never breaks a statement or a clause.
type line struct {
	syntax.Span
	executable bool // it stands for JavaScript, and is no part of a proof
}

func (l line) first() string { return l.Program.At(l.Start).Text }

func executableLines(d *syntax.Decl) []line {
	var lines []line
	p, ghosts := d.Span.Program, map[string]bool{}
	for i := d.Body.Start; i < d.Body.End; {
		l := line{Span: syntax.Span{Program: p, Start: i}}
		for i < d.Body.End && p.At(i).Line == p.At(l.Start).Line {
			i++
		}
		l.End = i
		switch l.first() {
		case "ghost":
			ghosts[p.At(l.Start+2).Text] = true
		case "invariant", "decreases", "assert", "assume":
		default:
			l.executable = !ghosts[l.first()] || p.At(l.Start+1).Text != ":="
		}
		lines = append(lines, l)
	}
	return lines
}

// code yields the indices of the unit's executable tokens.
func (u *Unit) code(yield func(int) bool) {
	for _, l := range u.lines {
		for i := l.Start; l.executable && i < l.End; i++ {
			if !yield(i) {
				return
			}
		}
	}
}

// names returns every name that the unit's code reads or writes.
func (u *Unit) names() map[string]bool {
	names := map[string]bool{}
	for _, param := range slices.Concat(u.generated.Params, u.generated.Results) {
		names[param.Name] = true
	}
	p := u.generated.Span.Program
	for i := range u.code {
		if p.At(i).IsName() && p.At(i-1).Text != "." {
			names[p.At(i).Text] = true
		}
	}
	return names
}

// findCalls errs toward too many callees, since a missed one would go unproved.
func (a *Analysis) findCalls(u *Unit) {
	p := a.generated
	meant := map[int][]*syntax.Decl{}
	for _, use := range p.Uses(u.generated, u.generated.Body) {
		meant[use.At] = append(meant[use.At], use.Decl)
	}
	u.calls = map[int]*Unit{}
	for i := range u.code {
		called := p.At(i).IsName() && p.At(i+1).Text == "("
		if called && len(meant[i]) == 1 && p.At(i-1).Text != "." {
			u.calls[i] = a.byDecl[meant[i][0]]
		}
		if called {
			meant[i] = append(meant[i], p.Lookup(u.generated, p.At(i).Text))
		}
		for _, d := range meant[i] {
			if callee := a.byDecl[d]; callee != nil && !slices.Contains(u.callees, callee) {
				u.callees = append(u.callees, callee)
			}
		}
	}
}
