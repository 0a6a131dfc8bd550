package cause

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"

	"xcheck/driver/data/construct"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/rt"
	"xcheck/numeric"
)

const (
	maxExponent = 1024 // no double reaches 2^1024
	// closeULPs is the most error that is put down to rounding without an experiment.
	closeULPs = 4
)

// numberCauses come from the model's exact integers and rationals.
var numberCauses = []cause{
	{
		label: "negative-zero",
		suspect: func(q *inquiry) bool {
			d := q.differing(isNumber)
			return d != nil && isNegativeZero(d.Runtime.AsDouble()) && d.Model.AsReal().Sign() == 0
		},
		test:   settled("JavaScript gives −0 where the model, which has one zero, gives 0."),
		advice: "Add 0 to the result, which turns −0 into 0. It matters to Object.is, 1 / x and number formatting.",
	},
	{
		label: "overflow-to-infinity",
		suspect: func(q *inquiry) bool {
			return q.diverges() && (q.Trace.Bits > maxExponent || q.Returned && q.overflowed())
		},
		test: func(q *inquiry) clue {
			if !q.overflowed() {
				return clue{strength: fitting, observation: fmt.Sprintf("The model reaches an integer of %d bits, and a double ends at %d.", q.Trace.Bits, maxExponent)}
			}
			return clue{strength: firm, observation: "A value grows beyond the largest double, about 1.8e308, and JavaScript goes on with an infinity."}
		},
		advice: "Bound the inputs in `requires`, or compute in bigint.",
	},
	{
		label:   "integer-precision",
		suspect: func(q *inquiry) bool { return q.diverges() && q.losesIntegers() },
		test: func(q *inquiry) clue {
			step := q.Trace.Inexact
			if step == nil || !step.Integer {
				return clue{strength: q.roundingShown(possible), observation: "The function works with integers beyond 2^53, where doubles have gaps."}
			}
			return clue{strength: q.roundingShown(fitting), observation: describe(step) + ", which a double cannot hold."}
		},
		advice: "Bound the inputs in `requires` so that every step stays within 2^53 (`xcheck prove` checks that), or compute in bigint.",
	},
	{
		label:   "shift-count",
		suspect: uses(construct.LongShift),
		test:    blames(fitting, construct.LongShift, "shifts by 32 or more, and JavaScript keeps only the low five bits of the count."),
		advice:  "Multiply or divide by the power of two, or shift a bigint.",
	},
	{
		label: "int32-wrap",
		suspect: func(q *inquiry) bool {
			return q.diverges() && (q.wrapped() || q.has(construct.Bitwise) && !q.has(construct.LongShift) && (q.Trace.Wide != nil || q.reaches(1<<31)))
		},
		test: func(q *inquiry) clue {
			if q.wrapped() {
				return clue{firm, "The two results are equal modulo 2^32: JavaScript's bitwise operators keep 32 bits and a sign.", q.line(construct.Bitwise)}
			}
			operand := "the input does not fit them"
			if q.Trace.Wide != nil {
				operand = describe(q.Trace.Wide)
			}
			return q.blame(fitting, construct.Bitwise, "keeps 32 bits and a sign, and "+operand+".")
		},
		advice: "Use *, / and Math.floor in place of the bitwise operator, or require operands and result below 2^31.",
	},
	{
		label: "number-to-text",
		suspect: func(q *inquiry) bool {
			_, _, misprinted := q.misprinted()
			return misprinted || q.diverges() && q.has(construct.NumberText) && (q.reaches(1e21) || q.Trace.Bits > 70)
		},
		test: func(q *inquiry) clue {
			if exact, printed, ok := q.misprinted(); ok {
				return clue{firm, fmt.Sprintf("JavaScript prints %s as %s.", brief(exact), printed), q.line(construct.NumberText)}
			}
			return q.blame(fitting, construct.NumberText, "prints a number, which from 1e21 on gets an exponent.")
		},
		advice: "Print `BigInt(n)`, which keeps every digit, or require a safe integer.",
	},
	{
		label: "float-rounding",
		// A literal such as 0.1 is rounded too, and leaves no trace.
		suspect: func(q *inquiry) bool {
			return q.diverges() && !q.losesIntegers() && q.Trace.Bits <= maxExponent && (q.Trace.Inexact != nil || q.mayHave(construct.Fraction))
		},
		test: func(q *inquiry) clue {
			observation := "With each step rounded to a double, the model gives JavaScript's result."
			found := clue{strength: q.roundingShown(none), line: q.line(construct.Fraction)}
			if q.Category != report.ResultMismatch && q.Trace.Inexact != nil || q.Clause > 0 && q.Types[q.Target.Result].Kind == value.Real {
				found.strength, observation = possible, "The function computes with fractions, which doubles round."
			}
			if step := q.Trace.Inexact; step != nil {
				observation = describe(step) + ", which a double cannot hold."
			}
			if d := q.differing(isNumber); d != nil && q.Types[d.Type].Kind == value.Real && d.Runtime.Tag != value.Double {
				exact, got := d.Model.AsReal(), d.Runtime.AsDouble()
				observation += fmt.Sprintf(" The result is off by %s (%.2g ULP).", numeric.DecimalError(exact, got), numeric.ULPs(exact, got))
			}
			found.observation = observation
			return found
		},
		advice: "Compute in whole units and divide last, as in `amount * percent / 100` for `amount * (percent / 100)`. If a rounded result is meant, accept the finding in xcheck.toml.",
	},
	{
		label:   "remainder-sign",
		suspect: uses(construct.AliasRemainder),
		test: func(q *inquiry) clue {
			d := q.differing(isNumber)
			negative := q.anyNumber(func(n float64) bool { return n < 0 }) || d != nil && d.Runtime.AsDouble() < 0
			return q.blame(fitsIf(negative), construct.AliasRemainder, "takes % of an aliased type. The model's remainder is then never negative, and JavaScript's has the sign of the dividend.")
		},
		advice: "Declare the operand as `number` in place of its alias, or require it to be at least 0.",
	},
	{
		label:   "exponent-literal",
		suspect: uses(construct.ExponentLiteral),
		test:    blames(possible, construct.ExponentLiteral, "has a number that prints with an exponent, and lsc drops the exponent."),
		advice:  "Write the constant as a product or quotient of numbers between 1e-6 and 1e21.",
	},
}

