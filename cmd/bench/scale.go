package main

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"

	"xcheck/codegen/workflow/builder"
	"xcheck/driver/data/job"
	"xcheck/driver/data/report"
)

const (
	targetsPerSource = 10

	functionText = "export function shift%d(n: number): number {\n  return n < %d ? n + 1 : n - 1;\n}\n"
	modelText    = "function shift%d(n: int): int\n  requires 0 <= n <= 2000000000\n{\n  if n < %d then n + 1 else n - 1\n}\n"
)

var stages = [...]string{"build", "cold run", "warm run"}

func scaleCommand(flags *flag.FlagSet) func(context.Context, *bench) error {
	count := countFlag(flags, "count", 100, "targets in the small harness; the large one has ten times as many")
	cases := countFlag(flags, "cases", job.DefaultCases, "cases for each target")
	return func(ctx context.Context, b *bench) error {
		if err := b.linkXcheck(ctx); err != nil {
			return err
		}
		// The first harness only has Go compile xcheck's library, which would flatter the ratios.
		counts := []int{1, *count, growth * *count}
		seconds := make([][len(stages)]float64, len(counts))
		for i, count := range counts {
			var err error
			if seconds[i], err = b.timeTargets(ctx, count, *cases); err != nil {
				return err
			}
		}
		for i, stage := range stages {
			small, large := seconds[1][i]/float64(counts[1]), seconds[2][i]/float64(counts[2])
			b.atMost(fmt.Sprintf("%s, %.3f s a target with %d against %.3f s with %d", stage, large, counts[2], small, counts[1]), large/small, 1.2)
		}
		return nil
	}
}

// timeTargets returns the seconds of each stage for a new project of that many targets.
func (b *bench) timeTargets(ctx context.Context, count, cases int) (seconds [len(stages)]float64, err error) {
	dir, err := os.MkdirTemp(b.scratch, "project-")
	if err != nil {
		return seconds, err
	}
	defer os.RemoveAll(dir + ".cache") // gigabytes of binaries
	for first := 0; first < count; first += targetsPerSource {
		var source, model strings.Builder
		for i := first; i < min(first+targetsPerSource, count); i++ {
			pivot := rand.IntN(2_000_000_000) // so that Go's cache has never seen the model
			fmt.Fprintf(&source, functionText, i, pivot)
			fmt.Fprintf(&model, modelText, i, pivot)
		}
		sourceName, modelName := fmt.Sprintf("source%d.ts", first), fmt.Sprintf("model%d.dfy", first)
		if err := writeFiles(dir, map[string]string{sourceName: source.String(), modelName: model.String()}); err != nil {
			return seconds, err
		}
		// A failure shows in the runs.
		took, err := b.xcheck(ctx, dir, new(builder.Summary), "build", sourceName, "--model", modelName)
		if err != nil {
			return seconds, err
		}
		seconds[0] += took
	}
	for stage := 1; stage < len(stages) && err == nil; stage++ {
		seconds[stage], err = b.timeRun(ctx, dir, count, cases)
	}
	return seconds, err
}

// timeRun returns the seconds of a run, which must find that many targets clean.
func (b *bench) timeRun(ctx context.Context, dir string, count, cases int, flags ...string) (float64, error) {
	var result report.Run
	seconds, err := b.xcheck(ctx, dir, &result, append([]string{"run", "--cases", fmt.Sprint(cases)}, flags...)...)
	if err != nil {
		return 0, err
	}
	clean := 0
	for _, r := range result.Reports {
		for _, t := range r.Targets {
			if t.Conclusion != report.NoIssue {
				return 0, fmt.Errorf("%s is not clean: %s. %s", t.Target, t.Conclusion, t.Reason)
			}
			clean++
		}
	}
	if clean != count {
		return 0, fmt.Errorf("the run checked %d targets of %d", clean, count)
	}
	return seconds, nil
}
