package render

import (
	"fmt"
	"maps"
	"slices"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
)

// maxRepeats is how often a run says nearly the same thing before it says it only once.
const maxRepeats = 5

// family describes findings that say more about a kind of input than about any one function, so
// that most functions of a project have them. Every other finding has the empty family.
type family string

func familyOf(issue *report.Issue) family {
	switch {
	case issue.Extreme:
		return "on inputs beyond the safe integers"
	case issue.Category == report.ProofDomainGap || issue.Category == report.InputDomain:
		return family("of " + kind(issue))
	}
	return ""
}

func largeFamilies(findings []finding) map[family][]finding {
	families := map[family][]finding{}
	for _, f := range findings {
		if key := familyOf(f.issue); key != "" && f.issue.Accepted == "" {
			families[key] = append(families[key], f)
		}
	}
	maps.DeleteFunc(families, func(_ family, members []finding) bool { return len(members) <= maxRepeats })
	return families
}

// families shows the shortest finding of each folded family.
func (t *textWriter) families() {
	for _, key := range slices.Sorted(maps.Keys(t.folded)) {
		members := t.folded[key]
		example := slices.MinFunc(members, func(a, b finding) int {
			return len(call(a.entry, a.issue)) - len(call(b.entry, b.issue))
		})
		t.gap()
		t.line(t.paint(bold, jsvalue.Printable(fmt.Sprint(count(len(members), "finding"), " ", key))),
			t.paint(dim, "  Here is one; --details shows all."))
		t.finding(example.entry, example.issue, -1)
	}
}

// commonWarnings returns the warnings of every target that ran, when many did.
func commonWarnings(all []entry) []string {
	ran := slices.DeleteFunc(slices.Clone(all), func(e entry) bool { return e.Conclusion == report.NotChecked })
	if len(ran) <= maxRepeats {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(ran[0].Warnings), func(warning string) bool {
		return slices.ContainsFunc(ran, func(e entry) bool { return !slices.Contains(e.Warnings, warning) })
	})
}
