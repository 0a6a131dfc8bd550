package render

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	Classname string        `xml:"classname,attr"`
	File      string        `xml:"file,attr,omitempty"`
	Line      int           `xml:"line,attr,omitempty"`
	Time      string        `xml:"time,attr"`
	Failure   *junitOutcome `xml:"failure"`
	Error     *junitOutcome `xml:"error"`
	Skipped   *junitOutcome `xml:"skipped"`
	Output    string        `xml:"system-out,omitempty"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// JUnit writes a run as JUnit XML that agrees with the gate: a suite for each source and a test
// for each target. A finding is a failure and an unchecked target an error; a target whose
// trouble xcheck.toml excuses is skipped, and so is a test that stands for each warning.
func JUnit(w io.Writer, run *report.Run) error {
	all := junitSuites{Name: "xcheck"}
	for i := range run.Reports {
		r := &run.Reports[i]
		suite := junitSuite{Name: jsvalue.Printable(cmp.Or(r.Path(), "xcheck"))}
		for t := range r.Targets {
			test := junitTest(entry{&r.Targets[t], r}, suite.Name)
			suite.Cases = append(suite.Cases, test)
			suite.add(test)
			all.add(test)
		}
		all.Suites = append(all.Suites, suite)
	}
	for _, warning := range run.Warnings() {
		source := jsvalue.Printable(warning.Source)
		test := junitCase{Name: string(warning.Code), Classname: source, File: source, Time: "0", Skipped: &junitOutcome{Message: jsvalue.Printable(warning.Message)}}
		suite := junitSuite{Name: source, Cases: []junitCase{test}}
		suite.add(test)
		all.add(test)
		all.Suites = append(all.Suites, suite)
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

func (c *junitCounts) add(test junitCase) {
	c.Tests++
	switch {
	case test.Failure != nil:
		c.Failures++
	case test.Error != nil:
		c.Errors++
	case test.Skipped != nil:
		c.Skipped++
	}
}

func junitTest(e entry, suite string) junitCase {
	test := junitCase{
		Name: jsvalue.Printable(e.name()), Classname: suite, File: jsvalue.Printable(e.Report.Path()), Line: e.Line,
		Time:   fmt.Sprintf("%.3f", e.Seconds),
		Output: plainRows(slices.Concat(caveatRows(e), searchRows(e), noteRows(e))),
	}
	var findings []string
	for i := range e.Issues {
		issue := &e.Issues[i]
		headline := jsvalue.Printable(joinGiven(": ", e.position(issue.Line), string(issue.Severity), issue.Summary))
		findings = append(findings, headline+"\n"+plainRows(findingRows(e, issue, resultColumns)))
	}
	outcome := &junitOutcome{Message: jsvalue.Printable(e.gist()), Text: strings.Join(findings, "\n")}
	switch code := e.ExitCode(); {
	case code == report.ExitNotChecked:
		outcome.Type, outcome.Text = string(e.ReasonCode), plainRows(caveatRows(e))+outcome.Text
		test.Error = outcome
	case code == report.ExitIssue:
		outcome.Type = string(e.Issues[slices.IndexFunc(e.Issues, e.Fails)].Category)
		test.Failure = outcome
	case e.Conclusion != report.NoIssue:
		test.Skipped = outcome
	}
	return test
}
