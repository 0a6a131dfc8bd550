package contract

import (
	"fmt"
	"slices"
	"strings"

	"xcheck/codegen/source/lsc"
)

// term is a multiple of an expression, or a constant when it has none.
type term struct {
	factor float64
	atom   *lsc.Expr
}

// terms spreads factor × e into a sum.
func terms(e *lsc.Expr, factor float64) []term {
	constant := func(e *lsc.Expr) (float64, bool) {
		number, ok := e.Value.Number()
		return number, ok && e.Kind == "num"
	}
	if number, ok := constant(e); ok {
		return []term{{factor: factor * number}}
	}
	switch {
	case e.Kind == "unop" && e.Op == "-":
		return terms(e.Expr, -factor)
	case e.Op == "+":
		return append(terms(e.Left, factor), terms(e.Right, factor)...)
	case e.Op == "-":
		return append(terms(e.Left, factor), terms(e.Right, -factor)...)
	case e.Op == "*":
		if number, ok := constant(e.Left); ok {
			return terms(e.Right, factor*number)
		}
		if number, ok := constant(e.Right); ok {
			return terms(e.Left, factor*number)
		}
	}
	return []term{{factor, e}}
}

// inequalities lists sums that a fact makes at most zero. A strict comparison counts as a weak
// one, which stays true when a bound is a fraction.
func (s *search) inequalities(f fact) [][]term {
	if f.Kind != "binop" || !s.is(f.Left, "int", "nat", "real", "unknown") || !s.is(f.Right, "int", "nat", "real", "unknown") {
		return nil
	}
	below, above := append(terms(f.Left, 1), terms(f.Right, -1)...), append(terms(f.Left, -1), terms(f.Right, 1)...)
	if !f.truth {
		below, above = above, below
	}
	switch {
	case f.Op == "<" || f.Op == "<=":
		return [][]term{below}
	case f.Op == ">" || f.Op == ">=":
		return [][]term{above}
	case f.Op == "===" && f.truth || f.Op == "!==" && !f.truth:
		return [][]term{below, above}
	}
	return nil
}

// interval lists the integers between the bounds that the facts set, or returns "" if one is missing.
func (s *search) interval(facts []fact) string {
	name := s.quantifier.Var
	if kind := s.hidden[name].Kind; kind != "int" && kind != "nat" {
		return ""
	}
	var sums [][]term
	for _, f := range facts {
		sums = append(sums, s.inequalities(f)...)
	}
	low, high := s.bound(sums, name, -1, nil), s.bound(sums, name, 1, nil)
	if low == "" || high == "" {
		return ""
	}
	return support("range", low, high)
}

// bound writes the upper (side 1) or lower (side -1) bound of a hidden variable, or "". It goes
// through other hidden variables, as from i < j and j < n, but never back to one on its path.
func (s *search) bound(sums [][]term, name string, side float64, path []string) string {
	if slices.Contains(path, name) {
		return ""
	}
	var bounds []string
	if side < 0 && s.hidden[name].Kind == "nat" {
		bounds = []string{"0"}
	}
	for _, sum := range sums {
		if bound := s.solve(sums, sum, name, side, append(path, name)); bound != "" && !slices.Contains(bounds, bound) {
			bounds = append(bounds, bound)
		}
	}
	switch {
	case len(bounds) <= 1:
		return strings.Join(bounds, "")
	case side > 0:
		return "Math.min(" + commas(bounds) + ")"
	}
	return "Math.max(" + commas(bounds) + ")"
}

// solve moves all of a sum but the variable to the other side.
func (s *search) solve(sums [][]term, sum []term, name string, side float64, path []string) string {
	var own float64
	var others []term
	for _, t := range sum {
		if t.atom != nil && t.atom.Kind == "var" && t.atom.Name == name {
			own += t.factor
		} else if t.factor != 0 {
			others = append(others, t)
		}
	}
	if own*side <= 0 {
		return ""
	}
	code := "0"
	for _, t := range others {
		sign, factor := 1.0, -t.factor
		if factor*own < 0 {
			sign = -1
		}
		part := fmt.Sprint(max(factor, -factor))
		if t.atom != nil {
			atom := ""
			switch {
			case s.known(t.atom) && (s.bigints || s.is(t.atom, "unknown")):
				atom = "Number(" + s.at(t.atom, precedenceObject) + ")"
			case s.known(t.atom):
				atom = s.at(t.atom, precedenceUnary)
			case t.atom.Kind == "var":
				if atom = s.bound(sums, t.atom.Name, side*sign, path); strings.Contains(atom, " ") {
					atom = "(" + atom + ")"
				}
			}
			if atom == "" {
				return ""
			}
			part = strings.TrimPrefix(part+" * "+atom, "1 * ")
		}
		code += map[float64]string{1: " + ", -1: " - "}[sign] + part
	}
	code = strings.TrimPrefix(code, "0 + ")
	if size := own * side; size != 1 {
		code = fmt.Sprintf("(%s) / %v", code, size)
	}
	return code
}
