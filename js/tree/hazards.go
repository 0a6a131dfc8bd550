package tree

import "slices"

// Hazards are the first places at which a module could change what the language itself provides. Each
// is nil where there is none.
type Hazards struct {
	// Patch assigns to a built-in.
	Patch *Node
	// Reflection gets hold of a built-in object or a prototype, which other code could then change.
	Reflection *Node
	// Prototype gets hold of the prototype of one of the module's own classes.
	Prototype *Node
}

// builtins are the globals that a proof relies on, and those that lead to them.
var builtins = []string{
	"Array", "BigInt", "Boolean", "Error", "Function", "Map", "Math", "Number", "Object", "RangeError", "Set", "String",
	"TypeError", "Iterator", "globalThis", "global", "self", "window", "isFinite", "isNaN",
}

// IsReflective reports whether a property leads from a value to a prototype or to the built-ins.
func IsReflective(property string) bool {
	return slices.Contains([]string{"__proto__", "constructor", "getPrototypeOf", "prototype"}, property)
}

func isBuiltin(n *Node) bool {
	return n.Kind == Name && n.Variable == nil && slices.Contains(builtins, n.Text)
}

// builtinPath reports whether a node is a built-in, or one's prototype, or a built-in of the global object.
func builtinPath(n *Node) bool {
	key, isWritten := n.Key()
	leadsOn := n.Kind == Member && (!isWritten || key == "prototype" || slices.Contains(builtins, key))
	return isBuiltin(n) || leadsOn && builtinPath(n.Kids[0])
}

func (m *Module) findHazards(n, parent, grandparent *Node) {
	note := func(hazard **Node) {
		if *hazard == nil {
			*hazard = n
		}
	}
	for _, target := range n.Targets() {
		if builtinPath(target) || isPartOfBuiltin(target) {
			note(&m.Patch)
		}
	}
	switch {
	case builtinPath(n):
		if !isOnlyUsed(n, parent) {
			note(&m.Reflection)
		}
	case n.Kind != String || !IsReflective(n.Text):
	case parent.Kind == Property && grandparent.Kind == Class:
	case n.Text != "prototype":
		note(&m.Reflection)
	case parent.Kind != Member || !builtinPath(parent):
		note(&m.Prototype)
	}
	for _, kid := range n.Kids {
		m.findHazards(kid, n, parent)
	}
}

// isPartOfBuiltin reports whether a node is a member of a built-in, at any depth. The global object holds the
// module's own things too.
func isPartOfBuiltin(n *Node) bool {
	return n.Kind == Member && (builtinPath(n.Kids[0]) && !isGlobalObject(n.Kids[0]) || isPartOfBuiltin(n.Kids[0]))
}

func isGlobalObject(n *Node) bool {
	return n.IsGlobal("globalThis") || n.IsGlobal("global") || n.IsGlobal("self") || n.IsGlobal("window")
}

// isOnlyUsed reports whether the code around a built-in can neither keep it nor change it.
func isOnlyUsed(builtin, parent *Node) bool {
	isFirst := parent.Kids[0] == builtin
	switch parent.Kind {
	case Member: // of a prototype, only the methods that are borrowed with `call`
		key, _ := parent.Key()
		return isFirst && (builtin.Kind == Name || key == "hasOwnProperty" || key == "toString" || key == "slice")
	case New, Class:
		return isFirst && !builtin.IsGlobal("Function")
	case Call:
		method, _ := parent.Kids[0].Key()
		return !builtin.IsGlobal("Function") && (isFirst || builtin.Kind == Name && slices.Contains(visitors, method))
	case Unary:
		return parent.Text == "typeof"
	case Binary:
		return slices.Contains([]string{"instanceof", "in", "===", "!=="}, parent.Text)
	}
	return false
}
