package cause

import (
	"fmt"
	"slices"

	"xcheck/driver/data/comparison"
	"xcheck/driver/data/construct"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/value"
	"xcheck/numeric"
)

// int32Wrap is the cause for JavaScript's bitwise operators, which keep 32 bits.
var int32Wrap = cause{
	label: "int32-wrap",
	suspect: func(f *finding) bool {
		isWide := f.Trace.Wide != nil || f.reaches(1<<31)
		return f.diverges() && (f.equalModulo32() || isWide && f.mayUseBitwise() && !f.has(construct.LongShift))
	},
	test: func(f *finding) evidence {
		const modulo = "The two results are equal modulo 2^32: JavaScript's bitwise operators keep 32 bits and a sign."
		log, traced := f.Experiments.Comparisons(f.Args)
		at := slices.IndexFunc(log, func(c comparison.Comparison) bool {
			return c.Relation == comparison.Wraps && c.Left.Kind == jsvalue.Number
		})
		mayWrap := slices.ContainsFunc(log, func(c comparison.Comparison) bool { return c.Relation == comparison.Wraps })
		switch {
		case f.equalModulo32() && (mayWrap || !traced):
			return evidence{firm, modulo, f.line(construct.Bitwise)}
		case traced && at < 0:
			return evidence{}
		case traced:
			what := fmt.Sprintf("keeps 32 bits, and %s does not fit them.", numeric.FormatDouble(log[at].Left.Number))
			if !f.has(construct.Bitwise) {
				// Hashes wrap on purpose, so this says more when the input itself is wide.
				return evidence{strength: fitsIf(f.reaches(1 << 31)), observation: "A bitwise operator " + what}
			}
			return f.blame(fitting, construct.Bitwise, what)
		case f.Trace.Wide != nil:
			return f.blame(fitting, construct.Bitwise, "keeps 32 bits and a sign, and "+describe(f.Trace.Wide)+".")
		}
		return f.blame(fitting, construct.Bitwise, "keeps 32 bits and a sign, and the input does not fit them.")
	},
	advice: "Use *, / and Math.floor in place of the bitwise operator, or require operands and result below 2^31.",
}

// mayUseBitwise is true too for code whose constructs are not known.
func (f *finding) mayUseBitwise() bool { return f.Deployed || f.mayHave(construct.Bitwise) }

// equalModulo32 reports whether JavaScript's result is the model's, cut to 32 bits.
func (f *finding) equalModulo32() bool {
	d := f.differing(func(t *value.Type) bool { return t.Kind == value.Int && !t.BigInt })
	if d == nil || d.Runtime.Tag == value.Double {
		return false
	}
	// Inputs are often multiples of 2^31, so without the operator in sight this may be chance.
	if !f.has(construct.Bitwise) && (!f.mayUseBitwise() || d.Runtime.Int.BitLen() > 32 || f.Trace.Inexact != nil) {
		return false
	}
	return d.Model.Int.Sub(d.Runtime.Int).Mod(numeric.Pow2(32)).IsZero()
}
