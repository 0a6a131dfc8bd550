package lane

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"xcheck/driver/data/job"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/rt"
	"xcheck/numeric"
)

func atLeast(least int64) func(*job.Job) {
	return func(j *job.Job) {
		j.Target.Facts = []manifest.Fact{{Relation: manifest.AtLeast, Offset: numeric.IntOf(least)}}
	}
}

func TestSeverityJudgesTheInputForItsDomain(t *testing.T) {
	const instant = 1_600_000_000_000_000
	instants := func(js string, adjust ...func(*job.Job)) pair {
		return pair{params: []value.ID{nat, nat}, result: nat, js: "export const f = (x, y) => " + js, adjust: adjust,
			requires: func(args []any) bool { return args[0].(rt.Int).Cmp(of(instant)) >= 0 }}
	}
	counting := func(js string, turns func(x int) int, adjust ...func(*job.Job)) pair {
		s := identity(small, "const down = (n) => (n === 0 ? 0 : down(n - 1) + 1); "+body(js), adjust...)
		s.model = func(args []any) any {
			for range turns(num(args[0])) {
				rt.Branch(1)
			}
			return args[0]
		}
		return s
	}
	asMany := func(x int) int { return x }
	for name, test := range map[string]struct {
		pair
		want report.Severity
	}{
		"only large numbers, by their bounds": {instants("0", atLeast(instant)), report.High},
		"only large numbers, by what runs":    {instants("0"), report.High},
		"a second large number":               {instants("(y > 2 ** 46 ? 0 : x)", atLeast(instant)), report.Low},
		"many steps to a wrong result":        {counting("return x + 1;", func(int) int { return 12_000 }), report.High},
		"a number that fills the stack":       {counting("return down(x);", asMany), report.Low},
		"where every number does":             {counting("return down(x);", asMany, atLeast(30_000)), report.High},
		"a small one that does":               {counting("return down(30000) && x;", func(int) int { return 30_000 }), report.High},
	} {
		verdict := test.prepare(t).run()
		if verdict.Issue == nil || verdict.Issue.Severity != test.want {
			t.Errorf("%s: %q is not %s", name, outline(verdict), test.want)
		}
	}
}

// The quotient is seldom off for ordinary numbers, and often for large ones.
func TestAnOrdinaryWitnessIsSoughtOnEverySeed(t *testing.T) {
	s := pair{params: []value.ID{nat, nat, nat}, result: nat, js: "export const f = (x, y, z) => Math.floor((x * y) / (y + z + 1));",
		model: func(args []any) any {
			x, y, z := args[0].(rt.Int), args[1].(rt.Int), args[2].(rt.Int)
			return x.Times(y).DivBy(y.Plus(z).Plus(of(1)))
		}}
	for seed := range int64(4) {
		verdict := with(s, cases(200), func(j *job.Job) { j.Settings.Seed = seed }).prepare(t).run()
		if len(verdict.Issues) != 1 || verdict.Issue.Severity != report.High || verdict.Issue.Cause != "integer-precision" {
			t.Errorf("seed %d: got %q", seed, outline(verdict))
		}
	}
}

func TestAHarmlessInputOutsideTheModelIsANote(t *testing.T) {
	s, starts := logging(t, identity(integer, "log(); "+body("return x;"), onlySmall, func(j *job.Job) { j.Settings.SafeDomain = false }))
	s.clauses = "ensures: [() => true, () => true]"
	verdict := s.prepare(t).expect(clean)
	if len(verdict.Notes) < 3 || verdict.Notes[0].Category != report.ProofDomainGap || starts() != 1 {
		t.Errorf("got %d notes from %d instances of the module", len(verdict.Notes), starts())
	}
}

