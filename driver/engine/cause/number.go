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

// closeULPs is the most error that is put down to rounding without an experiment.
const closeULPs = 4

// numberCauses come from the model's exact integers and rationals.
var numberCauses = []cause{
	{
		label: "negative-zero",
		suspect: func(f *finding) bool {
			d := f.differing(isNumber)
			return d != nil && isNegativeZero(d.Runtime.AsDouble()) && d.Model.AsReal().Sign() == 0
		},
		test:   settled("JavaScript gives −0 where the model, which has one zero, gives 0."),
		advice: "Add 0 to the result, which turns −0 into 0. It matters to Object.is, 1 / x and number formatting.",
	},
	{
		label:            "overflow-to-infinity",
		needsInexactStep: true,
		suspect: func(f *finding) bool {
			return f.diverges() && (f.Trace.Bits > numeric.MaxExponent || f.Returned && f.overflowed())
		},
		test: func(f *finding) evidence {
			if !f.overflowed() {
				return evidence{strength: fitting, observation: fmt.Sprintf("The model reaches an integer of %d bits, and a double ends at %d.", f.Trace.Bits, numeric.MaxExponent)}
			}
			return evidence{strength: firm, observation: "A value grows beyond the largest double, about 1.8e308, and JavaScript goes on with an infinity."}
		},
		advice: "Bound the inputs in `requires`, or compute in bigint.",
	},
	{
		label:            "integer-precision",
		needsInexactStep: true,
		suspect:          func(f *finding) bool { return f.diverges() && f.losesIntegers() },
		test: func(f *finding) evidence {
			step := f.Trace.Inexact
			if step == nil && f.inInput(isWideBigInt) {
				return f.bigIntRounded()
			}
			if step == nil || !step.Integer {
				return evidence{strength: f.roundingShown(possible), observation: "The function works with integers beyond 2^53, where doubles have gaps."}
			}
			return evidence{strength: f.roundingShown(fitting), observation: describe(step) + ", which a double cannot hold."}
		},
		advice: "Bound the inputs in `requires` so that every step stays within 2^53 (`xcheck prove` checks that), or compute in bigint.",
	},
	{
		label:   "shift-count",
		suspect: uses(construct.LongShift),
		test:    blames(fitting, construct.LongShift, "shifts by 32 or more, and JavaScript keeps only the low five bits of the count."),
		advice:  "Multiply or divide by the power of two, or shift a bigint.",
	},
	int32Wrap,
	{
		label: "number-to-text",
		suspect: func(f *finding) bool {
			_, _, misprinted := f.misprinted()
			return misprinted || f.diverges() && f.has(construct.NumberText) && (f.reaches(1e21) || f.Trace.Bits > 70)
		},
		test: func(f *finding) evidence {
			exact, printed, ok := f.misprinted()
			if ok {
				return evidence{firm, fmt.Sprintf("JavaScript prints %s as %s.", brief(exact), printed), f.line(construct.NumberText)}
			}
			return f.blame(fitting, construct.NumberText, "prints a number, which from 1e21 on gets an exponent.")
		},
		advice: "Print `BigInt(n)`, which keeps every digit, or require a safe integer.",
	},
	{
		label: "float-rounding",
		// A literal such as 0.1 is rounded too, and leaves no trace.
		suspect: func(f *finding) bool {
			return f.diverges() && !f.losesIntegers() && f.Trace.Bits <= numeric.MaxExponent && (f.Trace.Inexact != nil || f.mayHave(construct.Fraction))
		},
		test: func(f *finding) evidence {
			observation := "With each step rounded to a double, the model gives JavaScript's result."
			found := evidence{strength: f.roundingShown(none), line: f.line(construct.Fraction)}
			if f.Category != report.ResultMismatch && f.Trace.Inexact != nil || f.Clause > 0 && f.Types[f.Target.Result].Kind == value.Real {
				found.strength, observation = possible, "The function computes with fractions, which doubles round."
			}
			step := f.Trace.Inexact
			if step != nil {
				observation = describe(step) + ", which a double cannot hold."
			}
			d := f.differing(isNumber)
			if d != nil && f.Types[d.Type].Kind == value.Real && d.Runtime.Tag != value.Double {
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
		test: func(f *finding) evidence {
			d := f.differing(isNumber)
			negative := f.anyNumber(func(n float64) bool { return n < 0 }) || d != nil && d.Runtime.AsDouble() < 0
			return f.blame(fitsIf(negative), construct.AliasRemainder, "takes % of an aliased type. The model's remainder is then never negative, and JavaScript's has the sign of the dividend.")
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
func (f *finding) losesIntegers() bool {
	step := f.Trace.Inexact
	if step != nil {
		return step.Integer && step.Result.Num().BitLen() <= numeric.MaxExponent
	}
	// A bigint that becomes a number is rounded without any arithmetic.
	d := f.differing(isNumber)
	if d != nil && f.Types[d.Type].Kind == value.Int && !d.Model.AsReal().IsDouble() || f.inInput(isWideBigInt) {
		return true
	}
	// A clause does arithmetic of its own, which leaves no trace.
	return f.Category == report.PostconditionViolation && (f.reaches(1<<53) || f.inResult(func(n float64) bool { return math.Abs(n) >= 1<<53 }))
}

func isWideBigInt(t *value.Type, v *value.Value) bool { return t.BigInt && !v.Int.IsDouble() }

// bigIntRounded looks for evidence that a bigint of the input lost digits on becoming a number.
func (f *finding) bigIntRounded() evidence {
	level := f.roundingShown(none)
	if level == none && f.Category == report.ResultMismatch {
		args := value.CloneAll(f.Args)
		f.eachPart(args, func(t *value.Type, v *value.Value) {
			if isWideBigInt(t, v) {
				v.Int = v.Int.NearestDouble()
			}
		})
		again, accepted := f.Experiments.Observe(args)
		if accepted && again.Category == "" && f.Types.Equal(f.Target.Result, again.Runtime, f.Runtime) {
			level = firm
		}
	}
	return evidence{strength: level, observation: "A bigint of the input becomes a number, which cannot hold all of its digits."}
}

func (f *finding) inResult(test func(float64) bool) bool {
	found := false
	if f.Returned {
		f.walk(f.Target.Result, &f.Runtime, func(t *value.Type, v *value.Value) { found = found || isNumber(t) && test(v.AsDouble()) })
	}
	return found
}

// overflowed reports whether JavaScript's result left the finite numbers for want of range.
func (f *finding) overflowed() bool {
	huge := f.Trace.Bits > numeric.MaxExponent || f.Trace.Inexact != nil && isInfinite(value.OfReal(f.Trace.Inexact.Result).AsDouble())
	d := f.differing(isNumber)
	if d != nil {
		huge = huge || isInfinite(d.Model.AsDouble())
	}
	huge = huge || f.Category == report.PostconditionViolation && f.reaches(1e150) && !f.anyNumber(func(n float64) bool { return isInfinite(n) || math.IsNaN(n) })
	return huge && f.inResult(func(n float64) bool { return isInfinite(n) || math.IsNaN(n) })
}

// roundingShown is firm if rounding accounts for JavaScript's result, none if the model shows
// that rounding changes nothing, and otherwise the given strength.
func (f *finding) roundingShown(otherwise strength) strength {
	if f.Category == report.PostconditionViolation && f.Returned && f.roundingAloneGivesResult() {
		return firm
	}
	if f.Category != report.ResultMismatch {
		return otherwise
	}
	rounded, ok := f.Experiments.Rounded(f.Args)
	if ok && f.Types.Equal(f.Target.Result, rounded, f.Runtime) {
		return firm
	}
	d := f.differing(isNumber)
	if d != nil && !math.IsNaN(d.Runtime.AsDouble()) && !isInfinite(d.Runtime.AsDouble()) &&
		(f.Trace.Inexact != nil || !d.Model.AsReal().IsDouble()) && numeric.ULPs(d.Model.AsReal(), d.Runtime.AsDouble()) <= closeULPs {
		return firm
	}
	if ok && (f.Types.Equal(f.Target.Result, rounded, f.Model) && !f.nearMiss() || f.beyondRounding(rounded)) {
		return none
	}
	return otherwise
}

// roundingAloneGivesResult reports whether the model gives JavaScript's result when it rounds, and only then.
func (f *finding) roundingAloneGivesResult() bool {
	gives := func(result value.Value, ended bool) bool {
		return ended && f.Types.Equal(f.Target.Result, result, f.Runtime)
	}
	return f.Trace.Inexact != nil && gives(f.Experiments.Rounded(f.Args)) && !gives(f.Experiments.Exact(f.Args))
}

// nearMiss reports whether JavaScript's number is off by no more than the model's largest integer
// could be. Code that adds in another order than the model rounds where the model does not.
func (f *finding) nearMiss() bool {
	d := f.differing(isNumber)
	return d != nil && f.Trace.Inexact != nil && math.Abs(d.Model.AsDouble()-d.Runtime.AsDouble()) <= math.Ldexp(closeULPs, f.Trace.Bits-53)
}

// beyondRounding reports whether rounding only nudges the model's number, while JavaScript's is far off.
func (f *finding) beyondRounding(rounded value.Value) bool {
	const nudge, far = 1e-9, 1e-3
	d := f.differing(isNumber)
	byRounding := f.Types.Diff(f.Target.Result, f.Model, rounded, value.Rules{}, "result")
	if d == nil || byRounding == nil || !isNumber(&f.Types[byRounding.Type]) {
		return false
	}
	relativeError := func(d *value.Difference) float64 {
		return math.Abs(d.Model.AsDouble()-d.Runtime.AsDouble()) / max(math.Abs(d.Model.AsDouble()), math.SmallestNonzeroFloat64)
	}
	return relativeError(byRounding) < nudge && relativeError(d) > far && !f.nearMiss()
}

var printedNumber = regexp.MustCompile(`\d+(\.\d+)?e\+\d+|\d+`)

// misprinted finds a number that the two results spell differently, though it is one double.
func (f *finding) misprinted() (exact, printed string, ok bool) {
	d := f.differing(isText)
	if d == nil || !slices.Equal(printedNumber.Split(d.Model.Text, -1), printedNumber.Split(d.Runtime.Text, -1)) {
		return "", "", false
	}
	theirs := printedNumber.FindAllString(d.Runtime.Text, -1)
	for i, digits := range printedNumber.FindAllString(d.Model.Text, -1) {
		number, _ := strconv.ParseFloat(digits, 64)
		if digits != theirs[i] {
			return digits, theirs[i], number >= 1<<53 && numeric.FormatDouble(number) == theirs[i]
		}
	}
	return "", "", false
}
