package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"github.com/alecthomas/kong"

	"xcheck/driver/host/merge"
	"xcheck/driver/host/output"
	"xcheck/driver/host/record"
	"xcheck/driver/host/render"
	"xcheck/driver/host/schedule"
)

type runCommand struct {
	Paths []string `arg:"" optional:"" name:"path" sep:"none" help:"Only these sources, or those in these directories."`

	Common   commonFlags `embed:""`
	Shard    merge.Share `placeholder:"I/N" help:"Check share I of N, counted from 0."`
	Changed  bool        `help:"Reuse the verdict of each target whose model, code, settings and tools are as they were."`
	Coverage bool        `help:"Measure which lines of the JavaScript the cases reach. --details, --html and --lcov imply it."`
	Record   reportFile  `placeholder:"FILE" help:"Write an evidence record, as an in-toto Statement."`
	Check    checkFlags  `embed:"" group:"Checking"`
	Output   outputFlags `embed:"" group:"Reporting"`
}

func (*runCommand) Help() string {
	return `Needs only Go and Node. It executes the checked code and the harness with your rights.

Examples:

	xcheck run --domain safe
	xcheck run src/billing.ts --only total --time 1m
	xcheck run --corpus xcheck-corpus --sarif xcheck.sarif
	xcheck run --shard 0/3 --json > shard-0.json
	xcheck run --replay report.json`
}

// usualFlags are those of `run` that most people need.
var usualFlags = []string{"only", "changed", "details", "fail-on", "domain", "cases", "runtime", "replay"}

// leadWithUsualFlags orders the help of `run`, which shows the flags without a group first.
func leadWithUsualFlags(parser *kong.Kong) error {
	run := parser.Model.Children[slices.IndexFunc(parser.Model.Children, func(command *kong.Node) bool { return command.Name == "run" })]
	others := &kong.Group{Key: "Running", Title: "Running"}
	for _, flag := range run.Flags {
		flag.Group = cmp.Or(flag.Group, others)
		if slices.Contains(usualFlags, flag.Name) {
			flag.Group = nil
		}
	}
	return nil
}

func (c *runCommand) Run(ctx context.Context) error {
	o, err := c.Check.options(c.Common, c.Paths)
	if err = cmp.Or(err, c.Output.check(c.Record), c.Record.check(output.Record)); err != nil {
		return err
	}
	if c.Record != "" && c.Check.Replay != "" {
		return errors.New("--record cannot be combined with --replay")
	}
	o.Coverage = c.Coverage || c.Output.showsCoverage()
	c.Output.Details = c.Output.Details || c.Check.Replay != "" // its findings were asked for by name
	if o.Replay, err = c.Check.replayCases(); err != nil {
		return err
	}
	return withCache(ctx, func() error {
		bar := render.NewProgress(os.Stderr, "targets", 0)
		defer bar.Close()
		o.Shard, o.Progress = c.Shard, bar
		o.Changed = c.Changed && c.Record == "" // a record claims that its checks ran
		plan, err := schedule.Prepare(ctx, o)
		if err != nil {
			return err
		}
		result, err := plan.Run(ctx)
		bar.Close()
		err = errors.Join(err, writeRecord(c.Record, func() (*record.Statement, error) { return record.OfRun(ctx, version, plan, result) }))
		return c.Output.publish(result, jsonIf(c.Common.JSON, result), err)
	})
}
