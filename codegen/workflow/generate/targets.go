package generate

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"xcheck/codegen/analysis/constructs"
	"xcheck/codegen/analysis/pairing"
	"xcheck/codegen/analysis/typemap"
	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/dafny/tool"
	"xcheck/codegen/gen/wrappers"
	"xcheck/codegen/source/lsc"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/cache"
	"xcheck/driver/host/inventory"
)

// target is a manifest.Target in the making.
type target struct {
	manifest.Target
	callable typemap.Callable // its Decl is nil where the model lacks the function
	binding  string           // the top-level name of the source through which it is reached
	promises []*syntax.Decl   // the declarations that hold its ensures clauses
	proofs   []*syntax.Decl   // its Proofs, in the written model
	wrappers *wrappers.Function
	maker    *wrappers.Function
}

// listTargets takes the functions and methods that lsc models, and then what it omits.
func (g *generator) listTargets(ctx context.Context) error {
	modelled := g.metadata.Info.Names()
	var types []string
	for _, decl := range g.metadata.Info.TypeDecls {
		types = append(types, decl.Name)
	}
	g.classes = g.modelClasses(nil)
	err := g.readTypes(ctx, modelled, append(types, classNames(g.classes)...))
	if err != nil {
		return err
	}
	fresh, _ := syntax.Parse(g.metadata.Generated) // nil, and all is stale, if lsc now writes nonsense
	onDisk := g.models[g.source.Path].onDisk
	recorded := lastGenerated(inventory.ModelPath(g.Source))
	for _, name := range modelled {
		t := &target{callable: g.callable(name)}
		t.Name = name
		t.locate(name, t.callable.Annotated)
		if t.callable.Raw != nil {
			t.Line = t.callable.Raw.Line
			// Even where nothing calls it yet, so that two branches which start to call different functions merge.
			g.manifest.Callees[name] = constructs.AsCallee(g.metadata, g.source, name)
		}
		g.targets = append(g.targets, t)
		if t.callable.Decl == nil {
			t.Stale, t.Obstacle = true, &report.Obstacle{
				ReasonCode: report.StaleModel,
				Reason:     fmt.Sprintf("%s has no %s.", filepath.Base(g.manifest.Artifact), name),
				NextStep:   "Run `lsc regen` on the source.",
			}
			continue
		}
		t.promises = g.promisesOf(g.program, name)
		g.restOn(t, t.promises...)
		t.Stale = fresh == nil || g.optionsChanged() || isStale(onDisk, fresh.Reach(g.promisesOf(fresh, name)...)) ||
			recorded != nil && keepsDeleted(onDisk, fresh, recorded.Reach(g.promisesOf(recorded, name)...))
		g.markStaleImports(t)
		if at := slices.IndexFunc(g.source.Misspaced, func(f typescript.Marked) bool { return f.Name == name }); at >= 0 {
			t.Obstacle = lsc.Misspaced(g.source.Misspaced[at])
			t.Obstacle.Location.File = g.Source
		}
		if t.binding == "" {
			t.Obstacle = &report.Obstacle{
				ReasonCode: report.MissingExport,
				Reason:     fmt.Sprintf("%s has no name at the top level of the source, so nothing can call it.", name),
				NextStep:   "Move it into a named top-level function.",
			}
		}
	}
	for _, omission := range g.metadata.Omissions(g.source) {
		t := &target{}
		t.Name, t.Obstacle = omission.Name, omission.Obstacle(g.Source)
		t.locate(t.Name, g.source.Functions[t.Name])
		t.Line, t.binding = omission.Line, ""
		g.targets = append(g.targets, t)
	}
	if g.targets == nil {
		return &report.Obstacle{
			ReasonCode: report.NoTarget,
			Reason:     fmt.Sprintf("lsc models no function of %s.", filepath.Base(g.Source)),
			NextStep:   "Mark a function with `//@ verify`, or leave the file out.",
		}
	}
	return nil
}

// callable describes a function or Class.method of the source, or a function of the model alone.
func (g *generator) callable(name string) typemap.Callable {
	return typemap.Callable{
		Name: name, Decl: g.declOf(g.program, name),
		Raw: g.metadata.Extract.Function(name), Annotated: g.source.Functions[name],
	}
}

// declOf finds the function or method that lsc made of a name of the source, or nil.
func (g *generator) declOf(program *syntax.Program, name string) *syntax.Decl {
	decl := program.Root
	for part := range strings.SplitSeq(name, ".") {
		at := slices.IndexFunc(decl.Members, func(d *syntax.Decl) bool { return d.Name == typemap.DafnyName(&g.metadata.Info, part) })
		if at < 0 {
			return nil
		}
		decl = decl.Members[at]
	}
	if !decl.IsFunction() && decl.Kind != syntax.Method {
		return nil
	}
	return decl
}

