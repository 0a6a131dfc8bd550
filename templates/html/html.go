// Package html holds the page that --html writes.
package html

import (
	_ "embed"
	"html/template"
	"io"
)

//go:embed report.html.tmpl
var pageText string

var pageTemplate = template.Must(template.New("page").Parse(pageText))

// Write fills the page with what package render prepared. All of it is escaped.
func Write(w io.Writer, page any) error { return pageTemplate.Execute(w, page) }
