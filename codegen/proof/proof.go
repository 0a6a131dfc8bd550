// Package proof proves that the JavaScript of a harness's targets equals their model, or finds inputs on
// which it does not. It words for reports what its packages find:
//
//	smt       terms, and Z3 over a pipe
//	symbolic  values that stand for many, their types, and the search of all paths
//	model     the interpreter of Dafny
//	script    the interpreter of JavaScript, with its built-ins; js/tree parses for it
//	relate    the matching of calls and loops, the bounds, and the outcomes
package proof

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/relate"
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/schedule"
	"xcheck/driver/host/toolchain"
	"xcheck/numeric"
)

// Source is one source of a harness.
type Source struct {
	Path         string // absolute
	Manifest     *manifest.Manifest
	Verification *manifest.Verification
	Model        *syntax.Program // with its externs linked
	// Effort multiplies the limits on the solver's work. At 0 they are those of a build.
	Effort int
	Memory *Memory // may be nil
}

// Prover works on the targets of one source, one at a time.
type Prover struct {
	source  Source
	solver  *smt.Solver
	provers map[*schedule.Shipped]*relate.Prover
	given   func() string // the hash of the source
}

// Open returns a prover, which starts Z3 when it is first needed.
func Open(ctx context.Context, z3 *toolchain.Tool, source Source) *Prover {
	return &Prover{source, smt.New(ctx, z3), map[*schedule.Shipped]*relate.Prover{}, sync.OnceValue(source.hash)}
}

// Close ends Z3.
func (p *Prover) Close() { p.solver.Close() }

// Request names a target, and the JavaScript to compare it with.
type Request struct {
	Target  *manifest.Target
	Shipped *schedule.Shipped
	Export  schedule.Export
	MaxInt  *numeric.Int // narrows the domain, if set
}

// Prove decides one target. The paths in its result are absolute.
func (p *Prover) Prove(r Request) (result Result) {
	if r.Shipped.Module == nil {
		return unknown("A proof cannot read the JavaScript: " + r.Shipped.Problem + ".")
	}
	defer func() { // so that one odd function costs only its own proof
		if fault := recover(); fault != nil {
			delete(p.provers, r.Shipped)
			result = unknown(fmt.Sprintf("The prover failed (%v). This is a fault in xcheck.", fault))
		}
	}()
	return p.word(r, p.decide(r))
}

// AddBranches gives the search inputs to start from, where a result has neither a proof nor a difference.
func (p *Prover) AddBranches(r Request, result *Result) {
	differs := func(input manifest.SolvedInput) bool { return input.Expects == manifest.Difference }
	if result.Equivalence.IsProof() || slices.ContainsFunc(result.Inputs, differs) {
		return
	}
	defer func() { // the search can do without them
		if recover() != nil {
			delete(p.provers, r.Shipped)
		}
	}()
	for _, args := range p.proverOf(r.Shipped).TakeBranches(r.Target.Name) {
		result.Inputs = append(result.Inputs, manifest.SolvedInput{Expects: manifest.NewBranch, Args: p.spell(r, args)})
	}
}

// Suggest returns the largest bound on a target's inputs under which it is equal, or nil. The target must be
// equal while integers stay safe.
func (p *Prover) Suggest(r Request) *relate.Bound {
	bound := p.proverOf(r.Shipped).Suggest(goalOf(r))
	if bound != nil && p.source.Manifest.Plain { // whose preconditions are in Dafny
		bound.Lines = []string{}
	}
	return bound
}

func goalOf(r Request) relate.Goal {
	return relate.Goal{Name: r.Target.Name, Export: r.Export.Name, IsGetter: r.Export.IsGetter, MaxInt: r.MaxInt}
}

func (p *Prover) proverOf(shipped *schedule.Shipped) *relate.Prover {
	if p.provers[shipped] == nil {
		m := p.source.Manifest
		source := relate.Source{Model: p.source.Model, IsVerified: p.isVerified, Types: m.Types, Module: shipped.Module}
		for _, target := range m.Targets {
			if decl := p.declOf(&target); decl != nil && target.IsProvable() {
				source.Functions = append(source.Functions, relate.Function{Target: target, Decl: decl})
			}
		}
		source.Effort = max(p.source.Effort, 1)
		p.provers[shipped] = relate.New(p.solver, source)
	}
	return p.provers[shipped]
}

// namesOf returns the model's names for a target's function, and for the lemma that holds its postconditions.
func namesOf(t *manifest.Target) []string {
	if t.Proofs == nil { // in a harness of an earlier format
		return []string{t.Name, t.Name + "_ensures"}
	}
	return t.Proofs
}

func nameOf(d *syntax.Decl) string { return syntax.Restore(d.FullName()) }

func (p *Prover) declOf(t *manifest.Target) *syntax.Decl {
	decls := p.source.Model.Decls
	at := slices.IndexFunc(decls, func(d *syntax.Decl) bool { return d.IsCallable() && nameOf(d) == namesOf(t)[0] })
	if at < 0 {
		return nil
	}
	return decls[at]
}

func (p *Prover) isVerified(d *syntax.Decl) bool {
	return slices.ContainsFunc(p.source.Manifest.Targets, func(t manifest.Target) bool {
		return t.IsProvable() && slices.Contains(namesOf(&t), nameOf(d)) && p.source.Verification.Proves(t.Name)
	})
}

func (p *Prover) locate(r Request, at symbolic.Position) report.Location {
	if !at.InModel {
		return r.Shipped.Locate(at.Offset)
	}
	// The user has no file of a model that only the harness holds, nor of Dafny's library.
	if file, line := p.source.Model.Locate(at.Line); at.Line > 0 && filepath.IsAbs(file) {
		return report.Location{File: file, Line: line}
	}
	return report.Location{File: p.source.Path, Line: r.Target.Line}
}
