package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"xcheck/codegen/workflow/builder"
	"xcheck/codegen/workflow/watch"
	"xcheck/driver/data/report"
	"xcheck/driver/host/render"
	"xcheck/driver/host/schedule"
)

type watchCommand struct {
	Paths []string `arg:"" optional:"" name:"path" sep:"none" help:"What to build, as for xcheck build."`

	Common  commonFlags `embed:""`
	Regen   bool        `help:"Run lsc regen on a source that has changed, which rewrites its .dfy."`
	Details bool        `help:"Show every target and finding in full."`
	Build   buildFlags  `embed:"" group:"Building"`
	Check   checkFlags  `embed:"" group:"Checking"`
}

func (*watchCommand) Help() string {
	return `On each save, checks the functions that have changed and then proves the model. The harness stays current. Stop it with Ctrl-C.

Example:

	xcheck watch --regen`
}

func (c *watchCommand) Run(ctx context.Context) error {
	if c.Check.Replay != "" {
		return errors.New("watch takes no --replay")
	}
	o := watch.Options{
		Regen: c.Regen, Failed: complain,
		Settings: func() (builder.Options, schedule.Options, error) {
			run, err := c.Check.options(c.Common, nil)
			return c.Build.options(c.Common, c.Paths, run.Config), run, err
		},
		Checked: func(result *report.Run) {
			_ = render.Text(os.Stdout, result, render.StyleFor(os.Stdout, c.Details))
			fmt.Println()
		},
		Proved: func(summary builder.Summary) { printBuilt(summary, c.Common.harness()) },
		Idle: func(reused int) {
			if reused > 0 {
				fmt.Printf("Targets that passed and have not changed: %d. ", reused)
			}
			fmt.Print("Watching for changes.\n\n")
		},
	}
	if c.Common.JSON {
		o.Checked = func(result *report.Run) { _ = report.Encode(os.Stdout, result) }
		o.Proved = func(summary builder.Summary) { _ = report.Encode(os.Stdout, summary) }
		o.Idle = func(int) {}
	}
	return withCache(ctx, func() error { return watch.Run(ctx, o) })
}
