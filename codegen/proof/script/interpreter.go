// Package script runs JavaScript on symbolic values.
//
// It knows a small part of the language exactly, and is stuck on everything else: each switch on a kind of
// node or of value ends in a Stop. Values carry their own kinds, and objects are real objects, so aliases
// and closures need no special care. A number is an exact integer; see arithmetic.go.
package script

import (
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/js/tree"
)

// Partner is what the interpreter leaves to the code that compares it with the model.
type Partner interface {
	// Loop runs a loop.
	Loop(loop symbolic.Loop)
	// Call may give the result of a function of the module, which is then not run.
	Call(function *Function, args []Value) (result Value, isKnown bool)
	// Computes is told of each result that may be too large for a double to hold exactly. The interpreter
	// then assumes that it is not.
	Computes(operation *tree.Node, result smt.Term)
	// Decides is told of each condition, and which way it went.
	Decides(test *tree.Node, condition smt.Term, outcome bool)
}

// Interpreter is one run of a module's code along a path.
type Interpreter struct {
	*symbolic.Path
	// Fuel is the number of calls and rounds of loops that are left.
	Fuel int
	// Threw is set once the code has reached a `throw`.
	Threw bool
	// NeedsStack is set once a function has called itself, or a call has had any number of arguments.
	NeedsStack bool
	// Incomparable names a value that Agrees has met and could not look into.
	Incomparable string
	// LongestText is the length of the longest string literal so far.
	LongestText int

	module  *Module
	partner Partner
	scope   *scope
	running []*tree.Node // the functions that have been entered
	objects []*Object    // those that this run has made
	// sealed parts this run from code that it has not seen. What is older may have been changed since.
	sealed symbolic.Moment
}

// New returns an interpreter for calls into a module that has loaded. The path must have no cells yet.
func New(p *symbolic.Path, module *Module, partner Partner) *Interpreter {
	p.Continue(module.loaded)
	return &Interpreter{Path: p, module: module, partner: partner, sealed: module.loaded}
}

func (in *Interpreter) at(n *tree.Node) { in.At = symbolic.Position{Offset: n.Offset} }

func (in *Interpreter) spend() {
	in.Fuel--
	if in.Fuel < 0 {
		panic(in.Stuck("a loop or recursion that goes on after the model has finished"))
	}
}

// throws returns the Stop for an error that the language itself throws.
func (in *Interpreter) throws(why string) *symbolic.Stop { return in.Differs("an error: %s", why) }

// decide branches on a value, as `if` does.
func (in *Interpreter) decide(test *tree.Node, v Value) bool {
	condition := in.truthy(v)
	outcome := in.Branch(condition)
	in.partner.Decides(test, condition, outcome)
	return outcome
}
