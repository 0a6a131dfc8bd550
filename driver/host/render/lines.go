package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"xcheck/driver/data/report"
)

// stretch is code that never ran: whole lines with no reached one between them, or a gap from a column on.
type stretch struct {
	file                   string
	line, lastLine, column int
}

func (s stretch) String() string {
	switch {
	case s.column > 0:
		return fmt.Sprintf("%s:%d:%d", s.file, s.line, s.column)
	case s.lastLine > s.line:
		return fmt.Sprintf("%s:%d-%d", s.file, s.line, s.lastLine)
	}
	return fmt.Sprintf("%s:%d", s.file, s.line)
}

func stretchesOf(file report.FileCoverage) (stretches []stretch) {
	previous := -1
	for _, line := range file.Unreached {
		reachedBefore, _ := slices.BinarySearch(file.Reached, line)
		if reachedBefore != previous {
			stretches = append(stretches, stretch{file: file.File, line: line})
		}
		stretches[len(stretches)-1].lastLine, previous = line, reachedBefore
	}
	for _, gap := range file.Gaps {
		stretches = append(stretches, stretch{file: file.File, line: gap.Line, column: gap.Column})
	}
	slices.SortStableFunc(stretches, func(a, b stretch) int { return cmp.Compare(a.line, b.line) })
	return stretches
}

// unreachedCode lists the places in a target's JavaScript that no case reached, those of its own source first.
func (e entry) unreachedCode() (places []string) {
	if e.JavaScript == nil {
		return nil
	}
	for _, file := range e.JavaScript.Files {
		var own []string
		for _, s := range stretchesOf(file) {
			own = append(own, s.String())
		}
		if file.File == e.Report.Path() {
			places = append(own, places...)
		} else {
			places = append(places, own...)
		}
	}
	return places
}

// lineCounts says how many lines were reached.
func lineCounts(c *report.LineCoverage) string {
	text, partly := fmt.Sprintf("%s of %s of JavaScript reached", grouped(c.Reached), count(c.Total, "line")), 0
	for _, file := range c.Files {
		partly += len(slices.CompactFunc(slices.Clone(file.Gaps), func(a, b report.Gap) bool { return a.Line == b.Line }))
	}
	if partly > 0 {
		text += ", " + grouped(partly) + " of them only in part"
	}
	if c.Incomplete {
		text += ", without some calls that could not be measured"
	}
	return text
}

// coverage adds the rows on what the cases reached, in the model and in the JavaScript.
func (t *table) coverage(e entry) {
	var lines []string
	c := e.Coverage
	if c != nil && c.Total > 0 {
		reached := fmt.Sprintf("%d of %d model branches reached", c.Reached, c.Total)
		lines = append(lines, joinGiven("; ", reached, e.unreached()))
	}
	if e.JavaScript != nil {
		lines = append(lines, lineCounts(e.JavaScript))
	}
	t.prose("Coverage", strings.Join(lines, "\n"))
	t.prose("Unreached", strings.Join(e.unreachedCode(), ", "))
}
