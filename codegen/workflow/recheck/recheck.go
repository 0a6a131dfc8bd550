// Package recheck tests an evidence record against today's files, and can repeat its checks.
package recheck

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"xcheck/codegen/workflow/builder"
	"xcheck/codegen/workflow/prove"
	"xcheck/driver/host/config"
	"xcheck/driver/host/record"
	"xcheck/driver/host/schedule"
)

// Schema names the JSON form of an Outcome.
const Schema = "xcheck.recheck/v1"

// Options say which record to test, and how far.
type Options struct {
	Record   string
	Rerun    bool
	Jobs     int
	Version  string // xcheck's own
	Progress schedule.Progress
}

// Outcome is what a recheck found.
type Outcome struct {
	Schema   string `json:"schema"`
	Files    int    `json:"files"`
	Verdicts int    `json:"verdicts"`
	// Rerun says whether the checks were repeated. They are not when a file differs.
	Rerun       bool                `json:"rerun"`
	Differences []record.Difference `json:"differences"`
	Notes       []string            `json:"notes,omitempty"`
}

// Run tests a record. It moves the process to the directory that the record's paths start from.
func Run(ctx context.Context, o Options) (*Outcome, error) {
	saved, err := record.Load(o.Record)
	if err != nil {
		return nil, err
	}
	outcome := &Outcome{Schema: Schema, Files: len(saved.Subject), Verdicts: len(saved.Predicate.Results), Differences: []record.Difference{}}
	base := saved.Base(o.Record)
	if base != "." && os.Chdir(base) == nil { // else its files show as missing
		outcome.Notes = append(outcome.Notes, fmt.Sprintf("Paths are relative to %s, where the record was made.", base))
	}
	outcome.Differences = append(outcome.Differences, saved.CheckFiles()...)
	if !o.Rerun || len(outcome.Differences) > 0 {
		return outcome, nil
	}
	repeated, err := rerun(ctx, o, saved.Predicate)
	if err != nil {
		return nil, fmt.Errorf("the checks could not be repeated: %w", err)
	}
	outcome.Rerun, outcome.Differences = true, append(outcome.Differences, saved.Compare(repeated)...)
	then, now := saved.Predicate.Tools, repeated.Predicate.Tools
	for _, tool := range slices.Sorted(maps.Keys(now)) {
		if then[tool] != now[tool] {
			outcome.Notes = append(outcome.Notes, fmt.Sprintf("The rerun used %s %s, and the record names %s.", tool, now[tool], cmp.Or(then[tool], "none")))
		}
	}
	return outcome, nil
}

func rerun(ctx context.Context, o Options, saved record.Predicate) (*record.Statement, error) {
	s, exceptions := saved.Settings, new(config.Config)
	var err error
	if s.Config != "" {
		if exceptions, err = config.Load(s.Config); err != nil {
			return nil, err
		}
	}
	if saved.Command == record.Prove {
		build := builder.Options{
			Harness: s.Harness, Paths: s.Paths, Only: s.Only, Jobs: o.Jobs,
			TimeLimit: s.TimeLimit, VerifyTimeout: time.Duration(s.VerifyTimeout) * time.Millisecond,
		}
		proofs, err := prove.Run(ctx,
			prove.Options{Build: build, Flags: s.Flags, Config: exceptions, Progress: o.Progress})
		if err != nil {
			return nil, err
		}
		return proofs.Record(ctx, o.Version)
	}
	selection := schedule.Options{
		Harness: s.Harness, Paths: s.Paths, Only: s.Only, Scope: schedule.Scope(s.Scope), Jobs: o.Jobs,
		Flags: s.Flags, Config: exceptions, Corpus: s.Corpus, Progress: o.Progress,
	}
	if s.Shard != "" {
		if err := selection.Shard.UnmarshalText([]byte(s.Shard)); err != nil {
			return nil, err
		}
	}
	plan, err := schedule.Prepare(ctx, selection)
	if err != nil {
		return nil, err
	}
	result, err := plan.Run(ctx)
	if err != nil {
		return nil, err
	}
	return record.OfRun(ctx, o.Version, plan, result)
}

// Lines words the outcome for a terminal. They may quote the record.
func (o *Outcome) Lines() []string {
	var lines []string
	for _, d := range o.Differences {
		if d.Detail != "" {
			d.Name += ": " + d.Detail
		}
		lines = append(lines, fmt.Sprintf("%-9s %s", d.Change, d.Name))
	}
	lines = append(lines, o.Notes...)
	switch {
	case o.Rerun && len(o.Differences) == 0:
		return append(lines, fmt.Sprintf("Confirmed: all %d files match, and a rerun gave the recorded verdict on every target (%d in all).", o.Files, o.Verdicts))
	case o.Rerun:
		return append(lines, "The record does not hold: its files match, but a rerun of its checks differs from it.")
	case len(o.Differences) > 0:
		return append(lines, "The record does not hold for these files. No check was rerun.")
	}
	return append(lines, fmt.Sprintf("All %d files match the record. No check was rerun, so its verdicts remain claims: --rerun confirms them.", o.Files))
}
