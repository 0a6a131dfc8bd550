package model

import (
	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
)

func (in *Interpreter) unary(n *syntax.Node) Value {
	switch operand := in.Open(in.eval(n.Args[0])).(type) {
	case symbolic.Bool:
		return truth(operand.Not())
	case symbolic.Int:
		if n.Text == "-" {
			return integer(operand.Neg())
		}
	case symbolic.Real:
		return symbolic.Real{Numerator: operand.Numerator.Neg(), Denominator: operand.Denominator}
	}
	panic(in.unknown(n))
}

func (in *Interpreter) binary(n *syntax.Node) Value {
	first, second := n.Args[0], n.Args[1]
	switch n.Text {
	case "<==":
		first, second = second, first
		fallthrough
	case "&&", "||", "==>":
		if in.decide(first) == (n.Text == "||") {
			return truth(smt.Bool(n.Text != "&&"))
		}
		return in.eval(second)
	}
	left, right := in.eval(first), in.eval(second)
	in.at(n)
	return in.operate(n.Text, left, right)
}

// chain is a < b <= c, which means a < b && b <= c.
func (in *Interpreter) chain(n *syntax.Node) Value {
	left, holds := in.eval(n.Args[0]), smt.True
	for i, operator := range n.Operators {
		if operator == "!!" { // which speaks of every pair
			panic(in.unknown(n))
		}
		if !in.Branch(holds) {
			return truth(smt.False)
		}
		right := in.eval(n.Args[i+1])
		left, holds = right, as[symbolic.Bool](in, in.operate(operator, left, right)).Term
	}
	return truth(holds)
}

func (in *Interpreter) operate(operator string, left, right Value) Value {
	switch operator {
	case "==", "<==>":
		return truth(in.equal(left, right))
	case "!=":
		return truth(in.equal(left, right).Not())
	case "in":
		return truth(in.contains(right, left))
	case "!in":
		return truth(in.contains(right, left).Not())
	case ">":
		return in.operate("<", right, left)
	case ">=":
		return in.operate("<=", right, left)
	}
	var result Value
	switch left := in.Open(left).(type) {
	case symbolic.Int:
		result = in.onIntegers(operator, left.Term, as[symbolic.Int](in, right).Term)
	case symbolic.Char:
		result = in.onIntegers(operator, left.Term, as[symbolic.Char](in, right).Term)
		if code, isCode := result.(symbolic.Int); isCode {
			result = symbolic.Char(code)
		}
	case symbolic.Real:
		result = in.onReals(operator, left, as[symbolic.Real](in, right))
	case symbolic.Seq:
		result = in.onSequences(operator, left, as[symbolic.Seq](in, right))
	case symbolic.Table:
		result = in.onTables(operator, left, as[symbolic.Table](in, right))
	}
	if result == nil {
		panic(in.Stuck("the operator %s on these values", operator))
	}
	return result
}

func (in *Interpreter) equal(a, b Value) smt.Term {
	if isReference(a) && isReference(b) {
		return smt.Bool(a == b)
	}
	return in.Equal(a, b)
}

func (in *Interpreter) onIntegers(operator string, a, b smt.Term) Value {
	if operator == "/" || operator == "%" {
		in.verified(b.Equals(smt.Zero).Not())
	}
	switch operator {
	case "+":
		return integer(a.Add(b))
	case "-":
		return integer(a.Sub(b))
	case "*":
		return integer(a.Mul(b))
	case "/":
		return integer(a.Div(b))
	case "%":
		return integer(a.Mod(b))
	case "<":
		return truth(a.Less(b))
	case "<=":
		return truth(a.AtMost(b))
	}
	return nil
}

func (in *Interpreter) onReals(operator string, a, b symbolic.Real) Value {
	left, right := a.Numerator.Mul(b.Denominator), b.Numerator.Mul(a.Denominator)
	denominator := a.Denominator.Mul(b.Denominator)
	switch operator {
	case "+":
		return symbolic.Real{Numerator: left.Add(right), Denominator: denominator}
	case "-":
		return symbolic.Real{Numerator: left.Sub(right), Denominator: denominator}
	case "*":
		return symbolic.Real{Numerator: a.Numerator.Mul(b.Numerator), Denominator: denominator}
	case "/":
		in.verified(b.Numerator.Equals(smt.Zero).Not())
		return symbolic.Real{Numerator: left, Denominator: right}
	case "<", "<=":
		if in.Branch(a.Denominator.Less(smt.Zero)) != in.Branch(b.Denominator.Less(smt.Zero)) {
			left, right = right, left
		}
		return in.onIntegers(operator, left, right)
	}
	return nil
}
