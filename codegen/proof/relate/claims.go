package relate

import (
	"slices"

	"xcheck/codegen/proof/script"
)

// claim says that a function of JavaScript equals one of the model. A proof may use any claim that is not
// refuted, its own included. It holds once every claim that it uses, at any remove, has such a proof too.
type claim struct {
	subject    subject
	proof      *proof // nil until it is tried, and again after something that it used has been refuted
	isThorough bool
}

type claimKey struct {
	signature *signature
	function  *script.Function
}

func (p *Prover) claimOf(s *signature, function *script.Function) *claim {
	key := claimKey{s, function}
	if p.claims[key] == nil {
		p.claims[key] = &claim{subject: subject{signature: s, function: function}}
	}
	return p.claims[key]
}

// isUseless reports whether no call can rest on a claim.
func (c *claim) isUseless() bool {
	return c != nil && c.proof != nil && (c.proof.failure != nil || c.proof.isLoose)
}

func (p *Prover) isRefuted(s *signature, function *script.Function) bool {
	return function.Node().IsAsync || p.refuted[claimKey{s, function}]
}

// reach returns the claims that some use at any remove, themselves included.
func reach(roots ...*claim) []*claim {
	reached := slices.Clone(roots)
	for i := 0; i < len(reached); i++ {
		if reached[i].proof != nil {
			reached = union(reached, reached[i].proof.uses...)
		}
	}
	return reached
}

// settle works until a claim has failed, or has a proof of which no part has.
func (p *Prover) settle(root *claim) {
	for {
		all := reach(root)
		next := slices.IndexFunc(all, func(c *claim) bool {
			return c.proof == nil || slices.ContainsFunc(c.proof.uses, (*claim).isUseless)
		})
		if next < 0 {
			return
		}
		c := all[next]
		found := p.attempt(c.subject, strategy{})
		if found.failure != nil && p.canInline(found) {
			found = p.attempt(c.subject, strategy{inlinesAll: true})
		}
		if found.failure != nil {
			found.uses = nil
		}
		c.proof, c.isThorough = &found, false
		if c.isUseless() {
			p.refuted[claimKey{c.subject.signature, c.subject.function}] = true
		}
	}
}

func (p *Prover) canInline(found proof) bool {
	return slices.ContainsFunc(found.uses, func(c *claim) bool { return !p.program.IsRecursive(c.subject.Decl) })
}

func (p *Prover) rootOf(s subject) *claim {
	if s.function == nil {
		return &claim{subject: s}
	}
	return p.claimOf(s.signature, s.function)
}

// outcomeOf sums up a claim that is settled.
func (p *Prover) outcomeOf(root *claim) Outcome {
	if root.proof.failure != nil {
		return Outcome{Kind: Unknown, Obstacle: root.proof.failure, IsVacuous: root.proof.isVacuous}
	}
	var all evidence
	for _, c := range reach(root) {
		all.include(c.proof.evidence)
		all.NeedsStack = all.NeedsStack || slices.Contains(reach(c.proof.uses...), c)
	}
	return proved(all)
}

func (p *Prover) induct(s subject) Outcome {
	root := p.rootOf(s)
	p.settle(root)
	return p.outcomeOf(root)
}

// inductThoroughly tries the costlier strategies on a function that is equal while integers stay safe.
func (p *Prover) inductThoroughly(s subject, conditional Outcome) Outcome {
	root := p.rootOf(s)
	p.settle(root)
	for _, c := range reach(root) {
		if c.proof.MayOverflow == nil || c.isThorough {
			continue
		}
		c.isThorough = true
		better := p.attempt(c.subject, strategy{isThorough: true})
		isSettled := !slices.ContainsFunc(better.uses, func(used *claim) bool {
			return !slices.Contains(c.proof.uses, used)
		})
		if better.failure == nil && better.isLoose == c.proof.isLoose && isSettled &&
			len(better.MayOverflow) < len(c.proof.MayOverflow) {
			c.proof = &better
		}
	}
	if outcome := p.outcomeOf(root); outcome.Kind == Equal || !p.canInline(*root.proof) {
		return outcome
	}
	inlined := &claim{subject: s, proof: new(p.attempt(s, strategy{inlinesAll: true, isThorough: true}))}
	if inlined.proof.failure == nil {
		if p.settle(inlined); p.outcomeOf(inlined).Kind == Equal {
			return p.outcomeOf(inlined)
		}
	}
	return conditional
}
