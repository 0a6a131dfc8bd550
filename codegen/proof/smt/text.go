package smt

import (
	"bytes"
	"fmt"
	"strings"

	"xcheck/numeric"
)

// commands collects SMT-LIB text. It gives each term a name when it is first used, so that a term with
// much sharing stays short.
type commands struct {
	bytes.Buffer
	names    map[Term]string
	declared map[string]bool
}

var exactSymbols = map[operator]string{product: "*", quotient: "div", remainder: "mod"}

// A nonlinear step is first an uninterpreted function. Most questions need no more, since both sides
// compute the same products, and those questions are then linear.
var opaqueSymbols = map[operator]string{product: "product", quotient: "quotient", remainder: "remainder"}

func (c *commands) printf(format string, args ...any) { fmt.Fprintf(c, format+"\n", args...) }

func numeral(n numeric.Int) string {
	if n.Sign() < 0 {
		return "(- " + n.Neg().String() + ")"
	}
	return n.String()
}

// name returns the text that stands for a term.
func (c *commands) name(t Term) string {
	n := t.handle.Value()
	switch {
	case n.operator == number:
		return numeral(t.value())
	case n.operator == truth:
		return fmt.Sprint(t == True)
	case c.names[t] != "":
		return c.names[t]
	}
	var args []string
	for _, arg := range t.args() {
		args = append(args, c.name(arg))
	}
	sort, body := "Int", ""
	switch n.operator {
	case apply:
		body = c.call("f_"+n.name, args)
	case sum:
		body = fmt.Sprintf("(+ (* %s %s) %s)", numeral(t.value()), args[0], args[1])
	case product, quotient, remainder:
		body = form(exactSymbols[n.operator], args...)
		if n.isNonlinearStep() {
			body = c.call(opaqueSymbols[n.operator], args)
		}
	case choice:
		body = form("ite", args...)
	case notAbove:
		sort, body = "Bool", form("<=", args[0], "0")
	case isZero:
		sort, body = "Bool", form("=", args[0], "0")
	case not:
		sort, body = "Bool", form("not", args...)
	case and:
		sort, body = "Bool", form("and", args...)
	}
	name := fmt.Sprint("t", len(c.names))
	c.names[t] = name
	c.printf("(define-fun %s () %s %s)", name, sort, body)
	return name
}

func form(symbol string, args ...string) string {
	return "(" + symbol + " " + strings.Join(args, " ") + ")"
}

func (c *commands) call(function string, args []string) string {
	if !c.declared[function] {
		c.declared[function] = true
		c.printf("(declare-fun %s (%s) Int)", function, strings.Repeat("Int ", len(args)))
	}
	if len(args) == 0 {
		return function
	}
	return form(function, args...)
}

func (c *commands) assert(t Term) { c.printf("(assert %s)", c.name(t)) }

// defineNonlinear gives the nonlinear steps in some terms their meaning.
func (c *commands) defineNonlinear(terms []Term) {
	seen := map[Term]bool{}
	for _, root := range terms {
		root.Walk(seen, func(t Term) bool {
			n := t.handle.Value()
			if n.isNonlinearStep() {
				exact := form(exactSymbols[n.operator], c.name(t.arg(0)), c.name(t.arg(1)))
				c.printf("(assert (= %s %s))", c.name(t), exact)
			}
			return n.nonlinear
		})
	}
}
