package script

import (
	"math"

	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/js/tree"
)

// A double computes +, − and × exactly as long as the result is a safe integer, and % always. A quotient is
// kept as its two operands until it is rounded. That is exact too: one that is not whole lies at least
// 1/|b| from every integer, and the division errs by at most |a/b| × 2^−53, which is less.

// integer returns a number that must be a safe integer, or a Boolean as a number.
func (in *Interpreter) integer(v Value) smt.Term {
	switch v := v.(type) {
	case symbolic.Int:
		return v.Term
	case symbolic.Bool:
		return smt.If(v.Term, smt.One, smt.Zero)
	case symbolic.Real:
		if in.Branch(v.Numerator.Mod(v.Denominator).Equals(smt.Zero)) {
			return v.Numerator.Div(v.Denominator)
		}
		panic(in.Stuck("arithmetic on a fraction"))
	case Double:
		panic(in.Stuck("the number %v, which is no safe integer", float64(v)))
	}
	panic(in.Stuck("arithmetic on a value of the type %s", in.typeOf(v)))
}

// exact returns the result of an operation that could be too large.
func (in *Interpreter) exact(operation *tree.Node, result smt.Term) Value {
	in.partner.Computes(operation, result)
	isSafe := symbolic.Safe.Holds(result)
	if isSafe == smt.False {
		panic(in.Impossible())
	}
	in.Assume(isSafe)
	return symbolic.Int{Term: result}
}

func (in *Interpreter) arithmetic(n *tree.Node, operator string, left, right Value) Value {
	if operator == "+" && (in.typeOf(left) == "string" || in.typeOf(right) == "string") {
		return in.text(left).Concat(in.text(right))
	}
	if a, isBig := left.(BigInt); isBig {
		if b, isAlso := right.(BigInt); isAlso {
			return BigInt{in.bigArithmetic(operator, a.Term, b.Term)}
		}
	}
	if folded, isFolded := in.fold(operator, left, right); isFolded {
		return folded
	}
	if isBitwise(operator) {
		return symbolic.Int{Term: in.bitwise(operator, in.truncated(left), in.truncated(right))}
	}
	a, b := in.integer(left), in.integer(right)
	switch operator {
	case "+":
		return in.exact(n, a.Add(b))
	case "-":
		return in.exact(n, a.Sub(b))
	case "*":
		return in.exact(n, a.Mul(b))
	case "**":
		return in.exact(n, in.power(a, b))
	case "/":
		if a == smt.One && b == smt.Zero && n.Kids[1].Kind == tree.Number { // as a minifier writes Infinity
			return Double(math.Inf(1))
		}
		return symbolic.Real{Numerator: a, Denominator: in.divisor(b)}
	case "%":
		return symbolic.Int{Term: a.Rem(in.divisor(b))}
	}
	panic(in.Stuck("the operator %s", operator))
}

// fold computes a constant of the module in doubles, since it may pass through an unsafe integer as 2 ** 53 - 1 does.
func (in *Interpreter) fold(operator string, left, right Value) (folded Value, isFolded bool) {
	a, isNumber := floatOf(left)
	b, isAlso := floatOf(right)
	switch {
	case !in.module.isLoading || !isNumber || !isAlso:
	case operator == "+":
		return double(a + b), true
	case operator == "-":
		return double(a - b), true
	case operator == "*":
		return double(a * b), true
	case operator == "**" && a == 2 && b == math.Trunc(b) && b >= 0: // other powers depend on the engine
		return double(math.Pow(a, b)), true
	}
	return nil, false
}

func floatOf(v Value) (f float64, isConstant bool) {
	if n, isInteger := v.(symbolic.Int); isInteger {
		small, isConstant := n.Small()
		return float64(small), isConstant
	}
	d, isDouble := v.(Double)
	return float64(d), isDouble
}

func (in *Interpreter) divisor(n smt.Term) smt.Term {
	if in.Branch(n.Equals(smt.Zero)) {
		panic(in.Stuck("a division by zero"))
	}
	return n
}

func (in *Interpreter) bigArithmetic(operator string, a, b smt.Term) smt.Term {
	switch operator {
	case "+":
		return a.Add(b)
	case "-":
		return a.Sub(b)
	case "*":
		return a.Mul(b)
	case "**":
		return in.power(a, b)
	case "/":
		return a.TruncDiv(in.divisor(b))
	case "%":
		return a.Rem(in.divisor(b))
	case "<<":
		return a.Mul(in.power(smt.Int(2), b))
	case ">>":
		return a.Div(in.power(smt.Int(2), b))
	case "&", "|", "^":
		return combine(operator, a, b, in.bigAnd(a, b))
	}
	panic(in.Stuck("the operator %s on bigints", operator))
}

func (in *Interpreter) power(base, exponent smt.Term) smt.Term {
	const mostFollowed, mostWritten = 64, 1024
	times := in.Enumerate(exponent, mostFollowed)
	if times < 0 || times > mostWritten {
		panic(in.Stuck("a power with a negative or huge exponent"))
	}
	result := smt.One
	for range times {
		result = result.Mul(base)
	}
	return result
}

// signed applies -, + or ~.
func (in *Interpreter) signed(operator string, v Value) Value {
	switch v := v.(type) {
	case Double:
		if operator == "-" {
			return -v
		}
	case symbolic.Real:
		if operator == "-" {
			return symbolic.Real{Numerator: v.Numerator.Neg(), Denominator: v.Denominator}
		}
	case BigInt:
		if operator == "-" {
			return BigInt{v.Neg()}
		}
	}
	switch operator {
	case "-":
		return symbolic.Int{Term: in.integer(v).Neg()}
	case "+":
		return symbolic.Int{Term: in.integer(v)}
	case "~":
		return symbolic.Int{Term: toInt32(in.truncated(v)).Neg().Sub(smt.One)}
	}
	panic(in.Stuck("the operator %s", operator))
}

func (in *Interpreter) truncated(v Value) smt.Term {
	if quotient, isQuotient := v.(symbolic.Real); isQuotient {
		return quotient.Numerator.TruncDiv(quotient.Denominator)
	}
	return in.integer(v)
}
