package main

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"xcheck/templates/ci"
)

// maxRecipeShards is the most jobs that a GitHub matrix may have.
const maxRecipeShards = 256

type recipeCommand struct {
	Scheduler string   `arg:"" enum:"github,kubernetes" help:"github or kubernetes."`
	Shards    positive `placeholder:"N" help:"How many machines share the run (default 1 for github, and 4 for kubernetes)."`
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
	return ci.Write(os.Stdout, c.Scheduler, cmp.Or(int(c.Shards), map[string]int{"github": 1, "kubernetes": 4}[c.Scheduler]))
}
