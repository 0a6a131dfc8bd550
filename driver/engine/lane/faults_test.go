package lane

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"xcheck/driver/data/job"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/execute"
	"xcheck/driver/rt"
)

const brief = 100 * time.Millisecond

// onTrue is a pair that misbehaves on f(true).
func onTrue(statements string) pair {
	return identity(boolean, "import fs from 'node:fs'; "+body("if (x) { "+statements+" } return x;"))
}

func with(s pair, adjust ...func(*job.Job)) pair {
	s.adjust = append(s.adjust, adjust...)
	return s
}

func TestHangs(t *testing.T) {
	const hangs = "runtime-timeout/unexplained f(true)"
	hang := func(statements string) pair { return with(onTrue(statements), timeout(brief)) }
	wrongThenHanging := "let armed; " + body("while (armed && x === 3); armed ||= x === 2; return x || 1;")
	runAll(t, []scenario{
		{"loop", hang("for (;;);"), hangs, "no result in 100 ms"},
		{"loop after an await", hang("return (async () => { await 0; for (;;); })();"), hangs, ""},
		{"promise that never settles", hang("return new Promise(() => {});"), hangs, ""},
		{"blocked", hang("Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);"), hangs, ""},
		{"after earlier calls", identity(boolean, "let armed; "+body("while (armed && !x); armed = x; return x;"), timeout(brief)),
			"runtime-timeout/hidden-state f(true); f(false)", ""},
		{"after earlier calls, beside a finding that fails the run", identity(digit, wrongThenHanging, timeout(brief)),
			"result-mismatch/unexplained f(0)", ""},
		{"after earlier calls, beside a finding that is accepted", identity(digit, wrongThenHanging, timeout(brief), func(j *job.Job) {
			j.Accepted = map[report.Category][]string{report.ResultMismatch: {"unexplained"}}
		}), "runtime-timeout/hidden-state f(2); f(3)\nresult-mismatch/unexplained f(0)", ""},
	})
}

func TestALongInputGetsMoreTime(t *testing.T) {
	long := func(statements string) pair {
		s := identity(digit, "let warm; "+body("if (x === 9 && !warm) { warm = true; "+statements+" } return x;"), timeout(brief))
		s.model = func(args []any) any {
			rt.Charge(num(args[0]) * execute.LongRun / 8)
			return args[0]
		}
		return s
	}
	runAll(t, []scenario{
		{"slow", long("for (const end = performance.now() + 300; performance.now() < end; );"), "clean", ""},
		{"hang", long("for (;;);"), "runtime-timeout/unexplained f(9)", "no result in 100 ms"},
	})
}

func TestRepeatedHangsCostAFewTimeouts(t *testing.T) {
	c := identity(small, `import fs from "node:fs"; `+body(`if (x > 0) { fs.appendFileSync(new URL("log", import.meta.url), "."); return new Promise(() => {}); } return x;`),
		timeout(brief), cases(100_000)).prepare(t)
	got := outline(c.run())
	log, err := os.ReadFile(filepath.Join(c.dir, "log"))
	if err != nil || len(log) > 12 || !slices.Equal(got, []string{"runtime-timeout/unexplained f(1)"}) {
		t.Errorf("%q after %d hangs: %v", got, len(log), err)
	}
}

func TestDeathsAndThrows(t *testing.T) {
	const threw = "runtime-threw/unexplained f(true)"
	runAll(t, []scenario{
		{"exit", onTrue("process.exit(3);"), threw, "process.exit(3) was called"},
		{"caught exit", onTrue("try { process.exit(); } catch {}"), threw, "ends the process"},
		{"exit with the worker's own code", onTrue("process.reallyExit(70);"), threw, "exit status 70"},
		{"abort", onTrue("process.abort();"), threw, "Node ended with signal: abort"},
		{"kill", onTrue("process.kill(process.pid, 'SIGKILL');"), threw, "signal: killed"},
		{"memory", with(onTrue("console.log('-'.repeat(1e5)); for (const kept = []; ; ) kept.push(new Array(3e7));"), timeout(time.Minute)), threw, "ran out of memory"},
		{"string", onTrue("throw 'no';"), threw, `no Error: \"no\"`},
		{"undefined", onTrue("throw undefined;"), threw, "no Error: undefined"},
		{"revoked proxy", onTrue("const { proxy, revoke } = Proxy.revocable({}, {}); revoke(); throw proxy;"), threw, "no Error"},
		{"rejection", onTrue("return Promise.reject(new RangeError('late'));"), threw, "RangeError: late"},
		{"death after earlier calls", identity(small, "let calls = 0; "+body("if (++calls === 3) process.reallyExit(1); return x;")),
			"runtime-threw/hidden-state f(0); f(0); f(0)", ""},
		{"death that never recurs", with(onTrue("const mark = new URL('mark', import.meta.url); if (!fs.existsSync(mark)) { fs.writeFileSync(mark, ''); process.reallyExit(1); }")),
			string(report.WorkerFailed), "exit status 1, but not when"},
	})
}

