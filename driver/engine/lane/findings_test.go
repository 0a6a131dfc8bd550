package lane

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"xcheck/driver/data/job"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/check"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/subject"
	"xcheck/driver/rt"
)

// orFive is the model of `x ?? 5`.
func orFive(optional any) any {
	if parts := optional.(rt.Tuple).Items(); len(parts) > 1 {
		return parts[1]
	}
	return of(5)
}

var (
	withDefault = pair{params: []value.ID{options}, result: digit, js: body("return { size: 5, ...x }.size;"),
		model: func(args []any) any { return orFive(field(args[0], 0)) }}
	sameNumber = pair{params: []value.ID{nat, nat}, result: boolean, js: "export const f = (x, y) => x === y;",
		model: func(args []any) any { return args[0].(rt.Int).Cmp(args[1].(rt.Int)) == 0 }, adjust: []func(*job.Job){wholeDomain}}
)

// The timeouts are among the faults.
func TestDifferentialCategories(t *testing.T) {
	runAll(t, []scenario{
		{"mismatch", identity(small, body("return x > 100 ? x + 1 : x;")), "result-mismatch/unexplained f(101)", `"difference":{"path":"result","model":"101","runtime":"102"}`},
		{"throw", identity(digits, body("x.reduce((a) => a); return x;")), "runtime-threw/unexplained f([])", "TypeError"},
		{"mutation", identity(digits, body("const copy = [...x]; x.sort(); return copy;")), "input-mutation/argument-mutation f([1, 0])", `"mutationAfter":[[0,1]]`},
		{"mutation the model has no word for", identity(point, body("x.seen = true; return x;")), "input-mutation/argument-mutation f({ y: 0, x: 0 })", ""},
		{"presence", withDefault, "optional-presence/explicit-undefined f({ size: undefined })", `"presencePath":"arg0.size"`},
		{"null", pair{params: []value.ID{nullable}, result: digit, js: "export const f = (x = 5) => x;", model: func(args []any) any { return orFive(args[0]) }},
			"result-mismatch/null-vs-undefined f(null)", `"args":[null]`},
		{"rounding", sameNumber, "input-representation-mismatch/input-rounding f(9007199254740992, 9007199254740992)\n" +
			"input-domain/unrepresentable-input f(0, 9007199254740993)", `"representationLosses"`},
		{"order of keys", identity(table, body("const [a, b] = Object.keys(x); return a > b && /^[a-z]+$/.test(a) ? {} : x;")), `result-mismatch/unexplained f({ a: 0, "": 0 })`, ""},
		{"several", identity(digit, body("if (x === 3) console.log(x); if (x === 5) throw new Error(); return x === 7 ? 0 : x;")),
			"runtime-threw/unexplained f(5)\nresult-mismatch/unexplained f(7)\nconsole-output/unexplained f(3)", ""},
		{"none", identity(digit, body("return x;")), clean, `"evidence":"exhaustive","cases":10`},
	})
}

func TestSavedCasesComeFirst(t *testing.T) {
	rare := identity(small, "let armed; "+body("armed ||= x === 3; return armed && x === 2 ? 0 : x;"), cases(1))
	for name, test := range map[string]struct {
		pair
		saved string
		want  string
	}{
		"sequence": {rare, `{"category":"result-mismatch","args":[2],"earlierCalls":[[3]]}`, "result-mismatch/hidden-state f(3); f(2)"},
		"mended":   {rare, `{"category":"result-mismatch","args":[2]}`, clean},
		"spelling": {with(withDefault, cases(1)), `{"category":"optional-presence","args":[{"$":"object","entries":[]}],"runtimeArgs":[{"$":"object","entries":[["size",{"$":"undefined"}]]}]}`,
			"optional-presence/explicit-undefined f({ size: undefined })"},
	} {
		t.Run(name, func(t *testing.T) {
			c := test.prepare(t)
			c.job.Saved = []job.Case{c.parse(`{"category":"result-mismatch","args":["no longer fits"]}`), c.parse(test.saved)}
			if verdict := c.expect(test.want); verdict.SavedCases != 1 {
				t.Errorf("%d saved cases", verdict.SavedCases)
			}
		})
	}
}

