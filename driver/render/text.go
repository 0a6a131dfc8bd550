package render

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"xcheck/driver/jsvalue"
	"xcheck/driver/report"
)

const (
	// resultColumns is what a result may take when there is no terminal to ask.
	resultColumns = 100
	// maxExtremeShown is how many findings beyond the safe integers a batch shows one by one.
	maxExtremeShown = 5
	// maxAlignedColumns keeps one long name or path from pushing every line to the right.
	maxAlignedColumns = 48
)

var verdictColors = map[report.Conclusion]color{report.IssueFound: red, report.NotChecked: yellow, report.NoIssue: green}

// Text writes a batch for people: a line for each target, with its findings or its obstacle below
// it, and then the totals. A lone target is shown in full.
func Text(w io.Writer, batch *report.Batch, style Style) error {
	all := entries(batch)
	t := textWriter{printer: printer{Style: style}, totals: tally(all)}
	t.full = style.Details || len(all) == 1
	// Within a verdict, the targets that take one line come last.
	for _, conclusion := range verdictOrder {
		var brief []entry
		for _, e := range all {
			switch {
			case e.Conclusion != conclusion:
			case t.full || e.Conclusion == report.NotChecked || slices.ContainsFunc(e.Issues, t.shows):
				t.block(e)
			default:
				brief = append(brief, e)
			}
		}
		t.summaries(brief)
	}
	t.closing(batch)
	_, err := io.WriteString(w, strings.TrimRight(t.String(), "\n")+"\n")
	return err
}

type textWriter struct {
	printer
	totals totals
	full   bool
}

func (t *textWriter) foldsExtremes() bool { return !t.full && len(t.totals.extreme) > maxExtremeShown }

// shows reports whether a finding is written out. Any other gets a mention.
func (t *textWriter) shows(issue report.Issue) bool {
	return t.full || issue.Accepted == "" && (!issue.Extreme || !t.foldsExtremes())
}

func (t *textWriter) heading(e entry) (painted string, width int) {
	name, verdict := jsvalue.Printable(e.name()), verdicts[e.Conclusion]
	return t.paint(bold, name) + " — " + t.paint(verdictColors[e.Conclusion], verdict), columns(name + " — " + verdict)
}

func (t *textWriter) block(e entry) {
	t.gap()
	heading, _ := t.heading(e)
	t.line(heading, "  ", t.paint(dim, jsvalue.Printable(joinGiven("  ", e.position(0), string(e.ReasonCode)))))
	t.rows("  ", caveatRows(e))
	if t.full {
		t.rows("  ", searchRows(e))
	}
	for i := range e.Issues {
		if issue := &e.Issues[i]; t.shows(*issue) {
			t.finding(e, issue)
		}
	}
	for i := range e.Issues {
		if issue := &e.Issues[i]; !t.shows(*issue) {
			t.paragraph("  Also ", len("  Also "), jsvalue.Printable(mention(issue)))
		}
	}
	if t.full {
		t.rows("  ", noteRows(e))
	}
	t.gap()
}

func (t *textWriter) finding(e entry, issue *report.Issue) {
	if !strings.Contains(t.lastLine(), verdicts[e.Conclusion]) {
		t.gap()
	}
	t.paragraph("  ", 2, jsvalue.Printable(issue.Summary))
	label := joinGiven(" · ", string(issue.Category), e.position(issue.Line), issue.ID)
	t.line("  ", t.paint(dim, jsvalue.Printable(label)))
	t.gap()
	t.rows("    ", findingRows(e, issue, t.resultLimit()))
	t.gap()
}

func (t *textWriter) lastLine() string {
	text := strings.TrimSuffix(t.String(), "\n")
	return text[strings.LastIndexByte(text, '\n')+1:]
}

func (t *textWriter) resultLimit() int {
	if t.Details {
		return 0
	}
	return cmp.Or(t.Width, resultColumns) - labelColumns - len("    ") - len("..")
}

// mention names a finding in a few words.
func mention(issue *report.Issue) string {
	text := joinGiven(" ", kind(issue), issue.ID)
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
		t.rows("  ", caveatRows(e))
	}
	t.gap()
}

// gist is a verdict's substance on one line.
func (e entry) gist() string {
	switch e.Conclusion {
	case report.NoIssue:
		return joinGiven("; ", e.evidence(), e.unreached())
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
		example := joinGiven(" = ", note.FormalPath, note.FormalDisplay)
		t.prose("Note", joinGiven(" ", note.Summary, joinGiven(": ", string(note.Category), example)+"."))
	}
	return t.rows
}
