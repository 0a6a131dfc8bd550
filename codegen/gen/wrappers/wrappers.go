// Package wrappers writes the Dafny program that a harness is compiled from: the declarations that
// the targets reach, and wrappers whose names and signatures generated Go can rely on. What Dafny
// refuses to compile is dropped together with all that depends on it.
package wrappers

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"xcheck/codegen/analysis/typemap"
	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/dafny/tool"
	"xcheck/codegen/gen/names"
	"xcheck/driver/data/value"
)

// Module is the Go module name under which Dafny translates a scratch program.
const Module = "scratch"

// maxRounds bounds the starts of Dafny. An error of an early phase hides those of later ones.
const maxRounds = 10

// Program is a scratch program in the making.
type Program struct {
	Converters map[value.ID]*Converter

	source *syntax.Program
	types  *typemap.Builder
	pool   names.Pool
	// prefix starts the wrappers' own variables, and no name of the source.
	prefix  string
	renamed map[string]string

	wrappers []*Wrapper
	shared   map[string]*Converter // by Dafny type
	refs     map[*syntax.Decl][]*syntax.Decl

	broken     map[*syntax.Decl]string // Dafny's complaint
	staysGhost map[*syntax.Decl]string // why it cannot be tried as compiled code
	ghostState map[*syntax.Decl]bool   // the ghost fields that requires clauses read in a sequence of calls
}

// Wrapper is a generated declaration. Those that Go calls stand at the top level.
type Wrapper struct {
	Name string
	// Failure says why it was not compiled.
	Failure string

	scope *syntax.Decl // the module or class that holds it
	text  string
	refs  []*syntax.Decl
	needs []*Wrapper
	// holdsLogic is set where it holds code of the user's, which is instrumented like the model.
	holdsLogic bool
	// runsGhostState is set where its object comes from a constructor, so that ghost fields have values.
	runsGhostState bool
}

// New starts the scratch program of a model whose types the Builder collects.
func New(source *syntax.Program, types *typemap.Builder) *Program {
	p := &Program{
		source: source, types: types,
		Converters: map[value.ID]*Converter{}, shared: map[string]*Converter{},
		refs: map[*syntax.Decl][]*syntax.Decl{}, broken: map[*syntax.Decl]string{}, staysGhost: map[*syntax.Decl]string{},
		ghostState: map[*syntax.Decl]bool{},
	}
	p.chooseNames()
	for _, d := range source.Decls {
		if d.IsFunction() && d.IsGhost() && (d.Body == nil || d.Has("twostate") || d.IsExtreme()) {
			p.staysGhost[d] = fmt.Sprintf("%s is a ghost function that cannot run", syntax.Restore(d.Name))
		}
	}
	return p
}

// add declares a wrapper. Its text follows its keyword and name.
func (p *Program) add(scope *syntax.Decl, keyword, name, text string, refs []*syntax.Decl, needs ...*Wrapper) *Wrapper {
	w := &Wrapper{Name: p.pool.Take(name), scope: scope, refs: refs, needs: needs}
	w.text = keyword + " " + w.Name + text
	p.wrappers = append(p.wrappers, w)
	return w
}

// Compile has Dafny translate the program, and sets the Failure of each wrapper that had to go.
// It returns no files when none is left.
func (p *Program) Compile(ctx context.Context) (map[string]string, error) {
	for round := 1; ; round++ {
		live := p.survivors()
		if len(live) == 0 {
			return nil, nil
		}
		draft, err := p.render(live)
		if err != nil {
			return nil, err
		}
		translation, err := tool.TranslateGo(ctx, draft.text, Module, p.flags()...)
		if err != nil {
			return nil, err
		}
		switch {
		case len(translation.Errors) == 0:
			return translation.Files, nil
		case !p.blame(draft, translation.Errors) || round >= maxRounds:
			for _, w := range live {
				w.Failure = p.describe(draft, translation.Errors[0])
			}
		}
	}
}

// flags returns the source's dialect, apart from its syntax of functions: a draft has today's.
func (p *Program) flags() []string {
	return slices.DeleteFunc(slices.Clone(p.source.Dialect), isFunctionSyntax)
}

func isFunctionSyntax(flag string) bool { return strings.HasPrefix(flag, syntax.FunctionSyntax) }

// blame charges each error to what owns its line, and reports whether any had an owner.
func (p *Program) blame(draft *draft, diagnostics []tool.Diagnostic) bool {
	found := false
	for _, diagnostic := range slices.Backward(diagnostics) { // so that an owner keeps its first
		message := p.describe(draft, diagnostic)
		switch owner := draft.ownerOf(diagnostic.Line); {
		case owner.wrapper != nil:
			owner.wrapper.Failure = message
		case owner.decl == nil || owner.decl.Kind == syntax.Module || owner.decl.Kind == syntax.Import:
			continue
		case draft.compiled[owner.decl]:
			p.staysGhost[owner.decl] = message
		case !p.keepGhost(draft, owner.decl, message):
			p.broken[owner.decl] = message
		}
		found = true
	}
	return found
}

