package render

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"unicode"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
)

// place is a position in a file. Line and column count from 1, and are 0 for a file as a whole.
type place struct {
	file         string
	line, column int
}

// String is the form that terminals and editors make a link of.
func (p place) String() string {
	if p.line == 0 {
		return p.file
	}
	return fmt.Sprintf("%s:%d:%d", p.file, p.line, p.column)
}

// sources holds the lines of the files that a report names. A report has only lines, so the column of a
// place is where the code on its line starts.
type sources map[string][]string

func (s sources) at(file string, line int) place {
	if _, isRead := s[file]; !isRead && line > 0 {
		s[file] = nil
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && info.Size() <= largestListing {
			content, _ := os.ReadFile(file)
			s[file] = strings.Split(string(manifest.Normalize(content)), "\n")
		}
	}
	p := place{file, line, min(line, 1)}
	if 0 < line && line <= len(s[file]) {
		p.column += max(strings.IndexFunc(s[file][line-1], func(r rune) bool { return !unicode.IsSpace(r) }), 0)
	}
	return p
}

// ofTarget is the place that keeps a target from being checked, or else where the target starts.
func (s sources) ofTarget(e entry) place {
	if at := e.Location; at.File != "" && (at.Line > 0 || at.File != e.Report.Path()) {
		return s.at(at.File, at.Line)
	}
	return s.at(e.Report.Path(), e.Line)
}

func (s sources) ofFinding(e entry, issue *report.Issue) place {
	return s.at(e.Report.Path(), cmp.Or(issue.Line, e.Line))
}
