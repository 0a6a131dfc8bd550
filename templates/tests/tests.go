// Package tests holds the regression tests that --emit-tests writes, and the helper they share.
package tests

import (
	"bytes"
	_ "embed"
	"text/template"
)

// HelperName is the file, beside the tests, that they import.
const HelperName = "xcheck-helper.mjs"

// Helper is the content of that file.
//
//go:embed helper.mjs.tmpl
var Helper []byte

//go:embed test.mjs.tmpl
var testText string

var testTemplate = template.Must(template.New("test").Parse(testText))

// Test is one finding. Every string is JavaScript source, or one line of a comment.
type Test struct {
	Comments []string
	Title    string
	Options  []Option
	Binding  string // the name by which the calls know the function or class
	Earlier  []string
	Call     string
}

// Option is one property of what the helper is given.
type Option struct{ Key, Value string }

// Runner is a program that runs tests.
type Runner string

// The runners.
const (
	Node   Runner = "node"
	Vitest Runner = "vitest"
	Jest   Runner = "jest"
)

// File is one file of a test. The first of them is the one that the runner finds.
type File struct {
	Ending  string
	Content []byte
}

// Files returns what a runner needs for a test.
func Files(runner Runner, test Test) ([]File, error) {
	files, templates := []File{{Ending: ".test.mjs"}}, []string{string(runner)}
	if runner == Jest {
		files[0].Ending = ".test.js" // by default it looks for no other
	}
	if runner != Node {
		files, templates = append(files, File{Ending: ".finding.mjs"}), append(templates, "script")
	}
	for i, name := range templates {
		var text bytes.Buffer
		if err := testTemplate.ExecuteTemplate(&text, name, test); err != nil {
			return nil, err
		}
		files[i].Content = text.Bytes()
	}
	return files, nil
}
