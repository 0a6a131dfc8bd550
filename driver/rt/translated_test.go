package rt

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"xcheck/driver/host/toolchain"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func run(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, output[max(0, len(output)-4000):])
	}
	return string(output)
}

func TestTranslatedProgramPrintsTheSameOnBothRuntimes(t *testing.T) {
	t.Setenv("XCHECK_CACHE", t.TempDir())
	dir := t.TempDir()
	run(t, must(toolchain.Dafny(t.Context())).Command(t.Context(), "translate", "go", "--no-verify", "--allow-warnings",
		"--go-module-name", "m", "--optimize-erasable-datatype-wrapper:false",
		"--output", filepath.Join(dir, "operators"), filepath.Join("testdata", "operators.dfy")))
	file := filepath.Join(dir, "operators-go", "operators.go")
	untouched := string(must(os.ReadFile(file)))
	const runtime = "github.com/dafny-lang/DafnyRuntimeGo/v4/"
	redirected := strings.NewReplacer(runtime+"dafny", "xcheck/driver/rt", runtime+"System_", "xcheck/driver/rt", "_dafny.Print(", "show(").
		Replace(untouched) + "\nfunc show(x any) { os.Stdout.WriteString(_dafny.String(x)) }\n"

	printedBy := func(source string) []string {
		if err := os.WriteFile(file, []byte(source), 0o666); err != nil {
			t.Fatal(err)
		}
		// A file named on the command line resolves its imports in the current module.
		return strings.Split(run(t, must(toolchain.Go(t.Context())).Command(t.Context(), "run", file)), "\n")
	}
	want := printedBy(untouched)
	if len(want) < 500 || !strings.HasPrefix(want[len(want)-2], "01Bag.Bag(") {
		t.Fatalf("the program stopped early, after %q", want[len(want)-2:])
	}
	if diff := cmp.Diff(want, printedBy(redirected)); diff != "" {
		t.Errorf("-Dafny +rt:\n%s", diff)
	}
}
