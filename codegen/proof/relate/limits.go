package relate

import "xcheck/codegen/proof/symbolic"

// Work is limited by counts, and never by the clock, so that a build gives the same outcome on every machine
// that has the same Z3. A million of its resource units take about a third of a second.
const (
	checkResources  = 150_000   // for one question
	searchResources = 1_500_000 // for one search of all paths
	mostPaths       = 1500      // of one attempt at induction, with all its new starts
	mostSmallPaths  = 500       // of one size of unrolling
	mostTourPaths   = 100       // of one size of a tour of the model's arms

	mostBranchInputs = 16
)

// newSearch resets the solver, so the search before it must have ended.
func (p *Prover) newSearch(bounds symbolic.Bounds) *symbolic.Search {
	p.solver.Reset(p.source.Effort * checkResources)
	return &symbolic.Search{Solver: p.solver, Bounds: bounds, UTF16: p.source.Model.Dialect.UTF16()}
}

// exhaustion returns the Stop for a search that has used up its share, or whose solver has failed.
func (p *Prover) exhaustion(paths, most int) *symbolic.Stop {
	nowhere := symbolic.Position{InModel: true}
	switch {
	case p.solver.Err() != nil:
		return &symbolic.Stop{
			Kind: symbolic.Exhausted, Reason: "a failure of Z3 (" + p.solver.Err().Error() + ")", At: nowhere,
		}
	case paths > p.source.Effort*most:
		return &symbolic.Stop{Kind: symbolic.Exhausted, Reason: "too many paths", At: nowhere}
	case p.solver.Spent() > p.source.Effort*searchResources:
		return &symbolic.Stop{Kind: symbolic.Exhausted, Reason: "the solver's limit", At: nowhere}
	}
	return nil
}
