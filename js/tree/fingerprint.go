package tree

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
)

// Fingerprint hashes all that decides what an export does: the code that it reaches, the code that runs
// on load, and what the rest of the module can change of those. So an edit to another function leaves it
// as it is, unless that function now changes something that this one uses.
func (m *Module) Fingerprint(export string) string {
	declaring := map[*Variable][]*Node{}
	var pending []*Node
	for _, statement := range m.Body.Kids {
		if !onlyDeclares(statement) {
			pending = append(pending, statement)
		} else if v := statement.Kids[0].Variable; v != nil {
			declaring[v] = append(declaring[v], statement)
		}
	}
	hash := sha256.New()
	fmt.Fprintln(hash, m.Patch == nil, m.Reflection == nil, m.Prototype == nil)
	for _, v := range m.Common {
		fmt.Fprintln(hash, v.IsOnlyRead(1), v.IsOnlyRead(2))
	}
	if entry := m.Exports[export]; entry != nil {
		fmt.Fprintln(hash, entry.Name, entry.IsReassigned)
		pending = append(pending, declaring[entry]...)
	}
	reached := map[*Node]bool{}
	for i := 0; i < len(pending); i++ {
		if !reached[pending[i]] {
			reached[pending[i]] = true
			for n := range pending[i].All() {
				pending = append(pending, declaring[n.Variable]...)
			}
		}
	}
	for _, statement := range m.Body.Kids {
		if !reached[statement] {
			continue
		}
		for n := range statement.All() {
			fmt.Fprintf(hash, "%d %q %d %v %v", n.Kind, n.Text, len(n.Kids), n.Number, n.BigInt)
			fmt.Fprintln(hash, n.IsOptional, n.IsAsync, n.IsStatic, n.IsConstant)
			for _, v := range append(slices.Clip(n.Declares), n.Variable) {
				if v != nil {
					fmt.Fprintln(hash, v.Name, v.Kind, v.IsReassigned)
				}
			}
		}
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// onlyDeclares reports whether a statement gives a name to a function or a literal, and runs no code.
func onlyDeclares(statement *Node) bool {
	if statement.Kind != Declare || statement.Kids[0].Kind != Name {
		return false
	}
	inert := []Kind{Empty, Number, BigInt, String, Keyword, Pattern, Array, Object, Property, Function, Named, Class}
	for n := range statement.Kids[1].Immediate() {
		if !slices.Contains(inert, n.Kind) || n.IsStatic && n.Text == "field" || n.Text == "computed" {
			return false
		}
	}
	return true
}
