// Package model runs a Dafny model on symbolic values.
//
// It takes for granted what Dafny has verified on the way: that an index is in range, a divisor is not zero
// and a key is present. So it may only run code that Program.Doubt has passed. It infers no types, since each
// value has its own kind, and it is stuck on every construct that it does not list.
package model

import (
	"fmt"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
)

// Value is a value of package symbolic, or an *Instance, an *Array or a *closure.
type Value = symbolic.Value

// Partner is what the interpreter leaves to the code that compares it with JavaScript.
type Partner interface {
	// Loop runs a loop.
	Loop(loop symbolic.Loop)
	// Call may give the result of a function or method, which is then not run.
	Call(decl *syntax.Decl, args []Value) (result symbolic.Unknown, isKnown bool)
}

// Interpreter is one run of the model along a path.
type Interpreter struct {
	*symbolic.Path
	// Thorough makes it apply quantified facts to the indexes that the code uses.
	Thorough bool
	// Steps counts the calls and the rounds of loops.
	Steps int
	// Computed holds the integers and conditions that the code has worked out.
	Computed map[smt.Term]bool
	// Arms, unless it is nil, gets those that the path takes.
	Arms map[Arm]bool

	program *Program
	partner Partner
	frame   *frame
	// inFact is set while a clause or an assertion is evaluated, which never forks the path.
	inFact bool
	// isUnverified is set while code is evaluated where Dafny has not checked that it is defined.
	isUnverified bool
	results      []result
	arrays       []*Array
	facts
}

// Arm is one of the ways in which a condition or a match can go.
type Arm struct {
	Choice     *syntax.Node
	Number, Of int
}

// frame is one call.
type frame struct {
	decl   *syntax.Decl
	caller *frame
	site   string // the calls that lead here
	forks  int    // of the path, at the start of the call
	this   Value
	cells  map[*syntax.Node]*symbolic.Cell // by Binder; a ghost variable's holds nil
	order  []*syntax.Node

	isLambda, isSpecification bool // it is no call of decl
}

// New returns an interpreter.
func New(p *symbolic.Path, program *Program, partner Partner) *Interpreter {
	return &Interpreter{Path: p, program: program, partner: partner, Computed: map[smt.Term]bool{}}
}

func (in *Interpreter) at(n *syntax.Node) {
	in.At = symbolic.Position{InModel: true, Line: n.Token().Line}
}

func (in *Interpreter) unknown(n *syntax.Node) *symbolic.Stop {
	in.at(n)
	return in.Stuck("`%.40s`", syntax.Restore(n.String()))
}

// verified assumes a condition without which the code at hand would not be defined.
func (in *Interpreter) verified(condition smt.Term) {
	if condition == smt.False || in.isUnverified && !in.Branch(condition) {
		panic(in.undefined())
	}
	in.Assume(condition)
}

// undefined returns the Stop for code that has no value.
func (in *Interpreter) undefined() *symbolic.Stop {
	if in.isUnverified {
		return in.Stuck("a bound of a quantifier that may not be defined")
	}
	return in.Impossible()
}

func (in *Interpreter) declare(variable *syntax.Node, v Value) {
	if in.frame.cells[variable] == nil {
		in.frame.order = append(in.frame.order, variable)
	}
	in.frame.cells[variable] = in.NewCell(v)
}

// snapshot returns the frame with the values that its variables have now.
func (in *Interpreter) snapshot() *frame {
	copied := *in.frame
	copied.cells, copied.order = map[*syntax.Node]*symbolic.Cell{}, nil
	for _, variable := range in.frame.order {
		copied.cells[variable] = in.NewCell(in.frame.cells[variable].Value())
		copied.order = append(copied.order, variable)
	}
	return &copied
}

// within makes a frame the current one, and returns the function that goes back.
func (in *Interpreter) within(f *frame) (leave func()) {
	outer := in.frame
	in.frame = f
	return func() { in.frame = outer }
}

func (in *Interpreter) siteOf(n *syntax.Node) string { return fmt.Sprint(in.frame.site, "/", n.At) }

// as returns a value that must be of some kind.
func as[T Value](in *Interpreter, v Value) T {
	opened, is := in.Open(v).(T)
	if !is {
		panic(in.Stuck("an operation on a value of this type"))
	}
	return opened
}

func (in *Interpreter) integer(n *syntax.Node) smt.Term { return as[symbolic.Int](in, in.eval(n)).Term }

func (in *Interpreter) decide(n *syntax.Node) bool {
	return in.TakeArm(n, as[symbolic.Bool](in, in.eval(n)).Term)
}

// TakeArm decides the condition of a choice.
func (in *Interpreter) TakeArm(choice *syntax.Node, condition smt.Term) bool {
	holds, arm := in.Branch(condition), Arm{choice, 0, 2}
	if holds {
		arm.Number = 1
	}
	in.take(arm)
	return holds
}

func (in *Interpreter) take(arm Arm) {
	if in.Arms != nil && !in.inFact && in.Guard() == smt.True {
		in.Arms[arm] = true
	}
}

func truth(t smt.Term) Value { return symbolic.Bool{Term: t} }

func integer(t smt.Term) Value { return symbolic.Int{Term: t} }
