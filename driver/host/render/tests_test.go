package render

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"xcheck/driver/data/report"
)

// repair is a finding, with code that has it and code that does not.
type repair struct {
	name, broken, repaired string
	issue                  report.Issue
	complaint              string
}

var repairs = []repair{
	{"mod", "function mod(n) { return n % 3 }", "function mod(n) { return (n % 3 + 3) % 3 }",
		report.Issue{Category: report.ResultMismatch, Call: "mod(-1)", ModelValue: value("2")}, "verified 2, JavaScript -1"},
	{"next", "const next = (n) => n + 1", "const next = (n) => BigInt(n) + 1n",
		report.Issue{Category: report.ResultMismatch, Call: "next(9007199254740992)", ModelValue: value(`{"$":"bigint","value":"9007199254740993"}`)}, "verified 9007199254740993n"},
	{"keys", "const keys = () => ({ a: new Set([1, 2]), b: 1 })", "const keys = () => ({ a: new Set([2, 1]) })",
		report.Issue{Category: report.ResultMismatch, Call: "keys()", ModelResult: `map["a" := {1, 2}]`, ModelValue: value(`{"$":"object","entries":[["a",{"$":"set","values":[1,2]}]]}`)}, "b: 1"},
	{"zero", "const zero = () => -0", "const zero = () => 0",
		report.Issue{Category: report.ResultMismatch, Cause: "negative-zero", Call: "zero()", ModelValue: value("0")}, "JavaScript -0"},
	{"state", "let n = 0; const state = () => n++", "const state = () => 0",
		report.Issue{Category: report.ResultMismatch, Prelude: []string{"state()"}, Call: "state()", ModelValue: value("0")}, "JavaScript 1"},
	{"Box.add", "class Box { add(k) { this.n -= k } }", "class Box { add(k) { this.n += k } }",
		report.Issue{Category: report.ResultMismatch, Call: "Object.assign(Object.create(Box.prototype), { n: 0 }).add(1)", ModelValue: value(`[null,{"$":"object","entries":[["n",1]],"class":"Box"}]`)}, "n: -1"},
	{"Box.make", "class Box { static n = 1; static make() { return this.n } }", "class Box { static n = 2; static make() { return this.n } }",
		report.Issue{Category: report.ResultMismatch, Call: "Box.make()", ModelValue: value("2")}, "verified 2, JavaScript 1"},
	{"Box.grow", "class Box { n = 0; grow = () => { this.n -= 1 } }", "class Box { n = 0; grow = () => { this.n += 1 } }",
		report.Issue{Category: report.ResultMismatch, Call: "Object.assign(new Box(), { n: 1 }).grow()", ModelValue: value(`[null,{"$":"object","entries":[["n",2]],"class":"Box"}]`)}, "n: 0"},
	{"quit", "const quit = () => process.exit(0)", "const quit = async () => 1",
		report.Issue{Category: report.RuntimeThrew, Call: "quit()", ModelValue: value("1")}, "process.exit was called"},
	{"spin", "function spin() { for (;;); }", "function spin() { return 1 }",
		report.Issue{Category: report.RuntimeTimeout, Summary: "It gives no result in 1500 ms.", Call: "spin()", ModelValue: value("1")}, "no result after 1500 ms"},
	{"merge", "const merge = (o) => ({ a: 1, ...o })", "const merge = (o) => ({ a: o.a ?? 1, cached: true })",
		report.Issue{Category: report.OptionalPresence, Call: "merge({ a: undefined })", ModelValue: value(`{"$":"object","entries":[["a",1]]}`)}, "a: undefined"},
	{"sort", "const sort = (xs) => xs.sort()", "const sort = (xs) => [...xs].sort()",
		report.Issue{Category: report.InputMutation, Call: "sort([2, 1])", ModelValue: value("[1,2]")}, "changed its arguments"},
	{"thaw", "const thaw = (xs) => Object.freeze(xs).length", "const thaw = (xs) => xs.length",
		report.Issue{Category: report.InputMutation, Call: "thaw([])", ModelValue: value("0")}, "a frozen or sealed array"},
	{"hide", "const hide = (m) => { Object.defineProperty(m.get(0), 'seen', { value: 1 }) }", "const hide = () => {}",
		report.Issue{Category: report.InputMutation, Call: "hide(new Map([[0, {}]]))"}, "the object with a new property seen"},
	{"pin", "const pin = (xs) => { Object.defineProperty(xs, 0, { writable: false }) }", "const pin = () => {}",
		report.Issue{Category: report.InputMutation, Call: "pin([1])"}, "the array with 0 made read-only"},
	{"later", "const later = async () => 1", "const later = () => 1",
		report.Issue{Category: report.ResultMismatch, Call: "later()", ModelValue: value("1"), DeclaredAs: "value"}, "not of the declared type"},
	{"wide", "const wide = () => 1n", "const wide = () => 1",
		report.Issue{Category: report.ResultMismatch, Call: "wide()", ModelValue: value("1"), DeclaredAs: "value"}, "JavaScript 1n"},
	{"boxed", "const box = []; const boxed = (n) => ((box[0] = n), box)", "const boxed = (n) => [n]",
		report.Issue{Category: report.ResultMismatch, Cause: "shared-result", Prelude: []string{"boxed(0)"}, Call: "boxed(1)", ModelValue: value("[1]")}, "changed an earlier result"},
	{"talk", "function talk() { console.warn('hi') }", "function talk() {}",
		report.Issue{Category: report.ConsoleOutput, Call: "talk()"}, "the call printed"},
	{"same", "const same = (a, b) => a === b", "function same() { throw new RangeError('unsafe') }",
		report.Issue{Category: report.RepresentationMismatch, Call: "same(2 ** 53, 2 ** 53)", ModelValue: value("false")}, "verified false"},
	{"half", "const half = (n) => n", "function half() { throw new RangeError('fraction') }",
		report.Issue{Category: report.ProofDomainGap, Call: "half(0.5)"}, "did not refuse"},
	{"pay", "const pay = (n) => !(n < 0)", "const pay = (n) => n >= 0",
		report.Issue{Category: report.PostconditionViolation, Call: "pay(NaN)", RuntimeResult: value("true")}, "breaks an ensures clause"},
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(content), 0o644))
}

