package tree

import (
	"slices"
	"strings"
)

// What can change after a module has loaded? A variable, if a function assigns to it. An object, unless
// it is written as a literal, one variable holds it, and every use of that variable only reads from it.

// readers are the methods of arrays, maps and sets that neither change their object nor pass it on.
var readers = []string{
	"at", "concat", "entries", "get", "has", "includes", "indexOf", "join", "keys", "lastIndexOf", "slice", "values",
}

// visitors are the same, provided that their callback does not take the object as its third parameter.
var visitors = []string{"every", "filter", "find", "findIndex", "findLast", "findLastIndex", "forEach", "map", "some"}

// objectReaders are the functions of Object that only read their first argument.
var objectReaders = []string{"keys", "values", "entries", "hasOwn"}

func (m *Module) analyse() {
	m.follow(m.Body, nil, 0)
	for n := range m.Body.All() {
		if n.Variable != nil {
			n.Variable.ownReads = n.Variable.reads
		}
	}
	for _, exported := range m.Exports {
		exported.reads = 0
	}
	for n := range m.Body.All() {
		if n.Kind == Declare && n.Kids[0].Variable != nil {
			markConstant(n.Kids[1], n.Kids[0].Variable.reads)
		}
	}
	m.findHazards(m.Body, nil, nil)
}

// IsOnlyRead reports whether the objects that a variable holds, down to some levels, are never passed on
// nor changed by a function.
func (v *Variable) IsOnlyRead(levels int) bool { return v.reads >= levels && !v.IsReassigned }

// follow visits a node of some function whose value is only read from, down to some levels.
func (m *Module) follow(n, function *Node, reads int) {
	for _, target := range n.Targets() {
		if target.Variable != nil && target.Variable.function != function {
			target.Variable.IsReassigned = true
		}
	}
	switch n.Kind {
	case Name, Keyword:
		if n.Variable != nil {
			n.Variable.reads = min(n.Variable.reads, reads)
		} else if n.Text == "require" && m.Common != nil { // which has the module in its cache
			m.Common[0].reads = 0
		}
		return
	case Function:
		function = n
	}
	for i, kid := range n.Kids {
		switch {
		case i == 0 && n.Kind == Declare && kid.Kind == Name: // which is no use of it
		case i == 0 && requiresPackage(n):
		case i == 0 && n.Targets() != nil:
			m.followTarget(kid, function)
		case i == 0 && n.Kind == Call && kid.Kind == Chain && kid.Kids[0].Kind == Member: // (a?.b)() passes a
			m.follow(kid.Kids[0].Kids[0], function, 0)
			m.follow(kid.Kids[0].Kids[1], function, 0)
		case i == 0 && n.Kind == Call && kid.Kind == Member:
			m.follow(kid.Kids[0], function, count(onlyReadsReceiver(n)))
			m.follow(kid.Kids[1], function, 0)
		case i == 0 && n.Kind == Member:
			m.follow(kid, function, reads+1)
		case n.Kind == Chain:
			m.follow(kid, function, reads)
		case i == 1 && function == nil && m.isCommon(kid) && callsObject(n, "defineProperty"):
		default:
			m.follow(kid, function, count(onlyReadsKid(n, i)))
		}
	}
}

// followTarget visits a pattern or a member that is written to.
func (m *Module) followTarget(n, function *Node) {
	switch {
	case n.Kind == Member && function == nil && m.isCommon(n.Kids[0]): // as CommonJS exports things
		m.follow(n.Kids[1], function, 0)
	case n.Kind == Member:
		m.follow(n.Kids[0], function, 0)
		m.follow(n.Kids[1], function, 0)
	case n.Kind == Property:
		m.follow(n.Kids[0], function, 0)
		m.followTarget(n.Kids[1], function)
	case n.Kind == Array, n.Kind == Object, n.Kind == Spread, n.Kind == Chain:
		for _, kid := range n.Kids {
			m.followTarget(kid, function)
		}
	default:
		m.follow(n, function, 0)
	}
}

func requiresPackage(n *Node) bool {
	return n.Kind == Call && len(n.Kids) == 2 && n.Kids[0].IsGlobal("require") && n.Kids[1].Kind == String &&
		strings.IndexAny(n.Kids[1].Text, "./") != 0
}

func (m *Module) isCommon(n *Node) bool { return slices.Contains(m.Common, n.Variable) }

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}

func onlyReadsReceiver(call *Node) bool {
	method, _ := call.Kids[0].Key()
	if !slices.Contains(visitors, method) || len(call.Kids) != 2 {
		return slices.Contains(readers, method)
	}
	callback := call.Kids[1]
	params := callback.Kids[:max(len(callback.Kids)-1, 0)]
	return callback.Kind == Function && callback.Text == "arrow" && len(params) <= 2 &&
		!slices.ContainsFunc(params, func(param *Node) bool { return param.Kind == Spread })
}

func onlyReadsKid(n *Node, i int) bool {
	return n.Kind == Spread || i == 1 && (n.Kind == ForEach || n.Kind == Binary && n.Text == "in") ||
		i == 1 && callsObject(n, objectReaders...) || i == 0 && n.Kind == Binary && n.Text == "&&"
}

// callsObject reports whether a node is a call of one of some functions of Object.
func callsObject(n *Node, functions ...string) bool {
	if n.Kind != Call || len(n.Kids) < 2 {
		return false
	}
	name, isWritten := n.Kids[0].Key()
	return isWritten && n.Kids[0].Kids[0].IsGlobal("Object") && slices.Contains(functions, name)
}

// markConstant marks a literal, and those inside it, down to some levels.
func markConstant(n *Node, levels int) {
	if levels == 0 {
		return
	}
	switch {
	case callsObject(n, "freeze"):
		markConstant(n.Kids[1], levels)
	case n.Kind == New:
		n.IsConstant = n.Kids[0].IsGlobal("Map") || n.Kids[0].IsGlobal("Set")
	case n.Kind == Array:
		n.IsConstant = true
		for _, item := range n.Kids {
			markConstant(item, levels-1)
		}
	case n.Kind == Object && !slices.ContainsFunc(n.Kids, mayPassOnObject):
		n.IsConstant = true
		for _, property := range n.Kids {
			markConstant(property.Kids[1], levels-1)
		}
	}
}

// mayPassOnObject reports whether a part of a literal could be a function that passes for a reader.
func mayPassOnObject(part *Node) bool {
	name, isWritten := part.Key()
	if !isWritten {
		return true
	}
	value := part.Kids[1].Kind
	return value != Number && value != String && (slices.Contains(readers, name) || slices.Contains(visitors, name))
}
