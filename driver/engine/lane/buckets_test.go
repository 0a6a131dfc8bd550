package lane

import (
	"slices"
	"testing"

	"xcheck/driver/data/job"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/policy"
)

func TestAFloodOfLowFailuresHidesNoHighOne(t *testing.T) {
	// Each sorted failure runs the model once more, so the model's runs show how many were.
	runsFor := func(js string) (runs int, verdict report.Target) {
		s := identity(integer, body(js), cases(3*job.DefaultCases))
		s.model = func(args []any) any { runs++; return args[0] }
		verdict = s.prepare(t).run()
		return runs, verdict
	}
	base, _ := runsFor("return x;")
	runs, verdict := runsFor("return Math.abs(x) > 2 ** 33 ? String(x).length : x === 77 ? null.length : x;")
	isHigh := func(issue report.Issue) bool { return issue.Severity == report.High && issue.Call == "f(77)" }
	if !slices.ContainsFunc(verdict.Issues, isHigh) || runs-base > 6*policy.ReadInFull {
		t.Errorf("got %q after %d more runs of the model", outline(verdict), runs-base)
	}
}

func TestASearchEndsEarlyWhenEveryCaseIsOpaque(t *testing.T) {
	const hopelessOpaque = 2000
	runs := 0
	s := pair{params: []value.ID{token, integer}, result: token, js: body("return x.parent.child;"), model: func(args []any) any { runs++; return args[0] }}
	with(s, cases(100*job.DefaultCases)).prepare(t).expect(string(report.OpaqueInput))
	if runs < hopelessOpaque || runs > 10*hopelessOpaque {
		t.Errorf("the model ran %d times", runs)
	}
}