// describe gives Dafny's message with its place in the user's file, where it has one.
func (p *Program) describe(draft *draft, diagnostic tool.Diagnostic) string {
	owner := draft.ownerOf(diagnostic.Line)
	if owner.decl == nil {
		return syntax.Restore(diagnostic.Message)
	}
	first, last := owner.decl.Span.Lines()
	diagnostic.Line = min(first+diagnostic.Line-owner.line, last)
	return tool.Describe(p.source, diagnostic)
}

// survivors fails the wrappers that depend on a failure, and returns the others.
func (p *Program) survivors() []*Wrapper {
	var live []*Wrapper
	for _, w := range p.wrappers { // each comes after those that it needs
		if w.Failure == "" {
			w.Failure = p.inherited(w)
		}
		if w.Failure == "" {
			live = append(live, w)
		}
	}
	return live
}

func (p *Program) inherited(w *Wrapper) string {
	for _, needed := range w.needs {
		if needed.Failure != "" {
			return needed.Failure
		}
	}
	for _, d := range p.ghostsRun(w.refs, w.holdsLogic) {
		if p.ghostState[d] && !w.runsGhostState {
			return "it reads the ghost field " + syntax.Restore(d.Name)
		}
		if p.staysGhost[d] != "" {
			return p.staysGhost[d]
		}
	}
	for _, d := range syntax.Closure(p.refsOf, w.refs...) {
		if p.broken[d] != "" {
			return p.broken[d]
		}
	}
	return ""
}

// ghostsRun returns the ghost functions and constants, and on request fields, that must be compiled for
// code with these references to run. Compiled code names ghosts only in its proofs, so the search ends there.
func (p *Program) ghostsRun(refs []*syntax.Decl, withFields bool) []*syntax.Decl {
	ghosts := func(refs []*syntax.Decl) []*syntax.Decl {
		return slices.DeleteFunc(slices.Clone(refs), func(d *syntax.Decl) bool {
			return !d.IsGhost() || !d.IsFunction() && d.Kind != syntax.Const && (!withFields || d.Kind != syntax.Field)
		})
	}
	return syntax.Closure(func(d *syntax.Decl) []*syntax.Decl {
		if d.Kind == syntax.Field {
			return ghosts(p.assignedRefs(d))
		}
		return ghosts(p.refsOf(d))
	}, ghosts(refs)...)
}

// refsOf returns what a declaration refers to once render has dropped its proofs.
func (p *Program) refsOf(d *syntax.Decl) []*syntax.Decl {
	refs, known := p.refs[d]
	if known {
		return refs
	}
	bare := *d
	bare.Clauses = slices.DeleteFunc(slices.Clone(d.Clauses), func(c syntax.Clause) bool { return !keepsClause(d, c) })
	if d.Kind == syntax.Lemma || d.ByMethod != nil {
		bare.Body = nil
	}
	// A name that means the declaration itself may come back as the copy.
	refs = slices.DeleteFunc(p.source.Refs(&bare), func(ref *syntax.Decl) bool { return ref == &bare })
	if d.Kind == syntax.Trait || d.Extends != nil {
		refs = slices.Concat(refs, d.Members)
	}
	p.refs[d] = refs
	return refs
}

// Mentioned returns the declarations that a wrapper's code may come to. A call such as x.F() is resolved
// by its name alone, so a member counts only once something else has led to its type.
func (p *Program) Mentioned(w *Wrapper) map[*syntax.Decl]bool {
	mentioned, waiting := map[*syntax.Decl]bool{}, map[*syntax.Decl][]*syntax.Decl{}
	var visit func(d *syntax.Decl)
	visit = func(d *syntax.Decl) {
		switch {
		case mentioned[d]:
		case d.Parent.Kind != syntax.Module && !d.Has("static") && !mentioned[d.Parent]:
			waiting[d.Parent] = append(waiting[d.Parent], d)
		default:
			mentioned[d] = true
			for _, next := range slices.Concat(p.refsOf(d), waiting[d]) {
				visit(next)
			}
		}
	}
	for _, part := range append([]*Wrapper{w}, w.needs...) {
		for _, d := range part.refs {
			visit(d)
		}
	}
	return mentioned
}

// Exported lists the compiled wrappers that Go can call.
func (p *Program) Exported() []*Wrapper {
	return slices.DeleteFunc(slices.Clone(p.wrappers), func(w *Wrapper) bool { return w.Failure != "" || w.scope != p.source.Root })
}

// Converting lists, by names.Key, the wrappers that only pass values on.
func (p *Program) Converting() []string {
	var keys []string
	for _, w := range p.wrappers {
		if !w.holdsLogic {
			keys = append(keys, p.Key(&syntax.Decl{Name: w.Name, Parent: w.scope}))
		}
	}
	return keys
}
