package lsc

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// useEntry puts a script for Node in lsc's place. It has a module with a counter, and a package with another.
func useEntry(t *testing.T, body string) (source string) {
	useStandIn(t)
	dir := t.TempDir()
	check(t, os.MkdirAll(filepath.Join(dir, "node_modules", "installed"), 0o777))
	for name, text := range map[string]string{
		"node_modules/installed/index.js": "let count = 0; exports.loaded = () => ++count;",
		"own.mjs":                         "let count = 0; export const own = () => ++count;",
		"lsc.mjs": `#!/usr/bin/env node
import { appendFileSync } from "node:fs";
import { loaded } from "installed";
import { own } from "./own.mjs";
const args = process.argv.slice(2);
const log = (text) => appendFileSync(args.at(-1), text);
if (args[0] === "version") console.log("0.6.0"); else { ` + body + ` }`,
	} {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o777))
	}
	t.Setenv("XCHECK_LSC", filepath.Join(dir, "lsc.mjs"))
	return filepath.Join(dir, "my source.ts")
}

func TestCommandsShareAProcessButNoneOfLscsState(t *testing.T) {
	const logCounters = "log(`${args[1]} ${own()} ${loaded()};`);"
	for body, want := range map[string]string{
		logCounters:                      "--no-verify 1 1;--no-verify 1 2;",
		logCounters + "process.exit(0);": "--no-verify 1 1;--no-verify 1 1;",
		"await undefined;" + logCounters: "--no-verify 1 1;--no-verify 1 1;", // which no resident can run
	} {
		source := useEntry(t, body)
		for range 2 {
			check(t, Regen(t.Context(), source))
		}
		if got, _ := os.ReadFile(source); string(got) != want {
			t.Errorf("`%s` ran as %s", body, got)
		}
	}
}

func TestRegenGivesLscsComplaint(t *testing.T) {
	for _, ending := range []string{"process.exit(1);", "process.exitCode = 1;", "throw new Error();"} {
		source := useEntry(t, `console.log("Generated"); console.error("CONFLICT: a.dfy"); `+ending)
		for range 2 {
			if err := Regen(t.Context(), source); err == nil || !strings.Contains(err.Error(), ".ts: CONFLICT: a.dfy") {
				t.Errorf("after `%s` the error is %v", ending, err)
			}
		}
	}
}

func TestAResidentEndsWithItsCommandsContext(t *testing.T) {
	source := useEntry(t, "for (;;);")
	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	if Regen(ctx, source) == nil {
		t.Error("an endless lsc succeeded")
	}
}
