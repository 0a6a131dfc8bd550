package render

// A long report says each thing once. A failure is folded into another if both arise on one line, and
// into one example if many like it are not severe.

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

// folding says which failures are not written out under their own target.
type folding struct {
	hidden   map[*report.Issue]bool
	reaches  map[*report.Issue][]string // the other targets that meet a finding which is shown
	families map[family][]finding
}

func fold(failures []finding) folding {
	folded := folding{map[*report.Issue]bool{}, map[*report.Issue][]string{}, map[family][]finding{}}
	for _, f := range failures {
		folded.families[familyOf(f.issue)] = append(folded.families[familyOf(f.issue)], f)
	}
	maps.DeleteFunc(folded.families, func(key family, members []finding) bool { return key == "" || len(members) <= maxRepeats })
	places := map[string][]finding{}
	for _, f := range failures {
		folded.hidden[f.issue] = folded.families[familyOf(f.issue)] != nil || followsFromMismatch(f)
		if !folded.hidden[f.issue] && f.issue.Line != 0 && f.issue.Line != f.Line {
			place := fmt.Sprint(f.Report.Path(), ":", f.issue.Line, " ", f.issue.Cause)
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

// followsFromMismatch reports whether a broken clause is only the other side of a wrong result that is shown.
func followsFromMismatch(f finding) bool {
	return f.issue.Category == report.PostconditionViolation && slices.ContainsFunc(f.Issues, func(other report.Issue) bool {
		isSameFault := other.Cause == f.issue.Cause && (other.Cause != report.Unexplained || other.PostconditionClause > 0)
		return other.Category == report.ResultMismatch && isSameFault && f.Fails(other) && other.Severity.Reaches(f.issue.Severity)
	})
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
		t.finding(example)
	}
}
