package obligations

import (
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
)

// proofs recognises the statements and loop clauses that cannot change what a body computes.
type proofs struct {
	program *syntax.Program
	decl    *syntax.Decl
	code    map[string]bool // the names that the generated code uses
}

// end returns the index past the proof that starts at a token, or 0 if none does.
func (r proofs) end(i int) int {
	p := r.program
	switch first := p.At(i); first.Text {
	case "invariant", "decreases", "modifies":
		end := p.ExpressionEnd(i + 1)
		if p.At(end).Text == ";" {
			end++
		}
		return end
	case "assert", "assume", "reveal", "hide":
		return r.assertionEnd(i)
	case "ghost":
		return r.declarationEnd(i + 1)
	case "var":
		return r.declarationEnd(i)
	case "label":
		return i + len([]string{"label", "name", ":"})
	case "calc":
		return p.At(r.find(i, "{")).Partner + 1
	case "forall":
		return r.forallEnd(i)
	case "if":
		return r.blockEnd(p.ExpressionEnd(i + 1))
	case "else":
		if p.At(i+1).Text == "if" {
			return r.end(i + 1)
		}
		return r.blockEnd(i + 1)
	case "match":
		return r.blockEnd(r.find(i, "{"))
	}
	if operator := r.find(i, ":=", ":|", ";"); p.At(operator).Text != ";" {
		return r.assignmentEnd(i, operator)
	}
	return r.lemmaCallEnd(i)
}

func (r proofs) find(from int, texts ...string) int {
	return r.program.Find(from, r.decl.Body.End, texts...)
}

// statementEnd passes over the semicolons of let expressions to the one that ends a statement.
func (r proofs) statementEnd(i int) int {
	for {
		i = r.find(i+1, ";", "var", "by")
		switch token := r.program.At(i); token.Text {
		case "var":
			if i = r.statementEnd(i) - 1; i < 0 {
				return 0
			}
		case ";":
			return i + 1
		case "by":
			return r.program.At(i+1).Partner + 1
		default:
			return 0
		}
	}
}

func (r proofs) assertionEnd(i int) int {
	if r.program.At(i+1).Text == ":=" { // a variable named hide
		return 0
	}
	return r.statementEnd(i)
}

func (r proofs) declarationEnd(i int) int {
	if r.program.At(i).Text != "var" {
		return 0
	}
	return r.assignmentEnd(i+1, r.find(i, ":=", ":|", ";"))
}

// assignmentEnd admits only variables that the code knows nothing of, and no call of a method.
func (r proofs) assignmentEnd(i, operator int) int {
	p := r.program
	for at := i; at < operator; at++ {
		switch token := p.At(at); {
		case token.Text == ":":
			_, end := p.TypeAt(at + 1)
			at = end - 1
		case token.Text == ",":
		case !token.IsName() || r.code[token.Text] || p.Lookup(r.decl, token.Text) != nil:
			return 0
		}
	}
	end := r.statementEnd(operator - 1)
	uses := p.Uses(r.decl, syntax.Span{Program: p, Start: operator, End: end})
	if slices.ContainsFunc(uses, func(use syntax.Use) bool { return use.Decl.Kind == syntax.Method }) {
		return 0
	}
	return end
}

func (r proofs) lemmaCallEnd(i int) int {
	p := r.program
	open := r.find(i, "(", "<", ";")
	name := syntax.Span{Program: p, Start: i, End: open}.Compact()
	d := p.Lookup(r.decl, name)
	fromLibrary := d == nil && p.At(i).IsName() && !r.code[p.At(i).Text] && (open == i+1 || strings.HasPrefix(name, "Std."))
	if p.At(open).Text == ";" || !fromLibrary && (d == nil || d.Kind != syntax.Lemma) {
		return 0
	}
	return r.statementEnd(i)
}

// forallEnd trusts the body of a forall with ensures, which Dafny itself keeps from changing state.
func (r proofs) forallEnd(i int) int {
	p := r.program
	at := p.ExpressionEnd(i)
	if p.At(at).Text != "ensures" {
		return r.blockEnd(at)
	}
	for p.At(at).Text == "ensures" {
		at = p.ExpressionEnd(at + 1)
	}
	if p.At(at).Text != "{" {
		return 0
	}
	return p.At(at).Partner + 1
}

// blockEnd admits braces that hold only proofs, and the cases of a match.
func (r proofs) blockEnd(open int) int {
	p := r.program
	if p.At(open).Text != "{" {
		return 0
	}
	closer := p.At(open).Partner
	for i := open + 1; i != closer; {
		next := 0
		switch p.At(i).Text {
		case "case":
			next = r.find(i, "=>") + 1
		case "{":
			next = r.blockEnd(i)
		default:
			next = r.end(i)
		}
		if next <= i || next > closer {
			return 0
		}
		i = next
	}
	return closer + 1
}
