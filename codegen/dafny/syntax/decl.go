package syntax

import "slices"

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

	Modifiers  []string // ghost, static, opaque, twostate, least, greatest, abstract, opened, ...
	Attributes []Attribute
	TypeParams []TypeParam

	Params    []Param
	ParamList Span     // with the parentheses
	Results   []Param  // one for a function or predicate, whose Name may be empty
	Clauses   []Clause // in the order written
	// Body includes the braces, and is empty when there is none. For a const it is the initialiser.
	Body     Span
	ByMethod Span // with the braces

	// Type is that of a const or field, the base of a synonym, subset type or newtype, or the
	// module that an import names or a module refines. It is nil where Dafny infers it.
	Type *Type
	// Variable and Constraint are x and P in `type T = x: int | P`, and likewise in a newtype.
	Variable   string
	Constraint Span

	Variants []Variant // of a datatype
	Members  []*Decl   // of a module, class, trait or any other type

	byName map[string][]*Decl // the members, and each datatype under its constructors' names
}

// Attribute is `{:Name Args}` or `@Name(Args)`.
type Attribute struct {
	Name string
	Args Span
	Span Span
}

// TypeParam is a type parameter.
type TypeParam struct {
	Name            string
	Characteristics []string // "==", "0", "00" and "!new"
}

// Param is a parameter, a result or a constructor's field.
type Param struct {
	Name    string // empty where it has none
	Type    *Type
	Ghost   bool
	Default Span
}

// Clause is one clause of a specification.
type Clause struct {
	Keyword string // requires, ensures, reads, modifies or decreases
	Expr    Span   // without label, attributes or a closing semicolon
	Span    Span   // from the keyword on
}

// Variant is one constructor of a datatype.
type Variant struct {
	Name   string
	Fields []Param
	Ghost  bool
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

// HasAttribute reports whether the declaration has an attribute of that name.
func (d *Decl) HasAttribute(name string) bool {
	return slices.ContainsFunc(d.Attributes, func(a Attribute) bool { return a.Name == name })
}

// IsFunction reports whether d is a function or a predicate.
func (d *Decl) IsFunction() bool { return d.Kind == Function || d.Kind == Predicate }

// IsCallable reports whether d is a function, predicate, method, lemma or constructor.
func (d *Decl) IsCallable() bool {
	return d.IsFunction() || d.Kind == Method || d.Kind == Lemma || d.Kind == Constructor
}

// IsGhost reports whether Dafny leaves d out of compiled code.
func (d *Decl) IsGhost() bool {
	return d.Kind == Lemma || d.Has("ghost") || d.Has("twostate") || d.Has("least") || d.Has("greatest")
}

// Requires returns the expressions of the requires clauses.
func (d *Decl) Requires() []Span { return d.clauses("requires") }

// Ensures returns the expressions of the ensures clauses.
func (d *Decl) Ensures() []Span { return d.clauses("ensures") }

func (d *Decl) clauses(keyword string) []Span {
	var spans []Span
	for _, clause := range d.Clauses {
		if clause.Keyword == keyword {
			spans = append(spans, clause.Expr)
		}
	}
	return spans
}
