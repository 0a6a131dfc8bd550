package cause

import (
	"math"
	"slices"
	"unicode/utf16"

	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/data/wtf8"
	"xcheck/numeric"
)

// domainCauses are inputs that only one side can hold.
var domainCauses = []cause{
	{
		label:   "unrepresentable-input",
		suspect: seen(report.InputDomain),
		test:    settled("The proof covers this input, and JavaScript has no value for it."),
		advice:  "Bound the parameter in `requires`, or make it a bigint. `--domain safe` leaves such inputs out.",
	},
	{
		label:   "input-rounding",
		suspect: seen(report.RepresentationMismatch),
		test:    settled("The input is rounded to a double before the function sees it, and the rounded input has another result."),
		advice:  "Require safe integers, as in `x <= 9007199254740991`, or use bigint for values that can be larger.",
	},
	outsideValueCause("nan-input", "NaN", isDouble(math.IsNaN), wholeNumbers(0, 1),
		"Reject NaN before the call, or write `requires` as comparisons that must be true, which NaN fails."),
	outsideValueCause("infinite-input", "an infinity", isDouble(isInfinite), wholeNumbers(0, 1),
		"Give the parameter a lower and an upper bound, or reject it with Number.isFinite before the call."),
	outsideValueCause("fractional-input", "a fraction for an integer", isDouble(func(n float64) bool { return n != math.Trunc(n) && !math.IsNaN(n) }),
		[]replacement{rounding(math.Floor), rounding(math.Ceil)},
		"Reject fractions with Number.isInteger before the call, or prove the function for reals with `//@ type NAME real`."),
	outsideValueCause("negative-zero", "−0", isDouble(isNegativeZero), wholeNumbers(0),
		"Add 0 to the value before the call, which turns −0 into 0."),
	outsideValueCause("negative-input", "a negative number for a natural one",
		func(t *value.Type, v *value.Value) bool {
			return t.Kind == value.Int && v.Tag != value.Double && v.Int.Sign() < 0 && t.Min != nil && t.Min.IsZero()
		}, wholeNumbers(0, 1),
		"TypeScript does not enforce `nat`: state `>= 0` in `requires`, and check it before the call."),
	outsideValueCause("lone-surrogate", "half a surrogate pair",
		func(t *value.Type, v *value.Value) bool {
			return isText(t) && !t.UTF16 && slices.ContainsFunc(wtf8.Runes(v.Text), utf16.IsSurrogate)
		},
		[]replacement{func(_ *value.Type, v value.Value) value.Value {
			return value.Value{Text: string(wtf8.Runes(v.Text))} // Go writes U+FFFD for each
		}},
		"Pass the string through toWellFormed before the call."),
}

// replacement gives a value of the model in place of one outside it.
type replacement func(*value.Type, value.Value) value.Value

// outsideValueCause makes the cause for one kind of value that TypeScript admits and the model does not.
func outsideValueCause(label, what string, matches func(*value.Type, *value.Value) bool, replacements []replacement, advice string) cause {
	passes := "The input holds " + what + ", which passes `requires` in JavaScript and which the proof never considered."
	return cause{
		label:   label,
		suspect: func(f *finding) bool { return f.Category.Check() == report.Contract && f.inInput(matches) },
		test: func(f *finding) evidence {
			if f.Category == report.ProofDomainGap {
				return evidence{strength: firm, observation: passes}
			}
			found := evidence{strength: fitting, observation: passes}
			for _, replace := range replacements {
				switch f.retry(func(t *value.Type, v *value.Value) {
					if matches(t, v) {
						*v = replace(t, *v)
					}
				}) {
				case persists:
					f.ordinary = f.persisting
					return evidence{}
				case vanishes:
					found = evidence{strength: firm, observation: passes + " With an ordinary value in its place the contract holds."}
				}
			}
			return found
		},
		advice: advice,
	}
}

func isDouble(test func(float64) bool) func(*value.Type, *value.Value) bool {
	return func(t *value.Type, v *value.Value) bool {
		return isNumber(t) && v.Tag == value.Double && test(v.AsDouble())
	}
}

func isInfinite(n float64) bool { return math.IsInf(n, 0) }

func isNegativeZero(n float64) bool { return n == 0 && math.Signbit(n) }

func rounding(round func(float64) float64) replacement {
	return func(t *value.Type, v value.Value) value.Value {
		whole, _ := numeric.IntOfDouble(round(v.AsDouble()))
		if t.Kind == value.Real {
			return value.OfReal(numeric.RealOfInt(whole))
		}
		return value.OfInt(whole)
	}
}

func wholeNumbers(numbers ...float64) []replacement {
	var replacements []replacement
	for _, number := range numbers {
		replacements = append(replacements, rounding(func(float64) float64 { return number }))
	}
	return replacements
}