func TestReplayOfWhatNoLongerFails(t *testing.T) {
	c := identity(digit, body("return x;")).prepare(t)
	c.job.Replay = new(c.parse(`{"category":"result-mismatch","args":[3]}`))
	c.expect(clean)
	c.job.Replay = new(c.parse(`{"category":"result-mismatch","args":[3, 4]}`))
	c.expect(string(report.ReplayRefused))
}

func TestFreeChoices(t *testing.T) {
	listed := func(js string) pair {
		return pair{params: []value.ID{digitSet}, result: digits, js: body(js), model: func(args []any) any {
			var items []any
			for rest := args[0].(rt.Set); len(rest.Items()) > 0; {
				item, _ := rt.Choose(rest)()
				items, rest = append(items, item), rest.Difference(rt.SetOf(item))
			}
			return rt.SeqOwning(items)
		}}
	}
	sorted := func(js string) pair {
		s := identity(points, body(js), cases(100))
		s.requires = func(args []any) bool { return len(args[0].(rt.Sequence).Items()) < 12 }
		s.model = func(args []any) any {
			return rt.SortBy(args[0].(rt.Sequence), func(a, b any) rt.Int { return of(num(field(a, 1)) - num(field(b, 1))) })
		}
		return s
	}
	counted := with(listed("return [Math.min(x.size, 8)];"), cases(10_000), func(j *job.Job) { j.Target.OrderFree = true })
	list := counted.model
	counted.model = func(args []any) any { return rt.SeqOf(of(min(len(list(args).(rt.Sequence).Items()), 9))) }
	runAll(t, []scenario{
		{"no order matters", counted, "result-mismatch/unexplained f(new Set([0, 1, 2, 3, 4, 5, 6, 7, 8]))", ""},
		{"another order", listed("return [...x].reverse();"), clean, ""},
		{"another order, and a fault", listed("return [...x].reverse().slice(0, 2);"), "result-mismatch/unexplained f(new Set([0, 1, 2]))", ""},
		{"a fault in larger sets", listed("return [...x].reverse().slice(0, 5);"), "result-mismatch/unexplained f(new Set([0, 1, 2, 3, 4, 5]))", ""},
		{"other ties", sorted("return [...x].reverse().sort((a, b) => a.x - b.x);"), clean, ""},
		{"other ties, and a fault", sorted("return [...x].reverse().sort((a, b) => a.x % 9 - b.x % 9);"), "result-mismatch/unexplained f([{ y: 0, x: 0 }, { y: 0, x: 9 }])", ""},
	})
	t.Run("a fault in a set too large to decide", func(t *testing.T) {
		c := with(listed("return [...x].slice(0, 9);"), cases(1)).prepare(t)
		c.job.Saved = []job.Case{c.parse(`{"category":"result-mismatch","args":[[0,1,2,3,4,5,6,7,8,9]]}`)}
		c.expect(string(report.UndecidedOrder))
	})
}

