package model

import (
	"crypto/sha256"
	"encoding/hex"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
)

// lsc writes helpers into a model, and Dafny's library has others, that do what a built-in of JavaScript does
// by recursion. Those that are listed here are run in the shape of the built-in, so that the two can be
// matched. Each entry is a claim that must be true of the helper's text on every input. So a helper is known
// by that text, and never by its name alone; any other text is simply run.

// intrinsic returns the result of a helper, or nil to have its text run.
type intrinsic func(call) Value

type call struct {
	*Interpreter
	decl *syntax.Decl
	args []Value
	site *syntax.Node
}

type review struct {
	digest string // see Program.digest; empty for the library, whose version is Dafny's
	run    intrinsic
}

var reviews map[string]review

func init() {
	reviews = map[string]review{
		"JSFloorDiv": {"654f61c8f5cc4500ab6ec228", division(smt.Term.FloorDiv)},
		"JSTruncDiv": {"3a019c16dae8f1afb80c1d6e", division(smt.Term.TruncDiv)},
		"JSRem":      {"bba924264e6a84927c8385f9", division(smt.Term.Rem)},
		"MathMin":    {"7adecad3bdbb2fb69ce6f66b", func(c call) Value { return integer(c.number(0).Min(c.number(1))) }},
		"MathMax":    {"463d573a7ab6c19400efc4eb", func(c call) Value { return integer(c.number(0).Max(c.number(1))) }},
		"MathAbs":    {"3a55d2088741043697ee2bf7", func(c call) Value { return integer(c.number(0).Abs()) }},
		"MinOfSeq":   {"6da29d3baa677b481aa36c0b", extreme(smt.Term.Min)},
		"MaxOfSeq":   {"eabfbff540a59105f307a334", extreme(smt.Term.Max)},

		"NatToString": {"9030599eee2e96cfd5ceaab2", unbounded(func(c call) Value {
			return c.Decimal(c.number(0))
		})},
		"IntToString": {"c3e9e1b0a0d5c912cff839ae", unbounded(func(c call) Value {
			return c.Decimal(c.number(0))
		})},
		"StringTrimLeft": {"0cc1bcd34e0dd252a170dbbb", unbounded(func(c call) Value {
			return c.Derived("trimStart", c.TextID(c.items(0)))
		})},
		"StringTrimRight": {"6608aa6575305970c80d8844", unbounded(func(c call) Value {
			return c.Derived("trimEnd", c.TextID(c.items(0)))
		})},
		"StringIndexOf": {"fde5243ad58cffb47607f935", unbounded(stringIndexOf)},

		"SeqIndexOf":     {"cc0f25863f3b1e73008eb245", seqIndexOf},
		"SeqIndexOfFrom": {"03b2d524a4d0630dd1758c4c", seqIndexOf},
		"SeqFind":        {"403051d2bae2efbd775a6ab1", func(c call) Value { return c.found(c.find(false)) }},
		"SeqFindLast":    {"c23c6271fef7ec9fcc0f4d9a", func(c call) Value { return c.found(c.find(true)) }},
		"SeqFindIndex": {"feffaf769379acb6ac58d972", func(c call) Value {
			index, _ := c.find(false)
			return integer(index)
		}},
		"SeqFindLastIndex": {"691e8cbc5a1f4c4c76bf0f79", func(c call) Value {
			index, _ := c.find(true)
			return integer(index)
		}},
		"SeqFilterSome": {"63fda7d58edcfd40bea93ee6", filterSome},
		"SeqFlatten":    {"d887519526d2fede4a9df0a5", flatten},
		"SeqJoin":       {"b593debf4dbd4ff5540bb052", join},
		"SetFromSeq":    {"607f113b1eb603627a8c4a2b", setFromSeq},
		// Its order is free, so it may be JavaScript's.
		"SetToSeq": {"c33f09e4f3625145739d8d68", func(c call) Value {
			return c.Keys(as[symbolic.Table](c.Interpreter, c.args[0]))
		}},

		"Std.Collections.Seq.Filter":   {"", filter},
		"Std.Collections.Seq.Map":      {"", mapItems},
		"Std.Collections.Seq.All":      {"", all},
		"Std.Collections.Seq.FoldLeft": {"", foldLeft},
	}
}

func (p *Program) review(decl *syntax.Decl) intrinsic {
	entry, isListed := reviews[decl.FullName()]
	if isListed && (decl.IsStandard() || entry.digest == p.digest(decl)) {
		return entry.run
	}
	return nil
}

// digest hashes the signature and the code of a declaration, and of all that this code calls.
func (p *Program) digest(decl *syntax.Decl) string {
	hash := sha256.New()
	for _, reached := range syntax.Closure(p.callees, decl) {
		hash.Write([]byte(reached.Name + "\n"))
		spans := []syntax.Span{reached.Signature}
		if code(reached) != nil {
			spans = append(spans, code(reached).Span)
		}
		for _, span := range spans {
			for _, token := range span.Tokens() {
				hash.Write([]byte(token.Text + "\n"))
			}
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:12])
}

func (c call) number(i int) smt.Term { return c.Integer(c.args[i]) }

func (c call) items(i int) symbolic.Seq { return as[symbolic.Seq](c.Interpreter, c.args[i]) }

func (c call) passes(function, item Value) bool {
	return c.Branch(as[symbolic.Bool](c.Interpreter, c.apply(function, []Value{item}, c.site)[0]).Term)
}

// unbounded is for a helper that hides the characters of a string, which a witness needs.
func unbounded(run intrinsic) intrinsic {
	return func(c call) Value {
		if c.IsBounded() {
			return nil
		}
		return run(c)
	}
}

func division(divide func(a, b smt.Term) smt.Term) intrinsic {
	return func(c call) Value {
		c.verified(c.number(1).Equals(smt.Zero).Not())
		return integer(divide(c.number(0), c.number(1)))
	}
}

// stringIndexOf says only whether the index is −1. Where it is not, JavaScript's counts other units.
func stringIndexOf(c call) Value {
	index := smt.Apply("scalarIndex", c.TextID(c.items(0)), c.TextID(c.items(1)))
	c.Assume(smt.Int(-1).AtMost(index).And(smt.Zero.AtMost(index).Iff(c.Occurs(c.items(1), c.items(0)))))
	return integer(index)
}
