package main

import (
	"context"
	"flag"
	"syscall"
	"time"

	"xcheck/codegen/workflow/builder"
	"xcheck/driver/data/job"
)

// applicationTargets is how many functions testdata/application exports.
const applicationTargets = 9

func applicationCommand(flags *flag.FlagSet) func(context.Context, *bench) error {
	runs := countFlag(flags, "runs", 5, "warm runs")
	cases := countFlag(flags, "cases", job.DefaultCases, "cases for each target")
	return func(ctx context.Context, b *bench) error {
		dir, err := b.prepareProject(ctx, "testdata/application")
		if err == nil { // a failure shows in the runs
			_, err = b.xcheck(ctx, dir, new(builder.Summary), "build", "library.ts", "--model", "library.dfy")
		}
		if err != nil {
			return err
		}
		var used []float64
		for range 1 + *runs {
			before := childTime()
			_, err := b.timeRun(ctx, dir, applicationTargets, *cases, "--domain", "safe")
			if err != nil {
				return err
			}
			used = append(used, (childTime() - before).Seconds())
		}
		warm := median(used[1:])
		b.printf("application: %d targets take %.2f s of processor time cold and %.2f s warm, which is %.0f cases a second\n",
			applicationTargets, used[0], warm, float64(applicationTargets**cases)/warm)
		return nil
	}
}

// childTime returns the processor time of all the descendants that have ended.
func childTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage) // it fails only for a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