// promisesOf returns a function and the lemma to which lsc moves its ensures clauses.
func (g *generator) promisesOf(program *syntax.Program, name string) []*syntax.Decl {
	decl := g.declOf(program, name)
	if decl == nil {
		return nil
	}
	spellings := []string{decl.Name + "_ensures", typemap.DafnyName(&g.metadata.Info, name+"_ensures")}
	for _, lemma := range decl.Parent.Members {
		if decl.IsFunction() && lemma.Kind == syntax.Lemma && slices.Contains(spellings, lemma.Name) && len(lemma.Params) == len(decl.Params) {
			return []*syntax.Decl{decl, lemma}
		}
	}
	return []*syntax.Decl{decl}
}

// pairTargets takes the functions and methods of a hand-written model that the source has too.
func (g *generator) pairTargets(ctx context.Context) error {
	if err := g.source.Find(ctx, slices.Sorted(maps.Values(g.Entries))); err != nil {
		return err
	}
	matched := pairing.Match(g.program, g.source, g.Entries)
	lost := g.lostTargets(&matched)
	obstacle := &report.Obstacle{ReasonCode: report.NoTarget, NextStep: "Pair a function of the model with an export: `--entry Module.Function=export`."}
	switch model := filepath.Base(g.Model); {
	case matched.UnknownEntries != nil:
		obstacle.Reason = fmt.Sprintf("%s has no single function named %s.", model, matched.UnknownEntries[0])
		return obstacle
	case matched.Pairs == nil && lost == nil:
		obstacle.Reason = fmt.Sprintf("No function of %s has the name of one in %s.", model, filepath.Base(g.Source))
		return obstacle
	}
	var functions, types []string
	pairedFunction := map[*syntax.Decl]string{}
	for _, pair := range matched.Pairs {
		functions, pairedFunction[pair.Decl] = append(functions, pair.Function), pair.Function
	}
	g.classes = g.modelClasses(pairedFunction)
	for _, name := range slices.Sorted(maps.Keys(g.source.Functions)) {
		if slices.ContainsFunc(g.classes, func(k *class) bool { return strings.HasPrefix(name, k.name+".") }) {
			functions = append(functions, name) // it may be a constructor's factory
		}
	}
	for _, decl := range g.program.Decls {
		if (decl.Kind == syntax.Datatype || decl.Kind == syntax.Class) && !decl.Library {
			types = append(types, syntax.Restore(decl.Name))
		}
	}
	err := g.readTypes(ctx, functions, append(types, classNames(g.classes)...))
	if err != nil {
		return err
	}
	g.manifest.Unpaired = matched.Unpaired
	for _, pair := range matched.Pairs {
		t := &target{promises: []*syntax.Decl{pair.Decl}}
		g.restOn(t, pair.Decl)
		function, declared := g.source.Functions[pair.Function]
		if !declared {
			function.Export, _, _ = strings.Cut(pair.Function, ".")
			pair.Obstacle = &report.Obstacle{
				ReasonCode: report.MissingExport,
				Reason:     fmt.Sprintf("TypeScript finds no function %s in %s.", pair.Function, filepath.Base(g.Source)),
				NextStep:   "Correct the --entry. If the function exists only at run time, export one with types that calls it.",
			}
		}
		t.callable = typemap.Callable{Name: pair.Name, Decl: pair.Decl, Annotated: function}
		t.Name, t.Obstacle = pair.Name, pair.Obstacle
		t.locate(pair.Function, function)
		g.targets = append(g.targets, t)
	}
	g.targets = append(g.targets, lost...)
	return nil
}

// lostTargets returns the functions of the model that the previous build paired, and that have no
// counterpart now. They stay targets, so that renaming an export cannot end its check in silence.
func (g *generator) lostTargets(matched *pairing.Result) (lost []*target) {
	if g.Previous == nil || !g.Previous.Plain || cache.Holds(g.Harness) { // no verdict depends on what is cached
		return nil
	}
	for _, earlier := range g.Previous.Targets {
		if decl := matched.LeftAs(earlier.Name); decl != nil {
			matched.Unpaired.Model = slices.DeleteFunc(matched.Unpaired.Model, func(name string) bool { return name == tool.NameOf(decl) })
			t := &target{}
			t.Name, t.Exported, t.Obstacle = earlier.Name, earlier.Exported, &report.Obstacle{
				ReasonCode: report.MissingExport,
				Reason:     fmt.Sprintf("An earlier build paired the model's %s with a function that %s no longer has.", earlier.Name, filepath.Base(g.Source)),
				NextStep: fmt.Sprintf("Restore it, pair it anew with `--entry %s=EXPORT`, or take it out of the model. To drop it, delete %s in the harness and build with --model again.",
					earlier.Name, g.Folder),
			}
			lost = append(lost, t)
		}
	}
	return lost
}

// locate records how a function of the source is reached: through a binding, an export or both.
func (t *target) locate(name string, function typescript.Function) {
	holder, exported := name, pairing.ExportedName(name, function)
	if function.Method {
		dot := strings.LastIndexByte(name, '.')
		holder, t.Method = name[:max(dot, 0)], name[dot+1:]
		exported = strings.TrimSuffix(exported, "."+t.Method)
	}
	t.Line, t.Export, t.Exported = function.Line, exported, exported != ""
	if function.Bound {
		t.binding, _, _ = strings.Cut(name, ".")
	}
	if name != t.Name {
		t.Binding = holder
	}
}