func TestContracts(t *testing.T) {
	contract := func(id value.ID, js, clauses string, adjust ...func(*job.Job)) pair {
		s := identity(id, body(js), adjust...)
		s.clauses, s.helper = clauses, func(args []any) any { return of(min(num(args[0]), 6)) }
		return s
	}
	const holds = "([x], r) => r === x"
	const violated = "runtime-postcondition-violation/unexplained "
	runAll(t, []scenario{
		{"true", contract(digit, "return x;", "ensures: ["+holds+"]"), clean, ""},
		{"false", contract(digit, "return x;", "ensures: ["+holds+", (_, r) => r < 4]"), violated + "f(4)", `"postconditionText":"second"`},
		{"throw", contract(digit, "if (x === 2) throw 1; return x;", "ensures: []"), violated + "f(2)", "on an input that meets requires"},
		{"arguments as they were", contract(digits, "return x.splice(0);", "ensures: [([x], r) => r.length === x.length]"), "input-mutation/argument-mutation f([0])", ""},
		{"gap", contract(integer, "return x;", "requires: [([x]) => x > 0 && x < 1 || Number.isInteger(x)], ensures: ["+holds+"]", wholeDomain, onlySmall),
			"proof-domain-gap/negative-zero f(-0)\nproof-domain-gap/fractional-input f(0.5)", `"postconditionsSatisfied":true`},
		{"the model answers", contract(digit, "return x;", "ensures: [([x], r) => r === $.call('ghost', x)]"), violated + "f(7)", ""},
		{"the model cannot answer", contract(digit, "return x;", "ensures: [([x]) => $.call('ghost', x + 5) > 0]"), clean, "`ensures first` could not be evaluated on some"},
		{"no value on a large input", contract(small, "return x;", "ensures: [([x]) => x < 999_000 || x.no.such]"), clean, "could not be evaluated"},
		{"a full stack on a large input", contract(small, "return x;", "ensures: [function deep([x]) { return x < 1e6 || !deep([x]); }]"), clean, "!could not be evaluated"},
		{"no JavaScript form", contract(digit, "return x;", "ensures: ["+holds+", null]"), string(report.UnsupportedClause), "ensures second"},
		{"unknown requires", contract(digit, "return x;", "requires: [null], ensures: [(_, r) => r < 4]"), violated + "f(4)", "`requires before` could not"},
		{"endless clause", contract(small, "return x;", "ensures: [([x]) => { while (x > 9); return true; }]", timeout(brief)), string(report.UnsupportedClause), "too slow"},
		{"nothing to check", contract(digit, "return -1;", "ensures: []", func(j *job.Job) { j.Target.Contract.Ensures = nil }), string(report.NoContract), "Only the contract"},
		{"a theorem that returns something else", contract(digit, "return x || 1;", "ensures: [() => true]", only(manifest.Theorem)), "result-mismatch/unexplained f(0)", ""},
		{"havoc with nothing to check", contract(digit, "return x;", "ensures: []", only(manifest.Havoc), func(j *job.Job) { j.Target.Contract.Ensures = nil }), string(report.NoContract), ""},
		{"a requires that only the model has", contract(integer, "return x;", "ensures: ["+holds+"]", wholeDomain, onlySmall, func(j *job.Job) {
			j.Target.Requires = []manifest.Clause{{Text: "before"}, {Text: "added"}}
		}), clean, "NaN"},
		{"a requires that only JavaScript can evaluate", contract(small, "return x;", "requires: [([x]) => x % 2 === 1], ensures: [(_, r) => r < 4]", only(manifest.Extern), func(j *job.Job) {
			j.Target.Requires = []manifest.Clause{{Text: "isOdd(x)", Skipped: "it has no body"}}
		}), violated + "f(5)", ""},
		{"both checks", contract(digit, "return x || 1;", "ensures: [(_, r) => r < 9]", func(j *job.Job) { j.Settings.Checks = append(j.Settings.Checks, report.Differential) }),
			violated + "f(9)\nresult-mismatch/unexplained f(0)", ""},
	})
}

func only(reason manifest.ContractReason) func(*job.Job) {
	return func(j *job.Job) { j.Target.ContractOnly, j.Settings.Checks = reason, nil }
}

func onlySmall(j *job.Job) { j.Settings.MaxInt = types[digit].Max }

