package cause

import (
	"slices"

	"xcheck/driver/data/construct"
	"xcheck/driver/data/report"
)

// annotationCauses come from what the source declares to lsc.
var annotationCauses = []cause{
	{
		label:   "truthiness",
		suspect: uses(construct.AliasCondition),
		test: func(f *finding) evidence {
			falsy := slices.Contains(f.numbers, 0) || slices.Contains(f.texts, "")
			return f.blame(fitsIf(falsy), construct.AliasCondition, "tests a value of an aliased type. The model takes it as true, even when it is 0 or empty.")
		},
		advice: "Spell the test out, as in `x !== 0` or `s !== \"\"`.",
	},
	{
		label:   "skipped-statement",
		suspect: uses(construct.SkippedStatement),
		test:    blames(possible, construct.SkippedStatement, "is hidden from the model by `//@ skip`, and JavaScript runs it."),
		advice:  "Remove `//@ skip` and prove the function with the statement, or move the statement to the caller.",
	},
	{
		label: falseAssumption,
		suspect: func(f *finding) bool {
			return f.Category == report.PostconditionViolation && f.has(construct.Assumption)
		},
		test:   blames(possible, construct.Assumption, "is taken on trust by the proof, and nothing makes it true when the code runs."),
		advice: falseAssumptionAdvice,
	},
}
