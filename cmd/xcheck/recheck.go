package main

import (
	"context"
	"os"

	"xcheck/codegen/workflow/recheck"
	"xcheck/driver/data/report"
	"xcheck/driver/host/render"
)

type recheckCommand struct {
	Record string `arg:"" help:"What run --record or prove --record wrote."`

	Rerun bool     `help:"Repeat the checks, and compare their verdicts with the record's."`
	Jobs  positive `short:"j" placeholder:"N" help:"Processes at once (default one a core)."`
	JSON  bool     `help:"Print JSON in place of text."`
}

func (*recheckCommand) Help() string {
	return `Names each file that differs from the record, and exits 1 if any does. A saved verdict is a claim: only --rerun confirms it. That executes the checked code and the harness with your rights.

Examples:

	xcheck recheck evidence.json
	xcheck recheck evidence.json --rerun`
}

func (c *recheckCommand) Run(ctx context.Context) error {
	bar := render.NewProgress(os.Stderr, "done", 0)
	work := func() error {
		outcome, err := recheck.Run(ctx, recheck.Options{
			Record: c.Record, Rerun: c.Rerun, Jobs: commonFlags{Jobs: c.Jobs}.jobs(), Version: version, Progress: bar,
		})
		bar.Close()
		if err == nil {
			err = show(c.JSON, outcome, outcome.Lines())
		}
		if err != nil {
			return err
		}
		return exitCode(min(len(outcome.Differences), report.ExitIssue))
	}
	if c.Rerun {
		return withCache(ctx, work)
	}
	return work()
}
