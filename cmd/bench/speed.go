package main

import (
	"context"
	"errors"
	"flag"
	"maps"
	"math"
	"runtime"
	"slices"
)

// The contenders, in the order of their turns.
const (
	byXcheck = iota
	byCommand
	byFastCheck
)

var contenders = [...]string{byXcheck: "one job", byCommand: "xcheck run", byFastCheck: "fast-check"}

func speedCommand(flags *flag.FlagSet) func(context.Context, *bench) error {
	targets := targetsFlag(flags)
	runs := countFlag(flags, "runs", 5, "runs of each contender")
	cases := countFlag(flags, "cases", 2_000_000, "cases in a run")
	profile := flags.String("profile", "", "only write a CPU profile of the real loop on one target to this `file`")
	return func(ctx context.Context, b *bench) error {
		if *profile != "" && len(*targets) != 1 {
			return errors.New("-profile needs one target, as in -targets array")
		}
		if err := b.load(ctx, *targets); err != nil {
			return err
		}
		if *profile != "" {
			return b.profile(ctx, (*targets)[0], *cases, *profile)
		}
		if err := b.linkXcheck(ctx); err != nil {
			return err
		}
		return b.speed(ctx, *targets, *runs, *cases)
	}
}

// round gives each contender one run. Taking turns spreads the machine's moods over them all.
func (b *bench) round(ctx context.Context, t target, cases int) (s [len(contenders)]sample, err error) {
	if s[byXcheck], err = t.check(ctx, cases); err != nil {
		return s, err
	}
	if s[byCommand], err = b.command(ctx, t, cases); err != nil {
		return s, err
	}
	s[byCommand].InputSize = s[byXcheck].InputSize // the cases are the same for any number of jobs
	s[byFastCheck], err = t.fastCheck(ctx, cases, s[byXcheck].meanSize())
	return s, err
}

// rates holds the median cases a second of each contender.
type rates [len(contenders)]float64

// race prints a target's rows.
func (b *bench) race(ctx context.Context, t target, runs, cases int) (medians rates, err error) {
	if _, err := b.command(ctx, t, 1); err != nil { // links the binary
		return medians, err
	}
	var all [len(contenders)][]float64
	var last [len(contenders)]sample
	for range runs {
		if last, err = b.round(ctx, t, cases); err != nil {
			return medians, err
		}
		for i, s := range last {
			all[i] = append(all[i], s.rate())
		}
	}
	for i, name := range contenders {
		medians[i] = median(all[i])
		b.printf("%-8s %-16s %10.0f %10.0f %10.0f %10.2f %16.2f\n",
			t.kind, name, medians[i], slices.Min(all[i]), slices.Max(all[i]), last[i].meanSize(), medians[i]/median(all[byFastCheck]))
	}
	b.printf("\n")
	return medians, nil
}

func (b *bench) speed(ctx context.Context, targets []target, runs, cases int) (err error) {
	b.printf("Cases a second. Runs: %d, of %d cases each. Cores: %d.\n\n", runs, cases, runtime.NumCPU())
	b.printf("%-8s %-16s %10s %10s %10s %10s %16s\n", "target", "contender", "median", "slowest", "fastest", "input size", "this/fast-check")
	byKind := map[string]rates{}
	for _, t := range targets {
		if byKind[t.kind], err = b.race(ctx, t, runs, cases); err != nil {
			return err
		}
	}
	b.holdToGoals(byKind, byXcheck)
	b.holdToGoals(byKind, byCommand)
	return nil
}

// holdToGoals judges one way of running xcheck.
func (b *bench) holdToGoals(byKind map[string]rates, who int) {
	name, product := contenders[who], 1.0
	for _, row := range byKind {
		product *= row[who] / row[byFastCheck]
	}
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		b.atLeast(name+": "+kind+", against fast-check", byKind[kind][who]/byKind[kind][byFastCheck], 1)
	}
	mean := math.Pow(product, 1/float64(len(byKind)))
	if len(byKind) == len(allTargets) {
		b.atLeast(name+": geometric mean, against fast-check", mean, 1.5)
	} else {
		b.printf("%s: geometric mean of only these targets, against fast-check: %.3g times\n", name, mean)
	}
}
