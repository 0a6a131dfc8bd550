package script

import (
	"math"

	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
)

func init() {
	register("Math.", map[string]builtin{
		"abs":   {1, 1, func(c call) Value { return integer(c.integer(c.args[0]).Abs()) }},
		"sign":  {1, 1, func(c call) Value { return integer(c.integer(c.args[0]).Min(smt.One).Max(smt.Int(-1))) }},
		"floor": {1, 1, rounding(smt.Term.FloorDiv)},
		"ceil":  {1, 1, rounding(smt.Term.CeilDiv)},
		"trunc": {1, 1, rounding(smt.Term.TruncDiv)},
		"round": {1, 1, func(c call) Value { return integer(c.integer(c.args[0])) }},
		"pow": {2, 2, func(c call) Value {
			return c.exact(c.site, c.power(c.integer(c.args[0]), c.integer(c.args[1])))
		}},
		"imul": {2, 2, func(c call) Value { return integer(toInt32(c.integer(c.args[0]).Mul(c.integer(c.args[1])))) }},
		"min":  {0, anyNumber, extreme(smt.Term.Min, math.Inf(1))},
		"max":  {0, anyNumber, extreme(smt.Term.Max, math.Inf(-1))},
	})
	register("Number.", map[string]builtin{
		"isInteger":          {1, 1, testOfNumber(true)},
		"isSafeInteger":      {1, 1, testOfNumber(true)},
		"isFinite":           {1, 1, testOfNumber(true)},
		"isNaN":              {1, 1, testOfNumber(false)},
		"prototype.toString": {0, 0, numberToString},
	})
	register("", map[string]builtin{
		"Number":   {1, 1, toNumber},
		"BigInt":   {1, 1, func(c call) Value { return BigInt{c.whole(c.args[0])} }},
		"Boolean":  {1, 1, func(c call) Value { return truth(c.truthy(c.args[0])) }},
		"isNaN":    {1, 1, func(c call) Value { c.integer(c.args[0]); return boolean(false) }},
		"isFinite": {1, 1, func(c call) Value { c.integer(c.args[0]); return boolean(true) }},
	})
}

func rounding(divide func(a, b smt.Term) smt.Term) func(call) Value {
	return func(c call) Value {
		if quotient, isQuotient := c.args[0].(symbolic.Real); isQuotient {
			return integer(divide(quotient.Numerator, quotient.Denominator))
		}
		return integer(c.integer(c.args[0]))
	}
}

// extreme is Math.min or Math.max, which give some infinity for no arguments.
func extreme(choose func(a, b smt.Term) smt.Term, neutral float64) func(call) Value {
	return func(c call) Value {
		pick := func(best, next Value) Value {
			if f, isDouble := best.(Double); isDouble && float64(f) == neutral {
				return integer(c.integer(next))
			}
			return integer(choose(c.integer(best), c.integer(next)))
		}
		if c.all.IsListed() {
			var best Value = Double(neutral)
			for _, arg := range c.arguments(c.all) {
				if f, isDouble := arg.(Double); !isDouble || float64(f) != neutral {
					best = pick(best, arg)
				}
			}
			return best
		}
		if !c.Branch(smt.Zero.Less(c.Len(c.all))) {
			return Double(neutral)
		}
		best := c.NewCell(pick(Double(neutral), c.itemAt(c.all, smt.Zero)))
		c.walk(c.all, best, func(item Value, _ smt.Term) bool {
			c.Write(best, pick(best.Value(), item))
			return true
		})
		return c.known(best.Value())
	}
}

// testOfNumber is a test that gives one answer for every safe integer, and false for what is no number.
func testOfNumber(answer bool) func(call) Value {
	return func(c call) Value {
		if c.typeOf(c.args[0]) != "number" {
			return boolean(false)
		}
		c.integer(c.args[0])
		return boolean(answer)
	}
}

func toNumber(c call) Value {
	if n, isBig := c.args[0].(BigInt); isBig {
		return c.exact(c.site, n.Term)
	}
	return integer(c.integer(c.args[0]))
}

func numberToString(c call) Value {
	if c.this == nil || c.typeOf(c.this) != "number" && c.typeOf(c.this) != "bigint" {
		panic(c.Stuck("toString without its number"))
	}
	return c.text(c.this)
}
