package render

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"xcheck/driver/data/report"
)

var update = flag.Bool("update", false, "rewrite the expected text")

func text(t *testing.T, run *report.Run, style Style) string {
	t.Helper()
	return rendered(t, func(w io.Writer) error { return Text(w, run, style) })
}

func TestText(t *testing.T) {
	for path, got := range map[string]string{
		"testdata/run.txt":    text(t, mixed(), Style{}),
		"testdata/narrow.txt": text(t, mixed(), Style{Width: 72}),
		"testdata/lone.txt":   text(t, runOf("a.ts", mixed().Reports[0].Targets[0]), Style{}),
	} {
		if *update {
			must(t, os.WriteFile(path, []byte(got), 0o644))
		}
		want, err := os.ReadFile(path)
		must(t, err)
		if diff := cmp.Diff(string(want), got); diff != "" {
			t.Errorf("%s:\n%s", path, diff)
		}
	}
}

func TestManyExtremeFindingsFold(t *testing.T) {
	got := text(t, manyExtremes(200), Style{})
	if lines := strings.Count(got, "\n"); lines > 225 || strings.Count(got, "ISSUE FOUND") != 200 || !strings.Contains(got, "--domain safe") {
		t.Errorf("%d lines:\n%s", lines, got)
	}
	if got := strings.Count(text(t, manyExtremes(200), Style{Details: true}), "Replay"); got != 200 {
		t.Errorf("--details shows %d findings", got)
	}
}

func TestWhatMostTargetsShareIsSaidOnce(t *testing.T) {
	run := manyExtremes(10)
	for _, target := range run.Targets() {
		target.Issues = []report.Issue{
			{Category: report.ProofDomainGap, Cause: "fractional-input", Resolution: "Reject fractions."},
			{Category: report.ResultMismatch, Cause: "int32-wrap", Resolution: "Drop the shift."},
		}
	}
	got := text(t, run, Style{})
	for part, want := range map[string]int{"Reject fractions.": 1, "Also proof-domain-gap": 10, "Drop the shift.": 10} {
		if strings.Count(got, part) != want {
			t.Errorf("%q does not occur %d times in\n%s", part, want, got)
		}
	}
}

func TestFindingsBelowTheGateAreCounted(t *testing.T) {
	mild, grave := imprecise("mild"), imprecise("grave")
	mild.Severity, grave.Severity = report.Low, report.High
	run := runOf("a.ts", withIssues("mild", 1, mild), withIssues("grave", 9, grave))
	for _, target := range run.Targets() {
		target.FailOn = report.High
	}
	got := text(t, run, Style{})
	if !strings.HasPrefix(got, "grave") || strings.Contains(got, mild.Call) || strings.Count(got, "ISSUE FOUND") != 1 ||
		!strings.Contains(got, "\n  low integer-precision in mild: Bound the input.\n") {
		t.Error(got)
	}
	if !strings.Contains(text(t, run, Style{Details: true}), mild.Call) {
		t.Error("--details leaves out the finding below the gate")
	}
	lone := runOf("a.ts", withIssues("both", 1, mild, grave))
	lone.Reports[0].Targets[0].FailOn = report.High
	got = text(t, lone, Style{})
	if strings.Contains(got, mild.Call) || !strings.Contains(got, "Also low") || !strings.Contains(got, grave.Call) {
		t.Error(got)
	}
	got = text(t, lone, Style{Details: true})
	if strings.Index(got, grave.Call) > strings.Index(got, mild.Call) {
		t.Error(got)
	}
}

func TestAGreenRunFitsOneScreen(t *testing.T) {
	run := manyExtremes(50)
	run.Reports[0].Unpaired.Model, run.Reports[0].Private = []string{"helper"}, []string{"inner"}
	for _, target := range run.Targets() {
		target.FailOn, target.Assumptions = report.High, []string{"An axiom."}
		target.Warnings = []string{fmt.Sprint("A warning of kind ", target.Line%7, ".")}
		target.Issues[0].Severity, target.Issues[0].Cause = report.Low, fmt.Sprint("cause-", target.Line%9)
		target.Issues[0].Resolution = strings.Repeat("A long remedy. ", 10)
		if target.Line%2 == 0 {
			target.Equivalence = report.EqualWhileSafe
		}
	}
	got := text(t, run, StyleFor(io.Discard, false))
	lines := strings.Split(strings.TrimSuffix(got, "\n"), "\n")
	isWide := func(line string) bool { return columns(line) > 120 }
	if len(lines) > 24 || slices.ContainsFunc(lines, isWide) || strings.Contains(got, "ISSUE FOUND") ||
		lines[len(lines)-1] != "PASSED  50 targets: 25 proved, 25 tested, 0 failing, 0 not checked." {
		t.Errorf("%d lines:\n%s", len(lines), got)
	}
	if got := text(t, run, Style{Details: true}); !strings.Contains(got, ": helper.") || !strings.Contains(got, ": inner.") {
		t.Errorf("--details does not list the functions that were left out:\n%s", got)
	}
}

