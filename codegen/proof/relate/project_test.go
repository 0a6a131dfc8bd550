package relate_test

import (
	"context"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof"
	"xcheck/codegen/source/lsc/lsctest"
	"xcheck/codegen/workflow/builder"
	"xcheck/codegen/workflow/generate"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/schedule"
	"xcheck/driver/host/stored"
	"xcheck/driver/host/toolchain"
)

var otherProject = flag.String("project", "",
	"check the checker on a project that has a harness, in place of the fixtures")

var fixtures, scratch string

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestMain(m *testing.M) {
	fixtures, scratch = must(filepath.Abs("../../../testdata/proofs")), must(os.MkdirTemp("", "proofs"))
	defer os.RemoveAll(scratch)
	flag.Parse()
	for _, setting := range lsctest.Env() {
		if name, value, _ := strings.Cut(setting, "="); *otherProject == "" {
			os.Setenv(name, value)
		}
	}
	m.Run()
}

func write(path, text string) string {
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		panic(err)
	}
	return path
}

var built = sync.OnceValue(func() string {
	must(0, os.CopyFS(scratch, os.DirFS(fixtures)))
	for source, model := range map[string]string{"functions.ts": "", "meter.ts": filepath.Join(scratch, "meter.dfy")} {
		summary := must(builder.Run(context.Background(), builder.Options{
			Harness: filepath.Join(scratch, stored.DefaultHarness), Paths: []string{filepath.Join(scratch, source)},
			Model: model, VerifyTimeout: time.Hour,
		}))
		if summary.ExitCode() != 0 {
			panic(string(must(json.Marshal(summary))))
		}
	}
	return scratch
})

// enterProject makes the project's directory the working one.
func enterProject(t *testing.T) {
	if *otherProject != "" {
		t.Chdir(*otherProject)
	} else {
		t.Chdir(built())
	}
}

// functions selects the targets that a proof applies to.
func functions(o schedule.Options) *schedule.Plan {
	o.Scope, o.Jobs = schedule.All, 1
	plan := must(schedule.Select(o))
	plan.Tasks = slices.DeleteFunc(plan.Tasks, func(t *schedule.Task) bool {
		return t.Source.Obstacle != nil || !t.Target.IsProvable()
	})
	return plan
}

func modelOf(t *testing.T, s *schedule.Source) *syntax.Program {
	return must(generate.Linked(t.Context(), s.Folder, s.Manifest))
}

func open(t *testing.T, s *schedule.Source, model *syntax.Program) *proof.Prover {
	return openWith(t, must(toolchain.Z3(t.Context())), s, model)
}

func openWith(t *testing.T, z3 *toolchain.Tool, s *schedule.Source, model *syntax.Program) *proof.Prover {
	p := proof.Open(t.Context(), z3,
		proof.Source{Path: s.Path, Manifest: s.Manifest, Verification: s.Verification, Model: model})
	t.Cleanup(p.Close)
	return p
}

func prove(p *proof.Prover, task *schedule.Task) proof.Result {
	return p.Prove(proof.Request{Target: &task.Target, Shipped: task.Shipped(), Export: task.Export()})
}

// verdict is the result's equivalence, or "suspect" for one that is unknown and has an input to run.
func verdict(r proof.Result) string {
	if r.Equivalence == report.Undecided &&
		slices.ContainsFunc(r.Inputs, func(i manifest.SolvedInput) bool { return i.Expects != manifest.Overflow }) {
		return "suspect"
	}
	return string(r.Equivalence)
}
