package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"xcheck/codegen/source/lsc/lsctest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"xcheck": main})
}

// TestScripts runs the scenarios in testdata/script. They share one user cache, and one harness
// of testdata/script/project that the command `project` copies.
func TestScripts(t *testing.T) {
	root, err := filepath.Abs(filepath.Join("..", ".."))
	if err != nil {
		t.Fatal(err)
	}
	shared := t.TempDir()
	env := append(lsctest.Env(), "CHECKOUT="+root, "XCHECK_CACHE="+filepath.Join(shared, "cache"))
	env = append(env, inherited(t)...)

	built := sync.OnceValues(func() (string, error) {
		dir := filepath.Join(shared, "project")
		if err := os.CopyFS(dir, os.DirFS(filepath.Join(root, "testdata", "script", "project"))); err != nil {
			return "", err
		}
		cmd := exec.Command("xcheck", "build", "src")
		cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
		if out, err := cmd.CombinedOutput(); err != nil {
			return "", fmt.Errorf("building the project: %w\n%s", err, out)
		}
		return dir, nil
	})
	commands := scriptCommands()
	commands["project"] = func(ts *testscript.TestScript, _ bool, args []string) {
		dir, err := built()
		ts.Check(err)
		ts.Check(os.CopyFS(ts.MkAbs(args[0]), os.DirFS(dir)))
	}

	testscript.Run(t, testscript.Params{
		Dir: filepath.Join(root, "testdata", "script"), Cmds: commands,
		RequireExplicitExec: true, RequireUniqueNames: true,
		Setup: func(e *testscript.Env) error {
			e.Vars = append(e.Vars, env...)
			e.Setenv("LEMMASCRIPT_CROSSCHECK_CACHE", filepath.Join(e.WorkDir, ".cases"))
			return nil
		},
	})
}

// inherited lists what scripts need of the machine's settings, since they have no home directory.
func inherited(t *testing.T) []string {
	out, err := exec.Command("go", "env", "-json", "GOCACHE", "GOFLAGS", "GOMODCACHE", "GOPROXY", "GOSUMDB", "GOTOOLCHAIN").Output()
	var settings map[string]string
	if err == nil {
		err = json.Unmarshal(out, &settings)
	}
	if err != nil {
		t.Fatal(err)
	}
	var env []string
	for name, value := range settings {
		env = append(env, name+"="+value)
	}
	for _, setting := range os.Environ() {
		name, _, _ := strings.Cut(strings.ToUpper(setting), "=")
		if name == "DOTNET_ROOT" || name == "XCHECK_TOOLS" || strings.HasPrefix(name, "SSL_CERT_") || strings.HasSuffix(name, "_PROXY") {
			env = append(env, setting)
		}
	}
	return env
}