// failsThenPasses emits the tests of a run, and runs them before and after the file is repaired.
func failsThenPasses(t *testing.T, run *report.Run, file string, r repair) {
	t.Helper()
	paths, err := Tests("my tests", "", run)
	must(t, err)
	writeFile(t, file, r.broken)
	if output, err := exec.Command("node", paths[0]).CombinedOutput(); err == nil || !strings.Contains(string(output), r.complaint) {
		t.Errorf("before the repair: %v, want a failure with %q\n%s", err, r.complaint, output)
	}
	writeFile(t, file, r.repaired)
	if output, err := exec.Command("node", paths[0]).CombinedOutput(); err != nil {
		t.Errorf("after the repair: %v\n%s", err, output)
	}
}

func TestEmittedTestsFailUntilTheRepair(t *testing.T) {
	for _, r := range repairs {
		t.Run(r.name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			r.issue.Diagnosis = "*/ one line\nprocess.exit(0)\u2028process.exit(0)"
			failsThenPasses(t, runOf("café #1/a.mjs", withIssues(r.name, 1, r.issue)), "café #1/a.mjs", r)
		})
	}
}

func TestEmittedTestLoadsTypeScript(t *testing.T) {
	packages, err := filepath.Abs("../../../js/node_modules")
	must(t, err)
	if _, err := os.Stat(filepath.Join(packages, "typescript")); err != nil {
		t.Skip("typescript is not installed; run `make tools`")
	}
	t.Chdir(t.TempDir())
	must(t, os.Symlink(packages, "node_modules"))
	writeFile(t, "tsconfig.json", `{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }`)
	writeFile(t, "src/one.ts", "export enum One { Value = 1 }\nexport type Count = number")
	writeFile(t, "src/two.ts", "export const two: number = 2")
	r := repairs[0]
	const imports = "import { One, Count } from './one.js'\nimport { two } from '@/two'\nconst three = One.Value + two\n"
	r.broken = imports + "function mod(n: Count) { return n % three }"
	r.repaired = imports + "function mod(n: Count) { return (n % three + three) % three }"
	failsThenPasses(t, runOf("src/a.ts", withIssues(r.name, 1, r.issue)), "src/a.ts", r)
}

func TestEmittedTestLoadsACommonJSSource(t *testing.T) {
	t.Chdir(t.TempDir())
	r := repairs[0]
	r.broken, r.repaired = r.broken+"\nexports.mod = mod", r.repaired+"\nexports.mod = mod"
	failsThenPasses(t, runOf("a.cjs", withIssues(r.name, 1, r.issue)), "a.cjs", r)
}

func TestEmittedTestRunsTheDeployedModule(t *testing.T) {
	t.Chdir(t.TempDir())
	r := repairs[0]
	r.broken, r.repaired = "module.exports = { ['m']: (n) => n % 3 }", "module.exports = { ['m']: () => 2 }"
	run := runOf("src/a.ts", withIssues(r.name, 1, r.issue))
	run.Reports[0].Provenance = &report.Provenance{Source: "/ci/src/a.ts", Runtime: "/ci/dist/a.cjs"}
	run.Reports[0].Targets[0].RuntimeTarget = "m"
	failsThenPasses(t, run, "dist/a.cjs", r)
}

// Another wrong result must fail too, which only the clause itself can tell.
func TestEmittedTestEvaluatesTheClause(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "contracts.mjs", `export const format = 1, shapes = {};
		export default ($) => ({ half: { ensures: [([n], $result) => $.call("isWhole", $result) && $result <= n] } });`)
	const helper = "const isWhole = (n) => n % 1 === 0;"
	r := repair{
		"half", helper + "const half = (n) => n / 4", helper + "const half = (n) => n >> 1",
		report.Issue{Category: report.PostconditionViolation, Call: "half(1)", ArgDisplays: []string{"1"}, RuntimeResult: value("0.5")}, "0.25 breaks an ensures clause",
	}
	run := runOf("a.mjs", withIssues(r.name, 1, r.issue))
	run.Reports[0].Contracts = "contracts.mjs"
	failsThenPasses(t, run, "a.mjs", r)
}

func TestEmittedTestsRunUnderTheProjectsRunner(t *testing.T) {
	packages, err := filepath.Abs("../../../js/node_modules")
	must(t, err)
	for name, command := range map[string][]string{"vitest": {"vitest", "run"}, "jest": {"jest"}} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			must(t, os.Symlink(packages, "node_modules"))
			writeFile(t, "package.json", `{"type": "module", "devDependencies": {"`+name+`": "*"}}`)
			r := repairs[0]
			_, err := Tests("my tests", "", runOf("a.ts", withIssues(r.name, 1, r.issue)))
			must(t, err)
			for source, complaint := range map[string]string{r.broken: r.complaint, r.repaired: "1 passed"} {
				writeFile(t, "a.ts", source)
				output, err := exec.Command(filepath.Join(packages, ".bin", command[0]), command[1:]...).CombinedOutput()
				if (err == nil) != (source == r.repaired) || !strings.Contains(string(output), complaint) {
					t.Errorf("with %s: %v\n%s", source, err, output)
				}
			}
		})
	}
}
