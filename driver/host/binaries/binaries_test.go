package binaries

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/templates/harness"
)

func TestModuleFilesKeepStepWithTheRoot(t *testing.T) {
	for name, part := range map[string]string{"go.mod": harness.Requirements, "go.sum": harness.Sums} {
		root, err := os.ReadFile(filepath.Join("..", "..", "..", name))
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(part) {
			if !strings.Contains(string(root), strings.TrimSpace(line)) {
				t.Errorf("templates/harness has %q, which %s lacks", line, name)
			}
		}
	}
}

func TestABinaryLinksOnlyTheLoop(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "-f", "{{.ImportPath}} {{with .Module}}{{.Path}}{{end}}", "../../harness", "../../rt").Output()
	if err != nil {
		t.Fatal(err)
	}
	lib, err := linked()
	if err != nil {
		t.Fatal(err)
	}
	heavy := []string{"xcheck/driver/host/render", "xcheck/driver/host/config", "xcheck/js/bundle", "xcheck/js", "text/template", "net"}
	for line := range strings.Lines(string(out)) {
		pkg, from, _ := strings.Cut(strings.TrimSpace(line), " ")
		if slices.Contains(heavy, pkg) {
			t.Errorf("a target's binary links %s", pkg)
		}
		if from != "" && from != module && !strings.Contains(harness.Requirements, from+" ") {
			t.Errorf("a target's binary needs %s, which templates/harness does not require", from)
		}
	}
	for name := range lib.files {
		if strings.HasSuffix(name, "_test.go") {
			t.Errorf("the library holds %s", name)
		}
	}
}

func TestOneSourceThatDoesNotCompileStopsNoOther(t *testing.T) {
	t.Setenv("XCHECK_CACHE", t.TempDir())
	dir := t.TempDir()
	write := func(path, text string) {
		path = filepath.Join(dir, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	write("go.mod", harness.GoMod)
	program := func(name, text string) *Binary {
		write(name+"/"+name+"_f/main.go", text)
		return &Binary{Source: name, Files: []manifest.File{{Path: name + "_f/main.go", SHA256: manifest.Hash([]byte(text))}}}
	}
	unloadable := program("a", `package main; import _ "harness/nowhere"; func main() {}`)
	good := program("b", `package main; import "os"; func main() { print("linked"); os.Exit(0) }`)
	mistyped := program("c", `package main; func main() { undeclared() }`)

	if err := Build(t.Context(), dir, []*Binary{unloadable, good, mistyped}, 2, nil); err != nil {
		t.Fatal(err)
	}
	run := exec.Command(good.Path)
	jobs, err := run.StdinPipe()
	if err == nil {
		_, err = io.WriteString(jobs, `{"folder": "b_f"}`)
	}
	if err != nil {
		t.Fatal(err)
	}
	if out, err := run.CombinedOutput(); string(out) != "linked" {
		t.Errorf("the good binary: %q, %v, %v", out, err, good.Err)
	}
	for b, want := range map[*Binary]string{unloadable: "harness/nowhere", mistyped: "undeclared"} {
		o, ok := errors.AsType[*report.Obstacle](b.Err)
		if !ok || o.ReasonCode != report.CompilationFailed || !strings.Contains(o.Reason, want) {
			t.Errorf("%s: got %v, want %q", b.Source, b.Err, want)
		}
	}
}
