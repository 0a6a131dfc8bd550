// A diagnosis has these steps:
//
//  1. Each cause says, without an experiment, whether it is possible for the finding.
//  2. Each possible cause looks for evidence, often by running a changed input.
//  3. The first firm evidence decides. Otherwise the strongest does, if only one cause has it.

package cause

import (
	"cmp"
	"slices"
	"strings"

	"xcheck/driver/data/report"
)

// Unexplained is the cause of a finding for which there is no evidence, or evidence for several.
const Unexplained = report.Unexplained

// cause is one reason why JavaScript and the model can differ.
type cause struct {
	label string
	// suspect says, without an experiment, whether the cause is possible.
	suspect func(*finding) bool
	// test looks for evidence of a suspected cause.
	test   func(*finding) evidence
	advice string
	// needsInexactStep lets the shrinker pass over an input without running the JavaScript.
	needsInexactStep bool
}

// causes is in the order of asking: the first firm evidence settles the matter.
var causes = slices.Concat(runCauses, reducerCauses, domainCauses, modelCauses, absenceCauses, numberCauses, textCauses, objectCauses, stackCauses, annotationCauses)

// evidence is what a test found for one cause.
type evidence struct {
	strength    strength
	observation string
	line        int
}

type strength int

const (
	none     strength = iota
	possible          // the code has the construct, and the finding is of a kind that it gives
	fitting           // the witness also has what the construct needs to go wrong
	firm              // an experiment or arithmetic on the witness shows it
)

// Diagnose names the cause of a finding.
func (s Subject) Diagnose(o Symptoms) Diagnosis {
	f := s.examine(o)
	var best evidence
	var strongest []cause
	for _, c := range causes {
		if !c.suspect(f) {
			continue
		}
		found := c.test(f)
		if found.strength > best.strength {
			best, strongest = found, []cause{c}
		} else if found.strength == best.strength && found.strength != none && c.label != strongest[len(strongest)-1].label {
			strongest = append(strongest, c)
		}
		if best.strength == firm {
			break
		}
	}
	switch {
	case best.strength != firm && s.Target.Stale:
		// The constructs are those of the source, which the model no longer follows.
		return Diagnosis{
			Cause:       Unexplained,
			Observation: "The .dfy does not hold what lsc now generates from this function.",
			Advice:      "Run `lsc regen` on the source, then check again.",
		}
	case len(strongest) == 0 && f.ordinary != nil:
		// The model cannot trace an input that it does not hold, so the evidence lies next door.
		nearby := s.Diagnose(*f.ordinary)
		nearby.Firm = false
		return nearby
	case len(strongest) == 1:
		c := strongest[0]
		return Diagnosis{Cause: c.label, Firm: best.strength == firm, NeedsInexactStep: c.needsInexactStep, Observation: best.observation, Advice: c.advice, Line: best.line}
	}
	observation := "No experiment on this input, and no construct in the function, accounts for it."
	if len(strongest) > 1 {
		var labels []string
		for _, c := range strongest {
			labels = append(labels, c.label)
		}
		observation = "The evidence fits several causes equally: " + strings.Join(labels, ", ") + "."
	}
	return Diagnosis{
		Cause:       Unexplained,
		Observation: observation,
		Advice:      "Step through the function and its .dfy on this input, and change whichever is wrong.",
	}
}

// Sort returns a key under which failures of probably different causes fall apart. It runs no
// experiment, and has at most one value for each cause and one for each class of error.
func (s Subject) Sort(o Symptoms) string {
	// A cause that is suspected on any input tells no failures apart.
	f, blank := s.examine(o), s.examine(Symptoms{Category: o.Category})
	for _, c := range causes {
		if c.suspect(f) && !c.suspect(blank) {
			return c.label
		}
	}
	class, _, isError := strings.Cut(o.Error, ": ")
	if !isError || !strings.HasSuffix(class, "Error") {
		class = ""
	}
	return cmp.Or(class, Unexplained)
}

// settled makes the test of a cause that its suspicion proves.
func settled(observation string, kinds ...string) func(*finding) evidence {
	return func(f *finding) evidence { return evidence{firm, observation, f.line(kinds...)} }
}

// seen makes the suspicion of a cause that a category proves.
func seen(category report.Category) func(*finding) bool {
	return func(f *finding) bool { return f.Category == category }
}

// uses makes the suspicion of a cause that a construct can give on any input.
func uses(kind string) func(*finding) bool {
	return func(f *finding) bool { return f.diverges() && f.has(kind) }
}

// blames makes the test of a cause that only its construct shows.
func blames(level strength, kind, what string) func(*finding) evidence {
	return func(f *finding) evidence { return f.blame(level, kind, what) }
}
