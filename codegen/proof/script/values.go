package script

import (
	"math"

	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/numeric"
)

// Value is a JavaScript value. Beside the types of this package, it is one of these:
//
//	symbolic.Bool     a Boolean
//	symbolic.Int      a number that is a safe integer; −0 is 0, since nothing here can tell them apart
//	symbolic.Real     the number that dividing two safe integers gives
//	symbolic.Seq      a string
//	symbolic.Unknown  an input that can only be passed on or, if it is a function, called
//
// An object may hold any Unknown, which is spelled when it is read.
type Value = symbolic.Value

type (
	// Undefined is undefined.
	Undefined struct{}
	// Null is null.
	Null struct{}
	// BigInt is a bigint.
	BigInt struct{ smt.Term }
	// Double is a constant number that is no safe integer.
	Double float64
	// Builtin is an object or function of the language, by a name such as Math.floor.
	Builtin string
	// Opaque is an object or function of which nothing else is known. It says in words what it is.
	Opaque string
)

func number(n int) Value { return symbolic.Int{Term: smt.Int(n)} }

func boolean(b bool) Value { return symbolic.Bool{Term: smt.Bool(b)} }

func double(f float64) Value {
	n, isWhole := numeric.IntOfDouble(f)
	if isWhole && n.IsSafe() {
		return symbolic.Int{Term: smt.Big(n)}
	}
	return Double(f)
}

// typeOf is the operator typeof, but gives "null" for null.
func (in *Interpreter) typeOf(v Value) string {
	switch v := v.(type) {
	case Undefined:
		return "undefined"
	case Null:
		return "null"
	case symbolic.Bool:
		return "boolean"
	case symbolic.Int, symbolic.Real, Double:
		return "number"
	case BigInt:
		return "bigint"
	case symbolic.Seq:
		return "string"
	case *Object, *iterator:
		return "object"
	case *Function, *Class:
		return "function"
	case Builtin, Opaque:
		return "object or function"
	case symbolic.Unknown:
		in.Describe(v)
		return "function"
	}
	panic(in.Stuck("a value of an unknown kind"))
}

func (in *Interpreter) isNullish(v Value) bool {
	kind := in.typeOf(v)
	return kind == "undefined" || kind == "null"
}

func (in *Interpreter) truthy(v Value) smt.Term {
	switch v := v.(type) {
	case symbolic.Bool:
		return v.Term
	case symbolic.Int:
		return v.Equals(smt.Zero).Not()
	case BigInt:
		return v.Equals(smt.Zero).Not()
	case symbolic.Real:
		return v.Numerator.Equals(smt.Zero).Not()
	case Double:
		return smt.Bool(!math.IsNaN(float64(v)))
	case symbolic.Seq:
		return smt.Zero.Less(in.Len(v))
	}
	return smt.Bool(!in.isNullish(v))
}

// text is String(v) for a primitive.
func (in *Interpreter) text(v Value) symbolic.Seq {
	switch v := v.(type) {
	case symbolic.Seq:
		return v
	case symbolic.Int:
		return in.decimal(v.Term)
	case BigInt:
		return in.decimal(v.Term)
	case symbolic.Bool:
		if in.Branch(v.Term) {
			return in.Text("true")
		}
		return in.Text("false")
	case Undefined, Null:
		return in.Text(in.typeOf(v))
	}
	panic(in.Stuck("the text of an object or a fraction"))
}

func (in *Interpreter) decimal(n smt.Term) symbolic.Seq {
	if !in.IsBounded() {
		return in.Decimal(n)
	}
	var sign, digits symbolic.Seq
	if in.Branch(n.Less(smt.Zero)) {
		sign, n = in.Text("-"), n.Neg()
	}
	const mostDigits = 24
	ten := smt.Int(10)
	for range mostDigits {
		digits = symbolic.SeqOf(symbolic.Char{Term: n.Mod(ten).Add(smt.Int('0'))}).Concat(digits)
		if in.Branch(n.Less(ten)) {
			return sign.Concat(digits)
		}
		n = n.Div(ten)
	}
	panic(in.Stuck("the text of a huge number"))
}
