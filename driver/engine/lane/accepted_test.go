package lane

import (
	"slices"
	"strings"
	"testing"

	"xcheck/driver/data/job"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/rt"
)

// accepting takes findings as "category/cause".
func accepting(findings ...string) func(*job.Job) {
	return func(j *job.Job) {
		j.Accepted = map[report.Category][]string{}
		for _, finding := range findings {
			category, cause, _ := strings.Cut(finding, "/")
			j.Accepted[report.Category(category)] = append(j.Accepted[report.Category(category)], cause)
		}
	}
}

func TestAnAcceptedFindingExcusesOnlyItself(t *testing.T) {
	const counts, deep = "result-mismatch/utf16-length", "runtime-threw/stack-depth"
	length := func(js string) pair {
		return pair{
			params: []value.ID{text, digit}, result: nat, js: "export const f = (x, y) => " + js,
			model:  func(args []any) any { return of(len(args[0].(rt.Sequence).Items())) },
			adjust: []func(*job.Job){accepting(counts), cases(3000)},
		}
	}
	sum := func(js string) pair {
		return pair{
			params: []value.ID{nat, nat, digit}, result: nat, js: "export const f = (x, y, z) => " + js,
			model:  func(args []any) any { return args[0].(rt.Int).Plus(args[1].(rt.Int)) },
			adjust: []func(*job.Job){accepting("result-mismatch/integer-precision"), cases(10_000)},
		}
	}
	for name, test := range map[string]struct {
		pair
		want []string // the beginning of each line of the outline
	}{
		"only the accepted cause":   {length("x.length"), []string{counts}},
		"the same input":            {length(`/[\ud800-\udbff]/.test(x) ? 999 : x.length`), []string{`result-mismatch/unexplained f("😀", 0)`}},
		"behind smaller witnesses":  {length(`/[\ud800-\udbff]/.test(x) && y === 7 ? 999 : x.length`), []string{counts, `result-mismatch/unexplained f("😀", 7)`}},
		"only rounding":             {sum("x + y"), []string{"result-mismatch/integer-precision"}},
		"more than rounding":        {sum("(x + y > 2 ** 53 && z > 4 ? 0 : x + y)"), []string{"result-mismatch/integer-precision", "result-mismatch/unexplained"}},
		"a recursion that is deep":  {identity(small, body("return x === 0 ? 0 : f(x - 1) + 1;"), accepting(deep)), []string{deep}},
		"a recursion without end":   {identity(small, body("return x === 0 ? 0 : f(x === 5 ? x : x - 1) + 1;"), accepting(deep)), []string{"runtime-threw/endless-recursion f(5)"}},
		"a fault after hangs":       {identity(digit, body("while (x < 3); return x % 9;"), accepting("runtime-timeout/unexplained"), timeout(brief)), []string{"runtime-timeout", "result-mismatch/unexplained f(9)"}},
		"hangs that end the search": {identity(small, body("while (x > 3); return x;"), accepting("runtime-timeout/unexplained"), timeout(brief)), []string{string(report.SearchStopped)}},
		"state behind a side effect": {
			identity(digits, "let calls = 0; "+body("const copy = [...x]; x.push(1); return ++calls === 3 ? [-1] : copy;"), accepting("input-mutation/argument-mutation")),
			[]string{"result-mismatch/hidden-state", "input-mutation/"},
		},
		"a rare fault in a flood": {
			identity(digits, body("const copy = [...x]; x.push(1); return copy.length === 37 ? [] : copy;"), accepting("input-mutation/argument-mutation"), cases(30_000)),
			[]string{"result-mismatch/", "input-mutation/"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := outline(test.prepare(t).run())
			for _, want := range test.want {
				if len(got) > len(test.want)+1 || !slices.ContainsFunc(got, func(line string) bool { return strings.HasPrefix(line, want) }) {
					t.Errorf("got %q, want %q", got, test.want)
				}
			}
			if strings.HasPrefix(name, "only") && len(got) != 1 {
				t.Errorf("got %q besides what is accepted", got)
			}
		})
	}
}

func TestAnAcceptedWitnessExcusesNoGraverFailure(t *testing.T) {
	for rest, want := range map[string]string{"": "", " - Math.floor(x % 100 / 90)": "f(90)"} {
		c := identity(nat, body("return x - Math.sign(Math.floor(x / 2 ** 47)) * 5"+rest+";")).prepare(t)
		args := c.parse(`{"args":[{"$":"bigint","value":"140737488355328"}]}`).Args
		c.job.AcceptedWitnesses = []job.AcceptedWitness{{ID: "known", Category: report.ResultMismatch, Args: args}}
		unexcused := ""
		for _, issue := range c.run().Issues {
			if issue.AcceptedWitness == "" {
				unexcused += issue.Call
			}
		}
		if unexcused != want {
			t.Errorf("with %q, %q is not excused", rest, unexcused)
		}
	}
}

