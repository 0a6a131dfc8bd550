// Package regression writes the findings that fail a run as tests for the project's own test runner.
package regression

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/output"
	"xcheck/js/bundle"
)

const header = "// Written by xcheck --emit-tests, which only ever adds to this file. Edit it as you like.\n"

// Write adds to a folder one file of tests for each source with a finding that fails the run. Without a
// runner it takes the project's. It returns a sentence for each file, and for each finding without a test.
func Write(dir string, runner Runner, run *report.Run) (remarks []string, err error) {
	runner = cmp.Or(runner, runnerOf(dir))
	for i := range run.Reports {
		r := &run.Reports[i]
		f := fileFor(dir, runner, r)
		for k := range r.Targets {
			target := &r.Targets[k]
			for n, issue := range target.Issues {
				if !target.Fails(issue) {
					continue
				}
				t := &test{dialect: dialects[runner], target: target, issue: &target.Issues[n]}
				if why := t.write(f.specifier); why != nil {
					remarks = append(remarks, fmt.Sprintf("Wrote no test for %s (%s): %v.", target.Target, issue.Category, why))
				} else {
					f.tests = append(f.tests, t)
				}
			}
		}
		added, writeErr := f.extend()
		if err = errors.Join(err, writeErr); added > 0 && writeErr == nil {
			remarks = append(remarks, fmt.Sprintf("Tests added to %s: %d.", f.path, added))
		}
	}
	return remarks, err
}

// file is the file of tests for one source.
type file struct {
	path       string
	specifier  string // by which it imports the code under test
	isCommonJS bool
	directive  string
	tests      []*test
}

var (
	typeScript = regexp.MustCompile(`\.([cm]?)ts(x?)$`)
	unportable = regexp.MustCompile(`[^\pL\pN_-]+`)
)

// fileFor follows what each runner finds and resolves with its default settings.
func fileFor(dir string, runner Runner, r *report.Report) *file {
	module := r.Path()
	if p := r.Provenance; p != nil && p.Runtime != p.Source {
		// By way of the source, since a merged report may hold the absolute paths of another machine.
		module = filepath.Join(filepath.Dir(module), report.Relative(filepath.Dir(p.Source), p.Runtime))
	}
	f := &file{specifier: filepath.ToSlash(report.Relative(dir, module))}
	if !strings.HasPrefix(f.specifier, "../") {
		f.specifier = "./" + f.specifier
	}
	isTyped, ending := typeScript.MatchString(module), ".test.mjs"
	f.isCommonJS = runner != Vitest && !isTyped && bundle.IsCommonJS(module)
	switch {
	case runner == Vitest && isTyped:
		ending, f.specifier = ".test.ts", typeScript.ReplaceAllString(f.specifier, ".${1}js${2}")
	case runner == Jest && isTyped:
		ending, f.specifier = ".test.ts", strings.TrimSuffix(strings.TrimSuffix(f.specifier, ".tsx"), ".ts")
		f.directive = "// @ts-nocheck: a witness may set private fields, and ts-jest would then refuse the file.\n"
	case runner == Jest:
		ending = ".test.js"
	case f.isCommonJS:
		ending = ".test.cjs"
	case runner == Node:
		f.specifier = (&url.URL{Path: f.specifier}).EscapedPath()
	}
	source := report.Relative(".", r.Path())
	stem := unportable.ReplaceAllString(strings.TrimSuffix(source, filepath.Ext(source)), "_")
	f.path = filepath.Join(dir, strings.TrimLeft(stem, "_")+ending)
	return f
}

var endOfImport = regexp.MustCompile(`(?m)(\bfrom ["'].*["']|= require\(["'].*["']\));?\n`)

// extend adds the tests that the file lacks, and keeps all that it has: those guard what has been repaired.
func (f *file) extend() (added int, err error) {
	stored, _ := os.ReadFile(f.path) // there may be none yet
	text := cmp.Or(string(manifest.Normalize(stored)), header+f.directive)
	importsEnd := len(text)
	if found := endOfImport.FindAllStringIndex(text, -1); found != nil {
		importsEnd = found[len(found)-1][1]
	}
	imports, tests := text[:importsEnd], text[importsEnd:]

	var missing []binding
	for _, t := range f.tests {
		if strings.Contains(output.Unformatted(tests), output.Unformatted(t.body())) {
			continue
		}
		tests, added = tests+"\n"+t.String(), added+1
		for _, b := range t.bindings {
			isGiven := f.isCommonJS && b == dialects[Jest].mocks // jest declares it in every such module
			if !isGiven && !slices.Contains(missing, b) && !declares(imports, b.local) {
				missing = append(missing, b)
			}
		}
	}
	if added == 0 {
		return 0, nil
	}
	for _, line := range importStatements(missing, f.isCommonJS) {
		imports += line + "\n"
	}
	return added, output.Test.Write(f.path, []byte(imports+tests))
}

// declares reports whether the imports of a file bind a name.
func declares(imports, name string) bool {
	return jsvalue.CanBind(name) && regexp.MustCompile(`(?m)^[^/\n]*(^|[\s{,])`+regexp.QuoteMeta(name)+`\s*(,|\}|=|from\b|$)`).MatchString(imports)
}
