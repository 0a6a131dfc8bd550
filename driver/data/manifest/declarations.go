package manifest

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
)

// Declaration is a declaration of a model, as far as proofs go. One of an imported source's model
// is named SOURCE:NAME.
type Declaration struct {
	Name string   `json:"name"`
	Hash string   `json:"hash"`           // of its own tokens
	Uses []string `json:"uses,omitempty"` // what its proof may take for granted
	// SpeaksOf names the functions of targets about which it states something.
	SpeaksOf []string `json:"speaksOf,omitempty"`
}

// Outline is the name of all that a model holds outside its declarations, such as imports and the
// headers of modules. Every declaration uses it, and it bears an error of the model as a whole.
const Outline = "*"

// ProofGraph holds declarations by name.
type ProofGraph map[string]Declaration

// GraphOf indexes some declarations.
func GraphOf(declarations []Declaration) ProofGraph {
	graph := ProofGraph{}
	for _, d := range declarations {
		graph[d.Name] = d
	}
	return graph
}

// Reach returns the roots and all that they use at any remove, nearest first.
func (g ProofGraph) Reach(roots ...string) []string {
	var reached []string
	seen := map[string]bool{}
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !seen[name] {
			seen[name], reached, queue = true, append(reached, name), append(queue, g[name].Uses...)
		}
	}
	return reached
}

// Basis hashes all that the proof of a declaration rests on. Harnesses store it, so it must never change.
func (g ProofGraph) Basis(name string) string {
	hash := sha256.New()
	for _, reached := range g.Reach(name) {
		fmt.Fprintf(hash, "%q %s %q\n", reached, cmp.Or(g[reached].Hash, "missing"), g[reached].Uses)
	}
	return fmt.Sprintf("%.10x", hash.Sum(nil))
}

// ProofsOf lists the declarations that Dafny must have proved before a target's model counts as
// proved: its own, those that speak of it, and all that these use.
func (m *Manifest) ProofsOf(t *Target, graph ProofGraph) []string {
	roots := slices.Clone(t.Proofs)
	for _, d := range m.Declarations {
		if slices.ContainsFunc(d.SpeaksOf, func(name string) bool { return slices.Contains(t.Proofs, name) }) {
			roots = append(roots, d.Name)
		}
	}
	return graph.Reach(append(roots, Outline)...)
}
