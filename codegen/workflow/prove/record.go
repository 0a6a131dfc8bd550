package prove

import (
	"context"

	"xcheck/driver/data/report"
	"xcheck/driver/host/record"
)

// Record returns the evidence record of a report, given xcheck's version.
func (r *Report) Record(ctx context.Context, version string) (*record.Statement, error) {
	b := r.options.Build
	settings := record.Settings{
		Only: b.Only, Flags: r.options.flags(), TimeLimit: b.TimeLimit, VerifyTimeout: b.VerifyTimeout.Milliseconds(),
	}
	return record.New(ctx, version, r.plan, record.Predicate{
		Command: record.Prove, Settings: settings.Over(r.options.ownHarness(), b.Paths), Results: r.verdicts(),
	})
}

func (r *Report) verdicts() []record.Verdict {
	var verdicts []record.Verdict
	for _, result := range r.Results {
		v := record.Verdict{
			Source: result.Source, Target: result.Target, Conclusion: string(result.Status), Method: record.NoMethod,
			Obligations: result.Obligations, Vacuous: result.Vacuous, ReasonCode: result.ReasonCode,
			Equivalence: result.Equivalence, Assumptions: result.Assumptions, Waiver: result.Waiver,
		}
		if result.Status == Proved {
			v.Method, v.Domain = record.Proved, result.Proof.Domain
		}
		c := result.Counterexample
		if c != nil {
			v.Method = string(report.Counterexample)
			v.Counterexamples = []record.Counterexample{{Call: c.Call, Operation: c.Operation, Model: c.ModelResult, Runtime: c.RuntimeResult}}
		}
		verdicts = append(verdicts, v)
	}
	return verdicts
}
