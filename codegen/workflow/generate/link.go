package generate

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/gen/wrappers"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/report"
)

// link gives each extern of a source's model the body that the model of its home file has.
// Importers lists the sources that are waiting for this one, which ends a cycle of imports.
func (g *generator) link(ctx context.Context, program *syntax.Program, project *typescript.Project, importers []string) (*syntax.Program, error) {
	importers = append(slices.Clone(importers), project.Path)
	siblings := map[string]*syntax.Program{}
	for _, declared := range slices.Clone(program.Root.Members) {
		if !declared.IsFunction() || declared.Body != nil {
			continue
		}
		home, name := homeOf(project, syntax.Restore(declared.Name))
		if home == "" || slices.Contains(importers, home) {
			continue
		}
		if _, tried := siblings[home]; !tried {
			sibling, err := g.sibling(ctx, home, importers)
			if obstacle, ok := errors.AsType[*report.Obstacle](err); err != nil && (!ok || obstacle.ReasonCode == report.ToolUnavailable) {
				return nil, err
			}
			siblings[home] = sibling // nil where the file has no usable model
		}
		if siblings[home] == nil {
			continue
		}
		for _, body := range siblings[home].Root.Members {
			if !body.IsCallable() || !slices.Contains([]string{name, name + "_", "i" + name}, syntax.Restore(body.Name)) {
				continue
			}
			if linked := wrappers.Link(program, program.Lookup(nil, declared.Name), body); linked != nil {
				program = linked
				if len(importers) == 1 {
					g.linked[declared.Name] = filepath.Base(home)
				}
				break
			}
		}
	}
	return program, nil
}

// homeOf returns the file that declares what an extern stands for, and its name there. lsc writes
// the dot of `namespace.name` as an underscore, and escapes the names that Dafny reserves.
func homeOf(project *typescript.Project, extern string) (home, name string) {
	spellings := []string{extern, strings.TrimSuffix(extern, "_"), strings.Replace(extern, "_", ".", 1)}
	if strings.HasPrefix(extern, "i_") {
		spellings = append(spellings, extern[1:])
	}
	for _, spelling := range spellings {
		if home, name, ok := project.Origin(spelling); ok {
			return home, name
		}
	}
	return "", ""
}

// sibling returns the model of an imported file, with its own externs linked, or nil.
func (g *generator) sibling(ctx context.Context, source string, importers []string) (*syntax.Program, error) {
	project, err := typescript.Open(source)
	if err != nil {
		return nil, unreadable(source, err)
	}
	var program *syntax.Program
	switch exists, err := g.depend(typescript.ModelPath(source)); {
	case err != nil:
		return nil, err
	case exists:
		if program, err = g.load(ctx, typescript.ModelPath(source)); err != nil {
			return nil, err
		}
	case !project.Source.Annotated():
		return nil, nil
	default:
		metadata, err := g.memory.describe(ctx, source, g.relative(source))
		if err != nil {
			return nil, err
		}
		if program, err = syntax.Parse(metadata.Generated); err != nil {
			return nil, notCompiled(err.Error())
		}
	}
	return g.link(ctx, program, project, importers)
}
