package main

import (
	"context"
	"fmt"
	"os"

	"xcheck/templates/ci"
)

// maxRecipeShards is the most jobs that a GitHub matrix may have.
const maxRecipeShards = 256

type recipeCommand struct {
	Scheduler string   `arg:"" enum:"github,kubernetes" help:"github or kubernetes."`
	Shards    positive `default:"4" placeholder:"N" help:"How many machines share the run (default 4)."`
}

func (*recipeCommand) Help() string {
	return `Examples:

	xcheck recipe github > .github/workflows/xcheck.yaml
	xcheck recipe kubernetes --shards 16 > xcheck-job.yaml`
}

func (c *recipeCommand) Run(context.Context) error {
	if c.Shards > maxRecipeShards {
		return fmt.Errorf("a recipe has at most %d shards", maxRecipeShards)
	}
	return ci.Write(os.Stdout, c.Scheduler, int(c.Shards))
}
