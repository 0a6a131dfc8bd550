package emit_test

import (
	"os"
	"path/filepath"
	"testing"

	"xcheck/codegen/gen/golden"
	"xcheck/codegen/workflow/builder"
)

func TestGoOfASource(t *testing.T) {
	dir := t.TempDir()
	err := os.CopyFS(dir, os.DirFS("testdata"))
	if err != nil {
		t.Fatal(err)
	}
	options := builder.Options{Paths: []string{filepath.Join(dir, "impl.ts")}, Harness: filepath.Join(dir, "harness")}
	options.Model, options.NoVerify = filepath.Join(dir, "spec.dfy"), true
	_, err = builder.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string][]byte{}
	for _, name := range []string{"impl/bindings.go", "impl/functions.go", "impl/impl__charge/main.go"} {
		files[name], err = os.ReadFile(filepath.Join(options.Harness, name))
		if err != nil {
			t.Fatal(err)
		}
	}
	golden.Compare(t, "testdata/emitted.txtar", files)
}
