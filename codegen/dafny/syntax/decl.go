package syntax

import (
	"cmp"
	"slices"

	"xcheck/driver/host/dafnyproject"
)

// Kind is what a declaration declares.
type Kind string

// The kinds of declaration.
const (
	Function     Kind = "function"
	Predicate    Kind = "predicate"
	Method       Kind = "method"
	Lemma        Kind = "lemma"
	Constructor  Kind = "constructor" // of a class; an anonymous one is named _ctor
	Iterator     Kind = "iterator"
	Datatype     Kind = "datatype" // a codatatype has the modifier "co"
	Synonym      Kind = "type synonym"
	AbstractType Kind = "abstract type"
	SubsetType   Kind = "subset type"
	Newtype      Kind = "newtype"
	Const        Kind = "const"
	Field        Kind = "field"
	Class        Kind = "class"
	Trait        Kind = "trait"
	Module       Kind = "module"
	Import       Kind = "import"
)

// Decl is one declaration.
type Decl struct {
	Kind   Kind
	Name   string
	Parent *Decl // the module or type around it; nil only for Program.Root
	Span   Span  // from the first modifier to the last token
	NameAt int   // the index of the name's token; of the keyword, for an anonymous constructor

	Modifiers  []string // ghost, static, opaque, twostate, least, greatest, abstract, opened, the method of `function method`, ...
	Attributes []Attribute
	TypeParams []TypeParam

	Params    []Param
	ParamList Span     // with the parentheses
	Signature Span     // from after the name up to the clauses
	Results   []Param  // one for a function or predicate, whose Name may be empty
	Clauses   []Clause // in the order written
	// Body is nil when there is none. It is a Group in braces for a function, the initialiser for a
	// const, and otherwise a Block.
	Body     *Node
	ByMethod *Node

	// Type is that of a const or field, the base of a synonym, subset type or newtype, or the
	// module that an import names or a module refines. It is nil where Dafny infers it.
	Type    *Type
	Extends []*Type
	// Variable and Constraint are x and P in `type T = x: int | P`, and likewise in a newtype.
	Variable   string
	Constraint *Node
	Witness    *Node
	variable   *Node

	// Header is Span without the block of members. ExportSet is the backquote of an import and what follows it.
	Header, ExportSet Span

	Variants []Variant // of a datatype
	Members  []*Decl   // of a module, class, trait or any other type

	// Refines is the declaration of a refined module that this one repeats or, if Inherited is set, copies.
	Refines   *Decl
	Inherited bool
	Library   bool // it belongs to a library, such as Dafny's standard one

	impliedGhost bool               // by the Dialect
	byName       map[string][]*Decl // the members, and each datatype under its constructors' names
}

// TypeParam is a type parameter.
type TypeParam struct {
	Name            string
	Characteristics []string // "==", "0", "00" and "!new"
}

// Param is a parameter, a result or a constructor's field.
type Param struct {
	Name     string // empty where it has none
	Type     *Type
	Ghost    bool
	NameOnly bool // a call must pass it by name
	Default  *Node
	// Variable is the Binder of the names that mean the parameter. It is nil without a Name.
	Variable *Node
}

// Clause is one clause of a specification.
type Clause struct {
	Keyword    string  // requires, ensures, reads, modifies, decreases or invariant
	Label      string  // by which a proof reveals it
	Exprs      []*Node // one, unless the keyword takes a list
	Attributes []Attribute
	Span       Span // from the keyword on
}

// Children returns the clause's expressions and those of its attributes.
func (c Clause) Children() []*Node {
	children := slices.Clip(c.Exprs)
	for _, attribute := range c.Attributes {
		children = append(children, attribute.Values...)
	}
	return children
}

// Variant is one constructor of a datatype.
type Variant struct {
	Name       string
	NameAt     int
	Attributes []Attribute
	Fields     []Param
	Ghost      bool
}