func TestOneReasonIsOneBlock(t *testing.T) {
	run := manyExtremes(40)
	for _, target := range run.Targets() {
		target.Conclusion, target.Issues = report.NotChecked, nil
		target.Obstacle = report.Obstacle{ReasonCode: report.StaleHarness, Reason: fmt.Sprint(target.Line%2, ".ts changed."), NextStep: "Build."}
	}
	got := text(t, run, Style{})
	if !strings.HasPrefix(got, "40 targets — NOT CHECKED") || strings.Count(got, "Build.") != 1 || strings.Count(got, ".ts changed.") != 2 || !strings.Contains(got, "\nFAILED  40") {
		t.Error(got)
	}
}

// The manual's task for VS Code must find each failure in the text.
func TestTheManualsPatternMatchesAFinding(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/ci.md")
	must(t, err)
	var task struct {
		ProblemMatcher struct {
			Pattern struct {
				Regexp                      string
				File, Line, Column, Message int
			}
			Background struct{ EndsPattern string }
		}
	}
	must(t, json.Unmarshal(regexp.MustCompile("```json\n([^`]*problemMatcher[^`]*)```").FindSubmatch(manual)[1], &task))
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("my café.ts", []byte("function f() {\n\t  return 1;\n}\n"), 0o644))
	issue := imprecise("f")
	issue.Line, issue.Severity = 2, report.High
	got, pattern := text(t, runOf("my café.ts", withIssues("f", 1, issue), clean("g", 3)), Style{}), task.ProblemMatcher.Pattern
	matches := regexp.MustCompile("(?m)"+pattern.Regexp).FindAllStringSubmatch(got, -1)
	if len(matches) != 1 || !regexp.MustCompile("(?m)"+task.ProblemMatcher.Background.EndsPattern).MatchString(got) {
		t.Fatalf("%d matches in\n%s", len(matches), got)
	}
	m := matches[0]
	if got := fmt.Sprint([]string{m[pattern.File], m[pattern.Line], m[pattern.Column], m[pattern.Message]}); got != "[my café.ts 2 4 The results differ.]" {
		t.Error(got)
	}
}

func TestAFaultInASharedCalleeIsShownOnce(t *testing.T) {
	var targets []report.Target
	for i, name := range []string{"first", "top", "third"} {
		issue := report.Issue{Category: report.ResultMismatch, Cause: "int32-wrap", Severity: report.High, Line: 40, Call: name + "(1)", Resolution: "Drop the shift."}
		targets = append(targets, withIssues(name, i+1, issue))
	}
	got := text(t, runOf("a.ts", targets...), Style{})
	if strings.Count(got, "Drop the shift.") != 1 || !strings.Contains(got, "top(1)") || !regexp.MustCompile(`Also breaks +first.* third`).MatchString(got) {
		t.Error(got)
	}
}

func TestDetailsCutNothing(t *testing.T) {
	run := mixed()
	if want := run.Reports[0].Targets[6].Issues[0].ResultDisplay; !strings.Contains(text(t, run, Style{Details: true}), want) {
		t.Error("the long result is not there in full")
	}
}

func TestOnlyOurOwnEscapesReachTheTerminal(t *testing.T) {
	ours := regexp.MustCompile("\x1b\\[[0-9;]+m")
	for _, style := range []Style{{}, {Details: true}, {Color: true, Width: 80}} {
		got := text(t, hostileRun(), style)
		if ours.MatchString(got) != style.Color || strings.ContainsAny(ours.ReplaceAllString(got, ""), "\x1b\u202e\x00") {
			t.Errorf("%+v gave %q", style, got)
		}
	}
}

func TestReorderedKeysAreNotMarkedAsTheDifference(t *testing.T) {
	sides := contrast([2]string{"{ a: 1, b: 2 }", "{ b: 3, a: 1 }"}, &report.Difference{Path: "result.b", Model: "2", Runtime: "3"})
	if sides[0].Mark != "" || sides[1].Mark != "" {
		t.Errorf("marked %+v", sides)
	}
}

func TestProgress(t *testing.T) {
	var pipe strings.Builder
	p := NewProgress(&pipe, "targets", 4)
	p.Done()
	p.Cases(3_000_000)
	p.Activity(hostile)
	if got, want := p.bar(p.start.Add(2*time.Second), 69), `[=====               ]  1/4 targets  1,500,000 cases/s  2s  \u001b[2`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	p.Activity("checking")
	quick := p.Begin("quick in a.ts")
	p.Begin("slow in a.ts")
	quick()
	if got, want := p.logLine(p.running[0].start.Add(time.Minute)), "xcheck: checking, 1 of 4 targets after 1m0s; slow in a.ts has taken 1m0s\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	p.Close()
	p.draw()
	if pipe.Len() > 0 || StyleFor(&pipe, false).Color {
		t.Errorf("a pipe got %q and %+v", pipe.String(), StyleFor(&pipe, false))
	}
}
