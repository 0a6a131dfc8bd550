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

// newHarness returns an empty harness, and a function that adds a source to it, whose program calls its model's Run.
func newHarness(t *testing.T) (dir string, program func(name, text string) *Binary) {
	t.Setenv("XCHECK_CACHE", t.TempDir())
	dir = t.TempDir()
	write := func(path, text string) {
		path = filepath.Join(dir, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	write("go.mod", harness.GoMod)
	return dir, func(name, text string) *Binary {
		write(name+"/model.go", text)
		write(name+"/"+name+"_f/main.go", "package main\nimport model \"harness/"+name+"\"\nfunc main() { model.Run() }")
		return &Binary{Source: name, Files: []manifest.File{{Path: "model.go", SHA256: manifest.Hash([]byte(text))}, {Path: name + "_f/main.go"}}}
	}
}

// outputOf has a source's binary run its program.
func outputOf(t *testing.T, b *Binary) string {
	t.Helper()
	run := exec.Command(b.Path)
	jobs, err := run.StdinPipe()
	if err == nil {
		_, err = io.WriteString(jobs, `{"folder": "`+b.Source+`_f"}`)
	}
	if err != nil {
		t.Fatal(err, b.Err)
	}
	out, _ := run.CombinedOutput()
	return string(out)
}

func mustBuild(t *testing.T, dir string, all ...*Binary) {
	t.Helper()
	if err := Build(t.Context(), dir, all, 2, nil); err != nil {
		t.Fatal(err)
	}
}

func TestSourcesShareABinaryAndKeepTheirOwnProbes(t *testing.T) {
	dir, program := newHarness(t)
	printingProbe := func(count string) string {
		return "package model\nimport (\"os\"; \"xcheck/driver/rt\")\nvar f = rt.Probes(\"f\", " + count + ")\nvar g = rt.Probes(\"g\", 1)\nfunc Run() { print(f, g); os.Exit(0) }"
	}
	a, b := program("a", printingProbe("2")), program("b", printingProbe("5"))
	mustBuild(t, dir, a, b)
	if a.Path != b.Path || outputOf(t, a) != "02" || outputOf(t, b) != "05" {
		t.Errorf("%s prints %s, and %s prints %s", a.Path, outputOf(t, a), b.Path, outputOf(t, b))
	}
	shared, edited := a.Path, program("b", printingProbe("7"))
	mustBuild(t, dir, a, edited)
	if a.Path != shared || edited.Path == shared || outputOf(t, edited) != "07" {
		t.Errorf("after an edit: %s, and %s, which prints %s", a.Path, edited.Path, outputOf(t, edited))
	}
}

func TestOneSourceThatDoesNotStartStopsNoOther(t *testing.T) {
	dir, program := newHarness(t)
	failing := program("a", `package model; func init() { panic("a constant") }; func Run() {}`)
	good := program("b", `package model; import "os"; func Run() { print("linked"); os.Exit(0) }`)
	mustBuild(t, dir, failing, good)
	if outputOf(t, good) != "linked" || !strings.Contains(outputOf(t, failing), "a constant") {
		t.Errorf("got %q and %q", outputOf(t, good), outputOf(t, failing))
	}
}

func TestOneSourceThatDoesNotCompileStopsNoOther(t *testing.T) {
	dir, program := newHarness(t)
	unloadable := program("a", `package model; import _ "harness/nowhere"; func Run() {}`)
	good := program("b", `package model; import "os"; func Run() { print("linked"); os.Exit(0) }`)
	mistyped := program("c", `package model; func Run() { undeclared() }`)

	mustBuild(t, dir, unloadable, good, mistyped)
	if out := outputOf(t, good); out != "linked" {
		t.Errorf("the good binary: %q, %v", out, good.Err)
	}
	for b, want := range map[*Binary]string{unloadable: "harness/nowhere", mistyped: "undeclared"} {
		o, ok := errors.AsType[*report.Obstacle](b.Err)
		if !ok || o.ReasonCode != report.CompilationFailed || !strings.Contains(o.Reason, want) {
			t.Errorf("%s: got %v, want %q", b.Source, b.Err, want)
		}
	}
}
