package script

import (
	"math"
	"slices"
	"strings"

	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/js/tree"
	"xcheck/numeric"
)

// builtin is a function of the language. It is understood only with a number of arguments from least to
// most, so that an argument is never passed over.
//
// To add one, register it in the file of its kind, and add calls of it to testdata/proofs/language.mjs,
// which holds it to Node on boundary values.
type builtin struct {
	least, most int
	run         func(call) Value
}

// anyNumber is the most of a builtin that takes its arguments as one sequence.
const anyNumber = -1

// call is one call of a builtin.
type call struct {
	*Interpreter
	this Value
	args []Value      // unless it takes anyNumber
	all  symbolic.Seq // the arguments, some of which may come from an array of any length
	site *tree.Node
}

// arg returns an argument that may be left out.
func (c call) arg(i int) Value {
	if i < len(c.args) {
		return c.args[i]
	}
	return Undefined{}
}

var builtins = map[string]builtin{}

func register(prefix string, members map[string]builtin) {
	for name, member := range members {
		builtins[prefix+name] = member
	}
}

var (
	namespaces = []string{
		"Math", "Object", "Object.prototype", "Array", "Map", "Set", "Error", "RangeError", "TypeError",
	}
	constants = map[string]Value{
		"undefined": Undefined{}, "NaN": Double(math.NaN()), "Infinity": Double(math.Inf(1)),
		"Number.MAX_SAFE_INTEGER":  double(numeric.MaxSafe),
		"Number.MIN_SAFE_INTEGER":  double(-numeric.MaxSafe),
		"Number.POSITIVE_INFINITY": Double(math.Inf(1)),
		"Number.NEGATIVE_INFINITY": Double(math.Inf(-1)),
	}
)

func (in *Interpreter) global(name string) Value {
	if _, isFunction := builtins[name]; isFunction || slices.Contains(namespaces, name) {
		return Builtin(name)
	}
	if constant := constants[name]; constant != nil {
		return constant
	}
	panic(in.Stuck("%s", name))
}

func (in *Interpreter) builtinMember(holder, name string) Value {
	if name == "" || strings.Contains(name, ".") {
		panic(in.Stuck("a computed property of a built-in"))
	}
	return in.global(holder + "." + name)
}

func (in *Interpreter) callBuiltin(name Builtin, this Value, args symbolic.Seq, site *tree.Node) Value {
	function, isKnown := builtins[string(name)]
	if !isKnown {
		panic(in.Stuck("a call of %s", name))
	}
	c := call{Interpreter: in, this: this, all: args, site: site}
	if function.most == anyNumber {
		in.NeedsStack = in.NeedsStack || !args.IsListed()
		return function.run(c)
	}
	if c.args = in.arguments(args); len(c.args) < function.least || len(c.args) > function.most {
		panic(in.Stuck("%s with %d arguments", name, len(c.args)))
	}
	return function.run(c)
}

func (in *Interpreter) constructBuiltin(name Builtin, args []Value) Value {
	switch {
	case len(args) > 1:
	case name == "Map":
		return in.newTable(mapObject, args)
	case name == "Set":
		return in.newTable(setObject, args)
	case name == "Array" && len(args) == 1:
		return in.holes(args[0])
	case strings.HasSuffix(string(name), "Error"):
		if len(args) == 0 || isPrimitive(in.typeOf(args[0])) {
			return Opaque("an error")
		}
	}
	panic(in.Stuck("this use of `new %s`", name))
}

func truth(t smt.Term) Value { return symbolic.Bool{Term: t} }

func integer(t smt.Term) Value { return symbolic.Int{Term: t} }

// index returns an argument that is a position, or a default if it is undefined.
func (c call) index(i int, otherwise smt.Term) smt.Term {
	if _, isMissing := c.arg(i).(Undefined); isMissing {
		return otherwise
	}
	return c.integer(c.args[i])
}

// clamp returns the nearest integer from 0 to a length. It branches, so that where the model has shown an
// index to be in range, both sides have the same term.
func (in *Interpreter) clamp(index, length smt.Term) smt.Term {
	switch {
	case in.Branch(index.Less(smt.Zero)):
		return smt.Zero
	case in.Branch(index.AtMost(length)):
		return index
	}
	return length
}

// fromEnd counts a negative index from the end.
func (in *Interpreter) fromEnd(index, length smt.Term) smt.Term {
	if in.Branch(index.Less(smt.Zero)) {
		return index.Add(length)
	}
	return index
}

// slice is the method of arrays and strings.
func (c call) slice(items symbolic.Seq) symbolic.Seq {
	length := c.Len(items)
	from := c.clamp(c.fromEnd(c.index(0, smt.Zero), length), length)
	to := c.clamp(c.fromEnd(c.index(1, length), length), length)
	if !c.Branch(from.AtMost(to)) {
		return symbolic.Seq{}
	}
	return c.Slice(items, from, to)
}
