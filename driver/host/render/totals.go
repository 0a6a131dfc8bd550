package render

import (
	"cmp"
	"fmt"
	"slices"

	"xcheck/driver/data/report"
)

// totals count a run.
type totals struct {
	Failing, Unchecked, Waived, Tested, Proved int // targets
	Cases                                      int

	failures, belowGate, accepted []finding
}

func tally(all []entry) (t totals) {
	byStanding := [...]*int{&t.Failing, &t.Unchecked, &t.Waived, &t.Tested, &t.Proved}
	for _, e := range all {
		*byStanding[e.standing()]++
		t.Cases += e.Cases + e.ContractCases
		for _, f := range e.findings() {
			switch {
			case f.fails():
				t.failures = append(t.failures, f)
			case f.issue.Accepted != "":
				t.accepted = append(t.accepted, f)
			default:
				t.belowGate = append(t.belowGate, f)
			}
		}
	}
	return t
}

func (t totals) Passes() bool { return t.Failing+t.Unchecked == 0 }

func (t totals) targets() int { return t.Failing + t.Unchecked + t.Waived + t.Tested + t.Proved }

// outcome is the first word of the last line.
func outcome(passes bool) string {
	if passes {
		return "PASSED"
	}
	return "FAILED"
}

// String is the rest of the last line.
func (t totals) String() string {
	text := fmt.Sprintf("%s: %s proved, %s tested, %s failing, %s not checked",
		count(t.targets(), "target"), grouped(t.Proved), grouped(t.Tested), grouped(t.Failing), grouped(t.Unchecked))
	if t.Waived > 0 {
		text += ", " + grouped(t.Waived) + " waived"
	}
	return text + "."
}

// SafeAdvice points from the extreme failures, if there are any, to the flag that leaves them out.
func (t totals) SafeAdvice() string {
	extreme := len(slices.DeleteFunc(slices.Clone(t.failures), func(f finding) bool { return !f.issue.Extreme }))
	if extreme == 0 {
		return ""
	}
	return fmt.Sprintf("%s on an input beyond the safe integers, ±(2^53 - 1). If your callers pass none, run with --domain safe.",
		count(extreme, "failure"))
}

// causeGroup is the findings that share a cause.
type causeGroup struct {
	Cause    string
	Severity report.Severity // the gravest
	Targets  []string
	Remedy   string // the commonest
}

// byCause groups findings, the gravest first and then those of the most targets.
func byCause(findings []finding) []causeGroup {
	var groups []causeGroup
	advised := map[[2]string]int{}
	for _, f := range findings {
		cause := cmp.Or(f.issue.Cause, string(f.issue.Category))
		at := slices.IndexFunc(groups, func(g causeGroup) bool { return g.Cause == cause })
		if at < 0 {
			at, groups = len(groups), append(groups, causeGroup{Cause: cause, Severity: f.issue.Severity})
		}
		g := &groups[at]
		if f.issue.Severity.Cmp(g.Severity) < 0 {
			g.Severity = f.issue.Severity
		}
		if !slices.Contains(g.Targets, f.name()) {
			g.Targets = append(g.Targets, f.name())
		}
		advised[[2]string{cause, f.issue.Resolution}]++
		if advised[[2]string{cause, f.issue.Resolution}] > advised[[2]string{cause, g.Remedy}] {
			g.Remedy = f.issue.Resolution
		}
	}
	slices.SortStableFunc(groups, func(a, b causeGroup) int { return cmp.Or(a.Severity.Cmp(b.Severity), len(b.Targets)-len(a.Targets)) })
	return groups
}

// String names the cause, its one target or the number of them, and the remedy.
func (g causeGroup) String() string {
	whom := count(len(g.Targets), "target")
	if len(g.Targets) == 1 {
		whom = g.Targets[0]
	}
	return fmt.Sprintf("%s in %s: %s", joinGiven(" ", string(g.Severity), g.Cause), whom, g.Remedy)
}
