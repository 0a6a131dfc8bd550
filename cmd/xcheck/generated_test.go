package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"xcheck/driver/data/report"
)

var programSeeds = flag.Uint64("programs", 2, "how many generated programs to check")

// TestGeneratedProgramsAreClean holds correct JavaScript to a clean verdict, whatever the shapes and names in its model.
func TestGeneratedProgramsAreClean(t *testing.T) {
	for seed := range *programSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			p, dir := drawProgram(seed), t.TempDir()
			for name, text := range map[string]string{"spec.dfy": p.dafny.String(), "impl.ts": p.script.String()} {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			cmd := exec.CommandContext(t.Context(), "xcheck", "impl.ts", "--model", "spec.dfy", "--domain", "safe", "--cases", "300", "--jobs", "1", "--json")
			cmd.Dir, cmd.Env = dir, append(os.Environ(), "XCHECK_CACHE="+filepath.Join(dir, ".cache"), "LEMMASCRIPT_CROSSCHECK_CACHE="+dir)
			printed, _ := cmd.Output() // the verdicts say more than the status
			run, err := report.Decode(printed)
			if err != nil {
				t.Fatal(err)
			}
			clean := 0
			for _, target := range run.Targets() {
				if target.Conclusion == report.NoIssue {
					clean++
				} else {
					t.Errorf("%s: %s %s %+v", target.Target, target.Conclusion, target.Reason, target.Issue)
				}
			}
			if clean < len(p.exported) {
				t.Errorf("%d of %d functions are clean in\n%s\n%s", clean, len(p.exported), &p.dafny, &p.script)
			}
		})
	}
}
