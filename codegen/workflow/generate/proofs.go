package generate

// What a target's verdict needs of Dafny. The manifest states it, and manifest.Judge applies it.

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/dafny/tool"
	"xcheck/codegen/gen/rewrite"
	"xcheck/codegen/gen/wrappers"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/dafnyproject"
)

// Model is the Dafny of one source, as its author or lsc wrote it.
type Model struct {
	Source  string
	Program *syntax.Program
	Options dafnyproject.Options // of its project file
	// Spared names the declarations of its libraries that no target needs.
	Spared []string

	prefix string          // of its names in the manifest; empty for the model of the folder's own source
	fresh  *syntax.Program // what lsc generates for an imported source, or nil if that does not parse
	onDisk *syntax.Program // Program before it has borrowed from other models

	values      map[string]bool // the names of the source's top level
	hasBorrowed bool
}

// NameOf returns the name that the manifest has for a declaration, or for the outline if that is nil.
func (m *Model) NameOf(d *syntax.Decl) string {
	if d == nil || !tool.HasProof(d) {
		return m.prefix + manifest.Outline
	}
	return m.prefix + tool.NameOf(d)
}

func (g *generator) modelHolding(d *syntax.Decl) *Model {
	for _, model := range g.models {
		if model.Program == d.Span.Program || model.onDisk == d.Span.Program {
			return model
		}
	}
	return nil
}

// restOn makes a target's verdict depend on the proofs of some declarations of the program.
func (g *generator) restOn(t *target, decls ...*syntax.Decl) {
	for _, decl := range decls {
		at := slices.IndexFunc(g.written.Decls, func(written *syntax.Decl) bool { return written.FullName() == decl.FullName() })
		if at >= 0 && !slices.Contains(t.proofs, g.written.Decls[at]) { // Dafny's makers have verified its library
			t.proofs, t.Proofs = append(t.proofs, g.written.Decls[at]), append(t.Proofs, tool.NameOf(decl))
		}
	}
}

// restsOn returns some written declarations and all that their proofs take for granted, in any model.
func (g *generator) restsOn(decls ...*syntax.Decl) []*syntax.Decl {
	return syntax.Closure(func(d *syntax.Decl) []*syntax.Decl { return append(d.Span.Program.Refs(d), g.standsFor[d]...) }, decls...)
}

// describeProofs fills in the manifest's Declarations, and returns the models that hold them.
func (g *generator) describeProofs() (models []*Model) {
	var all []manifest.Declaration
	var own []string
	subjects := g.subjects()
	// The prefix of the source's own model sorts first.
	sorted := slices.SortedFunc(maps.Values(g.models), func(a, b *Model) int { return slices.Compare([]byte(a.prefix), []byte(b.prefix)) })
	for _, model := range sorted {
		decls := append([]*syntax.Decl{nil}, slices.DeleteFunc(slices.Clone(model.Program.Decls), func(d *syntax.Decl) bool { return !tool.HasProof(d) })...)
		for i, d := range tool.Declarations(model.Program) {
			d.Name, d.SpeaksOf = model.prefix+d.Name, subjects[decls[i]]
			for at, used := range d.Uses {
				d.Uses[at] = model.prefix + used
			}
			for _, promise := range g.standsFor[decls[i]] {
				d.Uses = append(d.Uses, g.modelHolding(promise).NameOf(promise))
			}
			all = append(all, d)
			if model.prefix == "" && (decls[i] == nil || !decls[i].Library || d.SpeaksOf != nil) {
				own = append(own, d.Name)
			}
		}
	}
	for _, t := range g.targets {
		own = append(own, t.Proofs...)
	}
	needed := map[string]bool{}
	for _, name := range manifest.GraphOf(all).Reach(own...) {
		needed[name] = true
	}
	for _, model := range sorted {
		model.Spared = nil
		for _, d := range model.Program.Decls {
			if d.Library && !needed[model.NameOf(d)] {
				model.Spared = append(model.Spared, tool.NameOf(d))
			}
		}
	}
	g.manifest.Declarations = slices.DeleteFunc(all, func(d manifest.Declaration) bool { return !needed[d.Name] })
	return slices.DeleteFunc(sorted, func(model *Model) bool { return !needed[model.NameOf(nil)] })
}

