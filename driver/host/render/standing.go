package render

import (
	"cmp"
	"slices"

	"xcheck/driver/data/report"
)

// standing is how a target fares at the gate. Every report has its targets in this order.
type standing int

const (
	failing standing = iota
	unchecked
	waived
	tested
	proved
)

// standingNames are those of the page's classes.
var standingNames = [...]string{"failing", "unchecked", "waived", "tested", "proved"}

var standingColors = [...]color{red, yellow, dim, green, green}

// entry is a target with the report that holds it.
type entry struct {
	*report.Target
	Report *report.Report
}

// entries returns the targets by their standing, and the failing ones by their gravest finding.
func entries(run *report.Run) []entry {
	var all []entry
	for r, target := range run.Targets() {
		all = append(all, entry{target, r})
	}
	slices.SortStableFunc(all, byStanding)
	return all
}

func byStanding(a, b entry) int {
	return cmp.Or(cmp.Compare(a.standing(), b.standing()), a.gravest().Cmp(b.gravest()))
}

func (e entry) standing() standing {
	switch code := e.ExitCode(); {
	case code == report.ExitIssue:
		return failing
	case code == report.ExitNotChecked:
		return unchecked
	case e.Waiver != "":
		return waived
	case e.Equivalence.IsProof():
		return proved
	}
	return tested
}

// verdict is the heading of a target. Those that lemmascript-crosscheck has too mean what they do there.
func (e entry) verdict() string {
	switch standing := e.standing(); {
	case standing == failing:
		return "ISSUE FOUND"
	case standing == unchecked, standing == waived:
		return "NOT CHECKED"
	case standing == proved:
		return "PROVED"
	case len(e.Issues) > 0:
		return "PASSED"
	}
	return "NO ISSUE FOUND"
}

// gravest returns the severity of the worst finding that fails the gate.
func (e entry) gravest() report.Severity {
	gravest := report.Low
	for _, issue := range e.Issues {
		if e.Fails(issue) && issue.Severity.Cmp(gravest) < 0 {
			gravest = issue.Severity
		}
	}
	return gravest
}

// finding is an issue with its target.
type finding struct {
	entry
	issue *report.Issue
}

func (f finding) fails() bool { return f.standing() == failing && f.Fails(*f.issue) }

// findings lists a target's, the gravest first. A target that is not checked keeps its own among its notes.
func (e entry) findings() (all []finding) {
	for i := range e.Issues {
		all = append(all, finding{e, &e.Issues[i]})
	}
	for i, note := range e.Notes {
		if e.isFinding(note) {
			all = append(all, finding{e, &e.Notes[i]})
		}
	}
	slices.SortStableFunc(all, func(a, b finding) int { return a.issue.Severity.Cmp(b.issue.Severity) })
	return all
}

func (e entry) isFinding(note report.Issue) bool {
	return e.Conclusion == report.NotChecked && note.Category != report.InputDomain && note.Category != report.ProofDomainGap
}

// alike groups the targets that are not checked for one reason, keeping their order.
func alike(all []entry) (groups [][]entry) {
	at := map[[3]string]int{}
	for _, e := range all {
		key := [3]string{e.Reason, e.NextStep, e.Waiver}
		if e.ReasonCode.NeedsBuild() || e.ReasonCode == report.NotVerified && e.Location.File == e.Report.Path() {
			key[0] = string(e.ReasonCode) // the reasons differ only in the names, and one command mends all
		}
		if _, isKnown := at[key]; !isKnown {
			at[key], groups = len(groups), append(groups, nil)
		}
		groups[at[key]] = append(groups[at[key]], e)
	}
	return groups
}

func having(all []entry, wanted ...standing) []entry {
	return slices.DeleteFunc(slices.Clone(all), func(e entry) bool { return !slices.Contains(wanted, e.standing()) })
}
