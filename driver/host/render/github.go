package render

// GitHub Actions reads commands in what a step prints.

import (
	"crypto/sha256"
	"fmt"
	"io"
	"strings"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
)

var (
	escapeMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C").Replace
)

// Annotations writes the commands that mark the line of each failing finding, and of each reason for
// NOT CHECKED. GitHub wants their paths from the root of the workspace.
func Annotations(w io.Writer, run *report.Run, workspace string) error {
	all, places := entries(run), sources{}
	var out strings.Builder
	annotate := func(at place, title, message string) {
		out.WriteString("::error ")
		if at.file != "" {
			fmt.Fprintf(&out, "file=%s,line=%d,col=%d,", escapeProperty(report.Relative(workspace, at.file)), max(at.line, 1), max(at.column, 1))
		}
		fmt.Fprintf(&out, "title=%s::%s\n", escapeProperty(jsvalue.Printable(title)), escapeMessage(strings.TrimSuffix(message, "\n")))
	}
	for _, f := range tally(all).failures {
		message := jsvalue.Printable(f.issue.Summary) + "\n" + unmarkedRows(findingRows(f.entry, f.issue, resultColumns))
		annotate(places.ofFinding(f.entry, f.issue), "xcheck: "+f.name()+" has a "+kind(f.issue), message)
	}
	for _, group := range alike(having(all, unchecked)) {
		annotate(places.ofTarget(group[0]), "xcheck: "+group[0].name()+" is not checked", unmarkedRows(groupRows(group, places)))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// withoutCommands has GitHub take some lines for text, whatever the checked code has put in them.
func withoutCommands(lines string) string {
	if !strings.Contains(lines, "::") && !strings.Contains(lines, "##[") {
		return lines
	}
	token := fmt.Sprintf("%.16x", sha256.Sum256([]byte(lines))) // which the lines cannot hold
	return "::stop-commands::" + token + "\n" + lines + "::" + token + "::\n"
}