func TestStackOverflowHasOneWitness(t *testing.T) {
	c := identity(small, body("return x === 0 ? 0 : f(x - 1) + 1;")).prepare(t)
	first := outline(c.run())
	if !strings.HasPrefix(first[0], "runtime-threw/") {
		t.Fatal(first)
	}
	c.expect(first...)
}

func TestOutput(t *testing.T) {
	const prints = "console-output/unexplained f(true)"
	runAll(t, []scenario{
		{"flood", identity(small, body("if (x > 4) console.log('-'.repeat(1e5)); return x;"), cases(100_000)), "console-output/unexplained f(5)", `-","[cut to 4096 bytes]"]`},
		{"descriptors", onTrue("fs.writeSync(1, 'one\\n'); fs.writeSync(2, 'two');"), prints, `"console":["one","two"]`},
		{"only once", onTrue("globalThis.warned ||= !console.warn('old');"), prints, `"console":["old"]`},
		{"only late", identity(small, "let calls = 0; "+body("if (++calls === 2) console.log(); return x;")), "console-output/hidden-state f(0); f(0)", ""},
		{"during import", identity(digit, "console.log('loaded'); "+body("return x;")), clean, ""},
		{"slow import", identity(digit, "await new Promise((done) => setTimeout(done, 800)); "+body("return x;"), timeout(brief)), clean, ""},
		{"failed import", identity(digit, "process.exit(1);"), string(report.ImportFailed), "process.exit(1)"},
		{"import that never ends", identity(digit, "await new Promise(() => {});"), string(report.ImportFailed), ""},
	})
}

func TestOddResults(t *testing.T) {
	const differs, once = "result-mismatch/unexplained f([])", "result-mismatch/unexplained f(true)"
	list := func(statements string) pair { return identity(digits, body(statements)) }
	runAll(t, []scenario{
		{"cycle", list("const a = []; a.push(a); return a;"), differs, "a cycle"},
		{"huge", onTrue("return new Array(1e6).fill(0);"), once, "an array of length 1000000"},
		{"large every time", with(list("return new Array(2e4).fill(0);"), cases(100_000)), differs, ""},
		{"long strings", onTrue("return new Array(2000).fill('-'.repeat(4e5));"), once, "a string of length 400000"},
		{"shared parts", onTrue("let a = []; for (let i = 0; i < 60; i++) a = [a, a]; return a;"), once, ""},
		{"deep", onTrue("let a = []; for (let i = 0; i < 1e5; i++) a = [a]; return a;"), once, "nested over"},
		{"sparse", list("return new Array(2 ** 32 - 1);"), differs, "sparse-array"},
		{"faithful proxy", list("return new Proxy(x, {});"), clean, ""},
		{"negative length", list("return new Proxy([], { get: (a, k) => (k === 'length' ? -1 : a[k]) });"), differs, "an array with an impossible length"},
		{"length that is no number", list("return new Proxy([], { get: (a, k) => (k === 'length' ? 2n : a[k]) });"), differs, "an array with an impossible length"},
		{"index past the length", list("return new Proxy([, , 7], { get: (a, k) => (k === 'length' ? 1 : a[k]) });"), differs, "sparse-array"},
		{"length that changes", list("let n = 0; return new Proxy([1], { get: (a, k) => (k === 'length' ? (n++ % 2 ? 1 : -5) : a[k]) });"), differs, ""},
		{"trap that throws", list("return new Proxy(x, { get() { throw new Error('trap'); } });"), "runtime-threw/unexplained f([])", "Error: trap"},
		{"getter", identity(point, body("return { get x() { return x.x || 1; }, y: x.y };")), "result-mismatch/unexplained f({ y: 0, x: 0 })", "result.x"},
		{"getters of a class", identity(point, body("return new (class { get x() { return x.x; } get y() { return x.y; } })();")), clean, ""},
	})
}

