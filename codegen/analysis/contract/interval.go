package contract

import (
	"encoding/json"
	"slices"
	"strings"

	"xcheck/codegen/analysis/linear"
	"xcheck/codegen/source/lsc"
	"xcheck/numeric"
)

// sum is a number that is made of expressions. Any of them may be a fraction in JavaScript.
type sum = linear.Sum[*lsc.Expr]

// sumOf spreads an expression into a sum. The key of a variable is its name.
func sumOf(e *lsc.Expr) sum {
	whole, isWhole := numeric.ParseInt(string(e.Value))
	switch {
	case e.Kind == "num" && isWhole:
		return sum{Constant: whole, Real: true}
	case e.Kind == "var":
		return linear.Of(e.Name, e, true)
	case e.Kind == "unop" && e.Op == "-":
		return sumOf(e.Expr).Negated()
	case e.Op == "+":
		return sumOf(e.Left).Plus(sumOf(e.Right))
	case e.Op == "-":
		return sumOf(e.Left).Minus(sumOf(e.Right))
	case e.Op == "*":
		product, isLinear := sumOf(e.Left).Times(sumOf(e.Right))
		if isLinear {
			return product
		}
	}
	spelled, _ := json.Marshal(e) // a tree that was read from JSON
	return linear.Of(string(spelled), e, true)
}

// inequalities lists sums that a fact makes at least zero.
func (s *search) inequalities(f fact) []sum {
	if f.Kind != "binop" || !s.is(f.Left, "int", "nat", "real", "unknown") || !s.is(f.Right, "int", "nat", "real", "unknown") {
		return nil
	}
	left, right := sumOf(f.Left), sumOf(f.Right)
	switch {
	case slices.Contains([]string{"<", "<=", ">", ">="}, f.Op):
		return []sum{linear.Slack(left, f.Op, right, f.truth)}
	case f.Op == "===" && f.truth || f.Op == "!==" && !f.truth:
		return []sum{right.Minus(left), left.Minus(right)}
	}
	return nil
}

// interval lists the integers between the bounds that the facts set, or returns "" if one is missing.
func (s *search) interval(facts []fact) string {
	name := s.quantifier.Var
	kind := s.hidden[name].Kind
	if kind != "int" && kind != "nat" {
		return ""
	}
	var sums []sum
	for _, f := range facts {
		sums = append(sums, s.inequalities(f)...)
	}
	low, high := s.bound(sums, name, linear.Lower, nil), s.bound(sums, name, linear.Upper, nil)
	if low == "" || high == "" {
		return ""
	}
	return support("range", low, high)
}

// bound writes a bound of a hidden variable, or "". It goes
// through other hidden variables, as from i < j and j < n, but never back to one on its path.
func (s *search) bound(sums []sum, name string, side linear.Side, path []string) string {
	if slices.Contains(path, name) {
		return ""
	}
	var bounds []string
	if side == linear.Lower && s.hidden[name].Kind == "nat" {
		bounds = []string{"0"}
	}
	for _, inequality := range sums {
		bound := s.solve(sums, inequality, name, side, append(path, name))
		if bound != "" && !slices.Contains(bounds, bound) {
			bounds = append(bounds, bound)
		}
	}
	switch {
	case len(bounds) <= 1:
		return strings.Join(bounds, "")
	case side == linear.Upper:
		return "Math.min(" + commas(bounds) + ")"
	}
	return "Math.max(" + commas(bounds) + ")"
}

// solve writes the bound that one inequality sets on a variable, or "".
func (s *search) solve(sums []sum, inequality sum, name string, side linear.Side, path []string) string {
	numerator, divisor, ok := inequality.Bound(name, side)
	if !ok {
		return ""
	}
	code := "0"
	add := func(factor numeric.Int, times string) {
		sign := " + "
		if factor.Sign() < 0 {
			sign = " - "
		}
		code += sign + strings.TrimPrefix(factor.Abs().String()+times, "1 * ")
	}
	for _, term := range numerator.Sorted() {
		value := s.extreme(sums, term.Unknown, side*linear.Side(term.Factor.Sign()), path)
		if value == "" {
			return ""
		}
		add(term.Factor, " * "+value)
	}
	if !numerator.Constant.IsZero() {
		add(numerator.Constant, "")
	}
	code = strings.TrimPrefix(code, "0 + ")
	if !divisor.Equal(numeric.IntOf(1)) {
		return "(" + code + ") / " + divisor.String()
	}
	return code
}

// extreme writes the value of an expression or, for a hidden variable, its bound on one side. It
// returns "" for neither.
func (s *search) extreme(sums []sum, e *lsc.Expr, side linear.Side, path []string) string {
	switch {
	case s.known(e) && !s.isPlainInteger(e):
		return "Number(" + s.at(e, precedenceObject) + ")"
	case s.known(e):
		return s.at(e, precedenceUnary)
	case e.Kind != "var":
		return ""
	}
	bound := s.bound(sums, e.Name, side, path)
	if strings.Contains(bound, " ") {
		return "(" + bound + ")"
	}
	return bound
}