func describe(step *rt.Operation) string {
	show := func(n numeric.Real) string {
		if n.IsInt() {
			return brief(n.Num().String())
		}
		return brief(n.String())
	}
	if step.Operator == "/" && !step.Result.IsInt() {
		if step.Integer {
			return fmt.Sprintf("%s / %s is %s and a fraction", show(step.Left), show(step.Right), brief(step.Result.Floor().String()))
		}
		return fmt.Sprintf("%s / %s is about %.6g", show(step.Left), show(step.Right), value.OfReal(step.Result).AsDouble())
	}
	return fmt.Sprintf("%s %s %s = %s", show(step.Left), step.Operator, show(step.Right), show(step.Result))
}

// brief cuts the middle out of a number that would fill lines.
func brief(digits string) string {
	const kept = 20
	if len(digits) <= 3*kept {
		return digits
	}
	return digits[:kept] + "…" + digits[len(digits)-kept:]
}

// losesIntegers reports whether the first rounding, if there is one, is that of an integer.
func (q *inquiry) losesIntegers() bool {
	if step := q.Trace.Inexact; step != nil {
		return step.Integer && step.Result.Num().BitLen() <= maxExponent
	}
	// A clause does arithmetic of its own, which leaves no trace.
	return q.Category == report.PostconditionViolation && (q.reaches(1<<53) || q.inResult(func(n float64) bool { return math.Abs(n) >= 1<<53 }))
}

func (q *inquiry) inResult(test func(float64) bool) bool {
	found := false
	if q.Returned {
		q.walk(q.Target.Result, &q.Runtime, func(t *value.Type, v *value.Value) { found = found || isNumber(t) && test(v.AsDouble()) })
	}
	return found
}

// overflowed reports whether JavaScript's result left the finite numbers for want of range.
func (q *inquiry) overflowed() bool {
	huge := q.Trace.Bits > maxExponent || q.Trace.Inexact != nil && isInfinite(value.OfReal(q.Trace.Inexact.Result).AsDouble())
	if d := q.differing(isNumber); d != nil {
		huge = huge || isInfinite(d.Model.AsDouble())
	}
	huge = huge || q.Category == report.PostconditionViolation && q.reaches(1e150) && !q.anyNumber(func(n float64) bool { return isInfinite(n) || math.IsNaN(n) })
	return huge && q.inResult(func(n float64) bool { return isInfinite(n) || math.IsNaN(n) })
}

// roundingShown is firm if rounding accounts for JavaScript's result, none if the model shows
// that rounding changes nothing, and otherwise the given strength.
func (q *inquiry) roundingShown(otherwise strength) strength {
	if q.Category != report.ResultMismatch {
		return otherwise
	}
	rounded, ok := q.Lab.Rounded(q.Args)
	if ok && q.Types.Equal(q.Target.Result, rounded, q.Runtime) {
		return firm
	}
	if d := q.differing(isNumber); d != nil && !math.IsNaN(d.Runtime.AsDouble()) && !isInfinite(d.Runtime.AsDouble()) &&
		(q.Trace.Inexact != nil || !d.Model.AsReal().IsDouble()) && numeric.ULPs(d.Model.AsReal(), d.Runtime.AsDouble()) <= closeULPs {
		return firm
	}
	if ok && q.Types.Equal(q.Target.Result, rounded, q.Model) {
		return none
	}
	return otherwise
}

// wrapped reports whether JavaScript's result is the model's, cut to 32 bits.
func (q *inquiry) wrapped() bool {
	d := q.differing(func(t *value.Type) bool { return t.Kind == value.Int && !t.BigInt })
	if d == nil || d.Runtime.Tag == value.Double {
		return false
	}
	// Inputs are often multiples of 2^31, so without the operator in sight this may be chance.
	unseen := q.Deployed || len(q.Target.Constructs) == 0
	if !q.has(construct.Bitwise) && (!unseen || d.Runtime.Int.BitLen() > 32 || q.Trace.Inexact != nil) {
		return false
	}
	return d.Model.Int.Sub(d.Runtime.Int).Mod(numeric.Pow2(32)).IsZero()
}

var printedNumber = regexp.MustCompile(`\d+(\.\d+)?e\+\d+|\d+`)

// misprinted finds a number that the two results spell differently, though it is one double.
func (q *inquiry) misprinted() (exact, printed string, ok bool) {
	d := q.differing(isText)
	if d == nil || !slices.Equal(printedNumber.Split(d.Model.Text, -1), printedNumber.Split(d.Runtime.Text, -1)) {
		return "", "", false
	}
	theirs := printedNumber.FindAllString(d.Runtime.Text, -1)
	for i, digits := range printedNumber.FindAllString(d.Model.Text, -1) {
		if number, _ := strconv.ParseFloat(digits, 64); digits != theirs[i] {
			return digits, theirs[i], number >= 1<<53 && numeric.FormatDouble(number) == theirs[i]
		}
	}
	return "", "", false
}