// subjects names, for each declaration, the targets' functions that its statement mentions, directly or
// through declarations of no target. The contract of a target speaks of that target alone, unless it is a theorem.
func (g *generator) subjects() map[*syntax.Decl][]string {
	isOfTarget := map[*syntax.Decl]bool{}
	for _, t := range g.targets {
		for _, decl := range t.proofs {
			isOfTarget[decl] = isOfTarget[decl] || t.ContractOnly != manifest.Theorem && (t.Object == nil || decl.Kind != syntax.Lemma)
		}
	}
	mentions := func(d *syntax.Decl) []*syntax.Decl {
		if isOfTarget[d] || d.Kind == syntax.Lemma {
			return nil
		}
		return g.written.Refs(d)
	}
	subjects := map[*syntax.Decl][]string{}
	for _, d := range g.written.Decls {
		if isOfTarget[d] {
			continue
		}
		for _, mentioned := range syntax.Closure(mentions, g.written.NodeRefs(d, statementOf(d)...)...) {
			if isOfTarget[mentioned] && mentioned.Kind != syntax.Lemma {
				subjects[d] = append(subjects[d], tool.NameOf(mentioned))
			}
		}
		slices.Sort(subjects[d])
	}
	return subjects
}

// statementOf returns the part of a declaration that claims something. Without an ensures clause, a
// lemma or a method is a test, whose claims are in its body.
func statementOf(d *syntax.Decl) []*syntax.Node {
	switch {
	case d.Kind == syntax.Method, d.Kind == syntax.Lemma && d.Ensures() == nil:
		return d.Nodes()
	case d.Ensures() == nil:
		return nil
	}
	return append(d.Requires(), d.Ensures()...)
}

// markStaleImports makes a target stale if it rests on a part of an imported source's .dfy that is.
func (g *generator) markStaleImports(t *target) {
	for _, extern := range g.restsOn(t.proofs...) {
		promises := g.standsFor[extern]
		if promises == nil || t.Stale {
			continue
		}
		home := g.modelHolding(promises[0])
		if home.prefix != "" && (home.fresh == nil || isStale(home.onDisk, home.fresh.Reach(promisesIn(home.fresh, syntax.Restore(promises[0].Name))...))) {
			t.Stale, t.StaleImport = true, report.Relative(filepath.Dir(g.Source), home.Source)
		}
	}
}

// assumptions lists what a target's proof or compiled model takes on trust.
func (c *compilation) assumptions(t *target) []string {
	var all, archives []string
	added := len(t.wrappers.Requires) - len(t.Contract.Requires)
	if added > 0 && c.metadata != nil {
		all = append(all, fmt.Sprintf("%s has %d more requires in the .dfy than in the source", t.Name, added))
	}
	for _, decl := range c.restsOn(t.proofs...) {
		model := c.modelHolding(decl)
		name, role := model.NameOf(decl), c.functions[c.scratch.Key(decl)].Role
		extern := c.externOf(c.decls[c.scratch.Key(decl)]) // decl is of the model as it is written
		switch {
		case !decl.IsCallable() || decl.Body != nil || model.prefix != "" && c.standsFor[decl] != nil:
		case c.links[decl] != "":
			all = append(all, name+" "+c.links[decl])
		case extern != nil && extern.wrappers != t.wrappers:
			all = append(all, extern.assumption(name))
		case wrappers.HasSuppliedBody(decl) || role == rewrite.SortDefault || role == rewrite.SortBy:
			all = append(all, name+" is an axiom, with a body supplied by xcheck")
		default:
			all = append(all, name+" is an axiom")
		}
		if file := decl.File(); file.Archive != nil {
			archives = append(archives, filepath.Base(file.Path)+" is as Dafny verified it when it was built")
		}
		for _, assumed := range decl.Assumptions() {
			if file, line := model.Program.Locate(assumed.Line); decl.Body != nil || !decl.IsCallable() {
				all = append(all, fmt.Sprintf("%s has %s at %s:%d", name, assumed.What, filepath.Base(file), line))
			}
		}
	}
	slices.Sort(archives)
	return append(all, slices.Compact(archives)...)
}
