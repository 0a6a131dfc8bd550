// Package render writes a run for its readers: as text for a terminal, and as Markdown, annotations, SARIF,
// JUnit, a web page and regression tests. In each of them, what came from users' code stays text.
package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"xcheck/driver/data/report"
)

func (e entry) name() string { return e.Target.Target }

// gist is a verdict's substance on one line.
func (e entry) gist() string {
	var parts []string
	for _, f := range e.findings() {
		if f.fails() {
			parts = append(parts, mention(f.issue))
		}
	}
	switch {
	case parts != nil:
		return strings.Join(parts, "; ")
	case e.Conclusion == report.NotChecked:
		return e.Reason
	case e.standing() == proved && e.Proof != nil:
		parts = append(parts, "for "+e.Proof.Domain)
	default:
		parts = append(parts, e.evidence())
	}
	if len(e.Issues) > 0 {
		parts = append(parts, count(len(e.Issues), "finding")+" that the gate lets pass")
	}
	return strings.Join(parts, "; ")
}

// mention names a finding in a few words.
func mention(issue *report.Issue) string {
	text := joinGiven(" ", string(issue.Severity), kind(issue), issue.ID)
	if issue.Accepted != "" {
		text += ", accepted: " + issue.Accepted
	}
	return text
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

// unreached says where the branches of the model are that the search never ran, or nothing.
func (e entry) unreached() string {
	if e.Coverage == nil || e.Coverage.Reached >= e.Coverage.Total {
		return ""
	}
	c := e.Coverage
	text := "the rest are in " + strings.Join(c.Unreached, ", ")
	if c.InCallees == c.Total-c.Reached {
		text += ", which it only calls"
	}
	return text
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
