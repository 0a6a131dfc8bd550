package lane

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"xcheck/driver/data/job"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/rt"
)

func TestAnEndlessLoopGetsItsSmallestWitness(t *testing.T) {
	const sum = "let sum = 0; for (let i = 0; i < x.length; i += x[i].x > 6 ? 0 : 1) sum += x[i].y; return x;"
	for name, test := range map[string]struct {
		js, want   string
		isScreened bool
	}{
		"among the first inputs": {sum, "runtime-timeout/unexplained f([{ y: 0, x: 7 }])", true},
		"on a later input": {
			"while (x.length > 1 && x[1].x === 9 && x[1].y === 8 && x[0].x === 7); return x;",
			"runtime-timeout/unexplained f([{ y: 0, x: 7 }, { y: 8, x: 9 }])", false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			verdict := guided(t, identity(points, body(test.js), timeout(200*time.Millisecond))).expect(test.want)
			if verdict.Issues[0].Severity != report.High || verdict.Cases <= 32 != test.isScreened {
				t.Errorf("the severity is %s after %d cases", verdict.Issues[0].Severity, verdict.Cases)
			}
		})
	}
}

func TestALongLoopThatEndsIsNoFinding(t *testing.T) {
	const long = "let n = 0; while (x.length === 1 && n < 30000) n++; "
	if verdict := guided(t, identity(digits, body(long+"return x;"))).expect(clean); verdict.Cases != job.DefaultCases {
		t.Errorf("%d cases ran", verdict.Cases)
	}
	// The copy proposes a list of one, on which the module ends.
	hangsOnThree := identity(digits, body(long+"while (x.length === 3); return x;"), timeout(200*time.Millisecond))
	guided(t, hangsOnThree).expect("runtime-timeout/unexplained f([0, 0, 0])")
}

func TestAScreenedHangLeavesOtherInputsTheirFindings(t *testing.T) {
	s := identity(small, body("while (x > 100); return x < 50 ? x + 1 : x;"), timeout(200*time.Millisecond))
	got := outline(guided(t, s).run())
	if len(got) != 2 || !slices.Contains(got, "runtime-timeout/unexplained f(101)") {
		t.Errorf("got %q", got)
	}
}

// Two hangs in the search itself would stop it, and leave the other kinds of value untried.
func TestAHangOnOneKindOfOutsideValueLeavesTheOthersTheirFindings(t *testing.T) {
	js := "while (Math.abs(x) === Infinity); if (x !== x) throw new Error('NaN'); return x;"
	s := identity(integer, body(js), timeout(200*time.Millisecond), func(j *job.Job) {
		j.Settings.SafeDomain, j.Settings.Checks = false, []report.Check{report.Contract}
	})
	s.clauses = "ensures: [() => true]"
	guided(t, s).expect("runtime-postcondition-violation/nan-input f(NaN)", "runtime-postcondition-violation/infinite-input f(-Infinity)")
}

// The copy of a polyfill counts its steps, and would throw in the real module once they are used up.
func TestTheCopyPatchesNothingThatTheModuleUses(t *testing.T) {
	for name, c := range map[string]struct{ imports, holder, instance string }{
		"a collection":     {"", "Set.prototype", "new Set()"},
		"an argument":      {"", "Array.prototype", "x"},
		"a class of Node":  {"", "URLSearchParams.prototype", "new URLSearchParams()"},
		"a static method":  {"", "Buffer", "Buffer"},
		"a module of Node": {`import { EventEmitter } from "node:events";`, "EventEmitter.prototype", "new EventEmitter()"},
	} {
		t.Run(name, func(t *testing.T) {
			polyfill := c.imports + c.holder + ".echo = (v) => { for (let i = 0; i < 50; i++); return v; };"
			guided(t, identity(digits, polyfill+body("return "+c.instance+".echo(x);"))).expect(clean)
		})
	}
}

// logging returns a pair whose JavaScript can call log(), and a count of those calls. The copy makes none.
func logging(t *testing.T, s pair) (pair, func() int) {
	path := write(t, filepath.Join(t.TempDir(), "log"), "")
	s.js = fmt.Sprintf(`import fs from "node:fs"; const log = () => fs.appendFileSync(%q, "."); `, path) + s.js
	return s, func() int {
		logged, _ := os.ReadFile(path)
		return len(logged)
	}
}

func TestShrinkingAWrongResultPassesOverInputsThatHang(t *testing.T) {
	// The module waits where the copy loops, since a loop is tried again on a busy machine.
	const hang = "while (typeof $xcheck !== 'undefined'); log(); return new Promise(() => {});"
	s, hangs := logging(t, identity(digits, body("if (x.length === 0) { "+hang+" } return [];"), timeout(200*time.Millisecond)))
	got := outline(guided(t, s).run())
	if slices.Sort(got); !slices.Equal(got, []string{"result-mismatch/unexplained f([0])", "runtime-timeout/unexplained f([])"}) || hangs() != 1 {
		t.Errorf("got %q after %d hangs", got, hangs())
	}
}

