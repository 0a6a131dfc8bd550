package script

import (
	"slices"

	"xcheck/codegen/proof/smt"
	"xcheck/numeric"
)

const wordBits = 32

func powerOfTwo(n int) smt.Term { return smt.Big(numeric.Pow2(n)) }

func toUint32(n smt.Term) smt.Term { return n.Mod(powerOfTwo(wordBits)) }

func toInt32(n smt.Term) smt.Term {
	half := powerOfTwo(wordBits - 1)
	return toUint32(n.Add(half)).Sub(half)
}

func isBitwise(operator string) bool {
	return slices.Contains([]string{"&", "|", "^", "<<", ">>", ">>>"}, operator)
}

func (in *Interpreter) bitwise(operator string, a, b smt.Term) smt.Term {
	shift := func() smt.Term { return powerOfTwo(in.Enumerate(b.Mod(smt.Int(wordBits)), wordBits-1)) }
	switch operator {
	case "<<":
		return toInt32(a.Mul(shift()))
	case ">>":
		return toInt32(a).Div(shift())
	case ">>>":
		return toUint32(a).Div(shift())
	}
	return toInt32(combine(operator, a, b, commonBits(a, b)))
}

// combine returns &, | or ^ of two integers, given the bits that they have in common.
func combine(operator string, a, b, common smt.Term) smt.Term {
	switch operator {
	case "|":
		return a.Add(b).Sub(common)
	case "^":
		return a.Add(b).Sub(common).Sub(common)
	}
	return common
}

// commonBits returns the bits below the 32nd that two integers share.
func commonBits(a, b smt.Term) smt.Term {
	if mask, isKnown := toUint32(b).Constant(); isKnown {
		return masked(a, mask)
	}
	if mask, isKnown := toUint32(a).Constant(); isKnown {
		return masked(b, mask)
	}
	common := smt.Zero
	for bit := range wordBits {
		isSet := func(n smt.Term) smt.Term { return n.Div(powerOfTwo(bit)).Mod(smt.Int(2)).Equals(smt.One) }
		common = common.Add(smt.If(isSet(a).And(isSet(b)), powerOfTwo(bit), smt.Zero))
	}
	return common
}

// masked returns n & mask, for a mask that is not negative, with one term for each run of its ones.
func masked(n smt.Term, mask numeric.Int) smt.Term {
	kept, bits := smt.Zero, mask.Big()
	for low := 0; low < bits.BitLen(); low++ {
		high := low
		for bits.Bit(high) == 1 {
			high++
		}
		if high > low {
			kept = kept.Add(n.Div(powerOfTwo(low)).Mod(powerOfTwo(high - low)).Mul(powerOfTwo(low)))
		}
		low = high
	}
	return kept
}

func (in *Interpreter) bigAnd(a, b smt.Term) smt.Term {
	for _, pair := range [][2]smt.Term{{a, b}, {b, a}} {
		if mask, isKnown := pair[1].Constant(); isKnown && mask.Sign() >= 0 {
			return masked(pair[0], mask)
		}
	}
	panic(in.Stuck("a bit operator on two unknown bigints"))
}
