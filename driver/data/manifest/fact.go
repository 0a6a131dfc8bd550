package manifest

import "xcheck/numeric"

// Fact is something that the requires clauses imply about every accepted input. The search draws
// inside the facts, and an exhaustive check enumerates only what they leave, so a fact that does
// not follow from the clauses would make a false verdict. A fact says nothing where one of its
// paths leads to no value: to another variant, an absent optional or an empty collection.
type Fact struct {
	Subject  Path     `json:"subject"`
	Relation Relation `json:"relation"`
	// Terms and Offset add up to the other side. Each term leads to at most one value.
	Terms  []Path      `json:"terms,omitempty"`
	Offset numeric.Int `json:"offset,omitzero"`
	Strict bool        `json:"strict,omitempty"` // Ascending and Descending
}

// Relation is what a Fact says of its subject.
type Relation string

// The relations.
const (
	AtLeast    Relation = "atLeast"    // a number or length; strict integer bounds move Offset by one
	AtMost     Relation = "atMost"     //
	Equal      Relation = "equal"      // a number or length; else equal to the one term, or to the sequences joined
	Member     Relation = "member"     // an element of the one term, or a key of it
	Ascending  Relation = "ascending"  // the integers that the path leads to through Each, in order
	Descending Relation = "descending" //
	Distinct   Relation = "distinct"   // the values that the path leads to through its one Each
)

// Path leads from a parameter to values inside it.
type Path struct {
	Param int    `json:"param"`
	Steps []Step `json:"steps,omitempty"`
}

// Step is one move of a Path.
type Step struct {
	Move    Move `json:"move"`
	Variant int  `json:"variant,omitempty"`
	Index   int  `json:"index,omitempty"`
}

// Move is the kind of a Step.
type Move string

// The moves.
const (
	Field   Move = "field"   // field Index of variant Variant
	Item    Move = "item"    // item Index of a Tuple or Seq
	Present Move = "present" // the value of an Optional
	Each    Move = "each"    // every element of a Seq or Set, or every value of a Map
	EachKey Move = "eachKey" // every key of a Map
	Length  Move = "length"  // the size of a collection or string; only as the last step
)
