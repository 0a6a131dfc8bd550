package wrappers

import (
	"fmt"
	"slices"
	"strings"

	"xcheck/codegen/analysis/typemap"
	"xcheck/codegen/dafny/syntax"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
)

// AddOperation wraps a constructor, member or function for a sequence of calls. Of its requires
// it leaves out the conjuncts that hold in every state which such a sequence can reach. The rest may
// speak of ghost fields, which are then compiled too.
func (p *Program) AddOperation(callable typemap.Callable, signature manifest.Signature, alwaysHolds func(*syntax.Node) bool) *Function {
	signature.Name += " in sequence"
	first := len(p.wrappers)
	c, f := p.newCall(callable, signature)
	f.Call = c.wrap()
	for _, clause := range c.decl.Requires() {
		for _, conjunct := range syntax.Conjuncts(clause) {
			if !alwaysHolds(conjunct) {
				f.Requires = append(f.Requires, c.requires(fmt.Sprint("requires ", len(f.Requires)+1), conjunct))
			}
		}
	}
	for _, w := range p.wrappers[first:] {
		w.runsGhostState = w.holdsLogic
		if w.runsGhostState {
			for _, field := range ghostFields(p.ghostsRun(w.refs, true)) {
				p.ghostState[field] = true
			}
		}
	}
	return f
}

// AddInitialState wraps a constructor that the model lacks. It takes the parameters of its signature,
// and gives each field of the class one of them, by its position from 1, or else a Dafny expression.
func (p *Program) AddInitialState(signature manifest.Signature, class value.ID, fromParam []int, otherwise []string) *Function {
	c, f := p.newCall(typemap.Callable{}, manifest.Signature{Params: signature.Params, Result: class})
	fields := slices.Clone(otherwise)
	for i, position := range fromParam {
		if position > 0 {
			fields[i] = c.argument(position - 1)
		}
	}
	allocate, result := p.Converters[class].Variants[0].Make, p.prefix+"Result"
	text := fmt.Sprintf("(%s) returns (%s: %s) { %[2]s := %[4]s(%[5]s); }", list(c.formals()), result, c.resultType(), allocate.Name, strings.Join(fields, ", "))
	f.Call = p.add(p.source.Root, "method", "construct "+signature.Name, text, c.typeRefs, allocate)
	return f
}

// AddIdentity wraps the look at a reducer's state, which gives it as a value of the signature's result.
func (p *Program) AddIdentity(signature manifest.Signature) *Function {
	c, f := p.newCall(typemap.Callable{}, signature)
	text := fmt.Sprintf("(%s) returns (%sResult: %s) { return %s; }", list(c.formals()), p.prefix, c.resultType(), c.argument(0))
	f.Call = p.add(p.source.Root, "method", "look at "+signature.Name, text, c.typeRefs)
	return f
}

// UsesGhostState reports whether a declaration, or one that it calls, names a ghost field that is
// compiled. Only a constructor can give such a field the right value.
func (p *Program) UsesGhostState(decl *syntax.Decl) bool {
	return slices.ContainsFunc(syntax.Closure(p.refsOf, decl), func(d *syntax.Decl) bool { return p.ghostState[d] && p.staysGhost[d] == "" })
}

func ghostFields(decls []*syntax.Decl) []*syntax.Decl {
	return slices.DeleteFunc(slices.Clone(decls), func(d *syntax.Decl) bool { return d.Kind != syntax.Field || !d.IsGhost() })
}

// assignedRefs returns what the values that a class assigns to one of its fields refer to.
func (p *Program) assignedRefs(field *syntax.Decl) (refs []*syntax.Decl) {
	for _, member := range field.Parent.Members {
		for n := range syntax.All(member.Body) {
			if n.Form != syntax.Assign || len(n.Vars) != len(n.Args) {
				continue
			}
			for i, target := range n.Vars {
				if target.Text == field.Name {
					refs = append(refs, p.source.NodeRefs(member, n.Args[i])...)
				}
			}
		}
	}
	return refs
}

// keepGhost makes the compiled ghost fields that a declaration names ghost again, since they may be
// why it does not compile. It reports whether there were any.
func (p *Program) keepGhost(draft *draft, decl *syntax.Decl, message string) (found bool) {
	for _, field := range ghostFields(p.refsOf(decl)) {
		if draft.compiled[field] {
			p.staysGhost[field], found = fmt.Sprintf("the ghost field %s cannot be compiled: %s", syntax.Restore(field.Name), message), true
		}
	}
	return found
}
