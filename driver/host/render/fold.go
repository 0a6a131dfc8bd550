package render

// A long report says each thing once. A finding is folded into a count if it passes the gate, into
// another finding if both arise on one line, and into one example if many like it are not severe.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
)

// maxRepeats is how often a run says nearly the same thing before it says it only once.
const maxRepeats = 5

// folding says which findings are not written out under their own target.
type folding struct {
	hidden   map[*report.Issue]bool
	reaches  map[*report.Issue][]string // the other targets that meet a finding which is shown
	families map[family][]finding
}

// fold takes the findings of so many targets. A lone target repeats nothing, so only those of its
// findings that are below the gate are folded, and not even that if it has no other.
func fold(findings []finding, targets int) folding {
	folded := folding{map[*report.Issue]bool{}, map[*report.Issue][]string{}, map[family][]finding{}}
	places := map[string][]finding{}
	for _, f := range findings {
		switch {
		case targets == 1:
			folded.hidden[f.issue] = len(findings) > 1 && !f.issue.Severity.Reaches(f.FailOn)
		case !f.Fails(*f.issue):
			folded.hidden[f.issue] = true
		case familyOf(f.issue) != "":
			folded.families[familyOf(f.issue)] = append(folded.families[familyOf(f.issue)], f)
		}
	}
	maps.DeleteFunc(folded.families, func(_ family, members []finding) bool { return len(members) <= maxRepeats })
	for _, f := range findings {
		folded.hidden[f.issue] = folded.hidden[f.issue] || folded.families[familyOf(f.issue)] != nil
		if !folded.hidden[f.issue] && f.issue.Line != 0 && f.issue.Line != f.Line {
			place := f.position(f.issue.Line) + " " + f.issue.Cause
			places[place] = append(places[place], f)
		}
	}
	for _, members := range places {
		shown := simplest(members)
		for _, f := range members {
			if f.Target != shown.Target {
				folded.hidden[f.issue] = true
				folded.reaches[shown.issue] = slices.Compact(append(folded.reaches[shown.issue], f.name()))
			}
		}
	}
	return folded
}

// simplest returns the gravest finding, and of those the one with the shortest call.
func simplest(findings []finding) finding {
	return slices.MinFunc(findings, func(a, b finding) int {
		return cmp.Or(a.issue.Severity.Cmp(b.issue.Severity), len(call(a.entry, a.issue))-len(call(b.entry, b.issue)))
	})
}

// family describes findings that say more about a kind of input than about any one function, so
// that most functions of a project have them. Every other finding has the empty family.
type family string

func familyOf(issue *report.Issue) family {
	switch {
	case issue.Extreme:
		return "on inputs beyond the safe integers"
	case issue.Category == report.ProofDomainGap || issue.Category == report.InputDomain || issue.Severity == report.Low:
		return family("of " + kind(issue))
	}
	return ""
}

// families shows the simplest finding of each folded family.
func (t *textWriter) families() {
	for _, key := range slices.Sorted(maps.Keys(t.folded.families)) {
		members := t.folded.families[key]
		example := simplest(members)
		t.gap()
		t.line(t.paint(bold, jsvalue.Printable(fmt.Sprint(count(len(members), "finding"), " ", key))),
			t.paint(dim, "  Here is one; --details shows all."))
		t.finding(example.entry, example.issue, -1)
	}
}

// sharedWarning is a warning that many targets have.
type sharedWarning struct {
	text    string
	targets []string
}

func sharedWarnings(all []entry) []sharedWarning {
	var shared []sharedWarning
	for _, e := range all {
		for _, text := range e.Warnings {
			at := slices.IndexFunc(shared, func(w sharedWarning) bool { return w.text == text })
			if at < 0 {
				at, shared = len(shared), append(shared, sharedWarning{text: text})
			}
			shared[at].targets = append(shared[at].targets, e.name())
		}
	}
	return slices.DeleteFunc(shared, func(w sharedWarning) bool { return len(w.targets) <= maxRepeats })
}

// sentence says whom it concerns, among so many targets that ran.
func (w sharedWarning) sentence(ran int) string {
	if len(w.targets) >= ran {
		return w.text + " This holds for every target that ran."
	}
	return w.text + " This holds for " + some(w.targets, maxNamesListed) + "."
}
