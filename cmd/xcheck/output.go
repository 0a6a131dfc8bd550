package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/host/output"
	"xcheck/driver/host/regression"
	"xcheck/driver/host/render"
)

// outputFlags say how verdicts are shown and kept.
type outputFlags struct {
	Details    bool               `help:"Show every target and finding in full."`
	SARIF      reportFile         `name:"sarif" placeholder:"FILE" help:"Write SARIF 2.1.0."`
	JUnit      reportFile         `name:"junit" placeholder:"FILE" help:"Write JUnit XML."`
	HTML       reportFile         `name:"html" placeholder:"FILE" help:"Write one self-contained page."`
	Markdown   reportFile         `placeholder:"FILE" help:"Write a short report in Markdown, as for a pull request."`
	LCOV       reportFile         `name:"lcov" placeholder:"FILE" help:"Write the JavaScript's coverage in lcov's format."`
	EmitTests  string             `placeholder:"DIR" help:"Write a regression test for each finding that fails the run."`
	TestRunner *regression.Runner `enum:"node,vitest,jest" placeholder:"node|vitest|jest" help:"The runner of those tests (default the one in package.json, else node)."`

	namesPassing bool // as render.Style has it
}

// showsCoverage reports whether some report that is asked for has a place for the JavaScript's coverage.
func (f outputFlags) showsCoverage() bool { return f.Details || f.HTML != "" || f.LCOV != "" }

// reportFile is a path that a command will write over.
type reportFile string

// check refuses a file that may not be written.
func (f reportFile) check(kind output.Kind) error {
	if f == "" {
		return nil
	}
	return kind.Check(string(f))
}

// write does nothing for an empty path.
func (f reportFile) write(kind output.Kind, content func(io.Writer) error) error {
	if f == "" {
		return nil
	}
	var text bytes.Buffer
	if err := content(&text); err != nil {
		return fmt.Errorf("cannot write %s: %w", f, err)
	}
	return kind.Write(string(f), text.Bytes())
}

// reportFormat is a file that the flags may ask for.
type reportFormat struct {
	file   reportFile
	kind   output.Kind
	render func(io.Writer, *report.Run) error
}

func (f outputFlags) formats() []reportFormat {
	return []reportFormat{
		{f.SARIF, output.SARIF, func(w io.Writer, run *report.Run) error { return render.SARIF(w, run, version) }},
		{f.JUnit, output.JUnit, render.JUnit},
		{f.HTML, output.HTML, render.HTML},
		{f.Markdown, output.Markdown, render.Markdown},
		{f.LCOV, output.LCOV, render.LCOV},
	}
}

// check refuses, before any work is done, the files that may not be written. The command writes the others too.
func (f outputFlags) check(others ...reportFile) (err error) {
	for _, format := range f.formats() {
		err, others = errors.Join(err, format.file.check(format.kind)), append(others, format.file)
	}
	isTaken := map[string]bool{}
	for _, file := range others {
		path := report.Relative(".", string(file))
		if file != "" && isTaken[path] && !strings.HasPrefix(string(file), "/dev/") {
			err = errors.Join(err, fmt.Errorf("%s is named for two reports", file))
		}
		isTaken[path] = true
	}
	return err
}

func jsonIf(wanted bool, document any) any {
	if !wanted {
		return nil
	}
	return document
}

// publish writes the report files, prints the document as JSON or else the result as text, and
// returns the exit code. An earlier error, like one of its own, withholds nothing that it can
// still deliver, but fails the command.
func (f outputFlags) publish(result *report.Run, document any, earlier error) error {
	err := earlier
	for _, format := range f.formats() {
		err = errors.Join(err, format.file.write(format.kind, func(w io.Writer) error { return format.render(w, result) }))
	}
	if f.EmitTests != "" {
		remarks, testsErr := regression.Write(f.EmitTests, given(f.TestRunner), result)
		for _, remark := range remarks {
			fmt.Fprintln(os.Stderr, jsvalue.Printable(remark))
		}
		err = errors.Join(err, testsErr)
	}
	style, log := render.StyleFor(os.Stdout, f.Details), os.Stdout
	if document != nil {
		log = os.Stderr
	}
	if style.OnGitHub = os.Getenv("GITHUB_ACTIONS") == "true"; style.OnGitHub && result.Shard == nil { // the merge speaks for the shards
		err = errors.Join(err, tellGitHub(log, result))
	}
	style.NamesPassing, style.HasFailed = f.namesPassing, err != nil
	if document != nil {
		err = errors.Join(err, report.Encode(os.Stdout, document))
	} else {
		err = errors.Join(err, render.Text(os.Stdout, result, style))
	}
	if err != nil {
		return err
	}
	return exitCode(result.ExitCode())
}

// tellGitHub annotates what fails, and adds a report to the summary of the job.
func tellGitHub(log io.Writer, result *report.Run) error {
	err := render.Annotations(log, result, cmp.Or(os.Getenv("GITHUB_WORKSPACE"), "."))
	// A container that was handed the variables may lack the file. The verdict does not depend on it.
	if summary, openErr := os.OpenFile(os.Getenv("GITHUB_STEP_SUMMARY"), os.O_WRONLY|os.O_APPEND, 0); openErr == nil {
		err = errors.Join(err, render.Markdown(summary, result), summary.Close())
	}
	return err
}

// complain prints why a command failed.
func complain(err error) {
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	printLines(os.Stderr, "", "xcheck: "+err.Error())
	obstacle, ok := errors.AsType[*report.Obstacle](err)
	if ok {
		printLines(os.Stderr, "", obstacle.NextStep)
	}
}

// printLines indents texts that may quote users' files, and keeps them from driving the terminal.
func printLines(w io.Writer, indent string, texts ...string) {
	for _, text := range texts {
		for line := range strings.Lines(text) {
			fmt.Fprintln(w, indent+jsvalue.Printable(strings.TrimRight(line, "\r\n")))
		}
	}
}