const sabotage = `const broken = () => { throw new Error("patched"); };
function patch() {
	for (const holder of [Map.prototype, Set.prototype, WeakMap.prototype, Promise.prototype, Promise, JSON, String.prototype, Array.prototype]) {
		const keys = Object.getOwnPropertyNames(holder);
		for (let k = 0; k < keys.length; k++) {
			if (keys[k] !== "constructor" && typeof Object.getOwnPropertyDescriptor(holder, keys[k]).value === "function") holder[keys[k]] = broken;
		}
	}
	Function.prototype.call = Function.prototype.apply = Function.prototype.bind = Object.keys = globalThis.Map = globalThis.Promise = broken;
	Object.prototype.get = Object.prototype.value = Object.prototype.displayErrors = Object.prototype.size = 1;
}
let patched;`

func TestPatchedBuiltins(t *testing.T) {
	patches := func(id value.ID, statements string) pair { return identity(id, body(statements+" return x;")) }
	patched := string(report.PatchedBuiltins)
	everything := func(id value.ID, result string) pair {
		return identity(id, sabotage+"export async function f(x) { patched ||= !patch(); return "+result+"; }")
	}
	runAll(t, []scenario{
		{"a method", patches(digits, "Array.prototype.push = () => 0;"), patched, "Array.prototype.push"},
		{"a new property", patches(table, "Object.prototype.extra = 1;"), patched, "Object.prototype.extra"},
		{"a deleted one", patches(digit, "delete JSON.parse;"), patched, "JSON.parse"},
		{"a global", patches(digit, "globalThis.Set = class {};"), patched, "built-in Set,"},
		{"everything", everything(table, "x"), patched, ""},
		{"everything, and a fault", everything(digitSet, "x.size > 1 ? [x, new Array(2)] : x"), "result-mismatch/unexplained f(new Set([0, 1]))", "incomplete"},
		{"during import", identity(points, "Array.prototype.map = Array.prototype.push = JSON.stringify = null; "+body("return x;")), clean, ""},
	})
}

func TestHiddenState(t *testing.T) {
	runAll(t, []scenario{
		{"two calls", identity(small, "let armed; "+body("if (x > 3) armed = true; return armed && x === 1 ? 0 : x;")),
			"result-mismatch/hidden-state f(4); f(1)", "wrong after an earlier call"},
		{"a counter", pair{result: digit, model: func([]any) any { return of(0) }, js: "let calls = 0; " + body("return calls++ < 3 ? 0 : 1;")},
			"result-mismatch/hidden-state f(); f(); f(); f()", ""},
		{"a sound cache", identity(small, "const cache = new Map(); "+body("return cache.get(x) ?? cache.set(x, x).get(x);")), clean, ""},
		{"chance", identity(digit, body("return Math.random() < 0.2 ? -1 : x;")), "result-mismatch/nondeterminism f(0)", "Math.random"},
		{"the clock", identity(digit, body("return x + Date.now();")), "result-mismatch/nondeterminism f(0)", "reads the clock"},
		{"harmless chance", identity(digit, body("return Math.random() + new Date().getTime() > 0 ? x : -1;")), clean, ""},
	})
}

func TestAFailureThatNeverRecursIsKept(t *testing.T) {
	c := onTrue("const mark = new URL('mark', import.meta.url); if (!fs.existsSync(mark)) return fs.writeFileSync(mark, '');").prepare(t)
	if got := outline(c.run()); !slices.Equal(got, []string{"result-mismatch/nondeterminism f(true)"}) {
		t.Error(got)
	}
}

func TestLateFaultsInLargeBatches(t *testing.T) {
	const count = 160_000 // by then the batches have their full size
	for statement, want := range map[string]string{
		"":                       clean,
		"return -1;":             "result-mismatch/nondeterminism",
		"process.reallyExit(1);": string(report.WorkerFailed),
	} {
		js := "let calls = 0; " + body(fmt.Sprintf("if (++calls === %d) { %s } return x;", count-10_000, statement))
		verdict := identity(nat, js, cases(count)).prepare(t).run()
		if got := outline(verdict); len(got) != 1 || !strings.HasPrefix(got[0], want) || want == clean && verdict.Cases != count {
			t.Errorf("%q gives %q after %d cases", statement, got, verdict.Cases)
		}
	}
}

