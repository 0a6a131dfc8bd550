//go:build long

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"xcheck/codegen/workflow/builder"
	"xcheck/internal/checkout"
)

// A baseline in which Dafny cannot find its solver would be timed without any proof.
func TestOneByOneRunsTheProofs(t *testing.T) {
	t.Setenv("XCHECK_LSC", checkout.Path("testdata/lsc/bin/lsc"))
	dir := t.TempDir()
	for name, clause := range map[string]string{"right": "F(n) > n", "wrong": "F(n) < n"} {
		err := os.WriteFile(filepath.Join(dir, name+".dfy"), []byte("function F(n: int): int ensures "+clause+" { n + 1 }\n"), 0o666)
		if err != nil {
			t.Fatal(err)
		}
	}
	var out strings.Builder
	b := bench{out: &out}
	_, err := b.oneByOne(t.Context(), dir, []builder.Source{{Source: "right.ts"}, {Source: "wrong.ts"}})
	if err != nil {
		t.Fatal(err)
	}
	if strings.Count(out.String(), "Dafny") != 1 || !strings.Contains(out.String(), "Dafny verify failed on wrong.ts") {
		t.Errorf("Dafny should refuse the wrong proof and nothing else:\n%s", &out)
	}
}
