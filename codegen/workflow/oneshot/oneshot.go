// Package oneshot builds and checks one source through the user cache, and reports on it as
// lemmascript-crosscheck does.
package oneshot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"xcheck/codegen/workflow/builder"
	"xcheck/driver/data/report"
	"xcheck/driver/host/cache"
	"xcheck/driver/host/schedule"
	"xcheck/driver/host/stored"
)

// fileWide are the obstacles that are reported once for a file when they stop all its targets.
var fileWide = []report.ReasonCode{
	report.MissingFile, report.ToolUnavailable, report.VerificationFailed, report.CompilationFailed,
	report.StaleHarness, report.DamagedHarness, report.ImportFailed, report.ReplayRefused,
}

// Options hold the flags of building and of running. Check fills in their paths, and uses a harness
// in the cache if Run names none.
type Options struct {
	Source string // may be empty when Run has cases to replay
	Build  builder.Options
	Run    schedule.Options
}

// Check returns a Run with one report, unless the flags make no sense for the source. With a
// Run, an error says what could not be saved.
func Check(ctx context.Context, o Options) (*report.Run, error) {
	o.Run.Scope = cmp.Or(o.Run.Scope, schedule.Exported)
	o.Run.Flags.Strict = cmp.Or(o.Run.Flags.Strict, new(true))
	name := o.Run.Only
	cases := o.Run.Replay
	if len(cases) > 0 {
		if o.Source == "" && cases[0].Source != cases[len(cases)-1].Source {
			return nil, errors.New("the findings to replay are in several sources: name one, or use `xcheck run --replay`")
		}
		o.Source, name = cmp.Or(o.Source, cases[0].Source), cases[0].Target
	}
	name = cmp.Or(name, filepath.Base(o.Source))

	plan, err := prepare(ctx, o)
	_, usage := errors.AsType[usageError](err)
	if usage {
		return nil, err
	} else if err != nil {
		return Failure(o, name, err), nil
	}
	result, err := plan.Run(ctx)
	result.Reports[0].Provenance.MakeAbsolute()
	why := commonObstacle(result.Reports[0].Targets)
	if why != nil {
		return Failure(o, name, why), err
	}
	return result, err
}

// Failure returns the report on a file that failed as a whole: no provenance, and one placeholder.
func Failure(o Options, name string, why error) *report.Run {
	r := report.Report{Schema: report.Schema}
	if o.Source != "" {
		r.Source = report.Relative(".", o.Source)
	}
	r.Targets = []report.Target{schedule.Unchecked(name, o.Run.Config.For(o.Source, name, o.Run.Flags).Settings().Seed, why)}
	result := &report.Run{Schema: report.RunSchema, Reports: []report.Report{r}}
	o.Run.Config.Apply(result, false)
	return result
}

type usageError struct{ error }

func prepare(ctx context.Context, o Options) (*schedule.Plan, error) {
	if info, err := os.Stat(o.Source); err != nil {
		return nil, &report.Obstacle{
			ReasonCode: report.MissingFile,
			Reason:     fmt.Sprintf("There is no source at %s.", o.Source),
			NextStep:   "Give the path of a TypeScript file.",
		}
	} else if info.IsDir() {
		return nil, usageError{fmt.Errorf("%s is a directory: use `xcheck build` and `xcheck run` for many files", o.Source)}
	}
	o.Run.Rerun = rerun(o)
	if o.Run.Harness == "" {
		var err error
		if o.Run.Harness, err = cachedHarness(o); err != nil {
			return nil, err
		}
	}
	// Held from the build until its result has been read, so that another command cannot come between.
	unlock, err := cache.Lock(ctx, "oneshot "+o.Run.Harness)
	if err != nil {
		return nil, err
	}
	defer unlock()

	o.Build.Harness, o.Build.Paths, o.Build.Only = o.Run.Harness, []string{o.Source}, ""
	o.Run.Paths = o.Build.Paths
	if o.Build.Model != "" {
		o.Build.Entries, o.Run.Flags.Entries = o.Run.Flags.Entries, nil // the build pairs them
	}
	summary, err := builder.Run(ctx, o.Build)
	if err != nil {
		return nil, err
	}
	for _, source := range summary.Sources {
		if source.Obstacle != nil && len(source.Targets) == 0 {
			return nil, source.Obstacle
		}
	}
	plan, err := schedule.Prepare(ctx, o.Run)
	_, obstacle := errors.AsType[*report.Obstacle](err)
	if err != nil && !obstacle {
		return nil, usageError{err}
	}
	return plan, err
}

// cachedHarness keeps apart the builds that would overwrite each other.
func cachedHarness(o Options) (string, error) {
	noVerify := o.Run.Config.For(o.Source, "", o.Run.Flags).Settings().NoVerify
	dir, err := cache.Dir("harnesses", cache.Key(report.Relative("/", o.Source), o.Build.Model, strconv.FormatBool(noVerify)))
	return filepath.Join(dir, stored.DefaultHarness), err
}

// rerun returns the start of a replay command, with the flags that a saved case does not hold.
func rerun(o Options) []string {
	words := []string{"xcheck", schedule.Operand(o.Source)}
	if o.Build.Model != "" {
		words = append(words, "--model", schedule.Operand(o.Build.Model))
		for _, name := range slices.Sorted(maps.Keys(o.Run.Flags.Entries)) {
			words = append(words, "--entry", name+"="+o.Run.Flags.Entries[name])
		}
	}
	if o.Build.NoVerify {
		words = append(words, "--no-verify")
	}
	if o.Build.TimeLimit != 0 {
		words = append(words, "--time-limit", strconv.Itoa(o.Build.TimeLimit))
	}
	if o.Build.ExtraFlags != "" {
		words = append(words, "--extra-flags="+o.Build.ExtraFlags)
	}
	return words
}

func commonObstacle(targets []report.Target) *report.Obstacle {
	first := targets[0].Obstacle
	if !slices.Contains(fileWide, first.ReasonCode) || slices.ContainsFunc(targets, func(t report.Target) bool { return t.ReasonCode != first.ReasonCode || t.Notes != nil }) {
		return nil
	}
	return &first
}
