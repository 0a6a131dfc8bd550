package guards

import (
	"regexp"

	"xcheck/js"
	"xcheck/templates/guard"
)

var (
	importLine = regexp.MustCompile(`(?m)^import .*\n`)
	exportWord = regexp.MustCompile(`(?m)^export `)
)

// Runtime returns the file that guarded modules share. It ends with the worker's own code for
// clauses, so that a guard and the contract check cannot come to disagree.
func Runtime() []byte {
	text := Header + "/// <reference lib=\"es2022\" />\n\n" + importLine.ReplaceAllString(guard.Runtime, "") +
		"\n// Only a search has stand-ins for opaque values.\nconst tokenIds = new Set();\n"
	for _, part := range []string{"text", "values", "operators", "numbers", "pairs"} {
		code, _ := js.Source.ReadFile("worker/clauses-" + part + ".mjs") // embedded files cannot fail to be read
		text += "\n" + exportWord.ReplaceAllString(importLine.ReplaceAllString(string(code), ""), "")
	}
	return []byte(text)
}
