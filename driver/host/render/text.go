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
	// resultColumns is what a result may take in a file.
	resultColumns = 100
	// maxAlignedColumns keeps one long name or path from pushing every line to the right.
	maxAlignedColumns = 48
	// maxNamesListed is how many targets one line names.
	maxNamesListed = 6
)

// Text writes a run for people. What fails it comes first and in full, the rest is counted, and the
// last line says whether it passed. A lone target is shown in full, and so is every one with Details.
func Text(w io.Writer, run *report.Run, style Style) error {
	t := newTextWriter(run, style)
	t.targets()
	t.digest(run)
	return t.flush(w, t.lastLine())
}

// Targets writes what Text does of the targets alone, for a run that has more to come.
func Targets(w io.Writer, run *report.Run, style Style) error {
	t := newTextWriter(run, style)
	t.isFull = style.Details
	t.targets()
	return t.flush(w, "")
}

// Closing writes the rest of what Text does.
func Closing(w io.Writer, run *report.Run, style Style) error {
	t := newTextWriter(run, style)
	t.isFull = style.Details
	t.digest(run)
	return t.flush(w, t.lastLine())
}

type textWriter struct {
	printer
	all     []entry
	totals  totals
	sources sources
	isFull  bool
	folded  folding // what would be said again and again is said once
}

func newTextWriter(run *report.Run, style Style) *textWriter {
	all := entries(run)
	t := &textWriter{printer: printer{Style: style}, all: all, totals: tally(all), sources: sources{}, isFull: style.Details || len(all) == 1}
	if !t.isFull {
		t.folded = fold(t.totals.failures)
	}
	return t
}

func (t *textWriter) lastLine() string {
	passes := t.totals.Passes() && !t.HasFailed
	return t.paint(map[bool]color{true: boldGreen, false: red}[passes], outcome(passes)) + "  " + t.totals.String() + "\n"
}

func (t *textWriter) flush(w io.Writer, lastLine string) error {
	t.gap()
	body := t.String()
	if t.OnGitHub {
		body = withoutCommands(body)
	}
	_, err := io.WriteString(w, body+lastLine)
	return err
}

func (t *textWriter) targets() {
	if t.isFull {
		for _, e := range t.all {
			t.block(e)
		}
		return
	}
	var brief []entry
	for _, e := range having(t.all, failing) {
		if slices.ContainsFunc(e.findings(), t.shows) {
			t.block(e)
		} else {
			brief = append(brief, e)
		}
	}
	t.summaries(brief)
	t.families()
	for _, group := range alike(having(t.all, unchecked)) {
		t.uncheckedBlock(group)
	}
	if t.NamesPassing {
		t.summaries(having(t.all, waived, tested, proved))
	}
}

// shows reports whether a finding is written out under its target.
func (t *textWriter) shows(f finding) bool {
	return t.Details || f.fails() && !t.folded.hidden[f.issue] || t.isFull && len(f.findings()) == 1
}

func (t *textWriter) heading(name string, e entry) (painted string, width int) {
	name = jsvalue.Printable(name)
	return t.paint(bold, name) + " — " + t.paint(standingColors[e.standing()], e.verdict()), columns(name + " — " + e.verdict())
}

func (t *textWriter) block(e entry) {
	t.gap()
	heading, _ := t.heading(e.name(), e)
	t.line(heading, "  ", t.paint(dim, jsvalue.Printable(joinGiven("  ", t.sources.ofTarget(e).String(), string(e.ReasonCode)))))
	t.rows("  ", caveatRows(e))
	if t.isFull {
		t.rows("  ", searchRows(e))
	}
	for _, f := range e.findings() {
		if t.shows(f) {
			t.finding(f)
		}
	}
	for _, f := range e.findings() {
		if !t.shows(f) && (t.isFull || f.fails()) {
			t.paragraph("  "+t.paint(dim, "Also "), len("  Also "), jsvalue.Printable(mention(f.issue)))
		}
	}
	if t.isFull {
		t.rows("  ", noteRows(e))
	}
	t.gap()
}

// uncheckedBlock says once why some targets are not checked.
func (t *textWriter) uncheckedBlock(group []entry) {
	if len(group) == 1 {
		t.block(group[0])
		return
	}
	t.gap()
	first := group[0]
	heading, _ := t.heading(count(len(group), "target"), first)
	t.line(heading, "  ", t.paint(dim, jsvalue.Printable(joinGiven("  ", t.sources.ofTarget(first).String(), string(first.ReasonCode)))))
	t.rows("  ", groupRows(group, t.sources))
	t.gap()
}

// headline is a finding's first line, in the form of a compiler's error. docs/ci.md has a pattern for it.
func headline(f finding, at place) string {
	return jsvalue.Printable(at.String() + ": " + joinGiven(" ", string(f.issue.Severity), string(f.issue.Category)) + ": " + f.issue.Summary)
}

func (t *textWriter) finding(f finding) {
	if t.endsIndented() { // no gap after a heading
		t.gap()
	}
	t.line("  ", headline(f, t.sources.ofFinding(f.entry, f.issue)))
	t.gap()
	var reached table
	reached.prose("Also breaks", strings.Join(t.folded.reaches[f.issue], ", "))
	t.rows("    ", append(findingRows(f.entry, f.issue, t.resultLimit()), reached.rows...))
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

// summaries writes a line for each target, in aligned columns.
func (t *textWriter) summaries(brief []entry) {
	t.gap()
	var headingColumns, placeColumns int
	for _, e := range brief {
		_, width := t.heading(e.name(), e)
		headingColumns = min(max(headingColumns, width), maxAlignedColumns)
		placeColumns = min(max(placeColumns, columns(t.sources.ofTarget(e).String())), maxAlignedColumns)
	}
	for _, e := range brief {
		heading, width := t.heading(e.name(), e)
		at := jsvalue.Printable(t.sources.ofTarget(e).String())
		t.line(heading, padding("", headingColumns-width), "  ", t.paint(dim, at), padding(at, placeColumns), "  ", jsvalue.Printable(e.gist()))
	}
	t.gap()
}
