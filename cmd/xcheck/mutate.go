package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"xcheck/codegen/workflow/mutate"
	"xcheck/driver/data/report"
	"xcheck/driver/host/output"
	"xcheck/driver/host/render"
)

type mutateCommand struct {
	Paths []string `arg:"" optional:"" name:"path" sep:"none" help:"Only these sources, or those in these directories."`

	Common     commonFlags `embed:""`
	Cases      positive    `placeholder:"N" help:"Inputs for each function (default 10000)."`
	Seed       *integer    `placeholder:"N" help:"Seed of the search (default 17)."`
	MaxInt     bound       `placeholder:"N" help:"Draw no number beyond ±N."`
	AllowStale *bool       `help:"Use a model that is behind its source."`
	Config     string      `placeholder:"FILE" help:"Settings (default xcheck.toml, if there is one)."`
	MinScore   *float64    `placeholder:"PERCENT" help:"Exit 1 if a smaller share of the mutants is caught, and 2 if a function is NOT CHECKED."`
	Details    bool        `help:"Show every mutant."`
	Stryker    reportFile  `placeholder:"FILE" help:"Write a report that Stryker's viewer opens."`
}

func (*mutateCommand) Help() string {
	return `Plants faults in the sources, and shows which ones the ensures clauses catch, which only the model catches, and which survive.

Examples:

	xcheck mutate src/billing.ts --only total --details
	xcheck mutate --min-score 85 --stryker mutants.json`
}

func (c *mutateCommand) Run(ctx context.Context) error {
	least := given(c.MinScore)
	if !(0 <= least && least <= 100) {
		return errors.New("--min-score takes a percentage from 0 to 100")
	}
	o, err := checkFlags{Cases: c.Cases, Seed: c.Seed, MaxInt: c.MaxInt, AllowStale: c.AllowStale, Config: c.Config}.options(c.Common, c.Paths)
	if err = cmp.Or(err, c.Stryker.check(output.Stryker)); err != nil {
		return err
	}
	return withCache(ctx, func() error {
		bar := render.NewProgress(os.Stderr, "targets", 0)
		o.Progress = bar
		result, err := mutate.Run(ctx, o)
		bar.Close()
		if err != nil {
			return err
		}
		err = c.Stryker.write(output.Stryker, result.WriteStryker)
		if c.Common.JSON {
			err = errors.Join(err, report.Encode(os.Stdout, result))
		} else {
			printLines(os.Stdout, "", result.Lines(c.Details)...)
		}
		switch {
		case err == nil && result.Distrusted:
			return exitCode(report.ExitNotChecked)
		case err != nil || c.MinScore == nil:
			return err
		case slices.ContainsFunc(result.Results, func(r *mutate.Result) bool {
			return r.Reason != "" && o.Config.Waiver(r.Source, r.Target, r.ReasonCode) == ""
		}):
			return exitCode(report.ExitNotChecked)
		case result.Score() < *c.MinScore:
			fmt.Fprintf(os.Stderr, "xcheck: the score is below %v%%\n", *c.MinScore)
			return exitCode(report.ExitIssue)
		}
		return nil
	})
}
