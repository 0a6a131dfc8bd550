package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"xcheck/codegen/workflow/builder"
	"xcheck/driver/host/toolchain"
)

const (
	unchangedRuns = 3
	// toolTimeout limits each start of Dafny on both sides.
	toolTimeout = 5 * time.Minute
)

func buildCommand(flags *flag.FlagSet) func(context.Context, *bench) error {
	jobs := countFlag(flags, "jobs", runtime.GOMAXPROCS(0), "processes at once for xcheck")
	return func(ctx context.Context, b *bench) error {
		if flags.NArg() != 1 {
			return errors.New("build takes its flags, and then one directory of LemmaScript sources")
		}
		forXcheck, byHand := filepath.Join(b.scratch, "together"), filepath.Join(b.scratch, "by-hand")
		for _, dir := range []string{forXcheck, byHand} {
			if err := os.CopyFS(dir, os.DirFS(flags.Arg(0))); err != nil {
				return fmt.Errorf("copying %s: %w", flags.Arg(0), err)
			}
		}
		if err := b.linkXcheck(ctx); err != nil {
			return err
		}
		// Outside the copy, which may hold a harness already.
		args := []string{"build", ".", "--harness", b.harness(), "--jobs", fmt.Sprint(*jobs), "--verify-timeout", fmt.Sprint(toolTimeout.Milliseconds())}
		var summary builder.Summary
		cold, err := b.xcheck(ctx, forXcheck, &summary, args...)
		if err != nil {
			return err
		}
		failed := 0
		for _, source := range summary.Sources {
			if source.Status == builder.Failed {
				failed++
			}
		}
		if failed == len(summary.Sources) {
			return fmt.Errorf("no source in %s builds; `xcheck build` says why", flags.Arg(0))
		}
		b.printf("Sources: %d, of which %d failed. Jobs: %d.\n", len(summary.Sources), failed, *jobs)
		again := make([]float64, unchangedRuns)
		for i := range again {
			if again[i], err = b.xcheck(ctx, forXcheck, new(builder.Summary), args...); err != nil {
				return err
			}
		}
		serial, err := b.oneByOne(ctx, byHand, summary.Sources)
		if err != nil {
			return err
		}
		b.atMost(fmt.Sprintf("cold build, %.1f s against %.1f s one by one", cold, serial), cold/serial, 1.5)
		b.atMost(fmt.Sprintf("build with nothing changed, %.3f s against cold", median(again)), median(again)/cold, 0.02)
		return nil
	}
}

// oneByOne returns the seconds that lsc and Dafny take on the sources, one start after another.
// A tool's refusal of a source is printed, and its time counts.
func (b *bench) oneByOne(ctx context.Context, dir string, sources []builder.Source) (seconds float64, err error) {
	lsc, lscErr := toolchain.Lsc(ctx, dir)
	dafny, dafnyErr := toolchain.Dafny(ctx)
	solver, solverErr := toolchain.Z3(ctx)
	err = errors.Join(lscErr, dafnyErr, solverErr)
	if err != nil {
		return 0, err
	}
	for _, source := range sources {
		timed := func(tool *toolchain.Tool, args ...string) float64 {
			limited, cancel := context.WithTimeout(ctx, toolTimeout)
			defer cancel()
			cmd, started := tool.Command(limited, args...), time.Now()
			cmd.Dir = dir
			err := cmd.Run()
			if err != nil && ctx.Err() == nil {
				b.printf("%s %s failed on %s: %v\n", tool.Name, args[0], source.Source, err)
			}
			return time.Since(started).Seconds()
		}
		path := filepath.Join(dir, source.Source)
		model := strings.TrimSuffix(path, filepath.Ext(path)) + ".dfy"
		if _, err := os.Stat(model); err != nil {
			timed(lsc, "gen", "--backend=dafny", path) // no part of the goal's baseline
		}
		seconds += timed(lsc, "info", "--typed", path)
		text, err := os.ReadFile(model)
		if err != nil {
			continue // lsc has refused the source
		}
		common := []string{model, "--allow-warnings", "--solver-path", solver.Path}
		if bytes.Contains(text, []byte("Std.")) {
			common = append(common, "--standard-libraries")
		}
		seconds += timed(dafny, append([]string{"verify"}, common...)...)
		seconds += timed(dafny, append([]string{"translate", "go", "--no-verify"}, common...)...)
	}
	return seconds, ctx.Err()
}
