package generate

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/gen/wrappers"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/report"
	"xcheck/driver/host/inventory"
)

// link gives each extern of a source's model the body that the model of its home file has.
// Importers lists the sources that are waiting for this one, which ends a cycle of imports.
func (g *generator) link(ctx context.Context, source *typescript.File, importers []string) (*syntax.Program, error) {
	importers = append(slices.Clone(importers), source.Path)
	if err := g.borrow(ctx, source, importers); err != nil {
		return nil, err
	}
	var err error
	program, homes := g.models[source.Path].Program, map[string]home{}
	for _, extern := range slices.Clone(program.Root.Members) {
		origin, isImported := originOf(source, syntax.Restore(extern.Name))
		if !extern.IsFunction() || extern.Body != nil || !isImported {
			continue
		}
		_, tried := homes[origin.Path]
		if !tried {
			found, err := g.openHome(ctx, origin.Path, importers)
			if err != nil {
				return nil, err
			}
			homes[origin.Path] = found
		}
		var outcome string
		program, outcome = homes[origin.Path].link(program, extern.Name, origin)
		if linked := program.Lookup(nil, extern.Name); linked.Body != nil && !g.isProvedAtHome(source, extern, origin) {
			outcome += ", which does not prove all that the .dfy says of it"
			if program, err = wrappers.MarkUnproved(linked); err != nil {
				return nil, err
			}
		}
		g.links[extern] = outcome
		if model := g.models[origin.Path]; model != nil { // even an extern that is not linked has its proof there
			g.standsFor[extern] = promisesIn(model.Program, origin.Name)
		}
	}
	return program, nil
}

// isProvedAtHome reports whether the contract of a linked extern is one that Dafny proves of its function. That is
// so of what lsc writes, unless the author has added to the extern, or a precondition to its proof.
func (g *generator) isProvedAtHome(source *typescript.File, extern *syntax.Decl, origin typescript.Origin) bool {
	importer, home := g.models[source.Path], g.models[origin.Path]
	fresh := importer.fresh
	if importer.prefix == "" {
		fresh, _ = syntax.Parse(g.metadata.Generated) // nil, and all is stale, if lsc now writes nonsense
	}
	if fresh == nil {
		return false
	}
	written, generated := importer.onDisk.Lookup(nil, extern.Name), fresh.Lookup(nil, extern.Name)
	if written == nil || generated == nil || written.Span.Compact() != generated.Span.Compact() {
		return false
	}
	promises := promisesIn(home.Program, origin.Name)
	return len(promises) == 1 || slices.EqualFunc(promises[0].Requires(), promises[1].Requires(),
		func(a, b *syntax.Node) bool { return a.String() == b.String() })
}

// promisesIn returns what lsc made of a function of an imported source: that function, and the lemma
// that holds its ensures clauses.
func promisesIn(program *syntax.Program, name string) (promises []*syntax.Decl) {
	for _, suffix := range []string{"", "_ensures"} {
		spellings := []string{name + suffix, name + "_" + suffix, "i" + name + suffix}
		at := slices.IndexFunc(program.Root.Members, func(d *syntax.Decl) bool {
			return d.IsCallable() && slices.Contains(spellings, syntax.Restore(d.Name))
		})
		if at < 0 {
			break
		}
		promises = append(promises, program.Root.Members[at])
	}
	return promises
}

// sourceSpellings lists what a name of the model may be in the source. lsc writes the dot of
// `namespace.name` as an underscore, and escapes the names that Dafny reserves.
func sourceSpellings(name string) []string {
	spellings := []string{name, strings.TrimSuffix(name, "_"), strings.Replace(name, "_", ".", 1)}
	if strings.HasPrefix(name, "i_") {
		spellings = append(spellings, name[1:])
	}
	return spellings
}

// originOf finds the declaration that an extern stands for.
func originOf(source *typescript.File, extern string) (typescript.Origin, bool) {
	for _, spelling := range sourceSpellings(extern) {
		origin, ok := source.Origins[spelling]
		if ok {
			return origin, true
		}
	}
	return typescript.Origin{}, false
}

// home is the model of an imported file, with its own externs linked, or the reason why there is none.
type home struct {
	program *syntax.Program
	problem string
}

// link returns the program with one extern linked if it can be, and a clause that says so or why not.
func (h home) link(program *syntax.Program, extern string, origin typescript.Origin) (*syntax.Program, string) {
	file, problem := filepath.Base(origin.Path), h.problem
	if h.program != nil {
		problem = "has no model of " + origin.Name
		if promises := promisesIn(h.program, origin.Name); promises != nil {
			linked := wrappers.Link(program, program.Lookup(nil, extern), promises[0])
			if linked != nil {
				return linked, "is linked to the model of " + file
			}
			problem = "models it without a body, or with other types"
		}
	}
	return program, fmt.Sprintf("is an axiom, not linked because %s %s", file, problem)
}

// openHome fails only where a tool does, since a source can be checked without its links.
func (g *generator) openHome(ctx context.Context, path string, importers []string) (home, error) {
	switch {
	case slices.Contains(importers, path):
		return home{problem: "imports this source in turn"}, nil
	case !slices.Contains(g.source.Inputs, path):
		return home{problem: "belongs to an installed package"}, nil
	case strings.Contains(filepath.Base(path), ".d."):
		return home{problem: "only declares it: resolve the import to its TypeScript source"}, nil
	}
	program, err := g.modelOf(ctx, path, importers)
	obstacle, isObstacle := errors.AsType[*report.Obstacle](err)
	if isObstacle && obstacle.ReasonCode != report.ToolUnavailable {
		return home{problem: "has no usable model: " + strings.TrimSuffix(obstacle.Reason, ".")}, nil
	}
	return home{program, "has no model"}, err
}

// modelOf returns the linked model of an imported file, or nil if it has none.
func (g *generator) modelOf(ctx context.Context, path string, importers []string) (*syntax.Program, error) {
	source, err := g.open(ctx, path)
	if err != nil {
		return nil, err
	}
	if g.models[path] == nil {
		err = g.readImportedModel(ctx, source)
	}
	if err != nil || g.models[path] == nil {
		return nil, err
	}
	return g.link(ctx, source, importers)
}

// readImportedModel adds a source's model to those of the generator, if it has one.
func (g *generator) readImportedModel(ctx context.Context, source *typescript.File) error {
	exists, err := g.depend(inventory.ModelPath(source.Path))
	if err != nil || !exists && len(source.Annotations) == 0 {
		return err
	}
	metadata, err := g.askLsc(ctx, source)
	if err != nil {
		return err
	}
	model := &Model{Source: source.Path, prefix: report.Relative(filepath.Dir(g.Source), source.Path) + ":"}
	model.values = source.Values
	model.fresh, err = parseGenerated(metadata.Generated)
	model.Program = model.fresh
	if exists {
		err = g.load(ctx, model, inventory.ModelPath(source.Path))
	} else if err != nil {
		err = notCompiled(err.Error())
	}
	if err == nil {
		g.addModel(model)
	}
	return err
}
