package bundle

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// IsCommonJS reports whether a file of JavaScript is written without import and export statements.
func IsCommonJS(path string) bool {
	code, err := os.ReadFile(path)
	if err != nil || filepath.Ext(path) != ".js" {
		return filepath.Ext(path) == ".cjs"
	}
	tree, err := js.Parse(parse.NewInputBytes(code), js.Options{Inline: true})
	return err == nil && !slices.ContainsFunc(tree.List, func(statement js.IStmt) bool {
		_, isImport := statement.(*js.ImportStmt)
		_, isExport := statement.(*js.ExportStmt)
		return isImport || isExport
	})
}
