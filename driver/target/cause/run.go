package cause

import (
	"fmt"
	"slices"

	"xcheck/driver/data/construct"
	"xcheck/driver/data/report"
)

// runCauses show in how the call went, whatever its input.
var runCauses = []cause{
	{
		label:   "nondeterminism",
		suspect: func(q *inquiry) bool { return q.Varies && q.Category != report.ProofDomainGap },
		test: func(q *inquiry) clue {
			observation := "Fresh processes give different answers to the same call."
			if q.UsedRandom {
				observation += " The call uses Math.random."
			}
			if q.UsedClock {
				observation += " The call reads the clock."
			}
			return clue{strength: firm, observation: observation}
		},
		advice: "Pass the time or the random value in as a parameter, so that the proof covers it.",
	},
	{
		label:   "hidden-state",
		suspect: func(q *inquiry) bool { return q.EarlierCalls > 0 },
		test: func(q *inquiry) clue {
			calls := fmt.Sprint(q.EarlierCalls, " earlier calls")
			if q.EarlierCalls == 1 {
				calls = "an earlier call"
			}
			return clue{strength: firm, observation: "The call is right in a fresh process, and wrong after " + calls + "."}
		},
		advice: "Pass what the module remembers between calls as a parameter, or stop sharing it.",
	},
	{
		label:   "argument-mutation",
		suspect: seen(report.InputMutation),
		test:    settled("JavaScript changes the caller's own object, where the model changes a copy.", construct.ArgumentUpdate, construct.AliasedUpdate),
		advice:  "Copy the argument before changing it, as in `[...items]` or `new Map(entries)`.",
	},
	{
		label:   "skipped-statement",
		suspect: seen(report.ConsoleOutput),
		test: func(q *inquiry) clue {
			kinds := []string{construct.SkippedOutput, construct.SkippedStatement}
			if i := slices.IndexFunc(kinds, func(kind string) bool { return q.has(kind) }); i >= 0 {
				return q.blame(fitting, kinds[i], "is hidden from the model by `//@ skip`, and JavaScript runs it.")
			}
			return clue{}
		},
		advice: "Remove the output or move it to the caller. If it is meant, accept the finding in xcheck.toml.",
	},
}
