package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/host/render"
	"xcheck/driver/host/schedule"
)

type acceptCommand struct {
	Paths []string `arg:"" optional:"" name:"path" sep:"none" help:"Only these sources, or those in these directories."`

	Reason string      `required:"" placeholder:"TEXT" help:"Why the findings are accepted. Every report shows it."`
	Common commonFlags `embed:""`
	Check  checkFlags  `embed:"" group:"Checking"`
}

func (*acceptCommand) Help() string {
	return `Runs as "xcheck run" does, and adds each finding that fails the run to xcheck.toml. It exits as the next run will.

Example:

	xcheck accept --reason "Known when we adopted xcheck."`
}

// maxAcceptRounds ends the rounds, of which there are several because one finding may hide another.
const maxAcceptRounds = 10

func (c *acceptCommand) Run(ctx context.Context) error {
	if strings.TrimSpace(c.Reason) == "" {
		return errors.New("--reason must say why the findings are accepted")
	}
	if c.Check.Replay != "" {
		return errors.New("accept does not take --replay; select the finding's target with --only")
	}
	return withCache(ctx, func() error {
		for round := 0; ; round++ {
			o, err := c.Check.options(c.Common, c.Paths) // with the tables of the round before
			if err != nil {
				return err
			}
			o.Changed = true
			result, err := runWithProgress(ctx, o)
			if result == nil {
				return err
			}
			var added []string
			if err == nil && ctx.Err() == nil && round < maxAcceptRounds {
				added, err = o.Config.Accept(result, c.Reason)
			}
			if err != nil || added == nil {
				return outputFlags{}.publish(result, jsonIf(c.Common.JSON, result), err)
			}
			for _, line := range added {
				fmt.Fprintln(os.Stderr, "accepted ", jsvalue.Printable(line))
			}
		}
	})
}

func runWithProgress(ctx context.Context, o schedule.Options) (*report.Run, error) {
	bar := render.NewProgress(os.Stderr, "targets", 0)
	defer bar.Close()
	o.Progress = bar
	plan, err := schedule.Prepare(ctx, o)
	if err != nil {
		return nil, err
	}
	return plan.Run(ctx)
}
