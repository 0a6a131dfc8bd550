package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
)

// maxNamesListed is how many targets the line of one cause names.
const maxNamesListed = 4

// finding is an issue with its target.
type finding struct {
	entry
	issue *report.Issue
}

// totals count a run.
type totals struct {
	Targets, Cases   int
	Issues, Clean    int // targets
	Unchecked        int
	Waived, Accepted int
	BelowGate        int // findings, not accepted, that are not severe enough to fail
	noted, reused    int
	findings         []finding
	Extreme          int // findings, not accepted, that need a number beyond the safe integers
}

func tally(all []entry) totals {
	t := totals{Targets: len(all)}
	byConclusion := map[report.Conclusion]*int{report.IssueFound: &t.Issues, report.NotChecked: &t.Unchecked, report.NoIssue: &t.Clean}
	for _, e := range all {
		*byConclusion[e.Conclusion]++
		t.Cases += e.Cases + e.ContractCases
		t.noted += min(len(e.Notes), 1)
		if e.Reused {
			t.reused++
		}
		t.Waived += min(len(e.Waiver), 1)
		for i := range e.Issues {
			f := finding{e, &e.Issues[i]}
			t.findings = append(t.findings, f)
			if f.issue.Accepted != "" {
				t.Accepted++
			} else if !e.Fails(*f.issue) {
				t.BelowGate++
			} else if f.issue.Extreme {
				t.Extreme++
			}
		}
	}
	return t
}

// causeGroup is the findings that share a cause.
type causeGroup struct {
	Cause    string
	Severity report.Severity
	Count    int
	Targets  []string
}

// byCause groups findings, the gravest first and then the commonest.
func byCause(findings []finding) []causeGroup {
	var groups []causeGroup
	for _, f := range findings {
		cause := cmp.Or(f.issue.Cause, string(f.issue.Category))
		at := slices.IndexFunc(groups, func(g causeGroup) bool { return g.Cause == cause && g.Severity == f.issue.Severity })
		if at < 0 {
			at, groups = len(groups), append(groups, causeGroup{Cause: cause, Severity: f.issue.Severity})
		}
		groups[at].Count++
		if !slices.Contains(groups[at].Targets, f.name()) {
			groups[at].Targets = append(groups[at].Targets, f.name())
		}
	}
	slices.SortStableFunc(groups, func(a, b causeGroup) int { return cmp.Or(a.Severity.Cmp(b.Severity), b.Count-a.Count) })
	return groups
}

func (t *textWriter) closing(run *report.Run) {
	several := t.totals.Targets != 1
	t.families()
	if several && len(t.totals.findings) > 1 {
		t.causes()
	}
	t.gap()
	if t.totals.Extreme > 0 {
		t.paragraph("", 0, t.totals.SafeAdvice())
	}
	if t.totals.BelowGate > 0 {
		t.paragraph("", 0, t.totals.GateNote())
	}
	if t.totals.reused > 0 {
		t.paragraph("", 0, fmt.Sprintf("Reused from an earlier run: %d of %s, whose model, code, settings and tools have not changed.",
			t.totals.reused, count(t.totals.Targets, "verdict")))
	}
	if !t.full && t.totals.noted > 0 {
		t.paragraph("Note: ", len("Note: "), fmt.Sprintf(
			"for %s, the proof also covers numbers that JavaScript cannot hold. --details shows one, and --strict makes that an issue.",
			count(t.totals.noted, "target")))
	}
	for _, warning := range t.warnings {
		t.warn(warning.sentence(t.totals.Targets - t.totals.Unchecked))
	}
	for _, warning := range runWarnings(run) {
		t.warn(warning)
	}
	t.gap()
	shard := run.Shard
	if shard != nil {
		t.line(fmt.Sprintf("This is shard %d/%d, with %d of %s. `xcheck merge` joins the JSON reports of all shards.",
			shard.Index, shard.Count, t.totals.Targets, count(len(shard.Plan), "target")))
	}
	if several && run.JavaScript != nil {
		t.paragraph("", 0, "In the whole files: "+lineCounts(run.JavaScript)+".")
	}
	if several {
		t.line(t.paint(bold, t.totals.String()))
	}
}

// runWarnings are the sentences that concern no one target.
func runWarnings(run *report.Run) []string {
	var all []string
	for _, warning := range run.Warnings() {
		all = append(all, warning.Message)
	}
	if message := run.Narrowing.Message(); message != "" {
		all = append(all, message)
	}
	return append(all, run.UnusedExceptions...)
}

func (t *textWriter) warn(text string) {
	t.paragraph(t.paint(yellow, "Warning: "), len("Warning: "), jsvalue.Printable(text))
}

func (t *textWriter) causes() {
	t.gap()
	t.line(t.paint(bold, "Findings by cause"))
	groups := byCause(t.totals.findings)
	widest, most := 0, 0
	for i, g := range groups {
		groups[i].Cause = joinGiven(" ", string(g.Severity), g.Cause)
		widest, most = max(widest, columns(groups[i].Cause)), max(most, g.Count)
	}
	for _, g := range groups {
		t.line(jsvalue.Printable(fmt.Sprintf("  %*d  %-*s  %s",
			len(fmt.Sprint(most)), g.Count, widest, g.Cause, some(g.Targets, maxNamesListed))))
	}
}

// GateNote counts, by severity, the findings that fail nothing.
func (t totals) GateNote() string {
	var counts []string
	for _, severity := range report.Severities {
		below := slices.DeleteFunc(slices.Clone(t.findings), func(f finding) bool {
			return f.issue.Severity != severity || f.issue.Accepted != "" || f.Fails(*f.issue)
		})
		if len(below) > 0 {
			counts = append(counts, fmt.Sprint(len(below), " ", severity))
		}
	}
	return fmt.Sprintf("Findings below the gate that fail-on sets: %s. --details shows them.", strings.Join(counts, ", "))
}

// SafeAdvice points from the extreme findings to the flag that leaves them out.
func (t totals) SafeAdvice() string {
	verb := "need"
	if t.Extreme == 1 {
		verb = "needs"
	}
	return fmt.Sprintf("%s %s an input beyond the safe integers, ±(2^53 - 1). If your callers pass none, run with --domain safe.",
		count(t.Extreme, "finding"), verb)
}

func (t totals) String() string {
	issues, unchecked := grouped(t.Issues)+" with issues", grouped(t.Unchecked)+" not checked"
	if len(t.findings) > t.Issues || t.Accepted > 0 {
		issues += " (" + strings.TrimSuffix(fmt.Sprintf("%s, %d accepted", count(len(t.findings), "finding"), t.Accepted), ", 0 accepted") + ")"
	}
	if t.Waived > 0 {
		unchecked += fmt.Sprintf(" (%d waived)", t.Waived)
	}
	return fmt.Sprintf("%s, %s: %s, %s, %s with no issue found.",
		count(t.Targets, "target"), count(t.Cases, "case"), issues, unchecked, grouped(t.Clean))
}
