package syntax

import (
	"iter"
	"slices"
)

// Node is an expression, a statement or a pattern. Its Form says which of the fields it uses.
type Node struct {
	Form Form
	Span Span
	Text string // a name, a literal, an operator or a keyword
	At   int    // the index of the token that holds Text

	Vars       []*Node // the variables and patterns that it declares
	Args       []*Node
	Clauses    []Clause
	Body       *Node
	Types      []*Type // type arguments, or the one type that it states
	Attributes []Attribute

	Operators []string // of a Chain, one between each two Args
	Ghost     bool     // of a Let or a Var
	// Binder is the Variable that a Name means. It is nil where the name means a declaration.
	Binder *Node

	height int
}

// Form is the kind of a Node.
type Form uint8

// The forms of expression.
const (
	Name          Form = iota // Text<Types>
	Literal                   // Text is a number, a string, a character, true, false or null
	This                      //
	Wildcard                  // the * of `x := *`, `if *` or `reads *`
	Group                     // Args[0] in parentheses, or in the braces of a function's body
	Unary                     // Text Args[0]
	Binary                    // Args[0] Text Args[1]
	Chain                     // Args[0] < Args[1] <= Args[2], with three Args or more
	Conversion                // Args[0] as Types[0], or `is`
	Length                    // |Args[0]|
	Select                    // Args[0].Text<Types>
	Call                      // Args[0](Args[1:])
	Labelled                  // Text := Args[0], as an argument or in a DataUpdate
	Index                     // Args[0][Args[1:]]
	Slice                     // Args[0][Args[1:]], where Text is "..", "low..", "..high", "low..high" or ":"
	Update                    // Args[0][Args[1] := Args[2]]
	DataUpdate                // Args[0].(Args[1:])
	Display                   // Text is tuple, seq, set, iset, multiset, map or imap; keys and values alternate
	Builtin                   // Text(Args): old, fresh, unchanged, allocated, assigned, multiset, seq or decreases
	Frame                     // Args[0]`Text, with no Args for a field of this
	Lambda                    // (Vars) Clauses => Body
	Quantifier                // forall or exists: Text Vars :: Body
	Comprehension             // set, iset, map or imap: Text Vars :: Args, of which there are up to two
	Conditional               // if Args[0] then Args[1] else Args[2]
	Let                       // var Vars Text Args; Body, where Text is :=, :| or :-
	Prefixed                  // the statement Args[0], then the expression Body
	New                       // new Types[0], with its arguments or its sizes and elements in Args
)

// The forms that expressions and statements share.
const (
	Match        Form = iota + New + 1 // match Args[0] { Args[1:] }
	Case                               // case Vars[0] => Body in a Match, and case Args[0] => Body in Alternatives
	BindingGuard                       // Vars :| Args[0], as the condition of a branch
	Variable                           // Text: Types[0], with Clauses for a quantifier's `<-` and `|`
	Pattern                            // the constructor Text over Vars; Text is empty for a tuple and | for a choice
)

// The forms of statement. The Body of a Var, Assign, Invoke or Assertion is the proof after `by`.
const (
	Block        Form = iota + Pattern + 1 // { Args }, or the statements of a Case; an opaque one has Clauses
	Var                                    // var Vars Text Args, where Text is :=, :|, :- or empty
	Assign                                 // Vars Text Args, where Vars are expressions
	Invoke                                 // Args[0];
	Return                                 // return or yield Args
	If                                     // if Args[0] Args[1], with Args[2] for an else
	Alternatives                           // if or while, Clauses, and Args that are Cases
	While                                  // while Args[0] Clauses Body
	For                                    // for Vars[0] := Args[0] to Args[1] Clauses Body
	Forall                                 // forall Vars Clauses Body
	Assertion                              // assert, assume or expect Args
	Reveal                                 // reveal or hide Args
	Calc                                   // calc { Args }, both steps and hints
	Label                                  // label Text:
	Jump                                   // break or continue
	Print                                  // print Args
	Modify                                 // modify Args Body
	Marker                                 // `new;` in a constructor, or `...` in a refinement
)

// Children returns the nodes directly below n, those of its attributes included.
func (n *Node) Children() []*Node {
	children := slices.Concat(n.Vars, n.Args)
	for _, clause := range n.Clauses {
		children = append(children, clause.Children()...)
	}
	for _, attribute := range n.Attributes {
		children = append(children, attribute.Values...)
	}
	if n.Body != nil {
		children = append(children, n.Body)
	}
	return children
}

// Inspect calls visit on n and, where that returns true, on the nodes below. n may be nil.
func (n *Node) Inspect(visit func(*Node) bool) {
	if n == nil || !visit(n) {
		return
	}
	for _, child := range n.Children() {
		child.Inspect(visit)
	}
}

// All yields some nodes and every node below them.
func All(roots ...*Node) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		more := true
		for _, root := range roots {
			root.Inspect(func(n *Node) bool {
				more = more && yield(n)
				return more
			})
		}
	}
}

// Contains reports whether n, which may be nil, or a node below it passes a test.
func (n *Node) Contains(test func(*Node) bool) bool {
	for below := range All(n) {
		if test(below) {
			return true
		}
	}
	return false
}

// Is reports whether n has a form and, if any texts are given, one of them.
func (n *Node) Is(form Form, texts ...string) bool {
	return n != nil && n.Form == form && (len(texts) == 0 || slices.Contains(texts, n.Text))
}

// Ungrouped returns n without the brackets around it.
func (n *Node) Ungrouped() *Node {
	for n.Is(Group) {
		n = n.Args[0]
	}
	return n
}

// Path returns the text of a name, with or without qualifiers, that does not start at a variable.
// It is empty for anything else.
func (n *Node) Path() string {
	if n.Form == Name && n.Binder == nil {
		return n.Text
	}
	if n.Form != Select {
		return ""
	}
	owner := n.Args[0].Path()
	if owner == "" {
		return ""
	}
	return owner + "." + n.Text
}

// Token returns the token that holds Text.
func (n *Node) Token() Token { return n.Span.Program.At(n.At) }

// String returns the node as written, on one line and without comments.
func (n *Node) String() string { return n.Span.Compact() }

// Rewrite is String with some nodes replaced, n itself included. It does not look below those.
func (n *Node) Rewrite(replace func(*Node) (text string, replaced bool)) string {
	var replacements []Replacement
	n.Inspect(func(below *Node) bool {
		text, replaced := replace(below)
		if replaced {
			replacements = append(replacements, Replacement{below.Span, text})
		}
		return !replaced
	})
	return n.Span.Replace(replacements)
}
