package cause

import (
	"fmt"
	"slices"

	"xcheck/driver/data/construct"
	"xcheck/driver/data/report"
)

const (
	nondeterminism = "nondeterminism"
	hiddenState    = "hidden-state"
	sharedResult   = "shared-result"

	falseAssumption       = "false-assumption"
	falseAssumptionAdvice = "Turn the assumption into a `requires` clause or a check in the code."
)

// runCauses show in how the call went, whatever its input.
var runCauses = []cause{
	{
		label:   nondeterminism,
		suspect: func(f *finding) bool { return f.Varies && f.Category != report.ProofDomainGap },
		test: func(f *finding) evidence {
			observation := "Fresh processes give different answers to the same call."
			if f.UsedRandom {
				observation += " The call uses Math.random."
			}
			if f.UsedClock {
				observation += " The call reads the clock."
			}
			return evidence{strength: firm, observation: observation}
		},
		advice: "Pass the time or the random value in as a parameter, so that the proof covers it.",
	},
	{
		label:   sharedResult,
		suspect: func(f *finding) bool { return f.ChangedEarlier },
		test:    settled("The call returns the right result, and changes an object that an earlier call returned."),
		advice:  "Return a new object from each call, in place of one that the module or the instance keeps and changes.",
	},
	{
		label:   "extra-field",
		suspect: func(f *finding) bool { return f.ExtraField != "" },
		test: func(f *finding) evidence {
			const sentence = "The result has the property %s, which neither the model nor the declared type has."
			return evidence{strength: firm, observation: fmt.Sprintf(sentence, f.ExtraField)}
		},
		advice: "Copy the fields that are meant, in place of spreading or passing on the whole object. Or declare the property.",
	},
	{
		label:   "result-type",
		suspect: func(f *finding) bool { return f.WrongType },
		test:    settled("The result does not have the type that the source declares."),
		advice:  "Return the declared type, or change the declaration and the callers with it.",
	},
	{
		label:   hiddenState,
		suspect: func(f *finding) bool { return f.EarlierCalls > 0 },
		test: func(f *finding) evidence {
			when := fmt.Sprint("after ", f.EarlierCalls, " earlier calls")
			switch {
			case f.Overlapped && f.Target.Object != nil:
				when = "while a second object is in use"
			case f.Overlapped:
				when = "while another call is in flight"
			case f.EarlierCalls == 1:
				when = "after an earlier call"
			}
			return evidence{strength: firm, observation: "The call is right in a fresh process, and wrong " + when + "."}
		},
		advice: "Pass what the module remembers between calls as a parameter, or stop sharing it.",
	},
	{
		label:   falseAssumption,
		suspect: func(f *finding) bool { return f.BreaksOwnClause },
		test: settled("The model gives the same result, so the proof of the clause rests on an axiom or an assumption "+
			"that is false on this input.", construct.Assumption),
		advice: falseAssumptionAdvice,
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
		test: func(f *finding) evidence {
			kinds := []string{construct.SkippedOutput, construct.SkippedStatement}
			i := slices.IndexFunc(kinds, func(kind string) bool { return f.has(kind) })
			if i >= 0 {
				return f.blame(fitting, kinds[i], "is hidden from the model by `//@ skip`, and JavaScript runs it.")
			}
			return evidence{}
		},
		advice: "Remove the output or move it to the caller. If it is meant, accept the finding in xcheck.toml.",
	},
}
