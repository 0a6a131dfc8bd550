package cause

import (
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
)

// deepInput is the number, length or count of steps from which even the large stack may be too small.
const deepInput = 10_000

// stackCauses tell a recursion that is too deep from one that never ends.
var stackCauses = []cause{
	{
		label:   "stack-depth",
		suspect: func(f *finding) bool { return f.StackOverflow },
		test: func(f *finding) evidence {
			if f.recursesWithoutEnd() {
				return evidence{}
			}
			level := firm
			switch {
			case f.Trace.Inexact != nil:
				level = fitting
			case f.Category.Check() == report.Contract:
				level = possible // there is no result of the model to show that the calls would end
			}
			return evidence{strength: level, observation: "The call runs out of JavaScript's stack, which the model does not limit."}
		},
		advice: "Turn the recursion into a loop, or bound its depth in `requires`.",
	},
	{
		label:   "endless-recursion",
		suspect: func(f *finding) bool { return f.StackOverflow },
		test: func(f *finding) evidence {
			if !f.recursesWithoutEnd() {
				return evidence{}
			}
			return evidence{strength: possible, observation: "The input is small, and the call also overflows a stack of six times the size."}
		},
		advice: "Check that each recursive call comes nearer to the case that ends the recursion.",
	},
}

// recursesWithoutEnd reports whether nothing in the input accounts for an overflow of the stack.
func (f *finding) recursesWithoutEnd() bool {
	// Where the model loops or recurses on this input, its steps measure the depth. Otherwise it may
	// have a closed form for what JavaScript counts down, so any large number can account for it.
	if f.Steps >= deepInput || value.Parts(f.Args) >= deepInput || f.Steps <= 1 && f.reaches(deepInput) {
		return false
	}
	again, accepted := f.Experiments.ObserveWithLargeStack(f.Args)
	return accepted && again.StackOverflow
}
