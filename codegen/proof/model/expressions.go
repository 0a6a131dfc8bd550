package model

import (
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/numeric"
)

func (in *Interpreter) eval(n *syntax.Node) Value {
	in.at(n)
	v := in.evalForm(n)
	if !in.inFact {
		switch v := v.(type) {
		case symbolic.Int:
			in.Computed[v.Term] = true
		case symbolic.Bool:
			in.Computed[v.Term] = true
		case symbolic.Unknown: // what a match may ask of it
			for i := 0; v.Type.Tag != nil && i < len(v.Type.Variants); i++ {
				in.Computed[v.Tag().Equals(v.Type.Variants[i].Code)] = true
			}
		}
	}
	return v
}

func (in *Interpreter) evalAll(nodes []*syntax.Node) []Value {
	values := make([]Value, len(nodes))
	for i, n := range nodes {
		values[i] = in.eval(n)
	}
	return values
}

func (in *Interpreter) evalForm(n *syntax.Node) Value {
	if in.inFact && isLogical(n) {
		return truth(in.holds(n))
	}
	switch n.Form {
	case syntax.Name:
		return in.name(n)
	case syntax.Literal:
		return in.literal(n)
	case syntax.This:
		if in.frame.this != nil {
			return in.frame.this
		}
	case syntax.Group:
		return in.eval(n.Args[0])
	case syntax.Unary:
		return in.unary(n)
	case syntax.Binary:
		return in.binary(n)
	case syntax.Chain:
		return in.chain(n)
	case syntax.Conversion:
		return in.convert(n)
	case syntax.Length:
		return in.size(in.eval(n.Args[0]))
	case syntax.Select:
		return in.selection(n)
	case syntax.Call:
		if results := in.call(n); len(results) == 1 {
			return results[0]
		}
	case syntax.Index:
		return in.index(n)
	case syntax.Slice:
		return in.slice(n)
	case syntax.Update:
		return in.update(n)
	case syntax.DataUpdate:
		return in.updateData(n)
	case syntax.Display:
		return in.display(n)
	case syntax.Builtin:
		if n.Text == "seq" && len(n.Args) == 2 {
			return in.generate(n, in.integer(n.Args[0]), in.eval(n.Args[1]))
		}
	case syntax.Lambda:
		return &closure{lambda: n, frame: in.snapshot()}
	case syntax.Quantifier:
		return truth(smt.Bool(in.quantify(n)))
	case syntax.Comprehension:
		return in.comprehend(n)
	case syntax.Conditional:
		if in.decide(n.Args[0]) {
			return in.eval(n.Args[1])
		}
		return in.eval(n.Args[2])
	case syntax.Let:
		if failure := in.define(n); failure != nil {
			return failure
		}
		return in.eval(n.Body)
	case syntax.Prefixed: // a step of a proof
		in.assert(n.Args[0])
		return in.eval(n.Body)
	case syntax.Match:
		return in.eval(in.choose(n))
	case syntax.New:
		return in.allocate(n)
	case syntax.Wildcard:
		panic(in.Stuck("a value that the model leaves open"))
	}
	panic(in.unknown(n))
}

func (in *Interpreter) literal(n *syntax.Node) Value {
	switch token := n.Token(); {
	case n.Text == "true" || n.Text == "false":
		return truth(smt.Bool(n.Text == "true"))
	case token.Kind == syntax.Number:
		digits, base := strings.ReplaceAll(n.Text, "_", ""), 10
		if hex, isHex := strings.CutPrefix(digits, "0x"); isHex {
			digits, base = hex, 16
		}
		if whole, isWhole := new(big.Int).SetString(digits, base); isWhole {
			return integer(smt.Big(numeric.IntOfBig(whole)))
		}
		if r, isReal := new(big.Rat).SetString(digits); isReal && strings.Contains(digits, ".") {
			return symbolic.Real{
				Numerator: smt.Big(numeric.IntOfBig(r.Num())), Denominator: smt.Big(numeric.IntOfBig(r.Denom())),
			}
		}
	case n.Text == "null", strings.ContainsRune(token.Unquote(), utf8.RuneError): // as Unquote writes half a pair
	case token.Kind == syntax.String:
		return in.Text(token.Unquote())
	case token.Kind == syntax.Char:
		if text := in.Text(token.Unquote()); len(text.Parts) == 1 {
			return text.Parts[0].Item
		}
	}
	panic(in.unknown(n))
}

func (in *Interpreter) convert(n *syntax.Node) Value {
	v, target := in.Open(in.eval(n.Args[0])), n.Types[0]
	for scope := in.frame.decl; target != nil && in.program.LookupType(scope, target.Name) != nil; {
		decl := in.program.LookupType(scope, target.Name)
		if decl.Kind != syntax.Synonym && decl.Kind != syntax.SubsetType && decl.Kind != syntax.Newtype {
			break
		}
		scope, target = decl, decl.Type
	}
	var whole smt.Term
	switch v := v.(type) {
	case symbolic.Int:
		whole = v.Term
	case symbolic.Char:
		whole = v.Term
	case symbolic.Real: // which Dafny has shown to be whole, where it becomes an integer
		if target != nil && target.Name == "real" && n.Text == "as" {
			return v
		}
		whole = v.Numerator.FloorDiv(v.Denominator)
	}
	switch {
	case n.Text != "as" || target == nil || whole == smt.Term{}:
	case target.Name == "int" || target.Name == "nat":
		return integer(whole)
	case target.Name == "char":
		return symbolic.Char{Term: whole}
	case target.Name == "real":
		return symbolic.Real{Numerator: whole, Denominator: smt.One}
	}
	panic(in.unknown(n))
}

func (in *Interpreter) updateData(n *syntax.Node) Value {
	original := in.eval(n.Args[0])
	decl := datatypeOf(original)
	if decl == nil || len(n.Args) < 2 {
		panic(in.unknown(n))
	}
	data := in.withField(original, decl, n.Args[1].Text)
	data.Fields = slices.Clone(data.Fields)
	for _, change := range n.Args[1:] {
		field := fieldNamed(data, change.Text)
		if change.Form != syntax.Labelled || field < 0 {
			panic(in.unknown(n))
		}
		data.Fields[field] = in.eval(change.Args[0])
	}
	return data
}
