package generate

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"xcheck/codegen/analysis/typemap"
	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/gen/wrappers"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
)

// target is a manifest.Target in the making.
type target struct {
	manifest.Target
	callable typemap.Callable // its Decl is nil where the model lacks the function
	binding  string           // the top-level name of the source through which it is reached
	promises []*syntax.Decl   // the declarations that hold its ensures clauses
	restsOn  []*syntax.Decl   // in the written model
	wrappers *wrappers.Function
}

// listTargets takes the functions and methods that lsc models.
func (g *generator) listTargets() error {
	fresh, _ := syntax.Parse(g.metadata.Generated) // nil, and all is stale, if lsc now writes nonsense
	recorded := lastGenerated(typescript.ModelPath(g.Source))
	for _, name := range g.metadata.Info.Names() {
		t := &target{callable: g.callable(name)}
		t.Name, t.Line = name, t.callable.Annotated.Line
		t.binding, t.Method, _ = strings.Cut(name, ".")
		if t.callable.Raw != nil {
			t.Line = t.callable.Raw.Line
		}
		t.Export = g.project.Source.ExportName(t.binding)
		t.Exported = t.Export != ""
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
		t.restsOn = g.written.Reach(g.promisesOf(g.written, name)...)
		t.Stale = fresh == nil || isStale(g.written, fresh.Reach(g.promisesOf(fresh, name)...)) ||
			recorded != nil && keepsDeleted(g.written, fresh, recorded.Reach(g.promisesOf(recorded, name)...))
		if !g.project.Source.Values[t.binding] {
			t.Obstacle = &report.Obstacle{
				ReasonCode: report.MissingExport,
				Reason:     fmt.Sprintf("%s has no name at the top level of the source, so nothing can call it.", name),
				NextStep:   "Move it into a named top-level function.",
			}
		}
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
		Raw: g.metadata.Extract.Function(name), Annotated: g.project.Source.Functions[name],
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
func (g *generator) pairTargets() error {
	var candidates []*syntax.Decl
	count := map[string]int{}
	for _, decl := range g.program.Decls {
		inModule, inClass := decl.Parent.Kind == syntax.Module, decl.Parent.Kind == syntax.Class && !decl.Has("static")
		if (decl.IsFunction() || decl.Kind == syntax.Method) && (inModule || inClass) && !isAbstract(decl) {
			candidates = append(candidates, decl)
			count[localName(decl)]++
		}
	}
	unused := maps.Clone(g.Entries)
	for _, decl := range candidates {
		local, full := localName(decl), syntax.Restore(decl.FullName())
		name, counterpart := local, local
		if count[local] > 1 {
			name = full
		}
		if entry, ok := g.Entries[full]; ok {
			name, counterpart = full, entry
		} else if entry, ok := g.Entries[local]; ok && count[local] == 1 {
			counterpart = entry
		} else if count[local] > 1 && full != local {
			continue
		}
		delete(unused, name)
		if t := g.pair(decl, name, counterpart); t != nil {
			g.targets = append(g.targets, t)
		}
	}
	obstacle := &report.Obstacle{ReasonCode: report.NoTarget, NextStep: "Pair a function of the model with an export: `--entry Module.Function=export`."}
	switch model := filepath.Base(g.Model); {
	case len(unused) > 0:
		obstacle.Reason = fmt.Sprintf("%s has no single function named %s.", model, slices.Min(slices.Collect(maps.Keys(unused))))
	case g.targets == nil:
		obstacle.Reason = fmt.Sprintf("No function of %s has the name of one in %s.", model, filepath.Base(g.Source))
	default:
		return nil
	}
	return obstacle
}

// pair joins a function of a hand-written model to an export, or else to a top-level name. It
// returns nil where the source has neither.
func (g *generator) pair(decl *syntax.Decl, name, counterpart string) *target {
	source := g.project.Source
	t := &target{promises: []*syntax.Decl{decl}, restsOn: g.written.Reach(decl)}
	t.Name = name
	wanted, method, _ := strings.Cut(counterpart, ".")
	t.binding = wanted
	for _, local := range slices.Sorted(maps.Keys(source.Values)) {
		if source.ExportName(local) == wanted {
			t.binding = local
		}
	}
	function := t.binding
	if decl.Parent.Kind == syntax.Class {
		t.Method, function = method, t.binding+"."+method
	}
	annotated, declared := source.Functions[function]
	t.callable = typemap.Callable{Name: name, Decl: decl, Annotated: annotated}
	t.Line, t.Export = annotated.Line, source.ExportName(t.binding)
	if g.Entries[name] != "" {
		t.Export = wanted // it may come from another file, which only running shows
	} else if !source.Values[t.binding] || decl.Parent.Kind == syntax.Class && !declared {
		return nil
	}
	if t.Exported = t.Export != ""; function != name {
		t.binding = "" // so that it is found by its export, not by the model's name
	}
	return t
}

// localName is a declaration's name without its modules.
func localName(decl *syntax.Decl) string {
	if decl.Parent.Kind == syntax.Class {
		return syntax.Restore(decl.Parent.Name + "." + decl.Name)
	}
	return syntax.Restore(decl.Name)
}

func isAbstract(decl *syntax.Decl) bool {
	return decl != nil && (decl.Has("abstract") || isAbstract(decl.Parent))
}
