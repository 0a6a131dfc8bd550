package render

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
)

const (
	// resultColumns is what a result may take when there is no terminal to ask.
	resultColumns = 100
	// maxAlignedColumns keeps one long name or path from pushing every line to the right.
	maxAlignedColumns = 48
)

var verdictColors = map[report.Conclusion]color{report.IssueFound: red, report.NotChecked: yellow, report.NoIssue: green}

// Text writes a run for people: a line for each target, with its findings or its obstacle below
// it, and then the totals. A lone target is shown in full, but for findings below the gate.
func Text(w io.Writer, run *report.Run, style Style) error {
	all := entries(run)
	t := textWriter{printer: printer{Style: style}, totals: tally(all)}
	t.full = style.Details || len(all) == 1
	if !style.Details {
		t.folded, t.warnings = fold(t.totals.findings, len(all)), sharedWarnings(all)
	}
	// Within a verdict, the targets that take one line come last.
	for _, conclusion := range verdictOrder {
		var brief []entry
		for _, e := range all {
			switch {
			case e.Conclusion != conclusion:
			case t.isOnlyCounted(e):
			case t.full || e.Conclusion == report.NotChecked || t.showsAny(e):
				t.block(e)
			default:
				brief = append(brief, e)
			}
		}
		t.summaries(brief)
	}
	t.closing(run)
	_, err := io.WriteString(w, strings.TrimRight(t.String(), "\n")+"\n")
	return err
}

type textWriter struct {
	printer
	totals totals
	full   bool
	// What would be said again and again is said once, at the end.
	folded   folding
	warnings []sharedWarning
}

// isOnlyCounted reports whether a target is one of many whose findings are all below the gate.
func (t *textWriter) isOnlyCounted(e entry) bool {
	isAccepted := func(issue report.Issue) bool { return issue.Accepted != "" }
	isBelow := e.Conclusion == report.IssueFound && e.ExitCode() == report.ExitClean && !slices.ContainsFunc(e.Issues, isAccepted)
	return !t.full && isBelow && t.totals.BelowGate > maxRepeats && t.caveats(e) == nil
}

// showsAny reports whether some finding of a target is written out. Any other gets a mention.
func (t *textWriter) showsAny(e entry) bool {
	for i := range e.Issues {
		if !t.folded.hidden[&e.Issues[i]] {
			return true
		}
	}
	return false
}

// caveats leaves out the warnings that are given at the end.
func (t *textWriter) caveats(e entry) []row {
	var shared []string
	for _, warning := range t.warnings {
		shared = append(shared, warning.text)
	}
	return caveatRows(e, shared...)
}

func (t *textWriter) heading(e entry) (painted string, width int) {
	name, verdict := jsvalue.Printable(e.name()), verdicts[e.Conclusion]
	return t.paint(bold, name) + " — " + t.paint(verdictColors[e.Conclusion], verdict), columns(name + " — " + verdict)
}

func (t *textWriter) block(e entry) {
	t.gap()
	heading, _ := t.heading(e)
	t.line(heading, "  ", t.paint(dim, jsvalue.Printable(joinGiven("  ", e.position(0), string(e.ReasonCode)))))
	t.rows("  ", t.caveats(e))
	if t.full {
		t.rows("  ", searchRows(e))
	}
	issues, lead := gravestFirst(e.Issues), "Has "
	for _, issue := range issues {
		if !t.folded.hidden[issue] {
			t.finding(e, issue, e.Line)
			lead = "Also "
		}
	}
	for _, issue := range issues {
		if t.folded.hidden[issue] {
			t.paragraph("  "+t.paint(dim, lead), len("  "+lead), jsvalue.Printable(mention(issue)))
		}
	}
	if t.full {
		t.rows("  ", noteRows(e))
	}
	t.gap()
}

func gravestFirst(issues []report.Issue) []*report.Issue {
	var sorted []*report.Issue
	for i := range issues {
		sorted = append(sorted, &issues[i])
	}
	slices.SortStableFunc(sorted, func(a, b *report.Issue) int { return a.Severity.Cmp(b.Severity) })
	return sorted
}

// finding writes an issue in full, with its position unless that is on the line already named.
func (t *textWriter) finding(e entry, issue *report.Issue, named int) {
	if t.endsIndented() { // no gap after a heading
		t.gap()
	}
	t.paragraph("  ", 2, jsvalue.Printable(issue.Summary))
	position := e.position(issue.Line)
	if cmp.Or(issue.Line, e.Line) == named {
		position = ""
	}
	label := joinGiven(" · ", string(issue.Severity), string(issue.Category), position, issue.ID)
	t.line("  ", t.paint(dim, jsvalue.Printable(label)))
	t.gap()
	var reached table
	reached.prose("Also breaks", strings.Join(t.folded.reaches[issue], ", "))
	t.rows("    ", append(findingRows(e, issue, t.resultLimit()), reached.rows...))
	t.gap()
}

func (t *textWriter) endsIndented() bool {
	text := strings.TrimSuffix(t.String(), "\n")
	return strings.HasPrefix(text[strings.LastIndexByte(text, '\n')+1:], " ")
}

func (t *textWriter) resultLimit() int {
	if t.Details {
		return 0
	}
	return cmp.Or(t.Width, resultColumns) - labelColumns - len("    ") - len("..")
}

// mention names a finding in a few words.
func mention(issue *report.Issue) string {
	text := joinGiven(" ", string(issue.Severity), kind(issue), issue.ID)
	if issue.Accepted != "" {
		text += ", accepted: " + issue.Accepted
	}
	return text
}

// summaries writes a line for each target, in aligned columns.
func (t *textWriter) summaries(brief []entry) {
	t.gap()
	var headingColumns, positionColumns int
	for _, e := range brief {
		_, width := t.heading(e)
		headingColumns = min(max(headingColumns, width), maxAlignedColumns)
		positionColumns = min(max(positionColumns, columns(e.position(0))), maxAlignedColumns)
	}
	for _, e := range brief {
		heading, width := t.heading(e)
		position := jsvalue.Printable(e.position(0))
		t.line(heading, padding("", headingColumns-width), "  ", t.paint(dim, position), padding(position, positionColumns),
			"  ", jsvalue.Printable(e.gist()))
		t.rows("  ", t.caveats(e))
	}
	t.gap()
}

// gist is a verdict's substance on one line.
func (e entry) gist() string {
	switch e.Conclusion {
	case report.NoIssue:
		assumed := ""
		if len(e.Assumptions) > 0 {
			assumed = "rests on " + count(len(e.Assumptions), "assumption")
		}
		return joinGiven("; ", e.evidence(), e.unreached(), e.unreachedLines(), assumed)
	case report.NotChecked:
		return e.Reason
	}
	var mentions []string
	for i := range e.Issues {
		mentions = append(mentions, mention(&e.Issues[i]))
	}
	return strings.Join(mentions, "; ")
}

func noteRows(e entry) []row {
	var t table
	for _, note := range e.Notes {
		t.prose("Note", string(note.Category)+": "+note.Summary)
	}
	return t.rows
}
