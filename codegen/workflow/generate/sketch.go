package generate

import (
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/gen/names"
	"xcheck/driver/data/manifest"
)

// Sketch is what is known of a source before Dafny has read its model. Nothing changes it afterwards.
type Sketch struct {
	// Manifest has the inputs, types and declarations, and each function as it will be if Dafny compiles it. It lacks
	// classes, reducers and all that is read from the compiled model, and is never stored.
	Manifest *manifest.Manifest
	Model    *syntax.Program // as Folder.Linked
}

func (c *compilation) sketch() Sketch {
	c.describeProofs()
	m := *c.manifest
	m.Inputs, m.Types, m.Functions = c.listInputs(), slices.Clone(c.types.Table), nil
	for _, t := range c.targets {
		planned := t.Target
		if t.Obstacle == nil {
			planned.Folder = names.TargetFolder(c.Folder, t.Name)
		}
		if c.isTheorem(t) {
			planned.ContractOnly = manifest.Theorem
		}
		m.Targets = append(m.Targets, planned)
	}
	return Sketch{&m, c.program}
}
