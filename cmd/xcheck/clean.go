package main

import (
	"context"
	"fmt"

	"xcheck/driver/host/cache"
)

type cleanCommand struct{}

func (cleanCommand) Help() string {
	return "Saved findings are kept, since they cannot be made again. So is Go's own build cache."
}

func (cleanCommand) Run(context.Context) error {
	freed, err := cache.Clean()
	if err == nil {
		fmt.Printf("Freed %s in %s.\n", megabytes(freed), cache.Root())
	}
	return err
}

func megabytes(bytes int64) string { return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20)) }
