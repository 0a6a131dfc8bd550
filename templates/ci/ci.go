// Package ci holds the workflows that `xcheck recipe` prints.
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
