package relate

import (
	"fmt"
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/symbolic"
	"xcheck/driver/data/value"
	"xcheck/numeric"
)

// Bound is a precondition under which a function is Equal.
type Bound struct {
	Power int `json:"power"` // its integers are within ±2^Power
	// Lines say that as lsc reads it, of the integers that matter.
	Lines []string `json:"lines"`
}

// Suggest bisects for the largest bound under which a goal is Equal. It returns nil if it finds none.
func (p *Prover) Suggest(goal Goal) (best *Bound) {
	const safeBits = 53
	for low, high := 0, safeBits-1; low <= high; {
		power := (low + high) / 2
		goal.MaxInt = new(numeric.Pow2(power))
		switch outcome := p.decide(goal, nameable); {
		case outcome.Kind == Equal:
			s, _ := p.subjectOf(goal, nameable) // as decide has found it
			best, low = &Bound{power, s.requires}, power+1
		case outcome.IsVacuous:
			low = power + 1
		default:
			high = power - 1
		}
	}
	return best
}

// deepestBound limits the lines that are written for a nested or recursive type.
const deepestBound = 4

// bounder narrows the integers of a function's parameters that a precondition can name, and writes that precondition.
type bounder struct {
	prover   *Prover
	function *Function
	most     numeric.Int
	lines    []string
}

// narrow returns the type of a value that the source calls name. Around is a format that quantifies over it.
func (b *bounder) narrow(id value.ID, name, around string, depth int) *symbolic.Type {
	from, t := &b.prover.source.Types[id], b.prover.types[id]
	if t.Unsupported != "" || depth > deepestBound {
		return t
	}
	narrowed := new(*t)
	switch {
	case t.Kind == value.Int && !t.BigInt && !from.Generic:
		narrowed.Held = t.Held.Meet(symbolic.Around(b.most))
		var claims []string
		if narrowed.Held.Min != t.Held.Min {
			claims = append(claims, fmt.Sprintf("-%v <= %s", b.most, name))
		}
		if narrowed.Held.Max != t.Held.Max {
			claims = append(claims, fmt.Sprintf("%s <= %v", name, b.most))
		}
		if claims != nil {
			b.lines = append(b.lines, "//@ requires "+fmt.Sprintf(around, strings.Join(claims, " && ")))
		}
	case t.Kind == value.Seq:
		index := b.freeName(strings.Repeat("k", 1+strings.Count(around, "forall")))
		around = fmt.Sprintf(around, fmt.Sprintf("forall(%s, 0 <= %[1]s && %[1]s < %s.length ==> %%s)", index, name))
		narrowed.Elem = b.narrow(from.Elem, name+"["+index+"]", around, depth+1)
	case t.Kind == value.Tuple:
		narrowed.Variants = []symbolic.Variant{{Fields: slices.Clone(t.Variants[0].Fields)}}
		for i, item := range from.Items {
			narrowed.Variants[0].Fields[i].Type = b.narrow(item, fmt.Sprintf("%s[%d]", name, i), around, depth+1)
		}
	case t.Form == value.Record || t.Form == value.Class:
		narrowed.Variants = []symbolic.Variant{{Code: t.Variants[0].Code, Fields: slices.Clone(t.Variants[0].Fields)}}
		for i, field := range from.Variants[0].Fields {
			if b.mentions(field.Name) {
				narrowed.Variants[0].Fields[i].Type = b.narrow(field.Type, name+"."+field.Name, around, depth+1)
			}
		}
	}
	return narrowed
}

func (b *bounder) freeName(name string) string {
	for b.mentions(name) {
		name += "0"
	}
	return name
}

// mentions reports whether the function, or one that it uses, has a word. lsc adds an underscore to some.
func (b *bounder) mentions(word string) bool {
	return slices.ContainsFunc(b.prover.source.Model.Reach(b.function.Decl), func(d *syntax.Decl) bool {
		return d.IsCallable() && slices.ContainsFunc(d.Span.Tokens(), func(token syntax.Token) bool {
			return token.Kind == syntax.Word && slices.Contains([]string{word, word + "_"}, syntax.Restore(token.Text))
		})
	})
}
