package prove_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"xcheck/codegen/analysis/obligations"
	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/source/lsc"
	"xcheck/codegen/source/lsc/lsctest"
	"xcheck/codegen/source/typescript"
	"xcheck/codegen/workflow/builder"
	"xcheck/codegen/workflow/prove"
	"xcheck/driver/host/render"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// prove runs the whole command on a source. It also asks the solver alone, since the command
// searches first and so would hide a false proof of an overflow that is easy to find.
func proveSource(t *testing.T, text string) (results map[string]prove.Result, solverProves func(string) bool) {
	lsctest.Use(t)
	t.Setenv("XCHECK_CACHE", t.TempDir())
	t.Chdir(t.TempDir())
	const source = "code.ts"
	if err := os.WriteFile(source, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	options := builder.Options{Paths: []string{source}, Jobs: 1, TimeLimit: 60, VerifyTimeout: time.Hour}
	report := must(prove.Run(t.Context(), prove.Options{Build: options, Progress: render.NewProgress(io.Discard, "", 0)}))

	file := must(typescript.Open(t.Context(), source))
	metadata := must(lsc.Load(t.Context(), file, 0))
	analysis := must(obligations.Analyze(obligations.Input{
		Model: must(syntax.Parse(metadata.Generated)), Metadata: metadata, Source: file,
		Verified: func(string) bool { return true }, TimeLimit: time.Minute, Timeout: time.Hour,
	}))
	results = map[string]prove.Result{}
	var units []*obligations.Unit
	seen := map[*obligations.Unit]bool{}
	for _, result := range report.Results {
		results[result.Target] = result
		for _, u := range analysis.Unit(result.Target).Reach() {
			if !seen[u] && (result.Status != prove.Unsupported || result.Target == "safeInTheModel") {
				seen[u], units = true, append(units, u)
			}
		}
	}
	if err := analysis.Type(t.Context(), units); err != nil {
		t.Fatal(err)
	}
	verdicts := must(analysis.Prove(t.Context(), units, nil))
	return results, func(name string) bool {
		for _, u := range analysis.Unit(name).Reach() {
			if !verdicts[u].Proved {
				return false
			}
		}
		return true
	}
}

func TestNoPlantedOverflowIsProved(t *testing.T) {
	results, solverProves := proveSource(t, string(must(os.ReadFile("../../../testdata/proofs/planted.ts"))))
	otherwise := map[string]struct {
		status prove.Status
		reason string
	}{
		"safeWithoutInvariant": {prove.Unknown, "`count + 1`"},
		"unsafeShift":          {prove.Unsupported, "<<"},
		"unsafeLiteral":        {prove.Unsupported, "9007199254740994"},
		"unsafeSkipped":        {prove.Unsupported, "//@ skip"},
		"guardedByAnd":         {prove.Unknown, "unsafeTripled"},
		"guardedByChoice":      {prove.Unknown, "unsafeTripled"},
		"bigSum":               {prove.Unsupported, "bigint"},
		"safeInTheModel":       {prove.Unsupported, "`factor = 3;`"},
		"theoremWithSum":       {prove.Unsupported, "clauses"},
		"theoremWithCallee":    {prove.Unsupported, "clauses"},
	}
	if len(results) < 20 {
		t.Fatalf("only %d results: %+v", len(results), results)
	}
	for name, result := range results {
		want, ok := otherwise[name]
		if !ok && strings.HasPrefix(name, "safe") {
			want.status = prove.Proved
		} else if !ok {
			want.status = prove.Disproved
		}
		if result.Status != want.status || !strings.Contains(result.Reason, want.reason) {
			t.Errorf("%s: got %+v, want %v", name, result, want)
		}
		if solverProves(name) != (want.status == prove.Proved || name == "safeInTheModel") {
			t.Errorf("%s is %s, and the solver alone says otherwise", name, want.status)
		}
		if result.Vacuous != (name == "safeVacuous") {
			t.Errorf("%s: vacuous is %v", name, result.Vacuous)
		}
	}
	if got := results["unsafeCancels"].Counterexample; got == nil || got.Operation != "9007199254740991 + 1 = 9007199254740992" {
		t.Errorf("the overflow that cancels: %+v", got)
	}
	if got := results["safeCount"].Obligations; got != 2 {
		t.Errorf("safeCount has %d obligations", got)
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
	results, solverProves := proveSource(t, generator{rand.New(rand.NewPCG(17, 9)), 30}.source())
	counts := map[prove.Status]int{}
	for name, result := range results {
		counts[result.Status]++
		if solverProves(name) != (result.Status == prove.Proved) || result.Status == prove.Unsupported {
			t.Errorf("%s: the solver alone says %v, and the command %+v", name, solverProves(name), result)
		}
	}
	if counts[prove.Proved] < 8 || counts[prove.Disproved] < 8 {
		t.Errorf("too few of each kind to show anything: %v", counts)
	}
}
