package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/host/cache"
	"xcheck/driver/host/toolchain"
)

type doctorCommand struct {
	Install bool `help:"Fetch Go into the user cache if no usable one is found."`
	JSON    bool `help:"Print JSON in place of text."`
}

func (*doctorCommand) Help() string {
	return "Exits 2 if a tool is missing or unusable. Running a checked-in harness needs only Go and Node."
}

// diagnosis is the state of one tool.
type diagnosis struct {
	Tool     string `json:"tool"`
	NeededBy string `json:"neededBy"`
	Version  string `json:"version,omitempty"`
	Path     string `json:"path,omitempty"`
	report.Obstacle
}

func (c *doctorCommand) Run(ctx context.Context) error {
	return withCache(ctx, func() error {
		_, missing := toolchain.Go(ctx)
		if missing != nil && c.Install {
			fmt.Fprintf(os.Stderr, "Fetching Go %s.\n", toolchain.GoVersion)
			if err := toolchain.InstallGo(ctx); err != nil {
				return err
			}
		}
		tools, err := diagnose(ctx)
		if err != nil {
			return err
		}
		if c.JSON {
			err = report.Encode(os.Stdout, map[string]any{"version": version, "tools": tools, "cache": cache.Root()})
		} else {
			printDiagnoses(tools)
		}
		for _, d := range tools {
			if d.Reason != "" {
				return cmp.Or(err, error(exitCode(report.ExitNotChecked)))
			}
		}
		return err
	})
}

func diagnose(ctx context.Context) ([]diagnosis, error) {
	var tools []diagnosis
	for _, need := range []struct {
		tool, by string
		find     func(context.Context) (*toolchain.Tool, error)
	}{
		{"Go", "run", toolchain.Go},
		{"Node", "run", toolchain.Node},
		{"Dafny", "build", toolchain.Dafny},
		{"Z3", "build", toolchain.Z3},
		{"TypeScript", "build", toolchain.TypeScript},
		{"lsc", "build", func(ctx context.Context) (*toolchain.Tool, error) { return toolchain.Lsc(ctx, ".") }},
	} {
		d := diagnosis{Tool: need.tool, NeededBy: need.by}
		tool, err := need.find(ctx)
		obstacle, ok := errors.AsType[*report.Obstacle](err)
		if ok {
			d.Obstacle = *obstacle
		} else if err != nil {
			return nil, err
		} else {
			d.Version, d.Path = tool.Version, cmp.Or(tool.Entry, tool.Path)
		}
		tools = append(tools, d)
	}
	return tools, nil
}

func printDiagnoses(tools []diagnosis) {
	const row = "%-10s %-9s %s\n"
	for _, d := range tools {
		if d.Reason == "" {
			fmt.Printf(row, d.Tool, d.Version, jsvalue.Printable(d.Path))
			continue
		}
		fmt.Printf(row, d.Tool, "UNUSABLE", "needed by `xcheck "+d.NeededBy+"`")
		printLines(os.Stdout, "           ", d.Reason, d.NextStep)
	}
	fmt.Printf("\nThe cache in %s holds %s, and is kept under %d GiB.\n", jsvalue.Printable(cache.Root()), megabytes(cache.Size()), cache.Limit>>30)
}
