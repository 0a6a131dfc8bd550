package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"xcheck/codegen/workflow/setup"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/host/config"
	"xcheck/driver/host/schedule"
	starter "xcheck/templates/config"
)

type initCommand struct {
	Paths []string `arg:"" optional:"" name:"path" sep:"none" default:"." help:"Where to look for sources (default the current directory)."`
	JSON  bool     `help:"Print JSON in place of text."`
}

func (*initCommand) Help() string {
	return "Writes xcheck.toml unless there is one, and overwrites nothing. Exits 2 if a tool is missing or a source cannot be modelled."
}

// readiness is what init found.
type readiness struct {
	Config  string          `json:"config"`
	Written bool            `json:"written"`
	Missing []diagnosis     `json:"missingTools"`
	Sources []*setup.Source `json:"sources"`
}

func (c *initCommand) Run(ctx context.Context) error {
	return withCache(ctx, func() error {
		var r readiness
		tools, err := diagnose(ctx)
		if err != nil {
			return err
		}
		settings, err := loadConfig("")
		if err != nil {
			return err
		}
		r.Sources, err = setup.Survey(ctx, c.Paths, settings, commonFlags{}.jobs())
		if err != nil {
			return err
		}
		// Hand-written models need no lsc.
		r.Missing = slices.DeleteFunc(tools, func(d diagnosis) bool { return d.Reason == "" || d.Tool == "lsc" && len(r.Sources) == 0 })
		r.Config, r.Written, err = writeStarter()
		if err != nil {
			return err
		}
		if c.JSON {
			err = report.Encode(os.Stdout, r)
		} else {
			r.print(c.Paths)
		}
		if !r.ready() {
			return cmp.Or(err, error(exitCode(report.ExitNotChecked)))
		}
		return err
	})
}

func (r readiness) ready() bool {
	return len(r.Missing) == 0 && !slices.ContainsFunc(r.Sources, func(s *setup.Source) bool { return s.Obstacle != nil || s.Omitted != nil })
}

// writeStarter also spares a file in a folder above, which a new one would hide.
func writeStarter() (path string, written bool, err error) {
	existing, err := config.Find(".")
	if err != nil || existing.Path != "" {
		return cmp.Or(given(existing).Path, config.FileName), false, err
	}
	file, err := os.OpenFile(config.FileName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return config.FileName, false, nil
	}
	if err != nil {
		return "", false, err
	}
	_, err = file.Write(starter.Starter)
	return config.FileName, true, errors.Join(err, file.Close())
}

func (r readiness) print(paths []string) {
	const indent = "          "
	for _, d := range r.Missing {
		fmt.Printf("%-9s %s\n", "missing", d.Tool)
		printLines(os.Stdout, indent, d.Reason, d.NextStep)
	}
	for _, s := range r.Sources {
		name := jsvalue.Printable(s.Source)
		switch {
		case s.Obstacle != nil && s.Obstacle.ReasonCode == report.ToolUnavailable && len(r.Missing) > 0:
			fmt.Printf("%-9s %s\n", "found", name)
		case s.Obstacle != nil:
			fmt.Printf("%-9s %s\n", "problem", name)
			printLines(os.Stdout, indent, s.Obstacle.Reason, s.Obstacle.NextStep)
		case s.Omitted != nil:
			fmt.Printf("%-9s %s: %d to check, and %d that lsc cannot model\n", "problem", name, s.Functions, len(s.Omitted))
			for _, f := range s.Omitted {
				printLines(os.Stdout, indent, fmt.Sprintf("%s, at %s:%d: %s", f.Name, s.Source, f.Obstacle.Location.Line, f.Obstacle.Reason), f.Obstacle.NextStep)
			}
		case s.HasModel:
			fmt.Printf("%-9s %s: %d to check\n", "ready", name, s.Functions)
		default:
			fmt.Printf("%-9s %s: %d to check, against a model that xcheck will generate\n", "ready", name, s.Functions)
		}
	}
	fmt.Printf("%-9s %s\n\n", map[bool]string{true: "wrote", false: "kept"}[r.Written], jsvalue.Printable(r.Config))
	words := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return path == "." })
	next := "`" + schedule.Command(append([]string{"xcheck", "build"}, words...)) + "`, and then `xcheck run`."
	switch {
	case len(r.Sources) == 0:
		fmt.Println("No file has //@ annotations or a .dfy. For a hand-written model, run `xcheck build impl.ts --model spec.dfy`.")
	case r.ready():
		printLines(os.Stdout, "", "Next, run "+next)
	default:
		printLines(os.Stdout, "", "Mend what is listed above. Then run "+next)
	}
}
