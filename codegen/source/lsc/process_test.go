package lsc

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// useEntry puts a script for Node in lsc's place, beside a ts-morph that tells whether it was loaded.
func useEntry(t *testing.T, body string) (dir string) {
	useStandIn(t)
	dir = t.TempDir()
	entry := filepath.Join(dir, "lsc.mjs")
	check(t, os.Mkdir(filepath.Join(dir, "node_modules"), 0o777))
	check(t, os.WriteFile(filepath.Join(dir, "node_modules", "ts-morph.js"), []byte("globalThis.isLoaded = true;"), 0o666))
	check(t, os.WriteFile(entry, []byte(`import { appendFileSync } from "node:fs";
const args = process.argv.slice(2);
if (args[0] === "version") console.log("0.6.0"); else { `+body+` }`), 0o777))
	t.Setenv("XCHECK_LSC", entry)
	return dir
}

func TestEachProcessStartedAheadTakesOneCommand(t *testing.T) {
	dir := useEntry(t, "appendFileSync(args.at(-1), `${args[0]} ${args[1]} ${Boolean(globalThis.isLoaded)}\\n`);")
	source := filepath.Join(dir, "my source.ts")
	StartAhead(t.Context(), dir, 2)
	StartAhead(t.Context(), dir, 2)
	for range 3 {
		check(t, Regen(t.Context(), source))
	}
	want := "regen --no-verify true\nregen --no-verify true\nregen --no-verify false\n"
	if got, _ := os.ReadFile(source); string(got) != want {
		t.Errorf("lsc ran as\n%s", got)
	}
}

func TestRegenGivesLscsComplaint(t *testing.T) {
	dir := useEntry(t, `console.log("Generated"); console.error("CONFLICT: a.dfy"); process.exit(1);`)
	StartAhead(t.Context(), dir, 1)
	for range 2 {
		if err := Regen(t.Context(), filepath.Join(dir, "a.ts")); err == nil || !strings.Contains(err.Error(), "a.ts: CONFLICT: a.dfy") {
			t.Errorf("the error is %v", err)
		}
	}
}

func TestAProcessStartedAheadEndsWithItsCommandsContext(t *testing.T) {
	dir := useEntry(t, "for (;;);")
	StartAhead(t.Context(), dir, 1)
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if Regen(ctx, filepath.Join(dir, "a.ts")) == nil {
		t.Error("an endless lsc succeeded")
	}
}
