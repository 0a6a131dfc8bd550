// Package tests holds the regression tests that --emit-tests writes, and the helper they share.
package tests

import (
	_ "embed"
	"io"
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

// Write writes the test's file.
func Write(w io.Writer, test Test) error { return testTemplate.Execute(w, test) }
