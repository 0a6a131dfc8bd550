package guards

import (
	"context"
	"path/filepath"

	"xcheck/driver/host/cache"
	"xcheck/driver/host/toolchain"
	"xcheck/js"
	"xcheck/templates/guard"
)

// Runtime returns the file that guarded modules share. It ends with the worker's own code for
// clauses, so that a guard and the contract check cannot come to disagree.
func Runtime(ctx context.Context) ([]byte, error) {
	sources := []string{"clauses-values.mjs", "clauses-operators.mjs"}
	files := map[string][]byte{}
	for _, name := range sources {
		files[name], _ = js.Source.ReadFile("worker/" + name) // embedded files cannot fail to be read
	}
	dir, err := cache.Unpack("worker", files, 0o666)
	if err != nil {
		return nil, err
	}
	paths := []string{filepath.Join(dir, sources[0]), filepath.Join(dir, sources[1])}
	var clauses string
	err = toolchain.AskTypeScript(ctx, "annotate", paths, &clauses)
	const opening = "/// <reference lib=\"es2022\" />\n\n"
	const noTokens = "\n// Only a search has stand-ins for opaque values.\nconst tokenIds = new Set<unknown>();\n\n"
	return []byte(Header + opening + guard.Runtime + noTokens + clauses), err
}
