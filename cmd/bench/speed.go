package main

import (
	"context"
	"errors"
	"flag"
	"math"
	"slices"

	"xcheck/cmd/bench/rig"
)

// The contenders, in the order of their turns.
const (
	byXcheck = iota
	byFastCheck
	byRoundTrip
	byModel
)

var contenders = [...]string{byXcheck: "xcheck", byFastCheck: "fast-check", byRoundTrip: "JSON round trip", byModel: "model alone"}

// roundTripShare shortens the baseline's runs, which would otherwise take nearly all the time.
const roundTripShare = 50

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
		if err := b.linkRigs(ctx, *targets); err != nil {
			return err
		}
		if *profile != "" {
			return b.profile(ctx, (*targets)[0], *cases, *profile)
		}
		return b.speed(ctx, *targets, *runs, *cases)
	}
}

func (b *bench) profile(ctx context.Context, t target, cases int, path string) error {
	s, err := b.runRig(ctx, t, rig.Order{Mode: rig.Profile, Job: t.job(cases), Path: path})
	if err == nil {
		b.printf("%s: %d cases at %.0f a second. Read the profile with `go tool pprof -top %s`.\n", t.kind, s.Cases, s.rate(), path)
	}
	return err
}

// round gives each contender one run. Taking turns spreads the machine's moods over them all.
func (b *bench) round(ctx context.Context, t target, cases int) (s [len(contenders)]sample, err error) {
	if s[byXcheck], err = t.check(ctx, cases); err != nil {
		return s, err
	}
	if s[byFastCheck], err = t.fastCheck(ctx, cases, s[byXcheck].meanSize()); err != nil {
		return s, err
	}
	trips := rig.Order{Mode: rig.RoundTrip, Job: t.job(max(cases/roundTripShare, 1)), Path: inProject("js/bench/round-trip.mjs")}
	if s[byRoundTrip], err = b.runRig(ctx, t, trips); err != nil {
		return s, err
	}
	s[byModel], err = b.runRig(ctx, t, rig.Order{Mode: rig.ModelAlone, Job: t.job(cases)})
	return s, err
}

// race prints a target's rows, and returns xcheck's speed as a multiple of each contender's.
func (b *bench) race(ctx context.Context, t target, runs, cases int) (ratios [len(contenders)]float64, err error) {
	var rates [len(contenders)][]float64
	var last [len(contenders)]sample
	for range runs {
		if last, err = b.round(ctx, t, cases); err != nil {
			return ratios, err
		}
		for i, s := range last {
			rates[i] = append(rates[i], s.rate())
		}
	}
	for i, name := range contenders {
		ratios[i] = median(rates[byXcheck]) / median(rates[i])
		b.printf("%-8s %-16s %10.0f %10.0f %10.0f %10.2f %12.2f\n",
			t.kind, name, median(rates[i]), slices.Min(rates[i]), slices.Max(rates[i]), last[i].meanSize(), ratios[i])
	}
	b.printf("\n")
	return ratios, nil
}

func (b *bench) speed(ctx context.Context, targets []target, runs, cases int) error {
	b.printf("Cases a second. Runs: %d, of %d cases each.\n\n", runs, cases)
	b.printf("%-8s %-16s %10s %10s %10s %10s %12s\n", "target", "contender", "median", "slowest", "fastest", "input size", "xcheck/this")
	ratios, product := map[string][len(contenders)]float64{}, 1.0
	for _, t := range targets {
		row, err := b.race(ctx, t, runs, cases)
		if err != nil {
			return err
		}
		ratios[t.kind] = row
		product *= row[byFastCheck]
	}
	for _, kind := range []string{"array", "scalars"} {
		if row, ok := ratios[kind]; ok {
			b.atLeast(kind+", against fast-check", row[byFastCheck], 1)
		}
	}
	if row, ok := ratios["array"]; ok {
		b.atLeast("array, against the JSON round trip", row[byRoundTrip], 30)
	}
	if mean := math.Pow(product, 1/float64(len(targets))); len(targets) == len(allTargets) {
		b.atLeast("geometric mean, against fast-check", mean, 0.7)
	} else {
		b.printf("Geometric mean of only these targets, against fast-check: %.3g times\n", mean)
	}
	return nil
}
