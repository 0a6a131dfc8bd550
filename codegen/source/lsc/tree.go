package lsc

import (
	"encoding/json"
	"strconv"
)

// ResultName is the variable that stands for the result in a typed clause.
const ResultName = `\result`

// Expr is an expression of Info, with types, or of Extract, without. The comments name the kinds
// that set each field. A specification that Extract leaves unparsed has the kind "text".
type Expr struct {
	Kind string `json:"kind"`
	Ty   Ty     `json:"ty,omitzero"`

	Name  string  `json:"name,omitempty"`  // var
	Value Literal `json:"value,omitempty"` // num, bigint, str, bool, text

	Op    string `json:"op,omitempty"`    // binop, unop
	Left  *Expr  `json:"left,omitempty"`  // binop, nullish
	Right *Expr  `json:"right,omitempty"` // binop, nullish
	Expr  *Expr  `json:"expr,omitempty"`  // unop, nonNull, coerce

	Fn   *Expr   `json:"fn,omitempty"` // call
	Args []*Expr `json:"args,omitempty"`

	Obj   *Expr  `json:"obj,omitempty"`   // index, field, optChain
	Idx   *Expr  `json:"idx,omitempty"`   // index
	Field string `json:"field,omitempty"` // field
	// Chain holds steps of the kinds field (Name), call (Args) and index (Idx).
	Chain []*Expr `json:"chain,omitempty"`

	Spread   *Expr      `json:"spread,omitempty"` // record
	Fields   []Property `json:"fields,omitempty"`
	Base     *Expr      `json:"base,omitempty"` // recordMerge
	Override *Expr      `json:"override,omitempty"`
	Elems    []*Expr    `json:"elems,omitempty"` // arrayLiteral

	CollectionType string  `json:"collectionType,omitempty"` // emptyCollection: Map or Set
	InitElems      []*Expr `json:"initElems,omitempty"`
	TSType         string  `json:"tsType,omitempty"` // emptyCollection, havoc

	Params []Param `json:"params,omitempty"` // lambda
	Body   Body    `json:"body,omitzero"`    // lambda, forall, exists
	Var    string  `json:"var,omitempty"`    // forall, exists
	VarTy  Ty      `json:"varTy,omitzero"`

	Cond *Expr `json:"cond,omitempty"` // conditional
	Then *Expr `json:"then,omitempty"`
	Else *Expr `json:"else,omitempty"`

	Scrutinee   *Expr  `json:"scrutinee,omitempty"` // someMatch, tagMatch
	Binder      string `json:"binder,omitempty"`    // someMatch
	SomeBody    *Expr  `json:"someBody,omitempty"`
	NoneBody    *Expr  `json:"noneBody,omitempty"`
	TypeName    string `json:"typeName,omitempty"` // tagMatch
	Cases       []Case `json:"cases,omitempty"`
	Fallthrough *Expr  `json:"fallthrough,omitempty"`
}

// UnmarshalJSON reads a node, or the string of an unparsed specification.
func (e *Expr) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*e = Expr{Kind: "text", Value: Literal(data)}
		return nil
	}
	type node Expr
	err := json.Unmarshal(data, (*node)(e))
	e.dropUnwrap()
	return err
}

// Property is one field of a record expression.
type Property struct {
	Name  string `json:"name"`
	Value *Expr  `json:"value"`
}

// Case is an arm of a tagMatch, with Variant, or of a switch, with Label.
type Case struct {
	Variant string `json:"variant,omitempty"`
	Label   string `json:"label,omitempty"`
	Body    Body   `json:"body,omitzero"`
}

// Stmt is a statement. Those of Extract have lines; Info has statements only inside lambdas.
type Stmt struct {
	// Kind is let, assign, return, break, continue, expr, if, while, switch, forof, throw,
	// ghostLet, ghostAssign, assert, someMatch or tagMatch.
	Kind string `json:"kind"`
	Line int    `json:"line,omitempty"`

	Name   string `json:"name,omitempty"` // let, ghostLet
	TSType string `json:"tsType,omitempty"`
	// Mutable is set for a let that may be assigned to.
	Mutable bool   `json:"mutable,omitempty"`
	Init    *Expr  `json:"init,omitempty"`
	Target  string `json:"target,omitempty"` // assign, ghostAssign
	Value   *Expr  `json:"value,omitempty"`  // assign, ghostAssign, return
	Expr    *Expr  `json:"expr,omitempty"`   // expr, switch, assert

	Cond *Expr  `json:"cond,omitempty"` // if, while
	Then []Stmt `json:"then,omitempty"`
	Else []Stmt `json:"else,omitempty"`
	Body []Stmt `json:"body,omitempty"` // while, forof

	Names    []string `json:"names,omitempty"` // forof
	Iterable *Expr    `json:"iterable,omitempty"`

	Cases       []Case `json:"cases,omitempty"` // switch, tagMatch
	DefaultBody []Stmt `json:"defaultBody,omitempty"`
	// Discriminant is the field of Expr that a switch reads, or "" for Expr itself. Format 2 lacks it.
	Discriminant *string `json:"discriminant,omitempty"`

	Scrutinee   *Expr  `json:"scrutinee,omitempty"` // someMatch, tagMatch
	SomeBody    []Stmt `json:"someBody,omitempty"`
	NoneBody    []Stmt `json:"noneBody,omitempty"`
	Fallthrough []Stmt `json:"fallthrough,omitempty"`
}

// Body is an expression or a block.
type Body struct {
	Expr  *Expr
	Stmts []Stmt
}

// MarshalJSON writes whichever is set.
func (b Body) MarshalJSON() ([]byte, error) {
	if b.Expr != nil {
		return json.Marshal(b.Expr)
	}
	return json.Marshal(b.Stmts)
}

// UnmarshalJSON reads an object as an expression and an array as a block.
func (b *Body) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		return json.Unmarshal(data, &b.Expr)
	}
	return json.Unmarshal(data, &b.Stmts)
}

// Literal is the JSON text of a number, string or boolean, which is also its JavaScript. It
// stays text because decoding would replace a lone surrogate. A bigint is a string of digits.
type Literal string

// MarshalJSON writes the text.
func (l Literal) MarshalJSON() ([]byte, error) { return []byte(l), nil }

// UnmarshalJSON keeps the text.
func (l *Literal) UnmarshalJSON(data []byte) error {
	*l = Literal(data)
	return nil
}

// Text decodes a string or a bigint's digits, with U+FFFD for a lone surrogate. It reports false
// for another literal.
func (l Literal) Text() (string, bool) {
	var text string
	return text, l != "" && l[0] == '"' && json.Unmarshal([]byte(l), &text) == nil
}

// Number decodes a number. It reports false for another literal, and for an infinite one.
func (l Literal) Number() (float64, bool) {
	number, err := strconv.ParseFloat(string(l), 64)
	return number, err == nil
}
