package script

import (
	"slices"

	"xcheck/codegen/proof/symbolic"
	"xcheck/js/tree"
)

// deepest limits the calls that are open at once.
const deepest = 250

// Function is a function of the module, with the variables that it closes over.
type Function struct {
	node  *tree.Node
	scope *scope
	// IsLoaded is set for one that was made on load, and so is the same on every path.
	IsLoaded bool
}

// Node returns the function's code.
func (f *Function) Node() *tree.Node { return f.node }

func (f *Function) params() []*tree.Node { return f.node.Kids[:len(f.node.Kids)-1] }

func (f *Function) body() *tree.Node { return f.node.Kids[len(f.node.Kids)-1] }

// Sees reports whether the function can tell a call with some number of arguments from one with more, or
// with undefined for those that are missing.
func (f *Function) Sees(arguments int) bool {
	params := f.params()
	return len(params) > arguments || slices.ContainsFunc(params, func(n *tree.Node) bool {
		return n.Kind == tree.Spread
	})
}

// call calls any value. This is nil unless the callee is a member.
func (in *Interpreter) call(callee, this Value, args symbolic.Seq, site *tree.Node) Value {
	switch callee := callee.(type) {
	case Builtin:
		return in.callBuiltin(callee, this, args, site)
	case symbolic.Unknown:
		return in.callInput(callee, in.arguments(args))
	case *Function:
		if callee.node.IsAsync {
			panic(in.Stuck("a call of an async function"))
		}
		values := in.arguments(args)
		if callee.IsLoaded {
			if result, isKnown := in.partner.Call(callee, values); isKnown {
				return result
			}
		}
		at := in.At
		result := in.Run(callee, this, values)
		in.At = at
		return result
	case Opaque:
		panic(in.Stuck("a call of %s", callee))
	}
	panic(in.throws("it calls what is no function"))
}

func (in *Interpreter) arguments(args symbolic.Seq) []Value { return in.spellAll(in.Items(args)) }

// callback calls a function for a built-in.
func (in *Interpreter) callback(function Value, args ...Value) Value {
	if builtin, isBuiltin := function.(Builtin); isBuiltin && builtin != "Boolean" {
		panic(in.Stuck("%s as a callback", builtin))
	} else if isBuiltin {
		args = args[:1]
	}
	return in.call(function, nil, symbolic.SeqOf(args...), nil)
}

// callInput calls a function that is an input. It takes only the arguments that its type declares.
func (in *Interpreter) callInput(function symbolic.Unknown, args []Value) Value {
	params := function.Type.Items
	args = slices.Clone(args[:min(len(args), len(params))])
	for i, arg := range args {
		args[i] = in.primitiveFor(arg, params[i])
	}
	return in.Spell(in.Apply(function, args))
}

// Run runs the body of a function. For an async one it returns what the promise resolves to.
func (in *Interpreter) Run(f *Function, this Value, args []Value) Value {
	in.spend()
	isRecursive := slices.Contains(in.running, f.node)
	in.NeedsStack = in.NeedsStack || isRecursive
	if len(in.running) > deepest || isRecursive && !in.IsBounded() {
		panic(in.Stuck("a recursive call that the model does not make"))
	}
	caller := in.scope
	in.scope, in.running = f.scope, append(in.running, f.node)
	defer func() { in.scope, in.running = caller, in.running[:len(in.running)-1] }()
	in.enter(f.node.Declares)
	if f.node.Text != "arrow" {
		in.scope.this = nil
		if _, isObject := this.(*Object); isObject { // anything else depends on the mode of the code
			in.scope.this = this
		}
	}
	in.bindItems(f.params(), symbolic.SeqOf(args...), true, func() {})
	end := in.run(f.body())
	if end == nil {
		return Undefined{}
	}
	in.at(end.statement)
	return end.result
}