func TestEveryDifferenceOfACallIsReported(t *testing.T) {
	const mutates, prints = "input-mutation/argument-mutation f([])", "console-output/unexplained f([])"
	extern := func(js, clause string) pair {
		s := identity(digits, "export const say = () => !console.log(1); "+body(js), only(manifest.Extern))
		s.clauses = "ensures: [" + clause + ", () => true]"
		return s
	}
	failing := identity(digits, body("x.push(1); throw new Error();"), func(j *job.Job) { j.Target.Throws = true })
	failing.model = func([]any) any { return model.Failed{Description: rt.SeqOfText("no")} }
	runAll(t, []scenario{
		{"a wrong result with effects", identity(digits, body("console.log(1); x.push(1); return x;")), "result-mismatch/unexplained f([])\n" + mutates + "\n" + prints, ""},
		{"a throw with effects", identity(digits, body("console.log(1); x.push(1); throw 1;")), "runtime-threw/unexplained f([])\n" + mutates + "\n" + prints, ""},
		{"a throw that the model expects", failing, mutates, ""},
		{"beside an extern", extern("console.log(1); x.push(1); return x;", "() => true"), mutates + "\n" + prints, `"mutationAfter":[[1]]`},
		{"a shared result beside an extern", extern("f.all ??= []; f.all.push(1); return f.all;", "() => true"), "result-mismatch/shared-result f([]); f([])", ""},
		{"a clause that prints", extern("return x;", "() => $.call('say')"), clean, ""},
	})
}

func TestUnexplainedFaultsAreToldApartByTheirBranches(t *testing.T) {
	const differs = "result-mismatch/unexplained "
	pairOf := func(js string) pair {
		return pair{params: []value.ID{integer, boolean}, result: integer, js: "export function f(x, y) { " + js + " }"}
	}
	for name, test := range map[string]struct {
		pair
		want []string
	}{
		"two ends":   {identity(integer, body("if (x < 0) return 5; if (x >= 100) return 5; return x;")), []string{"f(-1)", "f(100)"}},
		"a rare one": {identity(integer, body("if (x < 0) return 5; return x * 3 === 2_700_021 ? 0 : x;")), []string{"f(-1)", "f(900007)"}},
		"too many":   {identity(digit, body("switch (x) { case 1: case 3: case 5: case 7: case 8: return 0; } return x;")), []string{"f(1)", "f(3)", "f(5)"}},
		"one fault after a fork that has no part in it": {pairOf("let z = 0; if (y) z++; return x > 50 ? z : x;"), []string{"f(51, false)"}},
		"one fault with a loop":                         {identity(digits, body("const r = []; for (const d of x) r.push(d > 4 ? d : +d); return x.length > 1 ? [] : r;")), []string{"f([0, 0])"}},
	} {
		t.Run(name, func(t *testing.T) {
			var want, signatures []string
			for _, call := range test.want {
				want = append(want, differs+call)
			}
			for _, issue := range guided(t, test.pair).expect(want...).Issues {
				if issue.Signature == "" || slices.Contains(signatures, issue.Signature) {
					t.Errorf("%s has the signature %q", issue.Call, issue.Signature)
				}
				signatures = append(signatures, issue.Signature)
			}
		})
	}
}

func TestASignatureOutlivesAnEditElsewhere(t *testing.T) {
	const fault = "if (x > 7) return 0; return x;"
	before := guided(t, identity(small, body(fault))).run().Issue
	after := guided(t, identity(small, "export const g = (a) => (a < 1 ? 2 : 3); "+body(fault))).run().Issue
	if before.Signature != after.Signature {
		t.Errorf("%q became %q", before.Signature, after.Signature)
	}
}

