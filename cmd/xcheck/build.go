package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"xcheck/codegen/workflow/builder"
	"xcheck/codegen/workflow/guard"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/host/config"
	"xcheck/driver/host/render"
	"xcheck/driver/host/schedule"
	"xcheck/driver/host/stored"
)

type buildCommand struct {
	Paths []string `arg:"" optional:"" name:"path" sep:"none" help:"Sources, directories or LemmaScript-files.txt lists (default every marked source of the project, and all that the harness has)."`

	Common commonFlags `embed:""`
	Check  bool        `help:"Write nothing, and exit 1 if a build would change the harness or has proofs to do."`
	Config string      `placeholder:"FILE" help:"Settings and waivers (default xcheck.toml, if there is one)."`
	Build  buildFlags  `embed:"" group:"Building"`
	Entry  entries     `group:"Building" placeholder:"A=B" help:"With --model, pair its function A with the export B. Repeatable."`
}

func (*buildCommand) Help() string {
	return `Exits 2 if a source fails to verify or compile. The others are still built.

Examples:

	xcheck build src
	xcheck build --check
	xcheck build impl.ts --model spec.dfy --entry Total=total`
}

func (c *buildCommand) Run(ctx context.Context) error {
	if len(c.Entry.exports) > 0 && c.Build.Model == "" {
		return errors.New("build takes --entry only with --model; otherwise give it to `xcheck run`")
	}
	settings, err := loadConfig(c.Config)
	if err != nil {
		return err
	}
	return withCache(ctx, func() error {
		bar := render.NewProgress(os.Stderr, "sources", 0)
		o := c.Build.options(c.Common, c.Paths, settings)
		o.Check, o.Entries = c.Check, c.Entry.exports
		o.Progress = func(done, total int, source string) {
			bar.Set(done, total)
			bar.Activity(source)
		}
		summary, err := builder.Run(ctx, o)
		bar.Close()
		if err != nil {
			return err
		}
		var guards *guard.Summary
		var guardsErr error
		if settings.Guards != "" && summary.Differences == nil { // they are made from the harness
			selection := schedule.Options{Harness: o.Harness, Config: settings, Scope: schedule.All, Flags: config.Options{NoVerify: c.Common.NoVerify}}
			guards, guardsErr = guard.Run(ctx, guard.Options{Select: selection, Out: settings.Guards, Check: c.Check})
		}
		switch {
		case c.Common.JSON:
			err = report.Encode(os.Stdout, struct {
				builder.Summary
				Guards *guard.Summary `json:"guards,omitempty"`
			}{summary, guards})
		case c.Check:
			for _, source := range summary.Sources {
				if source.FailsBuild() {
					printSource("failed", source, o.Harness)
				}
			}
			printDifferences(summary.Differences, o.Harness, "build it again without --check")
		default:
			printBuilt(summary, o.Harness)
		}
		if err = errors.Join(err, guardsErr); err != nil {
			return err
		}
		if guards == nil {
			return exitCode(summary.ExitCode())
		}
		if !c.Common.JSON {
			printGuards(guards, settings.Guards, c.Check)
		}
		return exitCode(max(summary.ExitCode(), guards.ExitCode()))
	})
}

func printDifferences(differences []builder.Difference, folder, remedy string) {
	for _, d := range differences {
		fmt.Printf("%-9s %s\n", d.Change, jsvalue.Printable(d.Path))
	}
	if len(differences) == 0 {
		fmt.Printf("%s is current.\n", jsvalue.Printable(folder))
	} else {
		fmt.Printf("%s is out of date: %s.\n", jsvalue.Printable(folder), remedy)
	}
}

func printSource(status builder.Status, source builder.Source, harness string) {
	const indent = "          "
	explain := func(lead string, why *report.Obstacle, waiver string) {
		nextStep := why.NextStep
		if waiver != "" {
			nextStep = "Waived: " + waiver
		}
		printLines(os.Stdout, indent, lead+placeOf(why, harness)+why.Reason, nextStep)
	}
	fmt.Printf("%-9s %s\n", status, jsvalue.Printable(source.Source))
	if source.Obstacle != nil {
		explain("", source.Obstacle, source.Waiver)
	}
	if source.Project != "" {
		printLines(os.Stdout, indent, "The Dafny project "+source.Project+" includes the model, so its files and options apply.")
	}
	printLines(os.Stdout, indent, source.Warnings...)
	if left := source.Unpaired; len(left.Exports)+len(left.Model) > 0 {
		printLines(os.Stdout, indent, fmt.Sprintf("Unpaired, and so not checked: %d of the source's exports and %d of the model's functions. `xcheck run --details` lists them.",
			len(left.Exports), len(left.Model)))
	}
	for _, reducer := range source.Reducers {
		printLines(os.Stdout, indent, reducer+" is the state of a reducer, which --reducers checks by sequences of calls.")
	}
	for _, target := range source.Targets {
		if target.Obstacle != nil {
			explain(target.Name+" will be NOT CHECKED: ", target.Obstacle, target.Waiver)
		}
	}
	for _, declaration := range source.Unproved {
		explain("", declaration.Obstacle, declaration.Waiver)
	}
}

func printBuilt(summary builder.Summary, harness string) {
	sources := map[builder.Status]int{}
	var ready, stopped int
	for _, source := range summary.Sources {
		sources[source.Status]++
		printSource(source.Status, source, harness)
		for _, target := range source.Targets {
			if target.Obstacle == nil {
				ready++
			} else {
				stopped++
			}
		}
	}
	for _, folder := range summary.Removed {
		fmt.Printf("%-9s %s\n", "removed", jsvalue.Printable(folder))
	}
	fmt.Printf("\n%s: %d built, %d unchanged, %d failed; %d of %d targets ready to run.\n", jsvalue.Printable(harness),
		sources[builder.Built], sources[builder.Unchanged], sources[builder.Failed], ready, ready+stopped)
}

// placeOf returns "FILE:LINE: " for an obstacle that has a line.
func placeOf(obstacle *report.Obstacle, harness string) string {
	if obstacle.Location.Line == 0 {
		return ""
	}
	return fmt.Sprintf("%s:%d: ", report.Relative(".", stored.Resolve(harness, obstacle.Location.File)), obstacle.Location.Line)
}
