package tool_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/dafny/tool"
	"xcheck/driver/data/manifest"
)

func parse(t testing.TB, text string) *syntax.Program {
	t.Helper()
	program, err := syntax.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func TestVerifyGivesEachSymbolItsOutcome(t *testing.T) {
	t.Setenv("XCHECK_CACHE", t.TempDir())
	program := parse(t, `function good(x: nat): nat { x + 1 } function $bad(x: int): int { 1 / x }
module M { class C { constructor () ensures false {} } }
function fib(n: nat): nat { if n < 2 then n else fib(n - 1) + fib(n - 2) }
lemma {:resource_limit 1} starved(n: nat) ensures fib(n) >= 0 && fib(n + 3) > fib(n) {}`)
	v, err := tool.Verify(t.Context(), program, tool.VerifyOptions{TimeLimit: 20 * time.Second})
	if err != nil || v.Errors != nil {
		t.Fatal(v, err)
	}
	bad := syntax.SanitizeName("$bad")
	for name, want := range map[string]manifest.Outcome{"good": manifest.Verified, bad: manifest.Failed, "M.C._ctor": manifest.Failed, "starved": manifest.TimedOut} {
		if got := v.Symbol(name); got == nil || got.Outcome != want {
			t.Fatalf("%s: got %+v, want %s; all: %+v", name, got, want, v.Symbols)
		}
	}
	if got := tool.Describe(program, v.Symbol(bad).Errors[0]); !strings.HasSuffix(got, "): possible division by zero") {
		t.Error(got)
	}
}

func TestVerifyReportsWhatStopsIt(t *testing.T) {
	t.Setenv("XCHECK_CACHE", t.TempDir())
	program := parse(t, "\nfunction f(): int { y }")
	v, err := tool.Verify(t.Context(), program, tool.VerifyOptions{})
	if err != nil || len(v.Errors) != 1 || tool.Describe(program, v.Errors[0]) != "model.dfy(2,21): unresolved identifier: y" {
		t.Errorf("unresolved name: %+v, %v", v, err)
	}
	v, err = tool.Verify(t.Context(), program, tool.VerifyOptions{ExtraFlags: []string{"--no-such-flag"}})
	if err != nil || len(v.Errors) != 1 || !strings.Contains(v.Errors[0].Message, "no-such-flag") {
		t.Errorf("unknown flag: %+v, %v", v, err)
	}
	_, err = tool.Verify(t.Context(), program, tool.VerifyOptions{Timeout: time.Millisecond, TimeLimit: time.Second})
	if !errors.Is(err, tool.ErrTimeout) {
		t.Errorf("timeout: %v", err)
	}
}

func TestTranslateGo(t *testing.T) {
	t.Setenv("XCHECK_CACHE", t.TempDir())
	done, err := tool.TranslateGo(t.Context(), "module M { function twice(x: int): int { 2 * x } }", "harness/model")
	if err != nil || !strings.Contains(done.Files["M/M.go"], "Twice(") {
		t.Errorf("%v, %v", done, err)
	}
	done, err = tool.TranslateGo(t.Context(), "\nfunction f(x: int): int", "harness/model")
	if err != nil || len(done.Errors) == 0 || done.Errors[0].Line != 2 {
		t.Errorf("bodiless function: %+v, %v", done, err)
	}
}
