package toolchain

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"xcheck/driver/data/report"
)

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o777)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFindsTheRealTools(t *testing.T) {
	t.Setenv("XCHECK_CACHE", t.TempDir())
	for _, find := range []func(context.Context) (*Tool, error){Dafny, Z3, Go, Node} {
		tool, err := find(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if !filepath.IsAbs(tool.Path) || !versionPattern.MatchString(tool.Version) {
			t.Errorf("found %+v", tool)
		}
	}
}

func TestDafnyVerifiesAndTranslates(t *testing.T) {
	t.Setenv("XCHECK_CACHE", filepath.Join(t.TempDir(), "it's a cache"))
	dafny, err := Dafny(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	file := write(t, filepath.Join(t.TempDir(), "m.dfy"), "function Next(n: int): int ensures Next(n) > n { n + 1 }")
	solver, err := Z3(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	out, err := dafny.Command(t.Context(), "translate", "go", "--solver-path", solver.Path, file).CombinedOutput()
	if err != nil || !strings.Contains(string(out), "1 verified, 0 errors") {
		t.Errorf("%v: %s", err, out)
	}
}

func TestUnusableToolsAreObstacles(t *testing.T) {
	defer func(old time.Duration) { versionTimeout = old }(versionTimeout)
	for _, c := range []struct {
		script, want string
		timeout      time.Duration
	}{
		{"", "was not found at", time.Minute},
		{"echo v18.19.0", "is version 18.19.0, and xcheck needs 20 or later", time.Minute},
		{"echo hello", "states no version", time.Minute},
		{"echo broken >&2; exit 3", "does not run (exit status 3): broken", time.Minute},
		{"sleep 600", "did not state its version", 50 * time.Millisecond},
	} {
		versionTimeout = c.timeout
		path := filepath.Join(t.TempDir(), "node")
		if c.script != "" {
			write(t, path, "#!/bin/sh\n"+c.script)
		}
		t.Setenv("XCHECK_NODE", path)
		_, err := Node(t.Context())
		o, ok := errors.AsType[*report.Obstacle](err)
		if !ok || o.ReasonCode != report.ToolUnavailable || !strings.Contains(o.Reason, c.want) || !strings.Contains(o.NextStep, "Install Node") {
			t.Errorf("%q: got %#v", c.script, err)
		}
	}
}

func TestLscComesFromTheCheckoutThenTheProjectThenPath(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "é #1")
	t.Setenv("XCHECK_CACHE", t.TempDir())
	t.Setenv("XCHECK_LSC", "")
	t.Setenv("LEMMASCRIPT", "")
	t.Setenv("PATH", filepath.Join(dir, "bin")+":"+os.Getenv("PATH"))
	expect := func(from, version, entry string) {
		t.Helper()
		tool, err := Lsc(t.Context(), filepath.Join(dir, from))
		if err != nil {
			t.Fatal(err)
		}
		if tool.Version != version || !strings.HasSuffix(tool.Entry, entry) {
			t.Errorf("found %+v, want version %s", tool, version)
		}
	}
	write(t, filepath.Join(dir, "bin/lsc"), "#!/bin/sh\necho 0.6.1")
	expect("other", "0.6.1", "")

	entry := write(t, filepath.Join(dir, "project/node_modules/.bin/dist/lsc.js"), "console.log('0.6.2')")
	if err := os.Symlink(entry, filepath.Join(dir, "project/node_modules/.bin/lsc")); err != nil {
		t.Fatal(err)
	}
	expect("project/src", "0.6.2", "dist/lsc.js")

	write(t, filepath.Join(dir, "checkout/tools/src/lsc.ts"), "")
	write(t, filepath.Join(dir, "checkout/node_modules/tsx/dist/loader.mjs"), "console.log('0.6.3'); process.exit()")
	t.Setenv("LEMMASCRIPT", filepath.Join(dir, "checkout"))
	expect("project/src", "0.6.3", "tools/src/lsc.ts")
}

// family starts a grandchild that holds standard output open for as long as it lives.
const family = "sleep 600 & echo started; wait"

// endsWithoutOrphans reads the command's output to its end, which comes when its last heir is gone.
func endsWithoutOrphans(t *testing.T, cmd *exec.Cmd, end func()) {
	t.Helper()
	stdout, err := cmd.StdoutPipe()
	if err := errors.Join(err, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	if line, err := bufio.NewReader(stdout).ReadString('\n'); line != "started\n" {
		t.Fatalf("got %q, %v", line, err)
	}
	end()
	late := time.AfterFunc(time.Minute, func() { stdout.Close() })
	defer late.Stop()
	if _, err := io.Copy(io.Discard, stdout); err != nil {
		t.Error("a descendant lives on")
	}
	_ = cmd.Wait() // most of them were killed
}

func TestNoOrphanAfterExit(t *testing.T) {
	endsWithoutOrphans(t, Supervise(t.Context(), "sh", "-c", "sleep 600 & echo started"), func() {})
}

func TestNoOrphanAfterCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	endsWithoutOrphans(t, Supervise(ctx, "sh", "-c", family), cancel)
}

func TestNoOrphanAfterSigkill(t *testing.T) {
	if os.Getenv("BE_THE_PARENT") != "" {
		cmd := Supervise(t.Context(), "sh", "-c", family)
		cmd.Stdout = os.Stdout
		t.Fatal(cmd.Run())
	}
	parent := exec.Command(os.Args[0], "-test.run=^TestNoOrphanAfterSigkill$")
	parent.Env = append(os.Environ(), "BE_THE_PARENT=1")
	endsWithoutOrphans(t, parent, func() { _ = parent.Process.Kill() })
}
