package render

import (
	"os"
	"regexp"
	"strings"
	"unicode/utf16"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
)

// largestListing is the size in bytes past which a file would make the page slow to open.
const largestListing = 1 << 20

// listing is a file on the page, with the code that never ran marked.
type listing struct {
	Name, Counts string
	Open         bool
	Lines        []listedLine
	// Omitted says why there are no Lines, and Unreached then names the places.
	Omitted, Unreached string
}

type listedLine struct {
	Number int
	State  string // reached, partly or unreached, and empty for a line without code
	Parts  []listedPart
}

type listedPart struct {
	Text  string
	IsGap bool
}

// lineEnd matches what ends a line for JavaScript, in text that has no CRLF.
var lineEnd = regexp.MustCompile("[\n\r\u2028\u2029]")

func listingOf(file report.FileCoverage) listing {
	var own report.LineCoverage
	own.Add(file)
	l := listing{Name: jsvalue.Printable(file.File), Counts: lineCounts(&own)}
	text, omitted := sourceOf(file)
	if omitted != "" {
		var places []string
		for _, s := range stretchesOf(file) {
			places = append(places, s.String())
		}
		l.Omitted, l.Unreached = omitted, jsvalue.Printable(strings.Join(places, ", "))
		return l
	}
	gaps := map[int][]report.Gap{}
	for _, gap := range file.Gaps {
		gaps[gap.Line] = append(gaps[gap.Line], gap)
	}
	for i, content := range lineEnd.Split(strings.TrimSuffix(text, "\n"), -1) {
		line := listedLine{Number: i + 1, Parts: splitAtGaps(content, gaps[i+1])}
		switch {
		case gaps[line.Number] != nil:
			line.State = "partly"
		case isListed(file.Reached, line.Number):
			line.State = "reached"
		case isListed(file.Unreached, line.Number):
			line.State = "unreached"
		}
		l.Lines = append(l.Lines, line)
	}
	return l
}

// sourceOf returns the text that was measured, or else why it cannot be shown.
func sourceOf(file report.FileCoverage) (text, omitted string) {
	info, err := os.Stat(file.File)
	if err != nil || !info.Mode().IsRegular() {
		return "", "The file was not there when this page was written."
	}
	if info.Size() > largestListing {
		return "", "The file is too large to show."
	}
	content, err := os.ReadFile(file.File)
	if err != nil || manifest.Hash(content) != file.SHA256 {
		return "", "The file was no longer the one that ran when this page was written."
	}
	return string(manifest.Normalize(content)), ""
}

func splitAtGaps(line string, gaps []report.Gap) (parts []listedPart) {
	units, done := utf16.Encode([]rune(line)), 0
	cutAt := func(column int, isGap bool) {
		end := min(max(column-1, done), len(units))
		text := strings.ReplaceAll(string(utf16.Decode(units[done:end])), "\t", "    ")
		parts, done = append(parts, listedPart{jsvalue.Printable(text), isGap}), end
	}
	for _, gap := range gaps {
		cutAt(gap.Column, false)
		cutAt(gap.EndColumn, true)
	}
	cutAt(len(units)+1, false)
	return parts
}