func TestAClauseMeansWhatItMeansInTheModel(t *testing.T) {
	const violated = "runtime-postcondition-violation/"
	// judged returns a check of a function of a digit, with one clause in both languages.
	judged := func(js, written string, compiled func(x, result int) bool, adjust ...func(*job.Job)) *trial {
		s := identity(digit, body(js), adjust...)
		s.clauses = "ensures: [" + written + "]"
		c := s.prepare(t)
		c.job.Target.Contract.Ensures, c.job.Target.Ensures = []manifest.Clause{{Text: "it"}}, []manifest.Clause{{Text: "it"}}
		c.program.Target.Ensures = []func([]any, any) bool{func(args []any, result any) bool { return compiled(num(args[0]), num(result)) }}
		return c
	}
	isSame, isNotFive := func(x, result int) bool { return x == result }, func(_, result int) bool { return result != 5 }
	both := func(j *job.Job) { j.Settings.Checks = []report.Check{report.Contract, report.Differential} }
	judged("return x;", "([x], r) => r + 2 ** 53 - 2 ** 53 === x", isSame, both).expect(clean)
	judged("return x === 1 ? 0 : x;", "([x], r) => r + 2 ** 53 === x + 2 ** 53", isSame).expect(violated + "unexplained f(1)")
	judged("return x;", "null", isSame, both).expect(clean)
	judged("return x;", "(_, r) => r !== 5", isNotFive, both).expect(violated + "false-assumption f(5)")
	judged("return x;", "", isNotFive, both, func(j *job.Job) { j.Target.ModelContract = true }).expect(violated + "false-assumption f(5)")
	// A theorem is about the JavaScript that it calls.
	judged("return x;", "([x]) => x !== 4", isSame, only(manifest.Theorem)).expect(violated + "unexplained f(4)")
}

func TestAResultMayCarryOnlyDeclaredFields(t *testing.T) {
	closed := func(j *job.Job) {
		j.Types = slices.Clone(types)
		j.Types[point].Closed, j.Types[point].Others = true, []string{"label"}
	}
	runAll(t, []scenario{
		{"an extra one", identity(points, body("return x.map((p) => ({ ...p, password: 'a' }));"), closed), "result-mismatch/extra-field f([{ y: 0, x: 0 }])", `property \"password\"`},
		{"one that the model lacks", identity(point, body("return { ...x, label: 'a' };"), closed), clean, ""},
		{"one without data", identity(point, body("return { ...x, gone: undefined, show() {} };"), closed), clean, ""},
		{"an instance", identity(point, body("return Object.assign(new (class P { cache = 1; })(), x);"), closed), clean, ""},
		{"a type that is open", identity(point, body("return { ...x, password: 'a' };")), clean, ""},
	})
}

func TestADrawnCallbackReturnsPromisesInADrawnOrder(t *testing.T) {
	mapAll := func(js string) pair {
		return pair{params: []value.ID{digits, callback}, result: digits, js: "export async function f(x, g) { const all = []; " + js + " return all; }",
			model: func(args []any) any {
				var items []any
				for _, item := range args[0].(rt.Sequence).Items() {
					items = append(items, args[1].(func(...any) any)(item))
				}
				return rt.SeqOwning(items)
			},
			adjust: []func(*job.Job){func(j *job.Job) {
				j.Types = slices.Clone(types)
				j.Types[callback].Promises = true
			}}}
	}
	mapAll("await Promise.all(x.map((d, at) => g(d).then((r) => { all[at] = r; })));").prepare(t).expect(clean)
	c := mapAll("await Promise.all(x.map((d) => g(d).then((r) => all.push(r))));").prepare(t)
	verdict := c.run()
	issue := c.expect(outline(verdict)...).Issue
	if len(verdict.Issues) != 1 || !strings.HasSuffix(issue.Call, "([1, 0]))") && !strings.HasSuffix(issue.Call, "([0, 1]))") {
		t.Fatalf("got %q", outline(verdict))
	}
	// The witness must do the same when it is pasted.
	script := fmt.Sprintf("import { f } from %q; console.log(JSON.stringify(await %s));", c.job.Runtime.Module, issue.Call)
	pasted, err := exec.Command("node", "--input-type=module", "--eval", script).Output()
	if want := strings.ReplaceAll(issue.ResultDisplay, " ", ""); err != nil || strings.TrimSpace(string(pasted)) != want {
		t.Errorf("%s gives %s, not %s: %v", issue.Call, pasted, want, err)
	}
}
