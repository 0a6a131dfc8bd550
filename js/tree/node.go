// Package tree reads a JavaScript module into a small tree in which each name is tied to its variable,
// and works out what the module's code can change after it has loaded.
//
// The tree holds all the code, also that which has no Kind of its own, so that those facts are true of
// the whole module.
package tree

import (
	"iter"

	"xcheck/numeric"
)

// Node is an expression, a pattern or a statement. Its Kind says which fields it uses.
type Node struct {
	Kind   Kind
	Text   string
	Kids   []*Node
	Offset int // near its start, in bytes

	Number   float64
	BigInt   numeric.Int
	Variable *Variable   // of a Name, nil for a global
	Declares []*Variable // those that a Block, Loop, ForEach, Function or Named brings into scope

	IsOptional bool // a Member or Call after ?.
	IsAsync    bool // a Function
	IsStatic   bool // a Property of a Class
	// IsConstant marks an Array, Object or New whose object no code can change or pass on.
	IsConstant bool
}

// Kind is the form of a Node.
type Kind uint8

// The kinds of expression. Patterns have the kinds of the expressions that they look like.
const (
	Other       Kind = iota // Text names a construct that has no kind, in words; Kids are the code inside it
	Empty                   // a part that is left out
	Name                    // Text
	Number                  //
	BigInt                  //
	String                  // Text, in WTF-8
	Keyword                 // Text is true, false, null or this
	Pattern                 // the regular expression Text
	Template                // the Kids joined
	Array                   // [Kids]
	Object                  // {Kids}, each a Property or a Spread
	Property                // Kids[0]: Kids[1]; Text is "computed", "field" or empty
	Spread                  // ...Kids[0]
	Function                // (Kids[:last]) Kids[last]; Text is "arrow", "function" or "method"
	Class                   // Kids are its members; Text is "derived" where it extends another
	Named                   // the Function or Class Kids[0], which sees itself as Declares[0]
	Member                  // Kids[0][Kids[1]]
	Call                    // Kids[0](Kids[1:])
	New                     // new Kids[0](Kids[1:])
	Chain                   // Kids[0], in which ?. may skip to the end
	Unary                   // Text Kids[0]
	Update                  // Text is "++x", "--x", "x++" or "x--"
	Binary                  // Kids[0] Text Kids[1], the comma included
	Assign                  // Kids[0] Text Kids[1]; in a pattern, Kids[1] is a default
	Conditional             // Kids[0] ? Kids[1] : Kids[2]
)

// The kinds of statement. An expression is a statement too.
const (
	Block    Kind = iota + Conditional + 1 // { Kids }
	Declare                                // Text Kids[0] = Kids[1], where Text is var, let, const or function
	If                                     // if (Kids[0]) Kids[1] else Kids[2]
	Loop                                   // for (Kids[0]; Kids[1]; Kids[2]) Kids[3]; Text is "do" for do-while
	ForEach                                // for (Kids[0] Text Kids[1]) Kids[2], where Text is of or in
	Switch                                 // switch (Kids[0]) Kids[1], a Block in which each Case is a statement
	Case                                   // case Kids[0]:, which is Empty for the default
	Return                                 // return Kids[0]
	Throw                                  // throw Kids[0]
	Break                                  // break Text
	Continue                               // continue Text
	Labelled                               // Text: Kids[0]
)

// Variable is one declared name.
type Variable struct {
	Name   string
	Kind   string // var, let, const or parameter
	Offset int    // of its first declaration
	// IsReassigned is set where a function inside its own may assign to it, at any later time.
	IsReassigned bool

	function *Node // around its declaration; nil at the top level
	// reads is the number of levels down to which every use only reads what it holds.
	reads int
	// ownReads is the same for the uses in its own module.
	ownReads int
}

// All yields a node and every node below it.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.each(yield, true) }
}

// Immediate is All without the code of functions, which runs only when they are called.
func (n *Node) Immediate() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.each(yield, false) }
}

func (n *Node) each(yield func(*Node) bool, intoFunctions bool) bool {
	if !yield(n) {
		return false
	}
	for _, kid := range n.Kids {
		if (intoFunctions || n.Kind != Function) && !kid.each(yield, intoFunctions) {
			return false
		}
	}
	return true
}

// Targets returns the names and members to which a node itself assigns.
func (n *Node) Targets() []*Node {
	switch {
	case n.Kind == Assign, n.Kind == Declare, n.Kind == Update, n.Kind == ForEach,
		n.Kind == Unary && n.Text == "delete":
		return n.Kids[0].leaves()
	}
	return nil
}

func (n *Node) leaves() (leaves []*Node) {
	switch n.Kind {
	case Name, Member:
		return []*Node{n}
	case Property:
		return n.Kids[1].leaves()
	case Assign, Declare, Spread, Chain:
		return n.Kids[0].leaves()
	case Array, Object:
		for _, kid := range n.Kids {
			leaves = append(leaves, kid.leaves()...)
		}
	}
	return leaves
}

// Key returns the name of a Member or Property, where that is written out.
func (n *Node) Key() (name string, isWritten bool) {
	switch {
	case n.Kind == Member && n.Kids[1].Kind == String:
		return n.Kids[1].Text, true
	case n.Kind == Property && n.Kids[0].Kind == String:
		return n.Kids[0].Text, true
	}
	return "", false
}

// IsGlobal reports whether a node is a name that the module does not declare.
func (n *Node) IsGlobal(name string) bool {
	return n.Kind == Name && n.Variable == nil && n.Text == name
}
