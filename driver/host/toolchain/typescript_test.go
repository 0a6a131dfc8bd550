package toolchain

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// withNpm hides the checkout's TypeScript, and puts a shell script in npm's place.
func withNpm(t *testing.T, script string) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "npm"), []byte("#!/bin/sh\n"+script), 0o777); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	t.Setenv("XCHECK_TOOLS", filepath.Join(dir, "tools"))
	t.Setenv("XCHECK_CACHE", filepath.Join(dir, "cache"))
}

func TestTypeScriptIsRefusedUnlessItIsThePinnedPackage(t *testing.T) {
	other := t.TempDir()
	if err := os.Mkdir(filepath.Join(other, "lib"), 0o777); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{"package.json": `{"version": "5.9.3"}`, "lib/typescript.js": ""} {
		if err := os.WriteFile(filepath.Join(other, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ npm, named, want string }{
		{npm: `echo other > "$4/typescript-` + TypeScriptVersion + `.tgz"`, want: "does not have the hash"},
		{npm: "echo offline >&2; exit 1", want: "npm could not fetch TypeScript " + TypeScriptVersion + " (exit status 1): offline"},
		{named: other, want: "is version 5.9.3"},
		{named: filepath.Join(other, "lib"), want: "which XCHECK_TYPESCRIPT names"},
	} {
		withNpm(t, c.npm)
		t.Setenv("XCHECK_TYPESCRIPT", c.named)
		if _, err := TypeScript(t.Context()); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestPinnedTypeScriptIsTheOneThatMakeToolsInstalls(t *testing.T) {
	lock, err := os.ReadFile("../../../js/package-lock.json")
	if err != nil || !strings.Contains(string(lock), typeScriptIntegrity) {
		t.Errorf("js/package-lock.json lacks the pinned hash (%v)", err)
	}
	tool, err := TypeScript(t.Context())
	if err != nil || !strings.Contains(tool.Entry, "js/node_modules") {
		t.Errorf("found %v, %v", tool, err)
	}
}

func TestAFailedScriptLeavesTheCompilerUsable(t *testing.T) {
	t.Setenv("XCHECK_CACHE", t.TempDir())
	for _, script := range []string{"first", "second"} {
		if err := AskTypeScript(t.Context(), script, nil, nil); err == nil || !strings.Contains(err.Error(), script+".mjs") {
			t.Errorf("%s: %v", script, err)
		}
	}
}