func TestAFailingSearchEndsAtItsFirstDeath(t *testing.T) {
	s, deaths := logging(t, identity(integer, body("if (x === 2 ** 52) { log(); process.abort(); } return x + 1;"), cases(job.DefaultCases)))
	verdict := s.prepare(t).run()
	categories := map[report.Category]bool{}
	for _, issue := range verdict.Issues {
		categories[issue.Category] = true
	}
	// One death is in a batch, one finds the call, and one confirms it. No simpler input dies.
	if !categories[report.ResultMismatch] || !categories[report.RuntimeThrew] || deaths() != 3 {
		t.Errorf("got %q after %d deaths", outline(verdict), deaths())
	}
}

func TestAHangBesideAWrongResultIsShrunkToItsSeverity(t *testing.T) {
	s := identity(nat, body("if (x < 5) return x + 1; while (x > 1e6); return x;"), timeout(200*time.Millisecond), cases(job.DefaultCases))
	verdict := s.prepare(t).run()
	isHighHang := func(issue report.Issue) bool {
		return issue.Category == report.RuntimeTimeout && issue.Severity == report.High
	}
	if len(verdict.Issues) != 2 || !slices.ContainsFunc(verdict.Issues, isHighHang) {
		t.Errorf("got %q", outline(verdict))
	}
}

func TestALongLoopOnALargeInputWaitsForTheRepairOfAWrongResult(t *testing.T) {
	const loop = "for (let i = 0; i < x; i++) Math.sin(i); "
	wrong := identity(nat, body(loop+"return x === 0 ? 1 : x;"), timeout(200*time.Millisecond))
	if verdict := guided(t, wrong).run(); !slices.Equal(outline(verdict), []string{"result-mismatch/unexplained f(0)"}) || !strings.Contains(strings.Join(verdict.Warnings, " "), "incomplete") {
		t.Errorf("got %q, with the warnings %q", outline(verdict), verdict.Warnings)
	}
	repaired := identity(nat, body(loop+"return x;"), timeout(200*time.Millisecond))
	if verdict := guided(t, repaired).run(); len(verdict.Issues) == 0 || verdict.Issues[0].Category != report.RuntimeTimeout {
		t.Errorf("got %q", outline(verdict))
	}
}

func TestAWrongResultInItsOwnBatchMakesAHangTheLast(t *testing.T) {
	s, reached := logging(t, identity(integer, body("while (x === 77); if (x === 2 ** 41) log(); return x + 1;"), timeout(200*time.Millisecond), firstInputs(1, 77, 1<<41)))
	if verdict := s.prepare(t).run(); len(verdict.Issues) != 2 || reached() != 0 {
		t.Errorf("got %q, and the call after the hang ran %d times", outline(verdict), reached())
	}
}

func TestAFailingSearchFillsTheHeapOnce(t *testing.T) {
	const fill = "if (x === 2 ** 52) { log(); for (const kept = []; ; ) kept.push(new Array(3e7)); } "
	s, deaths := logging(t, identity(integer, body(fill+"return x + 1;"), cases(job.DefaultCases), timeout(time.Minute)))
	verdict := s.prepare(t).run()
	if got := outline(verdict); got[0] != "result-mismatch/unexplained f(0)" || deaths() != 1 || !strings.Contains(strings.Join(verdict.Warnings, " "), "incomplete") {
		t.Errorf("got %q after %d deaths, with the warnings %q", got, deaths(), verdict.Warnings)
	}
}

func failOnHigh(j *job.Job) { j.Settings.FailOn = report.High }

func TestALowStackOverflowHidesNoDeathFromALenientGate(t *testing.T) {
	const recursion = "const down = (n) => (n === 0 ? 0 : down(n - 1) + 1); "
	for _, deadly := range []int64{7, 1 << 31} {
		s := identity(nat, recursion+body(fmt.Sprintf("if (x === %d) process.kill(process.pid, 'SIGSEGV'); return down(x);", deadly)), failOnHigh)
		s.model = func(args []any) any {
			for range min(num(args[0]), 20_000) {
				rt.Branch(1) // so many steps make a finding low
			}
			return args[0]
		}
		verdict := with(s, firstInputs(50_000, deadly), cases(1)).prepare(t).run()
		isDeath := func(issue report.Issue) bool { return strings.Contains(issue.RuntimeError, "Node ended") }
		if !slices.ContainsFunc(verdict.Issues, isDeath) {
			t.Errorf("the death at %d is not among %q", deadly, outline(verdict))
		}
	}
}

// firstInputs makes the first batch of a function of one integer hold the given inputs.
func firstInputs(inputs ...int64) func(*job.Job) {
	return func(j *job.Job) {
		for _, n := range inputs {
			j.Saved = append(j.Saved, job.Case{Category: report.ResultMismatch, Args: []jsvalue.Value{{Kind: jsvalue.Number, Number: float64(n)}}})
		}
	}
}
