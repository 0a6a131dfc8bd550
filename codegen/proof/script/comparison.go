package script

import (
	"math"

	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/numeric"
)

// strictlyEqual is ===.
func (in *Interpreter) strictlyEqual(a, b Value) smt.Term {
	kind, other := in.typeOf(a), in.typeOf(b)
	x, isObject := a.(*Object)
	y, isAlso := b.(*Object)
	switch {
	case isObject && isAlso:
		return smt.Bool(in.isSameObject(x, y))
	case !isPrimitive(kind) && !isPrimitive(other):
		panic(in.Stuck("a comparison of functions"))
	case kind != other:
		return smt.False
	case isDouble(a) || isDouble(b):
		return in.compare("<=", a, b).And(in.compare(">=", a, b))
	case kind == "number" || kind == "bigint":
		return in.whole(a).Equals(in.whole(b))
	case kind == "string" || kind == "boolean":
		return in.Equal(a, b)
	}
	return smt.True
}

func isDouble(v Value) bool {
	_, is := v.(Double)
	return is
}

func isPrimitive(kind string) bool {
	return kind != "object" && kind != "function" && kind != "object or function"
}

// looselyEqual is ==, where that converts nothing.
func (in *Interpreter) looselyEqual(a, b Value) smt.Term {
	switch {
	case in.isNullish(a) || in.isNullish(b):
		return smt.Bool(in.isNullish(a) && in.isNullish(b))
	case in.typeOf(a) != in.typeOf(b):
		panic(in.Stuck("== on values of different types"))
	}
	return in.strictlyEqual(a, b)
}

// compare applies <, <=, > or >=.
func (in *Interpreter) compare(operator string, a, b Value) smt.Term {
	if operator[0] == '>' {
		a, b = b, a
	}
	orEqual := len(operator) == 2
	x, isText := a.(symbolic.Seq)
	y, isAlso := b.(symbolic.Seq)
	switch {
	case isText && isAlso && orEqual:
		return in.precedes(y, x).Not()
	case isText && isAlso:
		return in.precedes(x, y)
	case in.isNaN(a) || in.isNaN(b):
		if !isPrimitive(in.typeOf(a)) || !isPrimitive(in.typeOf(b)) { // whose valueOf would run
			panic(in.Stuck("a comparison of an object"))
		}
		return smt.False
	case orEqual:
		return in.isBelow(b, a).Not()
	}
	return in.isBelow(a, b)
}

func (in *Interpreter) isNaN(v Value) bool {
	f, isDouble := v.(Double)
	return isDouble && math.IsNaN(float64(f)) || in.typeOf(v) == "undefined"
}

// isBelow is < on two numbers or bigints, neither of which is NaN.
func (in *Interpreter) isBelow(a, b Value) smt.Term {
	x, isDouble := a.(Double)
	y, isAlso := b.(Double)
	switch {
	case isDouble && isAlso:
		return smt.Bool(x < y)
	case isDouble && math.IsInf(float64(x), 0):
		in.whole(b)
		return smt.Bool(x < 0)
	case isAlso && math.IsInf(float64(y), 0):
		in.whole(a)
		return smt.Bool(y > 0)
	case isDouble:
		floor, _ := numeric.IntOfDouble(math.Floor(float64(x)))
		return smt.Big(floor).Less(in.whole(b))
	case isAlso:
		ceiling, _ := numeric.IntOfDouble(math.Ceil(float64(y)))
		return in.whole(a).Less(smt.Big(ceiling))
	}
	return in.whole(a).Less(in.whole(b))
}

// whole returns a bigint, or a number that must be a safe integer.
func (in *Interpreter) whole(v Value) smt.Term {
	if n, isBig := v.(BigInt); isBig {
		return n.Term
	}
	return in.integer(v)
}
