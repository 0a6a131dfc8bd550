// Package guard writes the guards of a harness's sources into a folder, and keeps them current.
package guard

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"xcheck/codegen/analysis/contract"
	"xcheck/codegen/gen/guards"
	"xcheck/codegen/source/typescript"
	"xcheck/codegen/workflow/builder"
	"xcheck/codegen/workflow/generate"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/output"
	"xcheck/driver/host/schedule"
	template "xcheck/templates/guard"
)

// Options say which sources to guard, and where.
type Options struct {
	Select  schedule.Options
	Out     string
	Ensures bool
	Check   bool // write nothing, and list the differences
}

// Summary is what was written, or would be.
type Summary struct {
	Sources     []Source             `json:"sources"`
	Differences []builder.Difference `json:"differences,omitempty"` // relative to the folder
	// Agreement is set by Compare.
	Agreement []Agreement `json:"agreement,omitempty"`
}

// Source is the outcome for one source. Its paths are relative to the working directory.
type Source struct {
	Source    string            `json:"source"`
	Module    string            `json:"module,omitempty"`
	Obstacle  *report.Obstacle  `json:"obstacle,omitempty"` // why it has none
	Functions []guards.Function `json:"functions,omitempty"`
}

// ExitCode is 2 if something is not checked. Otherwise it is 1 if a guard is out of date or disagrees with its model.
func (s *Summary) ExitCode() int {
	if !s.isWhole() || slices.ContainsFunc(s.Agreement, func(a Agreement) bool { return a.Obstacle != nil }) {
		return report.ExitNotChecked
	}
	isFault := func(d Difference) bool { return d.Severity != report.Low || !d.ModelAccepts }
	if s.Differences != nil || slices.ContainsFunc(s.Agreement, func(a Agreement) bool { return slices.ContainsFunc(a.Differences, isFault) }) {
		return report.ExitIssue
	}
	return report.ExitClean
}

// isWhole reports whether all that the models require is checked or waived.
func (s *Summary) isWhole() bool {
	for _, source := range s.Sources {
		for _, f := range source.Functions {
			if slices.ContainsFunc(f.Gaps, func(gap guards.Gap) bool { return gap.Waiver == "" }) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(s.Sources, func(source Source) bool { return source.Obstacle != nil })
}

// Run writes the guards.
func Run(ctx context.Context, o Options) (*Summary, error) {
	out, err := filepath.Abs(o.Out)
	if err != nil {
		return nil, err
	}
	plan, err := schedule.Select(o.Select)
	if err != nil {
		return nil, err
	}
	// A clause may call a function of a source that is not selected.
	everything, err := schedule.Select(schedule.Options{Harness: o.Select.Harness, Config: o.Select.Config, Scope: schedule.All})
	if err != nil {
		return nil, err
	}
	imported := func(path string) (source contract.Source, hasModel bool) {
		at := slices.IndexFunc(everything.Sources(), func(s *schedule.Source) bool { return s.Path == path && s.Obstacle == nil })
		if at >= 0 {
			source, _ = read(ctx, everything.Sources()[at]) // one that cannot be read fails when its own turn comes
		}
		return source, source.Metadata != nil
	}
	files := map[string][]byte{template.RuntimeName: guards.Runtime()} // not yet sealed
	summary := &Summary{}
	for _, s := range plan.Sources() {
		source := Source{Source: s.Name, Obstacle: s.Obstacle}
		if s.Obstacle == nil {
			name, text, functions, err := guardSource(ctx, plan, s, out, guards.Input{Ensures: o.Ensures, Imported: imported})
			if err == nil && files[name] != nil {
				err = fmt.Errorf("another source has the guard %s too", name)
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %w", s.Name, err)
			}
			if functions != nil {
				files[name], source.Module, source.Functions = text, report.Relative(".", filepath.Join(out, name)), functions
			}
		}
		summary.Sources = append(summary.Sources, source)
	}
	isAll := len(o.Select.Paths) == 0 && !slices.ContainsFunc(summary.Sources, func(s Source) bool { return s.Obstacle != nil })
	differences := compare(out, files, isAll)
	for _, d := range differences {
		if !o.Check {
			err = errors.Join(err, output.Guard.Check(report.Relative(".", filepath.Join(out, d.Path))))
		}
	}
	if err != nil || o.Check {
		summary.Differences = differences
		return summary, err
	}
	return summary, apply(out, files, differences)
}

// read returns a source, without Metadata if its model is written by hand.
func read(ctx context.Context, s *schedule.Source) (source contract.Source, err error) {
	source.File, err = typescript.Open(ctx, s.Path)
	if err == nil && !s.Manifest.Plain {
		source.Metadata, err = generate.Metadata(s.Folder, s.Manifest)
	}
	return source, err
}

func guardSource(ctx context.Context, plan *schedule.Plan, s *schedule.Source, out string, in guards.Input) (
	name string, text []byte, functions []guards.Function, err error,
) {
	// Paths start from the folder that holds the harness, wherever the command is run.
	inProject := report.Relative(s.Resolve(".."), s.Path)
	name = strings.ReplaceAll(strings.TrimSuffix(inProject, filepath.Ext(inProject)), "../", "__/") + ".guard.ts"
	in.Name, in.Manifest, in.Path, in.Runtime = inProject, s.Manifest, filepath.Join(out, name), filepath.Join(out, template.RuntimeName)
	source, err := read(ctx, s)
	if err != nil {
		return "", nil, nil, err
	}
	in.Source, in.Metadata = source.File, source.Metadata
	text, functions, err = guards.Module(ctx, in)
	for _, t := range plan.Tasks { // a guard leaves results unchecked because they are proved
		at := slices.IndexFunc(functions, func(f guards.Function) bool { return f.Target == t.Target.Name })
		if why := t.Distrust(); t.Source == s && why != nil && at >= 0 {
			functions[at].Gaps = append(functions[at].Gaps, guards.Gap{Obstacle: *why})
		}
	}
	for _, f := range functions {
		for i, gap := range f.Gaps {
			f.Gaps[i].Waiver = plan.Options.Config.Waiver(s.Path, f.Target, gap.ReasonCode)
		}
	}
	return name, text, functions, err
}

// compare lists how the folder differs from the files. With all of them given, any other guard in it
// is a leftover.
func compare(out string, files map[string][]byte, isAll bool) (differences []builder.Difference) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		switch content, err := os.ReadFile(filepath.Join(out, name)); {
		case err != nil:
			differences = append(differences, builder.Difference{Path: name, Change: builder.Missing})
		case !bytes.Equal(manifest.Normalize(content), output.Guard.Sealed(files[name])):
			differences = append(differences, builder.Difference{Path: name, Change: builder.Drifted})
		}
	}
	tree := os.DirFS(out)
	_ = fs.WalkDir(tree, ".", func(name string, _ fs.DirEntry, _ error) error { // the function never fails
		if isAll && strings.HasSuffix(name, ".guard.ts") && files[name] == nil {
			content, _ := fs.ReadFile(tree, name)
			if output.Guard.Matches(content) {
				differences = append(differences, builder.Difference{Path: name, Change: builder.Leftover})
			}
		}
		return nil
	})
	return differences
}

func apply(out string, files map[string][]byte, differences []builder.Difference) (err error) {
	for _, d := range differences {
		path := filepath.Join(out, d.Path)
		if d.Change == builder.Leftover {
			err = errors.Join(err, os.Remove(path))
		} else {
			err = errors.Join(err, output.Guard.Write(path, files[d.Path]))
		}
	}
	return err
}
