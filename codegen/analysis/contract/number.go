package contract

import (
	"fmt"
	"math/big"
	"slices"

	"xcheck/codegen/source/lsc"
	"xcheck/driver/data/jsvalue"
)

// numberLiteral keeps the decimal value of a literal, which in the model is not its nearest double.
func numberLiteral(literal lsc.Literal) (string, int) {
	nearest, isFinite := literal.Number()
	if !isFinite {
		return "Infinity", precedenceAtom
	}
	if exact, _ := new(big.Rat).SetString(string(literal)); exact.Cmp(new(big.Rat).SetFloat64(nearest)) != 0 && !exact.IsInt() {
		return support("decimal", fmt.Sprintf("%vn, %vn, %s", exact.Num(), exact.Denom(), literal)), precedenceAtom
	}
	return string(literal), precedenceUnary
}

func (c *clause) compute(operator string, operands ...*lsc.Expr) string {
	return support("compute", slices.Insert(c.each(operands...), 0, jsvalue.Quote(operator))...)
}

// arithmetic translates an operator that is neither logical nor an equality.
func (c *clause) arithmetic(e *lsc.Expr) (string, int) {
	switch {
	case precedences[e.Op] == precedenceOrder && c.is(e.Left, "int", "nat") && c.is(e.Right, "int", "nat"):
		return c.infix(e) // JavaScript orders numbers and bigints exactly
	case e.Op == "+" && c.is(e.Left, "string") && c.is(e.Right, "string"):
		return c.infix(e)
	case e.Op == "/" && (c.present(e.Left.Ty).Big || c.present(e.Right.Ty).Big):
		return c.compute("quotient", e.Left, e.Right), precedenceAtom
	}
	return c.compute(e.Op, e.Left, e.Right), precedenceAtom
}

// isPlainInteger reports whether a value can only be a number, since nothing has computed it.
func (c *clause) isPlainInteger(e *lsc.Expr) bool {
	return c.is(e, "int", "nat") && !c.bigints && slices.Contains([]string{"num", "var", "field", "index"}, e.Kind)
}

func (c *clause) mathCall(name string, args []*lsc.Expr) string {
	switch {
	case name == "floor" && len(args) == 1 && args[0].Op == "/": // which the model rounds down for bigints too
		return support("compute", jsvalue.Quote(name), c.compute("/", args[0].Left, args[0].Right))
	case slices.Contains([]string{"abs", "floor", "ceil"}, name) && len(args) == 1:
		return c.compute(name, args[0])
	case (name == "min" || name == "max") && len(args) > 0:
		code := c.at(args[0], precedenceObject)
		for _, arg := range c.each(args[1:]...) {
			code = support("compute", jsvalue.Quote(name), code, arg)
		}
		return code
	}
	return "Math" + member(name) + "(" + commas(c.each(args...)) + ")"
}
