package facts

import "xcheck/codegen/dafny/syntax"

// expr is a node of the subset that facts are read from.
type expr struct {
	op   string // an operator, a keyword, or one of the constants below
	text string // a name, a literal or a field
	args []*expr

	vars     []variable // forall, exists, var and lambda
	patterns []pattern  // match: one for each of args[1:]
}

// The operations that have no token of their own.
const (
	opOpaque = "opaque"
	opName   = "name"
	opNumber = "number"
	opCall   = "call"   // the callee, then the arguments
	opIndex  = "index"  // args[0][args[1]]
	opSuffix = "suffix" // args[0][args[1]..]
	opEmpty  = "empty"  // [] or ""
	opLength = "length"
	opLambda = "lambda"
)

var opaque = &expr{op: opOpaque}

func node(op string, args ...*expr) *expr { return &expr{op: op, args: args} }

type variable struct {
	name string
	typ  *syntax.Type // nil when inferred
}

// pattern is a constructor over plain names.
type pattern struct {
	constructor string
	names       []string
}

// dotted returns the text of a name with or without qualifiers, and "" for anything else.
func (e *expr) dotted() string {
	if e.op == opName {
		return e.text
	}
	if e.op == "." {
		if owner := e.args[0].dotted(); owner != "" {
			return owner + "." + e.text
		}
	}
	return ""
}
