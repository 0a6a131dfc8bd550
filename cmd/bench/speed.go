package main

import (
	"context"
	"errors"
	"flag"
	"math"
)

// The goals, as multiples of fast-check's cases in a second of processor time.
const eachGoal, meanGoal = 2, 2.5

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

func (b *bench) speed(ctx context.Context, targets []target, runs, cases int) error {
	b.printf("Cases in a second of processor time, and their mean size. Runs: %d, of %d cases each.\n\n", runs, cases)
	b.printf("%-8s %10s %10s %8s %8s\n", "target", "xcheck", "fast-check", "size", "size")
	var ratios []float64
	for _, t := range targets {
		own, other, err := b.race(ctx, t, runs, cases)
		if err != nil {
			return err
		}
		b.printf("%-8s %10.0f %10.0f %8.2f %8.2f\n", t.kind, own.Rate, other.Rate, own.Size, other.Size)
		ratios = append(ratios, own.Rate/other.Rate)
	}
	b.printf("\n")
	product := 1.0
	for i, t := range targets {
		b.atLeast(t.kind+", against fast-check", ratios[i], eachGoal)
		product *= ratios[i]
	}
	if len(targets) == len(allTargets) {
		b.atLeast("geometric mean, against fast-check", math.Pow(product, 1/float64(len(targets))), meanGoal)
	}
	return nil
}

// race returns the medians of xcheck and of fast-check. They take turns, which spreads the machine's moods over both.
func (b *bench) race(ctx context.Context, t target, runs, cases int) (own, other sample, err error) {
	own.Size, err = t.check(ctx, cases) // a report does not give it
	if err == nil {
		_, err = b.command(ctx, t, 1) // links the binary
	}
	if err != nil {
		return own, other, err
	}
	ownRates, otherRates := make([]float64, runs), make([]float64, runs)
	for i := range runs {
		if ownRates[i], err = b.command(ctx, t, cases); err != nil {
			return own, other, err
		}
		if other, err = t.fastCheck(ctx, cases, own.Size); err != nil {
			return own, other, err
		}
		otherRates[i] = other.Rate
	}
	own.Rate, other.Rate = median(ownRates), median(otherRates)
	return own, other, nil
}
