// Package render writes a run for its readers: as text for a terminal, and as SARIF, JUnit, a
// web page and regression tests. In each of them, what came from users' code stays text.
package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"xcheck/driver/data/report"
)

// verdicts are lemmascript-crosscheck's headings.
var verdicts = map[report.Conclusion]string{
	report.IssueFound: "ISSUE FOUND",
	report.NotChecked: "NOT CHECKED",
	report.NoIssue:    "NO ISSUE FOUND",
}

var verdictOrder = []report.Conclusion{report.IssueFound, report.NotChecked, report.NoIssue}

// entry is a target with the report that holds it.
type entry struct {
	*report.Target
	Report *report.Report
}

// entries returns the targets with issues, the gravest first, then those not checked, then the clean ones.
func entries(run *report.Run) []entry {
	var all []entry
	for r, target := range run.Targets() {
		all = append(all, entry{target, r})
	}
	slices.SortStableFunc(all, func(a, b entry) int {
		return cmp.Or(slices.Index(verdictOrder, a.Conclusion)-slices.Index(verdictOrder, b.Conclusion), a.gravest().Cmp(b.gravest()))
	})
	return all
}

// gravest returns the severity of the worst finding that is not accepted.
func (e entry) gravest() report.Severity {
	gravest := report.Low
	for _, issue := range e.Issues {
		if issue.Accepted == "" && issue.Severity.Cmp(gravest) < 0 {
			gravest = issue.Severity
		}
	}
	return gravest
}

func (e entry) name() string { return e.Target.Target }

// ownLine is the line of the source that keeps the target from being checked, or else the target's first.
func (e entry) ownLine() int {
	if e.Location.File == e.Report.Path() {
		return cmp.Or(e.Location.Line, e.Line)
	}
	return e.Line
}

// position is path:line, with the target's own line where line is 0.
func (e entry) position(line int) string {
	line = cmp.Or(line, e.ownLine())
	if line > 0 {
		return e.Report.Path() + ":" + strconv.Itoa(line)
	}
	return e.Report.Path()
}

// evidence says what a verdict rests on: method, cases, domain and seed.
func (e entry) evidence() string {
	method := " sampled from "
	if e.Evidence == report.Exhaustive {
		method = ", exhaustive over "
	}
	text := fmt.Sprint(count(e.Cases, "case"), method, cmp.Or(e.Domain, "the verified domain"), ", seed ", e.Seed)
	if e.Tolerance > 0 {
		text += fmt.Sprint(", reals within ", count(int(e.Tolerance), "unit"), " in the last place")
	}
	if e.Reused {
		text += ", reused"
	}
	if slices.Contains(e.Checks, report.Contract) {
		if len(e.Checks) == 1 {
			return "contract only, " + text
		}
		text += "; contract checked on " + count(e.ContractCases, "case")
	}
	return text
}

// unreached says how much of the model the search never ran, or nothing.
func (e entry) unreached() string {
	if e.Coverage == nil || e.Coverage.Reached >= e.Coverage.Total {
		return ""
	}
	c := e.Coverage
	text := fmt.Sprintf("%d of %d model branches never reached", c.Total-c.Reached, c.Total)
	switch c.InCallees {
	case 0:
		return text
	case c.Total - c.Reached:
		return text + ", only in functions that it calls"
	}
	return fmt.Sprintf("%s, %d of them in functions that it calls", text, c.InCallees)
}

// kind is a finding's category and cause.
func kind(issue *report.Issue) string {
	if issue.Cause == "" {
		return string(issue.Category)
	}
	return fmt.Sprintf("%s (%s)", issue.Category, issue.Cause)
}

// grouped writes 1234567 as 1,234,567.
func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return grouped(n) + " " + noun + "s"
}

// some lists the first few names, and counts the rest.
func some(names []string, most int) string {
	if len(names) <= most+1 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

func joinGiven(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
