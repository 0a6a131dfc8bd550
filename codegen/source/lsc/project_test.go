package lsc

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"xcheck/driver/data/report"
	"xcheck/driver/host/inventory"
)

func tree(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "my café")
	for name, content := range files {
		path := filepath.Join(dir, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o777))
		check(t, os.WriteFile(path, []byte(content), 0o666))
	}
	return dir + "/"
}

// This lsc overwrites every file that it can reach from the source's folder and the one above.
func TestLscCannotReachTheUsersFiles(t *testing.T) {
	useScript(t, `for last; do :; done; cd "$(dirname "$last")/.."
		grep -q proof-dir lemmascript.json && echo "ERROR: proof-dir was kept" >&2 && exit 1
		find -L . -type f | while read -r file; do echo spoiled > "$file"; done; echo "ERROR: done" >&2; exit 1`)
	files := map[string]string{
		inventory.OptionsName: `{"proof-dir": "proofs", "safe-slice": true}`, "src/a.ts": `import "../lib/b"`, "lib/b.ts": "",
		"proofs/src/a.dfy": "proof", "proofs/src/a.dfy.gen": "base", "notes.txt": "mine",
	}
	dir := tree(t, files)
	if _, err := load(t, dir+"src/a.ts"); err == nil || !strings.HasSuffix(err.Error(), "done") {
		t.Errorf("got %v", err)
	}
	for name, want := range files {
		if got, _ := os.ReadFile(dir + name); string(got) != want {
			t.Errorf("%s now holds %q", name, got)
		}
	}
}

func TestUnknownOptionsAreRefused(t *testing.T) {
	useStandIn(t)
	dir := tree(t, map[string]string{
		"a/" + inventory.OptionsName: "\uFEFF" + `{"$schema": "x", "number-semantics": "javascript"}`, "a/a.ts": "",
		"b/b.ts": "\n//@ option string-semantics utf-32\n",
	})
	_, inConfig := load(t, dir+"a/a.ts")
	_, inSource := load(t, dir+"b/b.ts")
	inHeader := CheckHeader(dir+"c.dfy", "// Generated\n// lsc options: string-semantics=javascript-utf16 wide-ints\n")
	for want, err := range map[report.Location]error{{File: dir + "a/" + inventory.OptionsName}: inConfig, {File: dir + "b/b.ts", Line: 2}: inSource, {File: dir + "c.dfy"}: inHeader} {
		if obstacle, ok := errors.AsType[*report.Obstacle](err); !ok || obstacle.ReasonCode != report.UnknownOption || obstacle.Location != want {
			t.Errorf("%v: got %#v", want, err)
		}
	}
}
