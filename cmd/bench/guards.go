package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"

	"xcheck/driver/host/toolchain"
	"xcheck/internal/checkout"
)

func guardsCommand(flags *flag.FlagSet) func(context.Context, *bench) error {
	calls := countFlag(flags, "calls", 20_000, "calls in each timed round")
	return func(ctx context.Context, b *bench) error {
		bundle, err := b.bundleGuards(ctx)
		if err != nil {
			return err
		}
		node, err := toolchain.Node(ctx)
		if err != nil {
			return err
		}
		cmd := toolchain.Supervise(ctx, node.Path, checkout.Path("js/bench/guards.mjs"), bundle, fmt.Sprint(*calls))
		cmd.Stderr = os.Stderr
		output, err := cmd.Output()
		if err != nil {
			return fmt.Errorf("the comparison with zod, which `make tools` installs, failed: %w", err)
		}
		var shapes []struct {
			Shape      string
			Guard, Zod float64 // nanoseconds a call
		}
		err = json.Unmarshal(output, &shapes)
		for _, s := range shapes {
			b.atLeast(fmt.Sprintf("%s, %.0f ns a call against zod's %.0f ns", s.Shape, s.Guard, s.Zod), s.Zod/s.Guard, 2)
		}
		return err
	}
}

// bundleGuards writes the guards of testdata/guards, and returns them as one JavaScript module.
func (b *bench) bundleGuards(ctx context.Context) (string, error) {
	dir, err := b.prepareProject(ctx, "cmd/bench/testdata/guards")
	if err != nil {
		return "", err
	}
	for _, args := range [][]string{{"build", "shapes.ts", "--model", "shapes.dfy", "--no-verify"}, {"guard", "--out", "out", "--no-verify"}} {
		cmd := toolchain.Supervise(ctx, b.xcheckPath(), args...)
		cmd.Dir = dir
		output, err := cmd.CombinedOutput()
		if err != nil {
			return "", fmt.Errorf("xcheck %s: %w\n%s", args[0], err, output)
		}
	}
	bundle := filepath.Join(dir, "guards.mjs")
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{filepath.Join(dir, "out/shapes.guard.ts")}, Outfile: bundle, Bundle: true, Format: api.FormatESModule, Write: true,
	})
	if len(result.Errors) > 0 {
		return "", fmt.Errorf("the guards do not bundle: %s", result.Errors[0].Text)
	}
	return bundle, nil
}
