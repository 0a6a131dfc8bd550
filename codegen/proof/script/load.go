package script

import (
	"slices"
	"strings"

	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/js/tree"
)

// loadFuel is the number of calls and rounds that one statement may take on load.
const loadFuel = 5000

// Module is a module after its top level has run. Nothing changes it from then on.
type Module struct {
	tree    *tree.Module
	scope   *scope
	loader  *Interpreter
	loaded  symbolic.Moment
	commons []*Object // of `module` and `exports`

	isLoading bool
	reflects  bool // the top level has asked a value for its prototype, or written to a built-in
	// skipped is the first statement of the top level that was not understood, or nil.
	skipped *symbolic.Stop
}

// Load runs the top level of a module. With utf16, the characters of the model's strings are code units.
//
// A statement that is not understood may have done anything that its text allows. So what it assigns to is
// unknown from then on, as is every older variable and object that tree does not show to be safe.
func Load(code *tree.Module, utf16 bool) (*Module, *symbolic.Stop) {
	m := &Module{tree: code, isLoading: true}
	in := &Interpreter{Path: symbolic.Concrete(utf16), module: m}
	in.partner, m.loader = loader{in}, in
	in.enter(code.Common)
	in.provideCommonJS()
	in.enterBlock(code.Body)
	m.scope = in.scope
	for _, statement := range code.Body.Kids {
		for _, step := range steps(statement) {
			if stop := in.load(step); stop != nil {
				return nil, stop
			}
		}
	}
	m.isLoading, m.loaded = false, in.Now()
	switch {
	case code.Patch != nil:
		in.at(code.Patch)
		return nil, in.Stuck("an assignment to a built-in")
	case m.skipped != nil && code.Reflection != nil:
		in.at(code.Reflection)
		return nil, in.Stuck("a way to change a built-in, in a module whose top level is not all understood")
	case m.skipped != nil && m.reflects:
		return nil, m.skipped
	}
	return m, nil
}

// steps takes apart the statements that a minifier has joined with commas.
func steps(statement *tree.Node) []*tree.Node {
	if statement.Kind != tree.Binary || statement.Text != "," {
		return []*tree.Node{statement}
	}
	return append(steps(statement.Kids[0]), steps(statement.Kids[1])...)
}

func (in *Interpreter) provideCommonJS() {
	common := in.module.tree.Common
	if common == nil {
		return
	}
	exports := in.newObject(plainObject, symbolic.Table{})
	module := in.newObject(plainObject, symbolic.Table{}.Put(in.Text("exports"), exports))
	module.declared = &symbolic.Type{} // Node gives it other properties too
	module.isConstant = common[0].IsOnlyRead(1)
	exports.isConstant = common[0].IsOnlyRead(2) && common[1].IsOnlyRead(1) && common[2].IsOnlyRead(1)
	in.module.commons = []*Object{module, exports}
	in.Write(in.cellOf(common[0]), module)
	in.Write(in.cellOf(common[1]), exports)
	in.Write(in.cellOf(common[2]), exports)
}

// load runs one statement. It returns a Stop only if the module cannot load.
func (in *Interpreter) load(statement *tree.Node) *symbolic.Stop {
	in.Fuel = loadFuel
	stop := symbolic.Try(func() {
		if in.run(statement) != nil {
			panic(in.throws("it jumps out of the module"))
		}
	})
	if stop == nil {
		return nil
	} else if stop.Kind != symbolic.Stuck {
		return in.Stuck("a module that throws as it loads")
	}
	if in.module.skipped == nil {
		in.module.skipped = stop
	}
	in.scope, in.running, in.sealed = in.module.scope, nil, in.Now()
	for n := range statement.Immediate() {
		for _, target := range n.Targets() {
			for name := range target.Immediate() {
				in.forget(name.Variable, name == target)
			}
		}
		if n.Kind == tree.Call && len(n.Kids) > 1 { // such as Object.defineProperty(exports, …)
			in.forget(n.Kids[1].Variable, false)
		}
	}
	return nil
}

// forget gives up what is known of a variable that is assigned to, and of CommonJS's objects that are written to.
func (in *Interpreter) forget(v *tree.Variable, isAssigned bool) {
	for s := in.module.scope; s != nil && isAssigned; s = s.outer {
		if cell := s.cells[v]; cell != nil {
			in.Write(cell, nil)
		}
	}
	if slices.Contains(in.module.tree.Common, v) {
		for _, o := range in.module.commons {
			o.isConstant = false
		}
	}
}

// Export returns the function or class that the module exports under a name, which may have dots.
// With isGetter the export is a function that returns the first part of the name.
func (m *Module) Export(name string, isGetter bool) (found Value, stop *symbolic.Stop) {
	in := m.loader
	in.scope, in.Fuel = m.scope, loadFuel
	path := strings.Split(name, ".")
	stop = symbolic.Try(func() {
		found = in.export(path[0])
		if isGetter {
			found = in.call(found, nil, symbolic.Seq{}, nil)
		}
		for _, member := range path[1:] {
			if class, isClass := found.(*Class); isClass && class.statics[member] != nil && m.skipped == nil {
				found = class.statics[member]
			} else {
				found = in.get(found, in.Text(member))
			}
		}
		if function, isFunction := found.(*Function); isFunction && !function.IsLoaded { // its variables are unwatched
			panic(in.Stuck("an export that a getter makes anew"))
		}
	})
	return found, stop
}

func (in *Interpreter) export(name string) Value {
	code := in.module.tree
	if v := code.Exports[name]; v != nil {
		in.At.Offset = v.Offset
		return in.read(&tree.Node{Kind: tree.Name, Text: v.Name, Variable: v})
	}
	in.At.Offset = 0
	if code.Common != nil {
		exports := in.get(in.module.commons[0], in.Text("exports"))
		if o, isObject := exports.(*Object); isObject && in.hasOwnProperty(o, in.Text(name)) {
			return in.get(o, in.Text(name))
		} else if name == "default" {
			return exports
		}
	}
	panic(in.Stuck("a module in which no export %s is found", name))
}

// loader is the partner on load, where every value is known.
type loader struct{ *Interpreter }

func (loader) Loop(loop symbolic.Loop) {
	for loop.Round() {
	}
}

func (loader) Call(*Function, []Value) (Value, bool) { return nil, false }

func (l loader) Computes(_ *tree.Node, result smt.Term) {
	if symbolic.Safe.Holds(result) != smt.True {
		panic(l.Stuck("a constant that is no safe integer"))
	}
}

func (loader) Decides(*tree.Node, smt.Term, bool) {}
