package generate

import (
	"slices"

	"xcheck/codegen/analysis/contract"
	"xcheck/driver/data/manifest"
)

// translateContracts writes the source's clauses as JavaScript. It returns the names in them that
// only the model defines.
func (g *generator) translateContracts() (helpers []string) {
	var contracts contract.Contracts
	if g.metadata != nil {
		contracts = contract.Generate(g.metadata, g.source)
		g.files[manifest.ContractsName] = contracts.Code
	}
	bindings := contracts.Bindings
	for _, t := range g.targets {
		t.Contract = contracts.Targets[t.Name]
		if t.binding != "" {
			bindings = append(bindings, t.binding)
		}
	}
	slices.Sort(bindings)
	g.manifest.Bindings = slices.Compact(bindings)
	return contracts.Helpers
}
