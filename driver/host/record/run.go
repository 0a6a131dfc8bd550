package record

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"xcheck/driver/data/report"
	"xcheck/driver/host/schedule"
)

// OfRun returns the record of a plan's run.
func OfRun(ctx context.Context, version string, plan *schedule.Plan, result *report.Run) (*Statement, error) {
	return New(ctx, version, plan, Predicate{Command: Run, Settings: runSettings(plan.Options), Results: runVerdicts(plan, result), Warnings: result.Warnings()})
}

func runSettings(o schedule.Options) Settings {
	settings := Settings{Only: o.Only, Scope: string(o.Scope), Corpus: relative(o.Corpus), Flags: o.Flags}
	if o.Shard.Count != 0 {
		settings.Shard = fmt.Sprintf("%d/%d", o.Shard.Index, o.Shard.Count)
	}
	return settings.Over(o.Harness, o.Paths)
}

// Over returns the settings with a harness and some paths, and with every path made relative.
func (s Settings) Over(harness string, paths []string) Settings {
	s.Harness, s.Paths, s.Flags.Runtime = relative(harness), nil, relative(s.Flags.Runtime)
	for _, path := range paths {
		s.Paths = append(s.Paths, relative(path))
	}
	return s
}

func runVerdicts(plan *schedule.Plan, result *report.Run) []Verdict {
	timed := map[[2]string]bool{}
	for _, task := range plan.Tasks {
		timed[[2]string{task.Source.Name, task.Target.Name}] = task.Job.Settings.Time > 0
	}
	var verdicts []Verdict
	for r, t := range result.Targets() {
		v := Verdict{
			Source: r.Source, Target: t.Target, Conclusion: string(t.Conclusion), Method: string(t.Evidence), Domain: t.Domain,
			Equivalence: t.Equivalence, Cases: t.Cases, Seed: &t.Seed, Checks: t.Checks,
			Timed:      timed[[2]string{r.Source, t.Target}],
			ReasonCode: t.ReasonCode, Assumptions: slices.Concat(t.Assumptions, t.Instantiations), Waiver: t.Waiver,
		}
		if t.Conclusion == report.NotChecked {
			v.Method = NoMethod
		} else if !t.Verified {
			v.Assumptions = append(v.Assumptions, "the model is correct: its verification was skipped or did not finish")
		}
		if t.Stale {
			v.Assumptions = append(v.Assumptions, "the model is behind its source")
		}
		for _, issue := range t.Issues {
			v.Counterexamples = append(v.Counterexamples, Counterexample{
				Category: issue.Category, Cause: issue.Cause, Severity: issue.Severity, Call: issue.Call, Accepted: issue.Accepted,
				Model: issue.ModelDisplay, Runtime: cmp.Or(issue.ResultDisplay, issue.RuntimeError),
			})
		}
		verdicts = append(verdicts, v)
	}
	return verdicts
}
