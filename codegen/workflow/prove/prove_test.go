package prove_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"xcheck/codegen/source/lsc/lsctest"
	"xcheck/codegen/workflow/builder"
	"xcheck/codegen/workflow/prove"
	"xcheck/driver/data/report/reporttest"
	"xcheck/driver/host/render"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func proveSource(t *testing.T, text string) map[string]prove.Result {
	lsctest.Use(t)
	t.Chdir(t.TempDir())
	const source = "code.ts"
	if err := os.WriteFile(source, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	build := builder.Options{Paths: []string{source}, Jobs: 1, VerifyTimeout: time.Hour}
	options := prove.Options{Build: build, SuggestBounds: true, Progress: render.NewProgress(io.Discard, "", 0)}
	results := map[string]prove.Result{}
	proofs := must(prove.Run(t.Context(), options))
	if err := reporttest.Validate(must(json.Marshal(proofs))); err != nil {
		t.Error(err)
	}
	for _, result := range proofs.Results {
		results[result.Target] = result
		if strings.Contains(fmt.Sprint(result.Warnings), "fault in xcheck") {
			t.Errorf("the run has broken the proof of %s: %+v", result.Target, result.Issue)
		}
	}
	return results
}

func TestNoPlantedOverflowIsProved(t *testing.T) {
	t.Setenv("XCHECK_CACHE", t.TempDir())
	results := proveSource(t, string(must(os.ReadFile("../../../testdata/proofs/planted.ts"))))
	otherwise := map[string]string{
		"safeInTheModel": "disproved differs", "safeText": "disproved differs", "safeVacuous": "unknown unknown",
		"unsafeShift": "disproved differs", "unsafeSkipped": "disproved differs",
		// JavaScript's constant happens to be exact.
		"unsafeInConstant": "proved equal", "unsafeWithoutArguments": "unsupported unknown",
		"unsafeLiteral": "unsupported unknown",
	}
	if len(results) < 30 {
		t.Fatalf("only %d results: %+v", len(results), results)
	}
	for name, result := range results {
		want := "proved equal"
		if strings.HasPrefix(name, "unsafe") {
			want = "disproved equal-while-safe"
		}
		if got := fmt.Sprint(result.Status, " ", result.Equivalence); got != cmp.Or(otherwise[name], want) {
			t.Errorf("%s is %s: %+v", name, got, result)
		}
		if result.Vacuous != (name == "safeVacuous") ||
			result.IsTheorem != strings.Contains(strings.ToLower(name), "theorem") {
			t.Errorf("%s: %+v", name, result)
		}
	}
	if got := results["unsafeCancels"].Counterexample; got == nil || got.Operation != "9007199254740991 + 1 = 9007199254740992" {
		t.Errorf("the overflow that cancels: %+v", got)
	}
	if got := results["safeCount"].Obligations; got != 2 {
		t.Errorf("safeCount has %d obligations", got)
	}
	for name, want := range map[string]string{
		"unsafeProduct":    "&{26 [//@ requires -67108864 <= line.price && line.price <= 67108864 //@ requires -67108864 <= line.count",
		"unsafeInCallback": "&{51 [//@ requires forall(k, 0 <= k && k < xs.length ==> -2251799813685248 <= xs[k] && xs[k] <=",
		"unsafeInLoop":     "<nil>",
	} {
		if got := fmt.Sprint(results[name].Bound); !strings.HasPrefix(got, want) {
			t.Errorf("the bound of %s is %s", name, got)
		}
	}
}

// generator writes functions whose bounds lie near the edge of safety, on both sides of it.
type generator struct {
	*rand.Rand
	functions int
}

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) expression(depth int) string {
	if depth == 0 {
		return g.pick("a", "b", "a", "b", "1", "3", "4503599627370495")
	}
	left, right := g.expression(depth-1), g.expression(g.IntN(depth))
	switch g.IntN(8) {
	case 0:
		return fmt.Sprintf("(%s < %s ? %s : b)", left, right, g.expression(depth-1))
	case 1:
		return fmt.Sprintf("(%s * %s)", left, g.pick("2", "3", "-1"))
	case 2:
		return fmt.Sprintf("%s(%s, %s)", g.pick("Math.min", "Math.max"), left, right)
	case 3:
		return fmt.Sprintf(g.pick("Math.floor(%s / 2)", "(%s %% 1000)", "same(%s)", "half(%s)"), left)
	}
	return fmt.Sprintf("(%s %s %s)", left, g.pick("+", "-"), right)
}

func (g generator) source() string {
	text := "function same(x: number): number { return x; }\nfunction half(x: number): number { return x - Math.floor(x / 2); }\n"
	for i := range g.functions {
		text += fmt.Sprintf("export function f%d(a: number, b: number): number {\n", i)
		for _, param := range []string{"a", "b"} {
			bound := 1<<(50+g.IntN(4)) - 1 + g.IntN(2)
			text += fmt.Sprintf("  //@ requires %s <= %s && %[2]s <= %d\n", g.pick("0", fmt.Sprint(-bound)), param, min(bound, 1<<53-1))
		}
		body := g.pick("  return %s;\n", "  let r = a;\n  if (b > 0) { r = %s; }\n  return r - 1;\n")
		text += fmt.Sprintf(body, g.expression(2)) + "}\n"
	}
	return text
}

func TestSearchBreaksNothingThatTheSolverProves(t *testing.T) {
	t.Setenv("XCHECK_CACHE", t.TempDir())
	counts := map[prove.Status]int{}
	for name, result := range proveSource(t, generator{rand.New(rand.NewPCG(17, 9)), 30}.source()) {
		counts[result.Status]++
		if !result.Equivalence.IsProof() || result.Status == prove.Unknown {
			t.Errorf("%s: %+v", name, result)
		}
	}
	if counts[prove.Proved] < 8 || counts[prove.Disproved] < 8 {
		t.Errorf("too few of each kind to show anything: %v", counts)
	}
}
