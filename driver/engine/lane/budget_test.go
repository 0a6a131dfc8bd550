package lane

import (
	"strings"
	"testing"

	"xcheck/driver/data/job"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/rt"
)

func costing(fuel int, js string) pair {
	p := identity(small, js, cases(job.DefaultCases))
	p.model = func(args []any) any {
		rt.Charge(fuel)
		return args[0]
	}
	return p
}

func TestACostlyModelEndsOnItsBudget(t *testing.T) {
	verdict := costing(model.MaxFuel/8, body("return x;")).prepare(t).expect(clean)
	if verdict.Cases > 600 || !strings.Contains(strings.Join(verdict.Warnings, ""), "of 10000 cases") {
		t.Errorf("it had %d cases, and says %q", verdict.Cases, verdict.Warnings)
	}
	costing(model.MaxFuel-1000, body("return x;")).prepare(t).expect(string(report.BudgetSpent))
	costing(model.MaxFuel-1000, body("return x > 5 ? 0 : x;")).prepare(t).expect("result-mismatch/unexplained f(6)")
}

// All 10,000 calls would take six minutes.
func TestSlowCallsEndOnTheBudget(t *testing.T) {
	const js = "export const f = (x) => new Promise((resolve) => setTimeout(resolve, 35, x));"
	if verdict := costing(0, js).prepare(t).expect(clean); verdict.Cases != 128 {
		t.Errorf("it had %d cases", verdict.Cases)
	}
}

// Without a result of the model to compare, every result is sent back.
func TestLargeResultsDoNotStopTheContractCheck(t *testing.T) {
	p := pair{params: []value.ID{small}, result: digits, js: body("return new Array(1000).fill(1);")}
	p.clauses = "requires: [], ensures: [() => true]"
	p.model = func([]any) any { return rt.SeqOf() }
	p.adjust = append(p.adjust, cases(1500), func(j *job.Job) {
		j.Target.ContractOnly = manifest.Extern
		j.Target.Contract = manifest.Contract{Ensures: []manifest.Clause{{Text: "true"}}}
	})
	if verdict := p.prepare(t).expect(clean); verdict.Cases != 1500 {
		t.Errorf("it had %d cases", verdict.Cases)
	}
}
