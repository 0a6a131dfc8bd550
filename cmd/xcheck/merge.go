package main

import (
	"context"

	"xcheck/driver/host/merge"
)

type mergeCommand struct {
	Reports []string `arg:"" name:"report" sep:"none" help:"What each shard printed with --json."`

	JSON   bool        `help:"Print JSON in place of text."`
	Output outputFlags `embed:"" group:"Reporting"`
}

func (*mergeCommand) Help() string {
	return `Gives the reports and exit status that one machine would have. A missing, repeated or mismatched shard is an error.

Example:

	xcheck merge shard-*.json --html report.html`
}

func (c *mergeCommand) Run(context.Context) error {
	if err := c.Output.check(); err != nil {
		return err
	}
	result, err := merge.Files(c.Reports)
	if err != nil {
		return err
	}
	return c.Output.publish(result, jsonIf(c.JSON, result), nil)
}
