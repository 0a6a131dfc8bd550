// Package ci holds recipes that spread a run over the machines of a scheduler.
package ci

import (
	"embed"
	"io"
	"text/template"
)

//go:embed *.tmpl
var files embed.FS

// GitHub's own expressions use double braces.
var recipes = template.Must(template.New("").Delims("<<", ">>").ParseFS(files, "*.tmpl"))

// Write writes the recipe "github" or "kubernetes" for so many shards.
func Write(w io.Writer, recipe string, shards int) error {
	return recipes.ExecuteTemplate(w, recipe+".yaml.tmpl", shards)
}
