package cause

import (
	"cmp"
	"slices"
	"strings"

	"xcheck/driver/data/report"
)

// Unexplained is the cause of a finding for which there is no evidence, or evidence for several.
const Unexplained = "unexplained"

// cause is one reason why JavaScript and the model can differ.
type cause struct {
	label string
	// suspect says, without an experiment, whether the cause is possible.
	suspect func(*inquiry) bool
	// test looks for evidence of a suspected cause.
	test   func(*inquiry) clue
	advice string
}

// causes is in the order of asking: the first firm clue settles the matter.
var causes = slices.Concat(runCauses, domainCauses, absenceCauses, numberCauses, textCauses, objectCauses, annotationCauses)

// clue is the evidence for one cause.
type clue struct {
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
func (s Subject) Diagnose(o Observation) Diagnosis {
	q := s.inquire(o)
	var best clue
	var leaders []cause
	for _, c := range causes {
		if !c.suspect(q) {
			continue
		}
		found := c.test(q)
		if found.strength > best.strength {
			best, leaders = found, []cause{c}
		} else if found.strength == best.strength && found.strength != none && c.label != leaders[len(leaders)-1].label {
			leaders = append(leaders, c)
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
	case len(leaders) == 0 && q.ordinary != nil:
		// The model cannot trace an input that it does not hold, so the evidence lies next door.
		nearby := s.Diagnose(*q.ordinary)
		nearby.Firm = false
		return nearby
	case len(leaders) == 1:
		return Diagnosis{leaders[0].label, best.strength == firm, best.observation, leaders[0].advice, best.line}
	}
	observation := "No experiment on this input, and no construct in the function, accounts for it."
	if len(leaders) > 1 {
		var labels []string
		for _, c := range leaders {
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
func (s Subject) Sort(o Observation) string {
	// A cause that is suspected on any input tells no failures apart.
	q, blank := s.inquire(o), s.inquire(Observation{Category: o.Category})
	for _, c := range causes {
		if c.suspect(q) && !c.suspect(blank) {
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
func settled(observation string, kinds ...string) func(*inquiry) clue {
	return func(q *inquiry) clue { return clue{firm, observation, q.line(kinds...)} }
}

// seen makes the suspicion of a cause that a category proves.
func seen(category report.Category) func(*inquiry) bool {
	return func(q *inquiry) bool { return q.Category == category }
}

// uses makes the suspicion of a cause that a construct can give on any input.
func uses(kind string) func(*inquiry) bool {
	return func(q *inquiry) bool { return q.diverges() && q.has(kind) }
}

// blames makes the test of a cause that only its construct shows.
func blames(level strength, kind, what string) func(*inquiry) clue {
	return func(q *inquiry) clue { return q.blame(level, kind, what) }
}