// FullName is the name from the top level, with dots, as Dafny's verification log gives it.
func (d *Decl) FullName() string {
	if d.Parent == nil || d.Parent.Parent == nil {
		return d.Name
	}
	return d.Parent.FullName() + "." + d.Name
}

// Has reports whether the declaration has the modifier.
func (d *Decl) Has(modifier string) bool { return slices.Contains(d.Modifiers, modifier) }

// IsNamed reports whether d is in the file or the project that the user named, or in what that includes.
func (d *Decl) IsNamed() bool { return d.File().Role == dafnyproject.Named }

// IsFunction reports whether d is a function or a predicate.
func (d *Decl) IsFunction() bool { return d.Kind == Function || d.Kind == Predicate }

// IsCallable reports whether d is a function, predicate, method, lemma or constructor.
func (d *Decl) IsCallable() bool {
	return d.IsFunction() || d.Kind == Method || d.Kind == Lemma || d.Kind == Constructor
}

// IsGhost reports whether Dafny leaves d out of compiled code.
func (d *Decl) IsGhost() bool {
	return d.Kind == Lemma || d.impliedGhost || d.Has("ghost") || d.Has("twostate") || d.IsExtreme()
}

// IsImplicitlyGhost reports whether only the Dialect makes a function ghost.
func (d *Decl) IsImplicitlyGhost() bool { return d.impliedGhost }

// IsExtreme reports whether d is a least or a greatest predicate or lemma.
func (d *Decl) IsExtreme() bool { return d.Has("least") || d.Has("inductive") || d.Has("greatest") }

// Requires returns the expressions of the requires clauses.
func (d *Decl) Requires() []*Node { return d.Exprs("requires") }

// Ensures returns the expressions of the ensures clauses.
func (d *Decl) Ensures() []*Node { return d.Exprs("ensures") }

// Exprs returns the expressions of the clauses that have a keyword.
func (d *Decl) Exprs(keyword string) []*Node {
	var exprs []*Node
	for _, clause := range d.Clauses {
		if clause.Keyword == keyword {
			exprs = append(exprs, clause.Exprs...)
		}
	}
	return exprs
}

// allParams returns the parameters, the results and the fields of the variants.
func (d *Decl) allParams() []Param {
	params := slices.Concat(d.Params, d.Results)
	for _, variant := range d.Variants {
		params = append(params, variant.Fields...)
	}
	return params
}

// Nodes returns the expressions and bodies of d, but not those of its members or its own attributes.
func (d *Decl) Nodes() []*Node {
	nodes := []*Node{d.Body, d.ByMethod, d.Constraint, d.Witness}
	for _, param := range d.allParams() {
		nodes = append(nodes, param.Default)
	}
	for _, clause := range d.Clauses {
		nodes = append(nodes, clause.Children()...)
	}
	return slices.DeleteFunc(nodes, func(n *Node) bool { return n == nil })
}

// Contains reports whether some node in the Nodes of d passes a test.
func (d *Decl) Contains(test func(*Node) bool) bool {
	return slices.ContainsFunc(d.Nodes(), func(n *Node) bool { return n.Contains(test) })
}

// LeavesValueOpen reports whether d is a constant without a value, or leaves a variable or a branch
// to chance with `*`.
func (d *Decl) LeavesValueOpen() bool {
	if d.Kind == Const {
		return d.Body == nil && (d.Parent.Kind == Module || d.Has("static"))
	}
	return cmp.Or(d.ByMethod, d.Body).Contains(func(n *Node) bool {
		isWildcard := func(arg *Node) bool { return arg.Form == Wildcard }
		return n.Form != Reveal && n.Form != For && !n.Ghost && slices.ContainsFunc(n.Args, isWildcard)
	})
}

// IsTypeParam reports whether a name means a type parameter inside d, which may be nil.
func (d *Decl) IsTypeParam(name string) bool {
	return d != nil && (d.Parent.IsTypeParam(name) || slices.ContainsFunc(d.TypeParams, func(t TypeParam) bool { return t.Name == name }))
}
