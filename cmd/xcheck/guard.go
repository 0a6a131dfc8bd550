package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"xcheck/codegen/workflow/guard"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/host/config"
	"xcheck/driver/host/schedule"
)

type guardCommand struct {
	Paths []string `arg:"" optional:"" name:"path" sep:"none" help:"Only these sources, or those in these directories."`

	Out        string   `placeholder:"DIR" help:"The folder for the guards (default the one that xcheck.toml names)."`
	Ensures    bool     `help:"Check results and ensures clauses too, as a test might."`
	Check      bool     `help:"Write nothing, and exit 1 if the guards are out of date."`
	Compare    bool     `help:"Then test that each guard accepts exactly what the compiled model accepts."`
	Cases      positive `placeholder:"N" help:"Inputs for each half of that test (default 10000)."`
	AllowStale *bool    `help:"Guard by a model that is behind its source."`
	NoVerify   *bool    `help:"Guard by a model that Dafny has not proved here."`
	Harness    string   `placeholder:"DIR" help:"The harness (default xcheck-harness)."`
	Config     string   `placeholder:"FILE" help:"Waivers (default xcheck.toml, if there is one)."`
	JSON       bool     `help:"Print JSON in place of text."`
}

func (*guardCommand) Help() string {
	return `Writes for each source a module with the same exports, whose functions throw a ContractError on arguments that the proof does not cover. Exits 2 if a clause cannot be checked or a model is not proved, unless that is waived.

Examples:

	xcheck guard --out guards
	xcheck guard --out guards --check`
}

func (c *guardCommand) Run(ctx context.Context) error {
	settings, err := loadConfig(c.Config)
	if err != nil {
		return err
	}
	if c.Out = cmp.Or(c.Out, settings.Guards); c.Out == "" {
		return errors.New(`name the folder for the guards with --out, or with guards = "FOLDER" in xcheck.toml`)
	}
	selection := schedule.Options{Harness: c.Harness, Paths: c.Paths, Config: settings, Scope: schedule.All}
	selection.Flags = config.Options{Cases: int(c.Cases), AllowStale: c.AllowStale, NoVerify: c.NoVerify}
	return withCache(ctx, func() error {
		summary, err := guard.Run(ctx, guard.Options{Select: selection, Out: c.Out, Ensures: c.Ensures, Check: c.Check})
		if err == nil && c.Compare && summary.Differences == nil {
			err = summary.Compare(ctx, selection)
		}
		if err != nil {
			return err
		}
		if c.JSON {
			err = report.Encode(os.Stdout, summary)
		} else {
			printGuards(summary, c.Out, c.Check)
		}
		return cmp.Or(err, error(exitCode(summary.ExitCode())))
	})
}

func printGuards(summary *guard.Summary, folder string, isCheck bool) {
	const indent = "          "
	for _, source := range summary.Sources {
		switch {
		case source.Obstacle != nil:
			fmt.Printf("%-9s %s\n", "failed", jsvalue.Printable(source.Source))
			printLines(os.Stdout, indent, source.Obstacle.Reason, source.Obstacle.NextStep)
		case source.Module != "":
			fmt.Printf("%-9s %s in %s\n", "guarded", jsvalue.Printable(source.Source), jsvalue.Printable(source.Module))
		}
		for _, f := range source.Functions {
			for _, gap := range f.Gaps {
				if gap.Waiver != "" {
					gap.NextStep = "Waived: " + gap.Waiver
				}
				place := f.Target
				if f.Line > 0 {
					place += fmt.Sprint(", line ", f.Line)
				}
				printLines(os.Stdout, indent, place+": "+gap.Reason, gap.NextStep)
			}
		}
	}
	for _, a := range summary.Agreement {
		switch {
		case a.Obstacle != nil:
			printLines(os.Stdout, "", fmt.Sprintf("%-9s %s: %s", "untested", a.Target, a.Obstacle.Reason))
		case a.Differences == nil:
			printLines(os.Stdout, "", fmt.Sprintf("%-9s %s, on %d inputs", "agrees", a.Target, a.Cases))
		}
		for _, d := range a.Differences {
			verdict := map[bool]string{true: "the guard refuses what the model accepts", false: "the guard accepts what the model refuses"}[d.ModelAccepts]
			printLines(os.Stdout, "", fmt.Sprintf("%-9s %s: %s (%s): %.400s", "differs", a.Target, verdict, d.Severity, d.Call))
		}
	}
	if isCheck {
		printDifferences(summary.Differences, folder, "run the command without --check")
	}
}
