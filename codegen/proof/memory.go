package proof

import (
	"encoding/json"
	"fmt"
	"sync"

	"xcheck/codegen/proof/relate"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/driver/host/cache"
)

// Memory lets provers share their outcomes. Each is kept under a hash of all that its prover was given, so an
// outcome that took a model's proof for granted serves only a prover for which Dafny has given that proof.
type Memory struct{ outcomes sync.Map }

// decide returns the outcome of a request, from the source's Memory if that has it.
func (p *Prover) decide(r Request) relate.Outcome {
	if p.source.Memory == nil {
		return p.proverOf(r.Shipped).Prove(goalOf(r))
	}
	key := cache.Key(p.given(), string(r.Shipped.Text), fmt.Sprint(goalOf(r)))
	if known, isKnown := p.source.Memory.outcomes.Load(key); isKnown {
		return known.(relate.Outcome)
	}
	losses := p.solver.Losses
	outcome := p.proverOf(r.Shipped).Prove(goalOf(r))
	if p.solver.Err() == nil && p.solver.Losses == losses { // Z3 has been neither stopped nor lost
		p.source.Memory.outcomes.Store(key, outcome)
	}
	return outcome
}

// hash covers what proverOf takes from the source.
func (s Source) hash() string {
	given := []any{s.Model.Text, s.Model.Files, s.Model.Dialect, s.Effort}
	var roots []value.ID
	for _, t := range s.Manifest.Targets {
		if t.IsProvable() {
			call := manifest.Target{Signature: t.Signature, Method: t.Method, Returns: t.Returns, Arguments: t.Arguments}
			given = append(given, call, t.Proofs, s.Verification.Proves(t.Name))
			roots = append(roots, t.Result)
			for _, param := range t.Params {
				roots = append(roots, param.Type)
			}
		}
	}
	for _, id := range s.Manifest.Types.Reach(roots...) { // the table also has those of classes and reducers
		given = append(given, id, s.Manifest.Types[id])
	}
	text, _ := json.Marshal(given) // a manifest is stored as JSON too
	return manifest.Hash(text)
}
