// Package relate decides whether the JavaScript of a function equals its model.
//
// On each path the model runs first, and then JavaScript, and the solver is asked whether they can differ.
// There are two ways to get through calls and loops:
//
//   - Induction (induction.go) pairs the calls and the loops of the two sides, and covers inputs of any size.
//     A failed step may be one that no input reaches, so it never gives a witness.
//   - Unrolling (unrolling.go) runs everything on inputs up to some size, and gives witnesses.
//
// docs/proofs.md states what each outcome means.
package relate

import (
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/model"
	"xcheck/codegen/proof/script"
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/js/tree"
	"xcheck/numeric"
)

// Source is a model, and the module that is compared with it.
type Source struct {
	// Model has its externs linked, and holds what it needs of the standard library.
	Model *syntax.Program
	// IsVerified says whether Dafny has proved a declaration, with all that it rests on.
	IsVerified func(*syntax.Decl) bool
	Types      value.Table
	// Functions are all whose types are known. A call of one of them can rest on its own proof.
	Functions []Function
	Module    *tree.Module // TakeBranches can do without
	// Effort multiplies every limit on work.
	Effort int
}

// Function is a function or method of the model.
type Function struct {
	manifest.Target
	Decl *syntax.Decl
}

// Goal is something to prove.
type Goal struct {
	Name string // of one of the Functions
	// Export is the module's name for the function, or for the class of a method. With IsGetter, its first
	// part names a function that returns the thing.
	Export   string
	IsGetter bool
	// MaxInt, if set, narrows the domain to integers within ±MaxInt.
	MaxInt *numeric.Int
}

// Prover works on one source. What it finds of a goal does not depend on the goals before it.
type Prover struct {
	source  Source
	solver  *smt.Solver
	program *model.Program
	types   []*symbolic.Type
	module  *script.Module
	refusal *symbolic.Stop // why the module cannot be used

	signatures map[signatureKey]*signature
	claims     map[claimKey]*claim
	refuted    map[claimKey]bool
}

// New returns a prover that has run the module's top level.
func New(solver *smt.Solver, source Source) *Prover {
	p := &Prover{
		source: source, solver: solver, program: model.Read(source.Model, source.IsVerified),
		types:      symbolic.Types(source.Types, source.Model),
		signatures: map[signatureKey]*signature{}, claims: map[claimKey]*claim{}, refuted: map[claimKey]bool{},
	}
	if source.Module != nil {
		p.module, p.refusal = script.Load(source.Module, source.Model.Dialect.UTF16())
	}
	return p
}

// Prove decides one goal.
func (p *Prover) Prove(goal Goal) Outcome { return p.decide(goal, everywhere) }

func (p *Prover) decide(goal Goal, where extent) Outcome {
	subject, stop := p.subjectOf(goal, where)
	if stop != nil {
		return Outcome{Kind: Unknown, Obstacle: stop}
	}
	doubt := p.program.Doubt(subject.Decl)
	if doubt != nil {
		outcome := Outcome{Kind: Unknown}
		if !doubt.Misleads {
			outcome.Witnesses = p.unroll(subject, false).Witnesses
		}
		outcome.Obstacle = &symbolic.Stop{Reason: doubt.Reason, At: symbolic.Position{InModel: true, Line: doubt.Line}}
		return outcome
	}
	outcome := p.induct(subject)
	switch outcome.Kind {
	case Equal:
		return outcome
	case EqualWhileSafe:
		return p.excludeOverflow(subject, outcome)
	}
	bounded := p.unroll(subject, false)
	if bounded.Obstacle == nil && bounded.Kind == EqualUpToSize {
		bounded.Obstacle = outcome.Obstacle
	}
	bounded.IsVacuous = bounded.IsVacuous || outcome.IsVacuous
	return bounded
}

// excludeOverflow looks for an input that overflows, and tries harder to show that there is none if it finds none.
func (p *Prover) excludeOverflow(subject subject, conditional Outcome) Outcome {
	small := p.unroll(subject, true)
	if small.Kind == Equal {
		return small
	}
	if conditional.Witnesses = small.Witnesses; conditional.Witnesses != nil {
		return conditional
	}
	return p.inductThoroughly(subject, conditional)
}

// subject is a function of the model with its JavaScript.
type subject struct {
	*signature
	function *script.Function // nil for a method
	class    *script.Class
}

func (p *Prover) functionNamed(name string) *Function {
	at := slices.IndexFunc(p.source.Functions, func(f Function) bool { return f.Name == name })
	if at < 0 {
		return nil
	}
	return &p.source.Functions[at]
}

func (p *Prover) subjectOf(goal Goal, where extent) (subject, *symbolic.Stop) {
	f := p.functionNamed(goal.Name)
	if f == nil {
		return subject{}, &symbolic.Stop{Reason: "a function that has no model", At: symbolic.Position{InModel: true}}
	}
	if p.refusal != nil {
		return subject{}, p.refusal
	}
	s := subject{signature: p.signatureOf(f, limitOf(goal.MaxInt, where))}
	found, stop := p.module.Export(goal.Export, goal.IsGetter)
	if stop != nil {
		return s, stop
	}
	s.function, _ = found.(*script.Function)
	s.class, _ = found.(*script.Class)
	if s.Method == "" && s.function == nil || s.Method != "" && s.class == nil {
		return s, &symbolic.Stop{Reason: "an export that is not a plain function or a class that extends none"}
	}
	return s, nil
}
