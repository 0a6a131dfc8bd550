// Package prove decides, for each function of a harness, whether its integer arithmetic stays
// exact. The solver can only prove that. Only a run of the model can disprove it.
package prove

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"xcheck/codegen/workflow/builder"
	"xcheck/driver/data/report"
	"xcheck/driver/host/cache"
	"xcheck/driver/host/config"
	"xcheck/driver/host/parallel"
	"xcheck/driver/host/schedule"
	"xcheck/driver/host/stored"
)

// DefaultTimeLimit is the solver's seconds for the obligations of one function.
const DefaultTimeLimit = 10

// Options say what to prove.
type Options struct {
	// Build names the harness and the sources. Where it names no harness and there is none in the
	// usual place, one is built in the user cache.
	Build         builder.Options
	Config        *config.Config
	SuggestBounds bool
	Fresh         bool // take no proof or counterexample from the cache
	Progress      schedule.Progress
}

// Run proves the selected functions. An error leaves no verdict: a tool is missing, the
// selection is empty, or the run was interrupted.
func Run(ctx context.Context, o Options) (*Report, error) {
	plan, err := selectTasks(ctx, o)
	if err != nil {
		return nil, err
	}
	var sources []*source
	for _, task := range plan.Tasks {
		if task.Target.Object != nil { // a proof is of one method
			continue
		}
		if len(sources) == 0 || sources[len(sources)-1].Source != task.Source {
			sources = append(sources, &source{Source: task.Source, options: o})
		}
		s := sources[len(sources)-1]
		s.targets = append(s.targets, &target{task: task, Result: Result{Source: s.Name, Target: task.Target.Name, Line: task.Target.Line}})
	}

	jobs := plan.Options.Jobs
	err = each(ctx, sources, jobs, o.Progress, "reading", (*source).read)
	if err != nil {
		return nil, err
	}
	// Only a function with arithmetic needs its binary.
	searched := *plan
	searched.Tasks = nil
	for _, s := range sources {
		for _, t := range s.undecided() {
			if t.Obligations > 0 {
				searched.Tasks = append(searched.Tasks, t.task)
			}
		}
	}
	searched.Load(ctx)
	err = each(ctx, sources, jobs, o.Progress, "proving", (*source).decide)
	if err != nil {
		return nil, err
	}

	proofs := &Report{Schema: Schema, options: o, plan: plan}
	for _, s := range sources {
		for _, t := range s.targets {
			if t.ReasonCode != "" {
				t.Waiver = plan.Options.Config.Waiver(s.Path, t.Target, t.ReasonCode)
			}
			proofs.Results = append(proofs.Results, t.Result)
		}
	}
	return proofs, nil
}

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
	selection := schedule.Options{Harness: o.ownHarness(), Paths: b.Paths, Only: b.Only, Jobs: b.Jobs, Scope: schedule.All, Config: o.Config, Progress: o.Progress}
	selection.Flags.Reducers = new(false) // a proof is of one function
	if b.Config = o.Config; b.NoVerify {
		selection.Flags.NoVerify = new(true)
	}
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

func (o Options) timeLimit() time.Duration {
	return time.Duration(cmp.Or(o.Build.TimeLimit, DefaultTimeLimit)) * time.Second
}

// each does one stage for all sources, the largest first, and stops at an error.
func each(ctx context.Context, sources []*source, jobs int, progress schedule.Progress, stage string, do func(*source, context.Context) error) error {
	progress.Activity(stage)
	progress.Set(0, len(sources))
	bySize := slices.SortedStableFunc(slices.Values(sources), func(a, b *source) int { return len(b.targets) - len(a.targets) })
	return parallel.Try(ctx, bySize, jobs, func(ctx context.Context, s *source) error {
		defer progress.Done()
		return do(s, ctx)
	})
}
