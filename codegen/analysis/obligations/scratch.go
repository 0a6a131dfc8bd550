package obligations

import (
	"fmt"
	"slices"
	"strings"

	"xcheck/codegen/analysis/facts"
	"xcheck/codegen/dafny/syntax"
	"xcheck/numeric"
)

// scratch is a copy of the model with declarations added beside its units.
type scratch struct {
	*Analysis
	edits []syntax.Edit
	roots []*syntax.Decl
}

func (s *scratch) add(u *Unit, text string) {
	_, end := u.model.Span.Offsets()
	s.edits = append(s.edits, syntax.Edit{From: end, To: end, Text: "\n" + text})
	s.roots = append(s.roots, u.model)
}

func (s *scratch) addTwin(u *Unit, site func(*writer, *site) string, inputs []string) {
	w := &writer{Analysis: s.Analysis, unit: u, site: site, code: map[*syntax.Node]bool{}}
	for _, counterpart := range u.counterparts {
		w.code[counterpart] = true
	}
	s.add(u, w.twin(inputs))
	s.roots = append(s.roots, w.lemmas...)
}

// program parses the copy, with more text at its end.
func (s *scratch) program(appended string) (*syntax.Program, error) {
	program, err := syntax.Parse(s.model() + appended)
	if err != nil {
		return nil, &Refusal{err.Error()}
	}
	program.UseDialect(s.Model.Dialect)
	return program, nil
}

// model leaves out the functions that the roots do not need. One of them may use the standard
// library, which takes Dafny several seconds to load.
func (s *scratch) model() string {
	roots := slices.Clone(s.roots)
	for _, d := range s.Model.Decls {
		if !d.IsCallable() || d.Parent != s.Model.Root {
			roots = append(roots, d)
		}
	}
	needed := s.Model.Reach(roots...)
	edits := slices.Clone(s.edits)
	for _, d := range s.Model.Root.Members {
		from, to := d.Span.Offsets()
		if !slices.Contains(needed, d) {
			edits = append(edits, syntax.Edit{From: from, To: to})
		}
	}
	return syntax.Apply(s.Model.Text, edits)
}

// maxFactors is how many of the model's own literals the lemma on products knows of.
const maxFactors = 24

// preamble defines what twins call. The solver is weak on products of two variables, so a lemma
// gives it linear consequences: where |a| <= c, also |a * b| <= c * |b|, and the converse.
func (s *scratch) preamble() string {
	var factors []numeric.Int
	for power := range safeBits + 1 {
		factors = append(factors, numeric.Pow2(power))
	}
	literals := facts.Literals(s.roots).Ints
	for _, literal := range literals[max(len(literals)-maxFactors, 0):] {
		if literal.Sign() > 0 && !slices.ContainsFunc(factors, literal.Equal) {
			factors = append(factors, literal)
		}
	}
	var text strings.Builder
	fmt.Fprintf(&text, "\nghost predicate @safe(x: int) { -%d <= x <= %[1]d }\n", numeric.MaxSafe)
	text.WriteString(`ghost function @abs(x: int): int { if x < 0 then -x else x }
lemma {:axiom} @product(a: int, b: int)
  ensures a * b == 0 <==> a == 0 || b == 0
  ensures a * b > 0 <==> (a > 0 && b > 0) || (a < 0 && b < 0)
`)
	for _, c := range factors {
		for _, op := range []string{"<=", ">="} {
			fmt.Fprintf(&text, "  ensures (@abs(a) %s %s ==> @abs(a * b) %[1]s %[2]s * @abs(b)) && (@abs(b) %[1]s %[2]s ==> @abs(a * b) %[1]s %[2]s * @abs(a))\n", op, c)
		}
	}
	return strings.ReplaceAll(text.String(), "@", s.prefix)
}

// safeBits is the size of the largest safe integer.
const safeBits = 53
