package render

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"slices"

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
// for each target, the failing ones first. A finding that fails the gate is a failure and an unchecked
// target an error. A waived target is skipped, and so is a test that stands for each warning.
func JUnit(w io.Writer, run *report.Run) error {
	all, places := junitSuites{Name: "xcheck"}, sources{}
	add := func(test junitCase) {
		at := slices.IndexFunc(all.Suites, func(suite junitSuite) bool { return suite.Name == test.Classname })
		if at < 0 {
			at, all.Suites = len(all.Suites), append(all.Suites, junitSuite{Name: test.Classname})
		}
		all.Suites[at].Cases = append(all.Suites[at].Cases, test)
		all.Suites[at].add(test)
		all.add(test)
	}
	for _, e := range entries(run) {
		add(junitTest(e, places))
	}
	for _, warning := range run.Warnings() {
		source := jsvalue.Printable(warning.Source)
		add(junitCase{Name: string(warning.Code), Classname: source, File: source, Time: "0", Skipped: &junitOutcome{Message: jsvalue.Printable(warning.Message)}})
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

func junitTest(e entry, places sources) junitCase {
	path := jsvalue.Printable(e.Report.Path())
	test := junitCase{
		Name: jsvalue.Printable(e.name()), Classname: cmp.Or(path, "xcheck"), File: path, Line: e.Line,
		Time:   fmt.Sprintf("%.3f", e.Seconds),
		Output: plainRows(slices.Concat(caveatRows(e), searchRows(e), noteRows(e))),
	}
	outcome := &junitOutcome{Message: jsvalue.Printable(e.gist())}
	for _, f := range e.findings() {
		text := headline(f, places.ofFinding(e, f.issue)) + "\n" + plainRows(findingRows(e, f.issue, resultColumns)) + "\n"
		if f.fails() {
			outcome.Type, outcome.Text = cmp.Or(outcome.Type, string(f.issue.Category)), outcome.Text+text
		} else {
			test.Output += "\n" + text
		}
	}
	switch e.standing() {
	case failing:
		test.Failure = outcome
	case unchecked:
		outcome.Type, outcome.Text = string(e.ReasonCode), plainRows(caveatRows(e))
		test.Error = outcome
	case waived:
		test.Skipped = outcome
	}
	return test
}
