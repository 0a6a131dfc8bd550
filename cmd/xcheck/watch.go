package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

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
	return `On each save, gives a provisional answer on the functions that have changed, checks them, and then proves the model. The harness stays current. Stop it with Ctrl-C.

Example:

	xcheck watch --regen`
}

func (c *watchCommand) Run(ctx context.Context) error {
	if c.Check.Replay != "" {
		return errors.New("watch takes no --replay")
	}
	style := render.StyleFor(os.Stdout, c.Details)
	style.NamesPassing = true
	o := watch.Options{
		Regen: c.Regen,
		Settings: func() (builder.Options, schedule.Options, error) {
			run, err := c.Check.options(c.Common, nil)
			return c.Build.options(c.Common, c.Paths, run.Config), run, err
		},
		Started:  func() { fmt.Printf("Checking at %s. Ctrl-C stops watching.\n\n", time.Now().Format(time.TimeOnly)) },
		Foreseen: func(news render.Provisional) { _ = news.Write(os.Stdout, style) },
		Checked:  func(result *report.Run) { _ = render.Targets(os.Stdout, result, style) },
		Ended: func(built builder.Summary, all *report.Run) {
			closing := style
			for _, source := range built.Sources {
				// The targets have told of the rest.
				if rest := (builder.Source{Source: source.Source, Unproved: source.Unproved}); rest.FailsBuild() {
					printSource(builder.Failed, rest, c.Common.harness())
					closing.HasFailed = true
				}
			}
			_ = render.Closing(os.Stdout, all, closing)
			fmt.Println()
		},
		Failed: func(err error) {
			complain(err)
			fmt.Print("FAILED  The round could not be completed.\n\n")
		},
	}
	if c.Common.JSON {
		o.Started, o.Foreseen, o.Failed = func() {}, nil, complain
		o.Checked = func(result *report.Run) { _ = report.Encode(os.Stdout, result) }
		o.Ended = func(built builder.Summary, _ *report.Run) { _ = report.Encode(os.Stdout, built) }
	}
	return withCache(ctx, func() error { return watch.Run(ctx, o) })
}