// disturbed has another process signal the worker during its fiftieth call, in the first few workers.
func disturbed(script string, times int, async bool) pair {
	js := `import fs from "node:fs"; import { spawn } from "node:child_process";
	const log = new URL("log", import.meta.url); let calls = 0;
	function disturb() {
		if (++calls !== 50 || (fs.existsSync(log) && fs.statSync(log).size >= ` + of(times).String() + `)) return false;
		fs.appendFileSync(log, ".");
		spawn("sh", ["-c", "` + script + `; touch $0.done", process.pid], { cwd: new URL(".", log), stdio: "ignore" });
		return true;
	}
	const over = () => fs.existsSync(new URL(process.pid + ".done", log));
	const pause = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);`
	if async {
		return identity(small, js+"export async function f(x) { if (disturb()) while (!over()) await new Promise((go) => setTimeout(go, 5)); return x; }")
	}
	return identity(small, js+body("if (disturb()) while (!over()) pause(); return x;"))
}

func TestOutsideInterferenceIsNoFinding(t *testing.T) {
	const stop = "kill -STOP $0; sleep 0.5; kill -CONT $0"
	for name, s := range map[string]pair{
		"stopped a while":        disturbed(stop, 3, false),
		"stopped while awaiting": disturbed(stop, 2, true),
		"stopped for good":       disturbed("kill -STOP $0; exit", 2, false),
		"killed":                 disturbed("kill -KILL $0; exit", 4, false),
		"terminated":             disturbed("kill -TERM $0; exit", 1, true),
	} {
		t.Run(name, func(t *testing.T) {
			c := with(s, timeout(400*time.Millisecond)).prepare(t)
			verdict := c.expect(clean)
			if log, err := os.ReadFile(filepath.Join(c.dir, "log")); len(log) == 0 || verdict.Cases != c.job.Settings.Cases {
				t.Errorf("%d cases after %d signals: %v", verdict.Cases, len(log), err)
			}
		})
	}
}

func TestFaultsOfTheModel(t *testing.T) {
	var recur func()
	recur = func() {
		rt.Charge(50) // the work of a body, which keeps the search short
		rt.Enter()
		defer rt.Leave()
		recur()
	}
	grow := func() {
		for s := rt.SeqOf(of(0)); ; {
			rt.Charge(200_000)
			s = rt.Companion_Sequence_.Concatenate(s, s)
		}
	}
	from := func(least int, fault func()) pair {
		s := identity(small, body("return x;"), cases(40))
		s.model = func(args []any) any {
			if num(args[0]) >= least {
				fault()
			}
			return args[0]
		}
		return s
	}
	never := identity(small, body("return x;"))
	never.requires = func([]any) bool { rt.Charge(1000); return false }
	runAll(t, []scenario{
		{"recursion", from(0, recur), string(report.MostlySkipped), "Only 0 "},
		{"allocation", from(0, grow), string(report.MostlySkipped), "Only 0 "},
		{"some skipped", from(1000, recur), clean, `"skipped":`},
		{"most skipped", with(from(40, func() { rt.Charge(1 << 40) }), cases(200)), clean, "too costly for the model"},
		{"one input over and over", with(from(1, func() { rt.Charge(1 << 40) }), cases(200)), string(report.MostlySkipped), "Only 1 "},
		{"panic", from(5, func() { panic("out of range") }), string(report.ModelFailed), "out of range"},
		{"nothing accepted", never, string(report.NoAcceptedInput), ""},
	})
}

func TestEqualSeedsGiveEqualResults(t *testing.T) {
	c := identity(points, body("if (x.length === 3) console.log(x); return x.filter((p) => p.x !== 7 || p.y < 4);"), cases(3000)).prepare(t)
	first := c.run()
	if second := c.run(); len(first.Issues) != 2 || !reflect.DeepEqual(first, second) {
		t.Errorf("%s\n%s", c.asJSON(first), c.asJSON(second))
	}
}
