package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"xcheck/codegen/workflow/builder"
	"xcheck/driver/data/job"
	"xcheck/driver/data/report"
	"xcheck/driver/host/schedule"
	"xcheck/driver/host/stored"
	"xcheck/internal/checkout"
)

// target is one function of testdata/bench.
type target struct {
	kind, function string
	// safe is set where the verified domain has numbers that JavaScript must round, which is a finding.
	safe bool
	task *schedule.Task
}

var allTargets = []target{
	{kind: "array", function: "total"},
	{kind: "scalars", function: "charge"},
	{kind: "string", function: "directory"},
	{kind: "real", function: "magnitude", safe: true},
	{kind: "map", function: "restock", safe: true},
	{kind: "state", function: "acquire"},
	{kind: "records", function: "outstanding"},
}

// targetsFlag declares the flag that chooses among allTargets.
func targetsFlag(flags *flag.FlagSet) *[]target {
	chosen := slices.Clone(allTargets)
	var kinds []string
	for _, t := range allTargets {
		kinds = append(kinds, t.kind)
	}
	all := strings.Join(kinds, ",")
	flags.Func("targets", "some of "+all+" (default all)", func(list string) error {
		wanted := strings.Split(list, ",")
		for _, kind := range wanted {
			if !slices.Contains(kinds, kind) {
				return fmt.Errorf("%q is not one of %s", kind, all)
			}
		}
		chosen = slices.DeleteFunc(slices.Clone(allTargets), func(t target) bool { return !slices.Contains(wanted, t.kind) })
		return nil
	})
	return &chosen
}

func (b *bench) harness() string { return filepath.Join(b.scratch, stored.DefaultHarness) }

// load verifies and builds testdata/bench with the stand-in for lsc, and gives each target its task.
func (b *bench) load(ctx context.Context, targets []target) error {
	sources := filepath.Join(b.scratch, "src")
	if err := os.CopyFS(sources, os.DirFS(checkout.Path("testdata/bench"))); err != nil {
		return err
	}
	if err := os.Setenv("XCHECK_LSC", checkout.Path("testdata/lsc/bin/lsc")); err != nil {
		return err
	}
	if _, err := builder.Run(ctx, builder.Options{Harness: b.harness(), Paths: []string{sources}}); err != nil {
		return err
	}
	plan, err := schedule.Select(schedule.Options{Harness: b.harness()})
	if err != nil {
		return err
	}
	found := plan.Tasks
	plan.Tasks = nil
	for i, t := range targets {
		at := slices.IndexFunc(found, func(task *schedule.Task) bool { return task.Target.Name == t.function || task.Source.Obstacle != nil })
		if at < 0 {
			return fmt.Errorf("testdata/bench has no function %s", t.function)
		}
		targets[i].task, plan.Tasks = found[at], append(plan.Tasks, found[at])
	}
	plan.Load(ctx)
	for _, task := range plan.Tasks {
		if task.Obstacle != nil {
			return task.Obstacle
		}
	}
	return nil
}

func (t target) job(cases int) job.Job {
	j := t.task.Job
	j.Settings.Cases, j.Settings.SafeDomain = cases, t.safe
	return j
}

// check runs the target's real binary, with all the lanes in one process. It returns the mean size of an input.
func (t target) check(ctx context.Context, cases int) (meanSize float64, err error) {
	j := t.job(cases)
	lanes := t.task.Run(ctx, j, nil)
	switch verdict := job.Conclude(&j, lanes); {
	case verdict.Issue != nil:
		return 0, fmt.Errorf("%s is not clean: %s", t.function, verdict.Issue.Summary)
	case verdict.Conclusion != report.NoIssue:
		return 0, &verdict.Obstacle
	case verdict.Evidence != report.Sampled || verdict.Cases != cases:
		return 0, fmt.Errorf("%s was to be sampled %d times, but had %d %s cases", t.function, cases, verdict.Cases, verdict.Evidence)
	}
	for _, lane := range lanes {
		meanSize += float64(lane.InputSize) / float64(cases)
	}
	return meanSize, nil
}
