package render

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"strings"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
)

// maxSections is how many findings, and how many reasons for NOT CHECKED, a Markdown report spells out.
const maxSections = 10

// Markdown writes a short report for a pull request. All that comes from users' code stands in code
// spans and blocks, where it can make no markup, link or mention.
func Markdown(w io.Writer, run *report.Run) error {
	all, places := entries(run), sources{}
	t := tally(all)
	var out strings.Builder
	fmt.Fprintf(&out, "## xcheck %s\n\n%s\n\n", outcome(t.Passes()), t)
	section := func(i, total int, name, verdict string, at place, body string) {
		if i < maxSections {
			fmt.Fprintf(&out, "### %s %s at %s\n\n%s\n", codeSpan(name), verdict, codeSpan(at.String()), codeBlock(body))
		} else if i == maxSections {
			fmt.Fprintf(&out, "… and %d more.\n\n", total-i)
		}
	}
	for i, f := range t.failures {
		at := places.ofFinding(f.entry, f.issue)
		section(i, len(t.failures), f.name(), f.verdict(), at, headline(f, at)+"\n\n"+plainRows(findingRows(f.entry, f.issue, resultColumns)))
	}
	groups := alike(having(all, unchecked))
	for i, group := range groups {
		name := group[0].name()
		if len(group) > 1 {
			name = count(len(group), "target")
		}
		section(i, len(groups), name, group[0].verdict(), places.ofTarget(group[0]), plainRows(groupRows(group, places)))
	}
	if len(t.belowGate) > 0 {
		var lines printer
		lines.Width = resultColumns
		for _, g := range byCause(t.belowGate) {
			lines.paragraph("", 2, jsvalue.Printable(g.String()))
		}
		fmt.Fprintf(&out, "<details><summary>%s below the gate</summary>\n\n%s\n</details>\n", count(len(t.belowGate), "finding"), codeBlock(lines.String()))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

var backticks = regexp.MustCompile("`+")

// fence returns more backticks than the text has in a row.
func fence(text string, least int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

func codeSpan(text string) string {
	text = jsvalue.Printable(cmp.Or(text, "xcheck"))
	if strings.Contains(text, "`") {
		text = " " + text + " "
	}
	return fence(text, 1) + text + fence(text, 1)
}

// codeBlock takes whole lines that are safe to print.
func codeBlock(text string) string { return fence(text, 3) + "text\n" + text + fence(text, 3) + "\n" }
