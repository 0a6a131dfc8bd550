package tree

import (
	"maps"
	"slices"
	"strings"
)

// Through which names could one call of a module affect a later one? Through any at its top level, unless
// it is known to hold the same for good: a primitive, a function, or a literal that the module only reads.

// States answers that for the exports of a module.
type States struct {
	module *Module
	// statements has, for each variable of the top level, the statement that declares it, and those that
	// run on load and name it.
	statements map[*Variable][]*Node
	// holders are the variables that may hold state.
	holders map[*Variable]bool
}

// States finds the variables that may hold state.
func (m *Module) States() States {
	s := States{module: m, statements: map[*Variable][]*Node{}, holders: map[*Variable]bool{}}
	lasting := map[*Variable]bool{}
	for _, statement := range m.Body.Kids {
		naming := statement
		if statement.Kind == Declare {
			naming = statement.Kids[0]
			v := naming.Variable
			lasting[v] = v != nil && s.statements[v] == nil && isLasting(statement.Kids[1], v.ownReads)
		}
		for n := range naming.All() {
			if n.Variable != nil && !m.isCommon(n) {
				s.statements[n.Variable] = append(s.statements[n.Variable], statement)
			}
		}
	}
	isOfTopLevel := func(n *Node) bool { return n.Variable != nil && n.Variable.function == nil && !m.isCommon(n) }
	for n := range m.Body.All() {
		if n.Kind == Named {
			lasting[n.Declares[0]] = true
		}
		if v := n.Variable; isOfTopLevel(n) && (v.IsReassigned || !lasting[v]) {
			s.holders[v] = true
		}
		for _, target := range n.Targets() {
			if holder := holderOf(target); holder != target && isOfTopLevel(holder) {
				s.holders[holder.Variable] = true
			}
		}
	}
	return s
}

// holderOf returns the expression with which a chain of members starts.
func holderOf(n *Node) *Node {
	for n.Kind == Member {
		n = n.Kids[0]
	}
	return n
}

// Of lists, sorted, the names that may hold state and that an export can reach. For a name that is no
// export of an ES module, it lists all that the module has.
func (s States) Of(export string) []string {
	pending := s.module.Body.Kids
	if entry := s.module.Exports[export]; entry != nil {
		pending = []*Node{{Kind: Name, Variable: entry}}
	}
	names, reached := map[string]bool{}, map[*Variable]bool{nil: true}
	for pending = slices.Clone(pending); len(pending) > 0; pending = pending[1:] {
		for n := range pending[0].All() {
			if isGlobalObject(n) || n.IsGlobal("localStorage") || n.IsGlobal("require") {
				names["globalThis"] = true
			}
			if s.holders[n.Variable] {
				names[n.Variable.Name] = true
			}
			if !reached[n.Variable] {
				reached[n.Variable], pending = true, append(pending, s.statements[n.Variable]...)
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// isLasting reports whether an expression gives a value that cannot change, provided that it is only read
// down to some levels. What it takes from another variable is that variable's to answer for.
func isLasting(n *Node, reads int) bool {
	areAll := func(kids []*Node, reads int) bool {
		return !slices.ContainsFunc(kids, func(kid *Node) bool { return !isLasting(kid, reads) })
	}
	switch n.Kind {
	case Empty, Name, Number, BigInt, String, Keyword, Template, Unary, Function:
		return true
	case Pattern: // with these flags it remembers its last match
		return !strings.ContainsAny(n.Text[strings.LastIndexByte(n.Text, '/'):], "gy")
	case Named, Member, Binary, Conditional, Spread, Property:
		return areAll(n.Kids, reads)
	case Class:
		isStatic := func(kid *Node) bool { return kid.Kind == Other || kid.IsStatic && kid.Text == "field" }
		return !slices.ContainsFunc(n.Kids, isStatic)
	case Array, Object:
		return reads > 0 && !slices.ContainsFunc(n.Kids, usesThis) && areAll(n.Kids, reads-1)
	case New:
		// An entry of a Map is a list that nobody gets.
		class, args := n.Kids[0], n.Kids[1:]
		return reads > 0 && (class.IsGlobal("Set") && areAll(args, 1) || class.IsGlobal("Map") && areAll(args, 2))
	case Call:
		callee := holderOf(n.Kids[0])
		givesPrimitive := slices.ContainsFunc([]string{"Math", "Number", "BigInt", "String", "Symbol"}, callee.IsGlobal)
		return givesPrimitive || callsObject(n, "freeze") && isLasting(n.Kids[1], max(reads, 1))
	}
	return false
}

func usesThis(n *Node) bool {
	for part := range n.All() {
		if part.Kind == Keyword && part.Text == "this" {
			return true
		}
	}
	return false
}
