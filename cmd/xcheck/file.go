package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"xcheck/codegen/workflow/oneshot"
	"xcheck/driver/data/report"
	"xcheck/driver/host/render"
)

type fileCommand struct {
	Source string `arg:"" optional:"" placeholder:"FILE.ts" help:"The source. A replay may leave it out."`

	Common commonFlags `embed:""`
	Build  buildFlags  `embed:"" group:"Building"`
	Check  checkFlags  `embed:"" group:"Checking"`
	Output outputFlags `embed:"" group:"Reporting"`
}

func (*fileCommand) Help() string {
	return `Takes the flags of lemmascript-crosscheck and prints its report. Like it, checks only exported functions by default, and counts input-domain as an issue.

Examples:

	xcheck src/billing.ts --only total --checks contract,differential
	xcheck src/billing.ts --runtime dist/index.js --entry total=t
	xcheck --replay 4af699dcda`
}

func (c *fileCommand) Run(ctx context.Context) error {
	if c.Source == "" && c.Check.Replay == "" {
		return errors.New("name a source or a command; `xcheck --help` lists them")
	}
	if _, err := os.Stat(c.Source); err != nil && c.Source != "" && filepath.Ext(c.Source) == "" {
		return fmt.Errorf("%q is neither a command nor a file; `xcheck --help` lists the commands", c.Source)
	}
	run, err := c.Check.options(c.Common, nil)
	if err = cmp.Or(err, c.Output.check()); err != nil {
		return err
	}
	run.Harness, run.Coverage = c.Common.Harness, true // beside a build, it costs next to nothing
	o := oneshot.Options{Source: c.Source, Build: c.Build.options(c.Common, nil, run.Config), Run: run}
	if o.Run.Replay, err = c.Check.replayCases(); err != nil {
		return c.publish(oneshot.Failure(o, "replay "+c.Check.Replay, err), nil)
	}
	return withCache(ctx, func() error {
		bar := render.NewProgress(os.Stderr, "targets", 0)
		o.Run.Progress = bar
		bar.Activity("building")
		result, err := oneshot.Check(ctx, o)
		bar.Close()
		return c.publish(result, err)
	})
}

func (c *fileCommand) publish(result *report.Run, err error) error {
	if result == nil {
		return err
	}
	c.Output.namesPassing = true // as lemmascript-crosscheck does
	return c.Output.publish(result, jsonIf(c.Common.JSON, result.Reports[0]), err)
}
