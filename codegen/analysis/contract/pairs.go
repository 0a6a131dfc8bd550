package contract

// "Sorted" and "distinct" are written with two indices. Trying every pair would take too long on a
// large array, so `$.paired` first looks in one pass for a pair that could decide the quantifier. That
// works where each fact concerns one index alone, apart from one that orders the indices and one that
// compares something of each.

import (
	"fmt"
	"slices"
	"strings"

	"xcheck/codegen/source/lsc"
	"xcheck/driver/data/jsvalue"
)

var (
	negated  = map[string]string{"<": ">=", "<=": ">", ">": "<=", ">=": "<", "===": "!==", "!==": "==="}
	mirrored = strings.NewReplacer("<", ">", ">", "<")
)

// narrowedToPairs wraps the domain of a quantifier that has one more inside it, where it can.
func (c *clause) narrowedToPairs(quantifier *lsc.Expr, domain string) string {
	outer := quantifier.Var
	s := &search{c, quantifier, map[string]lsc.Ty{outer: c.resolve(quantifier.VarTy)}, false}
	alternatives := s.alternatives(quantifier.Body.Expr, quantifier.Kind == "exists")
	if len(alternatives) != 1 || len(s.hidden) != 2 {
		return domain
	}
	var inner string
	for name := range s.hidden {
		if name != outer {
			inner = name
		}
	}

	facts := alternatives[0]
	orders, relation := []string{"any"}, ""
	keys, conditions := map[string]*lsc.Expr{}, map[string][]fact{}
	for _, f := range facts {
		if !mentions(f.Expr, outer) || !mentions(f.Expr, inner) {
			for name, other := range map[string]string{outer: inner, inner: outer} {
				if !mentions(f.Expr, other) {
					conditions[name] = append(conditions[name], f)
				}
			}
			continue
		}
		// Any other fact may be left out, which only finds a pair too many.
		switch ofOuter, operator, ofInner := comparison(f, outer, inner); {
		case operator == "":
		case isNamed(ofOuter, outer) && isNamed(ofInner, inner) && operator == "!==":
			orders = []string{"<", ">"}
		case isNamed(ofOuter, outer) && isNamed(ofInner, inner) && operator != "===":
			orders = []string{operator}
		case operator != "!==" && !isNamed(ofOuter, outer):
			keys[outer], relation, keys[inner] = ofOuter, operator, ofInner
		}
	}
	if relation == "" {
		return domain
	}

	var sides []string
	for _, name := range []string{outer, inner} {
		s.quantifier = &lsc.Expr{Var: name}
		values := s.interval(facts)
		if values == "" {
			return domain
		}
		sides = append(sides, c.binding([]string{name}, func() string {
			return fmt.Sprintf("{ values: %s, admits: (%s) => %s, key: (%[2]s) => %[4]s }",
				values, local(name), c.conjunction(conditions[name]), c.at(keys[name], precedenceArrow))
		}))
	}
	for i, order := range orders {
		orders[i] = jsvalue.Quote(order)
	}
	return support("paired", "$.compute", "() => ["+commas(sides)+"]", "["+commas(orders)+"]", jsvalue.Quote(relation), domain)
}

// comparison reads a fact as something of one variable, an operator, and something of the other.
func comparison(f fact, first, second string) (ofFirst *lsc.Expr, operator string, ofSecond *lsc.Expr) {
	if f.Kind != "binop" || negated[f.Op] == "" {
		return nil, "", nil
	}
	if operator = f.Op; !f.truth {
		operator = negated[operator]
	}
	switch {
	case !mentions(f.Left, second) && !mentions(f.Right, first):
		return f.Left, operator, f.Right
	case !mentions(f.Left, first) && !mentions(f.Right, second):
		return f.Right, mirrored.Replace(operator), f.Left
	}
	return nil, "", nil
}

func (c *clause) conjunction(facts []fact) string {
	parts := []string{"true"}
	for _, f := range facts {
		if f.truth {
			parts = append(parts, c.at(f.Expr, precedenceEquality))
		} else {
			parts = append(parts, "!"+c.at(f.Expr, precedenceUnary))
		}
	}
	return strings.Join(slices.Delete(parts, 0, min(1, len(facts))), " && ")
}