func TestAcceptedHangsAtTheBoundaryGiveNoCleanVerdictThatTheGateNeeds(t *testing.T) {
	for failOn, want := range map[report.Severity]report.ReasonCode{report.Medium: report.SearchStopped, report.High: ""} {
		s := identity(integer, body("return Math.abs(x) === Infinity ? process.kill(process.pid, 'SIGKILL') : x;"), onlySmall,
			accepting("runtime-postcondition-violation/infinite-input"),
			func(j *job.Job) { j.Settings.SafeDomain, j.Settings.FailOn = false, failOn })
		s.clauses = "ensures: [() => true]"
		if verdict := s.prepare(t).run(); verdict.ReasonCode != want {
			t.Errorf("fail-on %s gives %q", failOn, outline(verdict))
		}
	}
}

func TestHangsBelowTheGateDoNotEndTheSearch(t *testing.T) {
	gate := func(j *job.Job) { j.Settings.FailOn = report.High }
	for rest, want := range map[string]int{"return x;": report.ExitClean, "return x % 100 === 77 ? 0 : x;": report.ExitIssue} {
		verdict := identity(nat, body("while (x > 2 ** 46); "+rest), gate, timeout(brief), cases(10_000)).prepare(t).run()
		if verdict.ExitCode() != want || verdict.Cases < 10_000 {
			t.Errorf("%s exits with %d after %d cases: %q", rest, verdict.ExitCode(), verdict.Cases, outline(verdict))
		}
	}
}

func TestResultsHaveTheDeclaredType(t *testing.T) {
	declared := func(returns manifest.Returns) func(*job.Job) { return func(j *job.Job) { j.Target.Returns = returns } }
	const wrongType = "result-mismatch/result-type f(0)"
	const tagged = "input-mutation/argument-mutation f({ y: 0, x: 0 })"
	runAll(t, []scenario{
		{"a promise", identity(digit, "export const f = async (x) => x;", declared(manifest.ReturnsValue)), wrongType, "a promise of 0"},
		{"no promise", identity(digit, body("return x;"), declared(manifest.ReturnsPromise)), wrongType, "0, not a promise"},
		{"a declared promise", identity(digit, "export const f = async (x) => x;", declared(manifest.ReturnsPromise)), clean, ""},
		{"a bigint", identity(digits, body("return x.map(BigInt);"), declared(manifest.ReturnsValue)), "result-mismatch/result-type f([0])", `"runtime":"0n"`},
		{"a bigint where nothing is declared", identity(digit, body("return BigInt(x);")), clean, ""},
		{"a frozen argument", identity(points, body("x.forEach(Object.freeze); return x;")), "input-mutation/argument-mutation f([{ y: 0, x: 0 }])", "a frozen or sealed object"},
		{"a property on an array", identity(digits, body("const copy = [...x]; x.seen = true; return copy;")), "input-mutation/argument-mutation f([])", "a new property seen"},
		{"a symbol on a record", identity(point, body("const copy = { ...x }; x[Symbol.for('k')] = 1; return copy;")), tagged, "a new property Symbol(k)"},
		{"a hidden property", identity(point, body("Object.defineProperty(x, 'seen', { value: 1 }); return { ...x };")), tagged, "a new property seen"},
		{"a read-only field", identity(point, body("Object.defineProperty(x, 'y', { writable: false }); return { ...x };")), tagged, "y made read-only"},
		{"a lost prototype", identity(point, body("Object.setPrototypeOf(x, null); return { ...x };")), tagged, "without its prototype"},
		{"a frozen long argument", identity(digits, body("if (x.length > 12) Object.seal(x); return x;"), cases(3000)), "input-mutation/argument-mutation f([0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0])", "a frozen or sealed array"},
		{"a frozen result", identity(digits, body("return Object.freeze([...x]);")), clean, ""},
		{"a reused result", identity(point, "const o = {}; "+body("return Object.assign(o, x);")), "result-mismatch/shared-result f({ y: 0, x: 0 }); f({ y: 0, x: 1 })", ""},
		{"a cached result", identity(point, "const made = {}; "+body("return made[[x.x, x.y]] ??= { ...x };")), clean, ""},
	})
}

func TestSeverity(t *testing.T) {
	outsideTheModel := func(js string) pair {
		s := identity(integer, body(js), wholeDomain, onlySmall)
		s.clauses = "requires: [([x]) => Number.isInteger(x * 2) && !Object.is(x, -0)], ensures: [([x], r) => r === x]"
		return s
	}
	product := pair{
		params: []value.ID{nat, nat}, result: nat, js: "export const f = (x, y) => x * y;",
		model: func(args []any) any { return args[0].(rt.Int).Times(args[1].(rt.Int)) },
	}
	for name, test := range map[string]struct {
		pair
		want report.Severity
	}{
		"a timestamp":          {identity(nat, body("return x > 1.7e12 ? 0 : x;")), report.High},
		"a huge number":        {identity(nat, body("return x > 2 ** 46 ? 0 : x;")), report.Low},
		"ordinary factors":     {product, report.High},
		"a harmful fraction":   {outsideTheModel("return Math.floor(x);"), report.Medium},
		"a harmless fraction":  {outsideTheModel("return x;"), report.Low},
		"an input that rounds": {sameNumber, report.Low},
	} {
		verdict := test.prepare(t).run()
		if verdict.Issue == nil || verdict.Issue.Severity != test.want {
			t.Errorf("%s: %q is not %s", name, outline(verdict), test.want)
		}
	}
}
