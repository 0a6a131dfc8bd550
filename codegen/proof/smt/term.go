// Package smt builds formulas over integers and uninterpreted functions, and asks Z3 about them.
//
// Terms are simplified as they are made, and equal terms are one value. So a computation on
// constants never reaches the solver, and == tells when two sides have computed the same thing.
package smt

import (
	"hash/fnv"
	"unique"

	"xcheck/numeric"
)

// Term is an integer or a truth value. The zero Term is no term.
type Term struct{ handle unique.Handle[node] }

type operator uint8

const (
	number    operator = iota // its value
	truth                     // its value is 0 or 1
	apply                     // name(args), which is a variable when it has none
	sum                       // value × args[0] + args[1]; see arithmetic.go
	product                   // of two terms that are not constant
	quotient                  // Euclidean, like the remainder
	remainder                 //
	choice                    // if args[0] then args[1] else args[2]
	notAbove                  // args[0] ≤ 0
	isZero                    //
	not                       //
	and                       //
)

// mostArgs is the arity of the widest function.
const mostArgs = 4

type node struct {
	operator operator
	name     string
	small    int64
	large    string // the value's digits, where small cannot hold it
	args     [mostArgs]Term

	// rank orders terms by their content, so that a formula's text is the same in every process.
	rank      uint64
	nonlinear bool // it has a product of unknowns, or divides by one
}

func makeTerm(op operator, name string, value numeric.Int, args ...Term) Term {
	const prime = 0x9E3779B97F4A7C15
	n := node{operator: op, name: name}
	small, fits := value.Int64()
	if fits {
		n.small = small
	} else {
		n.large = value.String()
	}
	text := fnv.New64a()
	text.Write([]byte(n.name + n.large))
	n.rank = (text.Sum64()+uint64(op))*prime + uint64(n.small)
	for i, arg := range args {
		below := arg.handle.Value()
		n.args[i], n.nonlinear = arg, n.nonlinear || below.nonlinear
		n.rank = (n.rank^n.rank>>29)*prime + below.rank
	}
	n.nonlinear = n.nonlinear || n.isNonlinearStep()
	return Term{unique.Make(n)}
}

func (n *node) isNonlinearStep() bool {
	return n.operator == product || (n.operator == quotient || n.operator == remainder) && !n.args[1].is(number)
}

func (t Term) is(op operator) bool { return t.handle.Value().operator == op }
func (t Term) arg(i int) Term      { return t.handle.Value().args[i] }
func (t Term) rank() uint64        { return t.handle.Value().rank }

func (t Term) args() []Term {
	all := t.handle.Value().args
	count := 0
	for count < mostArgs && all[count] != (Term{}) {
		count++
	}
	return all[:count]
}

func (t Term) value() numeric.Int {
	n := t.handle.Value()
	if n.large == "" {
		return numeric.IntOf(n.small)
	}
	value, _ := numeric.ParseInt(n.large) // as makeTerm wrote it
	return value
}

// The constants that every formula needs.
var (
	True  = makeTerm(truth, "", numeric.IntOf(1))
	False = makeTerm(truth, "", numeric.IntOf(0))
	Zero  = Int(0)
	One   = Int(1)
)

// Int returns a constant.
func Int(n int) Term { return Big(numeric.IntOf(int64(n))) }

// Big returns a constant of any size.
func Big(n numeric.Int) Term { return makeTerm(number, "", n) }

// Bool returns True or False.
func Bool(b bool) Term {
	if b {
		return True
	}
	return False
}

// Apply returns the integer that an uninterpreted function gives for up to four integers. The name is
// xcheck's own, of letters, digits and underscores, and always has the same number of arguments.
func Apply(name string, args ...Term) Term { return makeTerm(apply, name, numeric.Int{}, args...) }

// Constant returns the value of an integer that is known.
func (t Term) Constant() (numeric.Int, bool) {
	if !t.is(number) {
		return numeric.Int{}, false
	}
	return t.value(), true
}

// Small is Constant for a value that fits an int.
func (t Term) Small() (int, bool) {
	n := t.handle.Value()
	return int(n.small), n.operator == number && n.large == ""
}

// IsNonlinear reports whether only an exact check knows all about the term.
func (t Term) IsNonlinear() bool { return t.handle.Value().nonlinear }

// Walk calls visit once on the term and on each term inside it.
func (t Term) Walk(seen map[Term]bool, visit func(Term) (descend bool)) {
	if seen[t] {
		return
	}
	seen[t] = true
	if visit(t) {
		for _, arg := range t.args() {
			arg.Walk(seen, visit)
		}
	}
}
