package cause

import (
	"slices"

	"xcheck/driver/data/construct"
	"xcheck/driver/data/report"
)

const emptyProof = " The fault is the model's, so the proof may be empty."

// annotationCauses come from what the source declares to lsc, and from what lsc makes of it.
var annotationCauses = []cause{
	{
		label:   "switch-break",
		suspect: uses(construct.SwitchBreak),
		test:    blames(fitting, construct.SwitchBreak, "leaves the switch. In the model it leaves the loop around it."+emptyProof),
		advice:  "Put the rest of the case under an `else`, or write `continue` if nothing follows the switch. Then prove the function again.",
	},
	{
		label:   "none-tag",
		suspect: uses(construct.NoneTag),
		test: blames(fitting, construct.NoneTag,
			"is `case None` in the model, which matches every tag. No input reaches the branches after it."+emptyProof),
		advice: `Give the tag another name than "none", and prove the function again.`,
	},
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
