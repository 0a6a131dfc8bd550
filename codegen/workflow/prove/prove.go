// Package prove decides, for each function of a harness, whether its JavaScript equals its model. Only the
// solver can prove that. Only a run of both sides can disprove it.
package prove

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"xcheck/codegen/workflow/builder"
	"xcheck/driver/data/job"
	"xcheck/driver/data/report"
	"xcheck/driver/host/cache"
	"xcheck/driver/host/config"
	"xcheck/driver/host/parallel"
	"xcheck/driver/host/schedule"
	"xcheck/driver/host/stored"
)

// buildTimeLimit is the --time-limit at which the solver does as much work as in a build.
const buildTimeLimit = 10

// Options say what to prove.
type Options struct {
	// Build names the harness and the sources. Where it names no harness and there is none in the
	// usual place, one is built in the user cache.
	Build builder.Options
	// Flags may set Runtime, Entries, MaxInt and AllowStale.
	Flags         config.Options
	Config        *config.Config
	SuggestBounds bool
	Progress      schedule.Progress
}

// Run proves the selected functions. An error leaves no verdict: a tool is missing, the
// selection is empty, or the run was interrupted.
func Run(ctx context.Context, o Options) (*Report, error) {
	plan, err := selectTasks(ctx, o)
	if err != nil {
		return nil, err
	}
	// A proof is of one method.
	plan.Tasks = slices.DeleteFunc(plan.Tasks, func(t *schedule.Task) bool { return t.Target.Object != nil })
	var functions []*function
	bySource := map[*schedule.Source][]*function{}
	for _, t := range plan.Tasks {
		t.Obstacle = cmp.Or(t.Obstacle, t.Distrust())
		f := &function{task: t, result: Result{Source: t.Source.Name, Target: t.Target.Name, Line: t.Target.Line}}
		functions, bySource[t.Source] = append(functions, f), append(bySource[t.Source], f)
	}
	o.Progress.Activity("proving")
	o.Progress.Set(0, len(bySource))
	err = parallel.Try(ctx, plan.Sources(), plan.Options.Jobs, func(ctx context.Context, s *schedule.Source) error {
		defer o.Progress.Done()
		return solve(ctx, bySource[s], o)
	})
	if err != nil {
		return nil, err
	}
	// The run replays the solver's inputs, and attacks what the solver has proved.
	plan.Load(ctx)
	run, err := plan.Run(ctx)
	if err != nil {
		return nil, err
	}
	return conclude(ctx, &Report{Schema: Schema, Results: []Result{}, options: o, plan: plan}, functions, run)
}

func conclude(ctx context.Context, proofs *Report, functions []*function, run *report.Run) (*Report, error) {
	var session schedule.Session
	defer session.Close()
	for _, verdict := range run.Targets() { // which are in the order of the tasks
		if verdict.ReasonCode == report.ToolUnavailable {
			return nil, &verdict.Obstacle
		}
		f := functions[len(proofs.Results)]
		f.conclude(ctx, verdict, &session)
		// Which of the two a function gets depends on the prover's release, so either excuses both.
		for _, code := range []report.ReasonCode{report.ProofUnknown, report.ProofUnsupported} {
			if f.result.ReasonCode != "" && f.result.Waiver == "" {
				f.result.Waiver = proofs.plan.Options.Config.Waiver(f.task.Source.Path, verdict.Target, code)
			}
		}
		proofs.Results = append(proofs.Results, f.result)
	}
	return proofs, context.Cause(ctx)
}

// flags returns those that the user has given.
func (o Options) flags() config.Options {
	flags := o.Flags
	if o.Build.NoVerify {
		flags.NoVerify = new(true)
	}
	return flags
}

func (o Options) effort() int { return (o.Build.TimeLimit + buildTimeLimit - 1) / buildTimeLimit }

// ownHarness returns the harness that the options name or the project has, or "" for none.
func (o Options) ownHarness() string {
	_, err := os.Stat(stored.DefaultHarness)
	if o.Build.Harness == "" && errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	return cmp.Or(o.Build.Harness, stored.DefaultHarness)
}

func selectTasks(ctx context.Context, o Options) (*schedule.Plan, error) {
	b := o.Build
	b.Config = o.Config
	selection := schedule.Options{
		Harness: o.ownHarness(), Paths: b.Paths, Only: b.Only, Jobs: b.Jobs, Flags: o.flags(), Config: o.Config,
		Progress: o.Progress,
	}
	flags := &selection.Flags
	flags.Cases, flags.Domain, flags.Checks = job.DefaultCases, config.SafeDomain, []report.Check{report.Differential}
	flags.Reducers, flags.SignedZero, selection.Unnarrowed = new(false), new(false), true
	if selection.Harness != "" {
		return schedule.Select(selection)
	}
	dir, err := cache.Dir("harnesses", cache.Key(append([]string{"prove", report.Relative("/", "here")}, b.Paths...)...))
	if err != nil {
		return nil, err
	}
	b.Harness, b.Only = filepath.Join(dir, stored.DefaultHarness), ""
	if len(b.Paths) == 0 {
		b.Paths = []string{"."}
	}
	o.Progress.Activity("building")
	b.Progress = func(done, total int, _ string) { o.Progress.Set(done, total) }
	summary, err := builder.Run(ctx, b)
	if err != nil {
		return nil, err
	}
	selection.Harness, selection.Paths = b.Harness, nil
	for _, built := range summary.Sources {
		selection.Paths = append(selection.Paths, built.Source)
	}
	return schedule.Select(selection)
}
