package relate_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/rogpeppe/go-internal/txtar"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof"
	"xcheck/driver/data/manifest"
	"xcheck/driver/host/config"
	"xcheck/driver/host/schedule"
	"xcheck/driver/host/stored"
	"xcheck/driver/host/toolchain"
)

// notEqual holds the verdicts on the fixtures that are not "equal".
var notEqual = map[string]string{
	"area": "equal-while-safe", "total": "equal-while-safe", "guardedTotal": "equal-while-safe",
	"textLength": "suspect", "lowered": "suspect", "rateOf": "suspect",
	"highest": "equal-up-to-size", "halved": "suspect",
	"areHigh": "unknown", "areCountsHigh": "unknown", "isGiven": "unknown", "isListed": "suspect",
}

func TestVerdictsOutlastAMinifier(t *testing.T) {
	t.Chdir(built())
	for source, count := range map[string]int{"functions.ts": 38, "meter.ts": 12} {
		modules := []string{""}
		for name, format := range map[string]api.Format{"small.mjs": api.FormatESModule,
			"small.cjs": api.FormatCommonJS} {
			small := api.Transform(string(must(os.ReadFile(source))), api.TransformOptions{
				Loader: api.LoaderTS, Format: format, MinifySyntax: true, MinifyIdentifiers: true,
				MinifyWhitespace: true,
			})
			modules = append(modules, write(filepath.Join(t.TempDir(), name), string(small.Code)))
		}
		for _, module := range modules {
			tasks := functions(schedule.Options{Paths: []string{source}, Flags: config.Options{Runtime: module}}).Tasks
			p := open(t, tasks[0].Source, modelOf(t, tasks[0].Source))
			for _, task := range tasks {
				if result, want := prove(p, task),
					cmp.Or(notEqual[task.Target.Name], "equal"); verdict(result) != want {
					t.Errorf("%s in %q is not %s: %+v", task.Target.Name, filepath.Base(module), want, result)
				}
			}
			if len(tasks) != count {
				t.Errorf("%s has %d functions", source, len(tasks))
			}
		}
	}
}

func TestVariants(t *testing.T) {
	t.Chdir(built())
	provers, dir := map[string]*proof.Prover{}, t.TempDir()
	for _, source := range functions(schedule.Options{}).Sources() {
		provers[source.Name] = open(t, source, modelOf(t, source))
	}
	for i, variant := range must(txtar.ParseFile(filepath.Join(fixtures, "variants.txtar"))).Files {
		heading := strings.Fields(variant.Name)
		if len(heading) == 1 {
			write(filepath.Join(dir, variant.Name), string(variant.Data))
			continue
		}
		extension := ".mjs"
		if strings.Contains(variant.Name, "CommonJS") {
			extension = ".cjs"
		}
		module := write(filepath.Join(dir, fmt.Sprint(i, extension)), string(variant.Data))
		task := functions(schedule.Options{Only: strings.TrimSuffix(heading[1], ":"),
			Flags: config.Options{Runtime: module}}).Tasks[0]
		result := prove(provers[task.Source.Name], task)
		if verdict(result) != heading[0] || strings.Contains(result.Reason, "fault in xcheck") {
			t.Errorf("%s\nis %s: %+v", variant.Name, verdict(result), result)
		}
	}
}

func TestNothingIsProvedOfAModelThatCannotBeTrusted(t *testing.T) {
	t.Chdir(built())
	for _, c := range []struct{ function, pattern, edit, want, reason string }{
		{"total", `var sum[^;]*;`, "$0 assume {:axiom} |xs| == 0;", "unknown", "`assume`"},
		{"total", `var sum[^;]*;`, "$0 ghost var g: int :| assume {:axiom} false;", "unknown", "`assume`"},
		{"countPositives", `method positives`, "method {:verify false} positives", "unknown", "does not verify"},
		{"same", `function same`, "function {:" + syntax.Unproved + "} same", "unknown", "the axiom"},
		{"same", `(function same\(.*)`, "$1 requires n < n", "unknown", "No input meets"},
		// A helper of lsc's is known by its text.
		{"share", `(?s)(function JSFloorDiv.*?\{).*?\n\}`, "$1 a / b }", "suspect", "may differ"},
		{"label", `(predicate IsJSWhitespace[^{]*\{)`, "$1 c == 'x' ||", "suspect", "may differ"},
	} {
		task := functions(schedule.Options{Only: c.function}).Tasks[0]
		text := must(os.ReadFile(stored.Resolve(stored.DefaultHarness, task.Source.Manifest.Artifact)))
		model := must(syntax.Parse(regexp.MustCompile(c.pattern).ReplaceAllString(string(text), c.edit)))
		if result := prove(open(t, task.Source, model), task); verdict(result) != c.want ||
			!strings.Contains(result.Reason, c.reason) {
			t.Errorf("%s with %q: %+v", c.function, c.edit, result)
		}
	}
	task := functions(schedule.Options{Only: "same"}).Tasks[0]
	task.Source.Verification.Unproved["same"] = manifest.Proof{Outcome: manifest.Failed}
	if result := prove(open(t, task.Source, modelOf(t, task.Source)), task); verdict(result) != "unknown" {
		t.Errorf("without Dafny's proof: %+v", result)
	}
}

// The solver answers "unknown" or fails, and so rules nothing out.
func TestASolverWithoutAnswersProvesNothing(t *testing.T) {
	t.Chdir(built())
	for _, reply := range []string{`unknown\n(:rlimit 1)`, `(error "no memory")\nunsat\n(:rlimit 1)`} {
		z3 := write(filepath.Join(t.TempDir(), "z3"), `#!/bin/sh
while read -r line; do case "$line" in *check-sat*) printf '`+reply+`\n';; *exit*) exit;; esac; done`)
		must(0, os.Chmod(z3, 0o777))
		for _, name := range []string{"same", "clamp", "total"} {
			task := functions(schedule.Options{Only: name}).Tasks[0]
			p := openWith(t, &toolchain.Tool{Path: z3}, task.Source, modelOf(t, task.Source))
			if result := prove(p, task); verdict(result) != "unknown" {
				t.Errorf("%s, where Z3 says %s: %+v", name, reply, result)
			}
		}
	}
}
