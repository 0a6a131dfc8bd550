package lane

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"xcheck/driver/data/job"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/rt"
	"xcheck/numeric"
)

// fault is one way to misbehave, with the finding that it gives.
type fault struct {
	js       string
	category report.Category
	cause    string
	isLoss   bool
}

var faults = []fault{
	{js: "return [-1];", category: report.ResultMismatch, cause: "unexplained"},
	{js: "return all.map(BigInt);", category: report.ResultMismatch, cause: "result-type"},
	{js: "throw new Error();", category: report.RuntimeThrew, cause: "unexplained"},
	{js: "y.push(1);", category: report.InputMutation, cause: "argument-mutation"},
	{js: "console.log(x);", category: report.ConsoleOutput, cause: "unexplained"},
	{js: "return new Promise(() => {});", category: report.RuntimeTimeout, cause: "unexplained", isLoss: true},
}

// The search skips failures, stops at hangs and spares looks, all by what it expects of the exit status. Here
// the faults are planted, so the status of running on through every input is known.
func TestStoppingEarlyGivesTheStatusOfRunningOn(t *testing.T) {
	// Each region holds many of the inputs that are drawn, and a fault in it has one severity.
	regions := []struct {
		test     string
		severity report.Severity
	}{{"x < 3", report.High}, {"x > 40 && x < 200", report.High}, {"x > 2 ** 46", report.Low}}
	for seed := range uint64(stoppingSeeds) {
		random := numeric.NewRandom(seed, 0)
		failOn, accepted, want := numeric.Pick(random, []report.Severity{"", report.Medium, report.High}), map[report.Category][]string{}, report.ExitClean
		for _, f := range faults {
			if random.OneIn(2) {
				accepted[f.category] = append(accepted[f.category], f.cause)
			}
		}
		js, mayGiveUp := "const all = [y.length]; ", false
		for _, region := range regions {
			if random.OneIn(4) {
				continue
			}
			f := numeric.Pick(random, faults)
			js += fmt.Sprintf("if (%s) { %s } ", region.test, f.js)
			isAccepted := slices.Contains(accepted[f.category], f.cause)
			if !isAccepted && region.severity.Reaches(failOn) {
				want = report.ExitIssue
			}
			// Hangs that pass the gate, and that no narrower search avoids, may leave a target NOT CHECKED.
			mayGiveUp = mayGiveUp || f.isLoss && isAccepted && region.severity.Reaches(failOn)
		}
		s := pair{params: []value.ID{nat, digits}, result: digits, js: "export function f(x, y) { " + js + "return all; }",
			model: func(args []any) any { return rt.SeqOf(of(len(args[1].(rt.Sequence).Items()))) }}
		verdict := with(s, cases(1500), timeout(job.ShortestTimeout), func(j *job.Job) {
			j.Settings.Seed, j.Settings.FailOn, j.Accepted, j.Target.Returns = int64(seed), failOn, accepted, "value"
		}).prepare(t).run()
		for i, issue := range verdict.Issues {
			if slices.Contains(accepted[issue.Category], issue.Cause) {
				verdict.Issues[i].Accepted = "as the host would mark it"
			}
		}
		if got := verdict.ExitCode(); got != want && (got != report.ExitNotChecked || !mayGiveUp) {
			t.Errorf("seed %d: exit %d, want %d\n%s\nfail-on %q, accepted %v\n%s", seed, got, want, js, failOn, accepted, strings.Join(outline(verdict), "\n"))
		}
	}
}
