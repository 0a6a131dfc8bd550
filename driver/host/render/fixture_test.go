package render

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
)

// hostile would clear a terminal, reverse the text after it, and end a script or a CDATA section.
const hostile = "\x1b[2J\u202e</script><img src=x onerror=\"document.title='owned'\">]]>\x00"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func rendered(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var text strings.Builder
	must(t, write(&text))
	return text.String()
}

func value(encoded string) *jsvalue.Value {
	var v jsvalue.Value
	if err := json.Unmarshal([]byte(encoded), &v); err != nil {
		panic(err)
	}
	return &v
}

func clean(name string, line int) report.Target {
	return report.Target{
		Target: name, RuntimeTarget: name, Line: line, Conclusion: report.NoIssue, Evidence: report.Sampled,
		Cases: 10000, Distinct: 9500, Seed: 17, Checks: []report.Check{report.Differential}, Domain: "the verified domain",
		Coverage: &report.Coverage{Reached: 4, Total: 4}, Verified: true,
	}
}

func withIssues(name string, line int, issues ...report.Issue) report.Target {
	target := clean(name, line)
	target.Conclusion, target.Evidence, target.Issues = report.IssueFound, report.Counterexample, issues
	return target
}

func imprecise(name string) report.Issue {
	return report.Issue{
		ID: "4af699dcda", Category: report.ResultMismatch, Cause: "integer-precision", Extreme: true,
		Summary: "The results differ.", Diagnosis: "9007199254740992 + 1 = 9007199254740993, which a double cannot hold.",
		Resolution: "Bound the input.", Proof: "The ensures clauses still hold.", Replay: "xcheck run --replay 4af699dcda",
		Call: name + "(9007199254740992)", ModelDisplay: "9007199254740993", ResultDisplay: "9007199254740992",
		Difference: &report.Difference{Path: "result", Model: "9007199254740993", Runtime: "9007199254740992"},
	}
}

func linesOf(file report.FileCoverage) *report.LineCoverage {
	var lines report.LineCoverage
	lines.Add(file)
	return &lines
}

func runOf(source string, targets ...report.Target) *report.Run {
	return &report.Run{Schema: report.RunSchema, Reports: []report.Report{{Schema: report.Schema, Source: source, Targets: targets}}}
}

// mixed has every verdict, and every way in which a finding is shown.
func mixed() *report.Run {
	long := func(middle string) string {
		return "[" + strings.Repeat("0, ", 200) + `{ name: "😀", share: ` + middle + " }" + strings.Repeat(", 0", 200) + "]"
	}
	partial, small := clean("discount", 30), clean("isOpen", 40)
	partial.Coverage, partial.Rejected, partial.RejectedBy = &report.Coverage{Reached: 7, Total: 9, Unreached: []string{"tier"}}, 1200, "rate <= 100"
	partial.JavaScript = linesOf(report.FileCoverage{
		File: "a.ts", Reached: []int{30, 31, 36, 38}, Unreached: []int{32, 34, 37}, Gaps: []report.Gap{{Line: 31, Column: 12, EndColumn: 20}},
	})
	partial.Warnings = []string{"The model was built with --no-verify."}
	partial.Notes = []report.Issue{{Category: report.InputDomain, Summary: "The proof covers more.", FormalPath: "n", FormalDisplay: "9007199254740993"}}
	small.Evidence, small.Cases, small.Domain = report.Exhaustive, 2, "its domain"
	small.Assumptions = []string{"The axiom sorted."}
	unsupported := report.Target{Target: "parse", Line: 50, Conclusion: report.NotChecked, Obstacle: report.Obstacle{
		ReasonCode: report.UnsupportedType, Reason: "text: a RegExp cannot be drawn.\nIt is used twice.", NextStep: "Pass a string.",
	}}
	excused := unsupported
	excused.Target, excused.Waiver = "parseAll", "Covered by unit tests."
	known := imprecise("legacy")
	known.Accepted = "Totals stay small."
	run := runOf("src/my café/billing.ts", partial, unsupported, small, excused,
		withIssues("next", 3, imprecise("next")), withIssues("legacy", 60, known),
		withIssues("split", 12, report.Issue{
			ID: "1111111111", Category: report.ResultMismatch, Cause: "remainder-sign", Line: 14, Summary: "The results differ.",
			Call: "split(-1, 3)", ParamNames: []string{"total", "ways"}, ModelDisplay: long("2"), ResultDisplay: long("-1"),
			Difference: &report.Difference{Path: "result[200].share", Model: "2", Runtime: "-1"},
		}, report.Issue{
			ID: "2222222222", Category: report.InputMutation, Cause: "argument-mutation", Summary: "It changes an argument.",
			ArgDisplays: []string{"[2, 1]"}, ParamNames: []string{"xs"}, Prelude: []string{"split([])"},
			MutationBefore: value("[[2,1]]").Items, MutationAfter: value("[[1,2]]").Items,
			Difference: &report.Difference{Path: "xs[0]", Model: "2", Runtime: "1"},
		}, report.Issue{
			ID: "3333333333", Category: report.RuntimeThrew, Cause: "unexplained", Summary: "It throws.",
			Call: "split(0, 0)", ModelDisplay: "[]", RuntimeError: "RangeError: Invalid array length", Stack: []string{"split (billing.ts:13)"},
		}))
	run.UnusedExceptions = []string{"xcheck.toml:4: the waiver for gone matches nothing."}
	return run
}

// hostileRun has the hostile text wherever users' code or files can put it.
func hostileRun() *report.Run {
	list := []string{hostile}
	issue := report.Issue{
		ID: "4af699dcda", Category: report.ResultMismatch, Cause: hostile, Summary: hostile, Diagnosis: hostile, Resolution: hostile, Proof: hostile,
		Call: hostile, Prelude: list, ParamNames: []string{hostile, hostile}, ModelDisplay: hostile, ResultDisplay: hostile + "x",
		Difference: &report.Difference{Path: hostile, Model: hostile}, PostconditionText: hostile, Replay: hostile,
	}
	printed, threw := issue, issue
	printed.Category, printed.Console, printed.Accepted = report.ConsoleOutput, list, hostile
	threw.ResultDisplay, threw.RuntimeError, threw.Stack = "", hostile, list
	fine := clean(hostile, 1)
	fine.Domain, fine.Warnings, fine.Assumptions, fine.Notes = hostile, list, list, []report.Issue{issue}
	fine.JavaScript = linesOf(report.FileCoverage{File: hostile, Unreached: []int{1}})
	run := runOf(hostile, fine, withIssues(hostile, 2, issue, printed, threw),
		report.Target{Target: hostile, Conclusion: report.NotChecked, Waiver: hostile, Obstacle: report.Obstacle{Reason: hostile, NextStep: hostile}})
	run.UnusedExceptions = list
	return run
}

func manyExtremes(n int) *report.Run {
	var targets []report.Target
	for i := range n {
		name := fmt.Sprintf("f%d", i)
		targets = append(targets, withIssues(name, i+1, imprecise(name)))
	}
	return runOf("a.ts", targets...)
}
