package lsc

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"xcheck/codegen/source/lsc/lsctest"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/report"
)

const fixtures = "../../../testdata/lsc/fixtures/"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func load(t *testing.T, path string) (*Metadata, error) {
	t.Helper()
	source, err := typescript.Open(t.Context(), path)
	check(t, err)
	metadata, err := Load(t.Context(), source, 0)
	if err == nil {
		metadata.Types = nil // they are parsed, not stored
	}
	return metadata, err
}

func useStandIn(t *testing.T) {
	lsctest.Use(t)
	t.Setenv("XCHECK_CACHE", t.TempDir())
}

// useScript puts a shell script in lsc's place.
func useScript(t *testing.T, body string) {
	useStandIn(t)
	path := filepath.Join(t.TempDir(), "lsc")
	check(t, os.WriteFile(path, []byte("#!/bin/sh\n[ $1 = version ] && { echo 0.6.0; exit; }\n"+body), 0o777))
	t.Setenv("XCHECK_LSC", path)
}

// copyProject returns the source of a copy of the project fixture, as another machine might save it.
func copyProject(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "my café")
	check(t, os.CopyFS(dir, os.DirFS(fixtures+"project")))
	source := filepath.Join(dir, "src", "girth.ts")
	content, err := os.ReadFile(source)
	check(t, err)
	check(t, os.WriteFile(source, []byte("\uFEFF"+strings.ReplaceAll(string(content), "\n", "\r\n")), 0o666))
	return source
}

func TestMetadataIsTheSameAnywhere(t *testing.T) {
	useStandIn(t)
	want, err := load(t, fixtures+"project/src/girth.ts")
	check(t, err)
	useStandIn(t)
	got, err := load(t, copyProject(t))
	check(t, err)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if got.Info.TypeDecl("Box") == nil || len(got.Info.Externs) != 1 || got.Extract.Function("girth").Line != 4 {
		t.Errorf("the imports did not resolve: %+v", got.Info)
	}
}

func TestRealLscAgreesWithItsRecording(t *testing.T) {
	checkout := os.Getenv("LEMMASCRIPT")
	if checkout == "" {
		t.Skip("LEMMASCRIPT names no checkout of the real lsc")
	}
	useStandIn(t)
	want, err := load(t, fixtures+"project/src/girth.ts")
	check(t, err)
	t.Setenv("LEMMASCRIPT", checkout)
	got, err := load(t, copyProject(t))
	check(t, err)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestNothingIsWrittenBesideTheSource(t *testing.T) {
	useStandIn(t)
	source := copyProject(t)
	elsewhere := filepath.Join(t.TempDir(), "kept")
	check(t, os.WriteFile(elsewhere, []byte("kept"), 0o666))
	check(t, os.Symlink(elsewhere, strings.TrimSuffix(source, ".ts")+".dfy.gen"))
	_, err := load(t, source)
	check(t, err)
	entries, _ := os.ReadDir(filepath.Dir(source))
	if content, _ := os.ReadFile(elsewhere); string(content) != "kept" || len(entries) != 3 {
		t.Errorf("the link holds %q, and the folder %v", content, entries)
	}
}

func TestCacheFollowsImports(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	useScript(t, "printf . >> '"+log+"'; exec '"+lsctest.Dir()+"/lsc' \"$@\"")
	source := copyProject(t)
	for i, want := range []string{"...", "...", "......"} {
		if i == 2 {
			check(t, os.WriteFile(filepath.Join(source, "../../lib/box.ts"), nil, 0o666))
		}
		_, err := load(t, source)
		check(t, err)
		if runs, _ := os.ReadFile(log); string(runs) != want {
			t.Errorf("after load %d lsc has run %d times, not %d", i+1, len(runs), len(want))
		}
	}
}

func TestLoneSurrogatesSurviveStorage(t *testing.T) {
	useStandIn(t)
	metadata, err := load(t, "../../../testdata/cases/labels.ts")
	check(t, err)
	stored, err := json.Marshal(metadata)
	check(t, err)
	if !strings.Contains(string(stored), `"\ud83d"`) {
		t.Error("the literal is gone")
	}
}

func TestObstacles(t *testing.T) {
	lean := filepath.Join(t.TempDir(), "a.ts")
	check(t, os.WriteFile(lean, []byte("//@ backend lean\n"), 0o666))
	listed := filepath.Join(t.TempDir(), "b.ts")
	check(t, os.WriteFile(listed, []byte("//@ backend fstar, dafny\n"), 0o666))
	for _, test := range []struct {
		source, script, want string
		code                 report.ReasonCode
	}{
		{source: lean, code: report.LeanOnly, want: "a.ts says `//@ backend lean`"},
		{source: listed, script: "exit 0", code: report.MetadataFailed, want: "b.ts: it generated no model"},
		{source: fixtures + "broken.ts", code: report.MetadataFailed, want: "lsc failed on broken.ts: Unexpected '#'"},
		{source: fixtures + "broken.ts", script: "exit 0", code: report.MetadataFailed, want: "generated no model"},
		{source: fixtures + "broken.ts", script: "sleep 600", code: report.MetadataFailed, want: "did not finish"},
	} {
		t.Run(test.want, func(t *testing.T) {
			if useStandIn(t); test.script != "" {
				useScript(t, test.script)
			}
			timeout := DefaultTimeout
			if strings.HasPrefix(test.script, "sleep") {
				timeout = 50 * time.Millisecond
			}
			source, err := typescript.Open(t.Context(), test.source)
			check(t, err)
			_, err = Load(t.Context(), source, timeout)
			var obstacle *report.Obstacle
			if !errors.As(err, &obstacle) || obstacle.ReasonCode != test.code || !strings.Contains(obstacle.Reason, test.want) {
				t.Errorf("got %#v", err)
			}
		})
	}
}
