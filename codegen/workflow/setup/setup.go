// Package setup looks at a project that has no harness yet, and says what a build would meet.
package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"xcheck/codegen/source/lsc"
	"xcheck/codegen/source/typescript"
	"xcheck/codegen/workflow/builder"
	"xcheck/codegen/workflow/generate"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/config"
	"xcheck/driver/host/inventory"
	"xcheck/driver/host/parallel"
)

// Source is what lsc makes of one source.
type Source struct {
	Source    string           `json:"source"` // relative to the working directory
	Functions int              `json:"functions"`
	HasModel  bool             `json:"hasModel"` // whether it has a .dfy
	Obstacle  *report.Obstacle `json:"obstacle,omitempty"`
	// Omitted lists the declarations that lsc refuses or passes over, which Functions does not count.
	Omitted []builder.Target `json:"omitted,omitempty"`

	path string // absolute
}

// Survey asks lsc about each source under the paths. It starts no Dafny, and a build reuses its answers.
func Survey(ctx context.Context, paths []string, settings *config.Config, jobs int) ([]*Source, error) {
	found, err := inventory.Find(paths, settings)
	if err != nil {
		return nil, err
	}
	sources := make([]*Source, len(found))
	for i, source := range found {
		_, missing := os.Stat(inventory.ModelPath(source))
		sources[i] = &Source{Source: report.Relative(".", source), HasModel: missing == nil, path: source}
	}
	parallel.Each(sources, jobs, func(s *Source) {
		if err := s.read(ctx, settings); err != nil {
			s.Obstacle = generate.Obstacle(err)
		}
	})
	return sources, ctx.Err()
}

func (s *Source) read(ctx context.Context, settings *config.Config) error {
	file, err := typescript.Open(ctx, s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return &report.Obstacle{ReasonCode: report.MissingFile, Reason: "A list names it, but it is not there.", NextStep: "Correct " + inventory.ListName + "."}
	}
	err = cmp.Or(err, lsc.CheckModelPlace(s.path))
	if err != nil {
		return err
	}
	metadata, err := lsc.Load(ctx, file, 0)
	if err != nil {
		return err
	}
	s.Functions = len(metadata.Info.Names())
	for _, omission := range metadata.Omissions(file) {
		s.Omitted = append(s.Omitted, builder.Target{Name: omission.Name, Obstacle: omission.Obstacle(s.Source)})
	}
	if s.Functions == 0 && s.Omitted == nil {
		return &report.Obstacle{ReasonCode: report.NoTarget, Reason: fmt.Sprintf("lsc models no function of %s.", s.Source), NextStep: "Mark a function with `//@ verify`."}
	}
	if s.Omitted == nil && !settings.For(s.path, "", config.Options{}).Settings().AllowStale && generate.IsBehind(s.path, metadata) {
		return (&manifest.Target{Stale: true}).Staleness()
	}
	return nil
}
