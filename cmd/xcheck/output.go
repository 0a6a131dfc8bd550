package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/host/render"
	"xcheck/templates/tests"
)

// outputFlags say how verdicts are shown and kept.
type outputFlags struct {
	Details    bool          `help:"Show every target and finding in full."`
	SARIF      reportFile    `name:"sarif" placeholder:"FILE" help:"Write SARIF 2.1.0."`
	JUnit      reportFile    `name:"junit" placeholder:"FILE" help:"Write JUnit XML."`
	HTML       reportFile    `name:"html" placeholder:"FILE" help:"Write one self-contained page."`
	LCOV       reportFile    `name:"lcov" placeholder:"FILE" help:"Write the JavaScript's coverage in lcov's format."`
	EmitTests  string        `placeholder:"DIR" help:"Write a regression test for each finding."`
	TestRunner *tests.Runner `enum:"node,vitest,jest" placeholder:"node|vitest|jest" help:"The runner of those tests (default the one in package.json, else node)."`
}

// showsCoverage reports whether some report that is asked for has a place for the JavaScript's coverage.
func (f outputFlags) showsCoverage() bool { return f.Details || f.HTML != "" || f.LCOV != "" }

// reportFile is a path that a command will write over.
type reportFile string

var codeEndings = strings.Fields(".ts .tsx .mts .cts .js .jsx .mjs .cjs .dfy .toml")

// Validate saves the source in `xcheck run --junit src/cart.ts`, where the flag is taken for a switch.
func (f reportFile) Validate() error {
	if slices.Contains(codeEndings, strings.ToLower(filepath.Ext(string(f)))) {
		return fmt.Errorf("takes the file to write, and %q is named like a source", string(f))
	}
	return nil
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
	err := errors.Join(earlier,
		writeReport(f.SARIF, func(w io.Writer) error { return render.SARIF(w, result, version) }),
		writeReport(f.JUnit, func(w io.Writer) error { return render.JUnit(w, result) }),
		writeReport(f.HTML, func(w io.Writer) error { return render.HTML(w, result) }),
		writeReport(f.LCOV, func(w io.Writer) error { return render.LCOV(w, result) }),
	)
	if f.EmitTests != "" {
		_, testsErr := render.Tests(f.EmitTests, given(f.TestRunner), result)
		err = errors.Join(err, testsErr)
	}
	for _, source := range result.Unbuilt {
		printLines(os.Stderr, "", "Warning: "+report.UnbuiltMessage(source))
	}
	if document != nil {
		err = errors.Join(err, report.Encode(os.Stdout, document))
	} else {
		err = errors.Join(err, render.Text(os.Stdout, result, render.StyleFor(os.Stdout, f.Details)))
	}
	if err != nil {
		return err
	}
	return exitCode(result.ExitCode())
}

// writeReport writes a file whole or not at all. It does nothing for an empty path.
func writeReport(file reportFile, content func(io.Writer) error) error {
	path := string(file)
	if path == "" {
		return nil
	}
	var text bytes.Buffer
	err := errors.Join(content(&text), os.MkdirAll(filepath.Dir(path), 0o777))
	if err == nil {
		err = replaceFile(path, text.Bytes())
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// replaceFile writes through a link, and into a pipe or device, where a rename would destroy them.
func replaceFile(path string, content []byte) error {
	info, err := os.Lstat(path)
	if err != nil || info.Mode().IsRegular() {
		return renameio.WriteFile(path, content, 0o666)
	}
	if linked, err := filepath.EvalSymlinks(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return replaceFile(linked, content)
	}
	return os.WriteFile(path, content, 0o666)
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