func TestCalls(t *testing.T) {
	arranged := func(arguments ...manifest.Argument) []func(*job.Job) {
		return []func(*job.Job){func(j *job.Job) { j.Target.Arguments = arguments }}
	}
	method := func(statements string) pair {
		return pair{
			params: []value.ID{counter, digit}, result: bumped, js: "export class Counter { old() { return this.count; } set(y) { " + statements + " } }",
			model: func(args []any) any { return rt.TupleOf(field(args[0], 0), tupleBinding.Make(0, args[1:])) },
			adjust: append(arranged(manifest.Argument{Params: []int{1}}), func(j *job.Job) {
				j.Target.Name, j.Target.Method, j.Runtime.Entry = "Counter.set", "set", "Counter"
			}),
		}
	}
	applied := func(js string) pair {
		return pair{params: []value.ID{callback, digit}, result: digit, js: js, model: func(args []any) any { return args[0].(func(...any) any)(args[1]) }}
	}
	inFile := func(file, js string) pair {
		s := identity(digit, js)
		s.file = file
		return s
	}
	const differs = "result-mismatch/unexplained "
	runAll(t, []scenario{
		{"method", method("const old = this.old(); this.count = y; return old;"), clean, ""},
		{"method that leaves a wrong receiver", method("const old = this.old(); this.count ||= y; return old;"), differs + "Object.assign(Object.create(Counter.prototype), { count: 1 }).set(0)", `"path":"this.count"`},
		{"method that needs its constructor", method("this.log.push(y);"), string(report.OpaqueInput), "constructor"},
		{"method that reads a private field", method("new (class { #a; peek(o) { o.#a; } })().peek(this);"), string(report.OpaqueInput), ""},
		{"CommonJS export that uses this", inFile("module.cjs", "module.exports = { zero: 0, f(x) { return x + this.zero; } };"), clean, ""},
		{"rejection after the call", identity(digit, body("if (x === 3) Promise.reject(new Error('late')); return x;")), "runtime-threw/unexplained f(3)", "uncaught after"},
		{"error in a timer", identity(digit, body("if (x === 3) setTimeout(() => x.y.z); return x;")), "runtime-threw/unexplained f(3)", "uncaught after"},
		{"output after the call", identity(digit, body("if (x === 3) Promise.resolve(x).then(console.log); return x;")), "console-output/unexplained f(3)", ""},
		{"late error of the import", identity(digit, "setTimeout(() => 0(), 1); export const f = async (x) => x;"), clean, ""},
		{"destructured", pair{params: []value.ID{digit, digit}, result: digit, js: "export const f = ({ a, b }) => (b === 3 ? b : a);",
			adjust: arranged(manifest.Argument{Params: []int{0, 1}, Keys: []string{"a", "b"}})}, differs + "f({ a: 0, b: 3 })", ""},
		{"rest", identity(digits, "export const f = (...x) => x.slice(0, 2);", arranged(manifest.Argument{Params: []int{0}, Rest: true})...), differs + "f(...[0, 0, 0])", ""},
		{"function", applied("export const f = (g, y) => g(y);"), clean, ""},
		{"function, misapplied", applied("export const f = (g) => g(0);"), differs + "f((x0) => x0 === 0 ? 1 : 0, 1)", ""},
		{"tokens", identity(tokens, body("return [...x];")), clean, ""},
		{"tokens, reordered", identity(tokens, body("return x.toReversed();")), differs + "f([{ token: 0 }, { token: 1 }])", ""},
		{"token, opened", identity(token, body("return x.parent.child;")), string(report.OpaqueInput), ""},
		{"token, called", identity(token, body("x(); return x;")), string(report.OpaqueInput), ""},
		{"tokens, with a slip on few inputs", identity(tokens, body("return x.length === 2 ? x.clone() : x;")), string(report.OpaqueInput), "x.clone is not a function"},
		{"record without fields, used", identity(blank, body("x.log.info(); return x;")), string(report.OpaqueInput), ""},
		{"promise", identity(digit, "export async function f(x) { await new Promise(setImmediate); return x % 8; }"), differs + "f(8)", ""},
		{"CommonJS", inFile("module.cjs", "Object.assign(module.exports, { ['f']: (x) => x % 8 });"), differs + "f(8)", ""},
		{"an export named then", inFile("a b#é.mjs", "export const then = () => {}; "+body("return x;")), clean, ""},
		{"missing export", inFile("", "export const g = () => 0, h = 1;"), string(report.MissingExport), "Its functions: g."},
	})
}

func TestCommonJSBehindASymlink(t *testing.T) {
	c := pair{params: []value.ID{digit}, result: digit, file: "real.cjs", js: "module.exports = Object.fromEntries([['f', (x) => x]]);"}.prepare(t)
	link := filepath.Join(c.dir, "link.cjs")
	if err := os.Symlink(c.job.Runtime.Module, link); err != nil {
		t.Fatal(err)
	}
	c.job.Runtime.Module = link
	if got := outline(c.run()); !slices.Equal(got, []string{clean}) {
		t.Error(got)
	}
}

// A bundle that only computes is loaded without its source map, unless a stack trace is expected.
func TestAnUnexpectedStackTraceHasItsSourceLine(t *testing.T) {
	for _, js := range []string{"throw new Error(String(x));", "console.error(new Error()); return x;"} {
		c := identity(digit, body(js)).prepare(t)
		c.useBundle()
		s := subject.New(c.program, &c.job, 0)
		executor := execute.NewExecutor(execute.Node{Subject: s, Mode: check.Differential(s).Mode})
		args := []value.Value{{}}
		seen, err := executor.Run(subject.Alone(args), execute.Call{Args: args}, execute.Isolation{Returned: true}.Confirming())
		executor.Release()
		if err != nil {
			t.Fatal(err)
		}
		if shown := seen[0].Event.Stack + strings.Join(seen[0].Event.Console, ""); !strings.Contains(shown, "module.mjs:1:") {
			t.Errorf("%s shows %q", js, shown)
		}
	}
}
