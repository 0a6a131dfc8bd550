package wrappers

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"xcheck/codegen/analysis/typemap"
	"xcheck/codegen/dafny/syntax"
)

// A clause becomes a predicate in the module where it was written, since its names may mean nothing
// elsewhere. Go calls only the top level, so a second predicate there forwards to it, unless the
// first is at the top level already and takes the same parameters.

// predicate is the first of those two in the making.
type predicate struct {
	restatement
	declared, arguments []string // its parameters, and what the forwarder passes for them
	defaults            string   // binds the parameters that JavaScript lacks
}

func (c *call) newPredicate(owner *syntax.Decl) *predicate {
	p := &predicate{restatement: restatement{call: c, owner: owner}, arguments: c.arguments()}
	if c.callable.HasReceiver() {
		p.declared = []string{c.prefix + "This: " + c.receiverType()}
	}
	params, passed := typemap.Compiled(owner.Params), len(c.callable.Params())
	for _, param := range params[:passed] {
		p.declared = append(p.declared, param.Name+": "+p.instantiated(param.Type, owner).String())
	}
	for _, param := range params[passed:] {
		p.defaults += fmt.Sprintf("var %s: %s := (%s); ", param.Name, p.instantiated(param.Type, owner), p.before().spell(param.Default))
	}
	return p
}

func (p *predicate) declare(name, typ, argument string) {
	p.declared, p.arguments = append(p.declared, name+": "+typ), append(p.arguments, argument)
}

// write declares the predicate, whose body comes from some clauses.
func (p *predicate) write(label, body string, clauses ...*syntax.Node) *Wrapper {
	refs := slices.Concat(p.typeRefs, p.source.NodeRefs(p.owner, clauses...), []*syntax.Decl{p.decl})
	for _, param := range p.owner.Params {
		refs = append(refs, p.source.TypeRefs(p.owner, param.Type)...)
		refs = append(refs, p.source.NodeRefs(p.owner, param.Default)...)
	}
	scope := p.decl.Parent
	if scope.Kind != syntax.Module {
		scope = scope.Parent
	}
	inner := p.add(scope, "predicate", "check "+p.signature.Name+" "+label, "("+list(p.declared)+") { "+p.defaults+body+" }", refs)
	inner.holdsLogic, inner.Failure = true, p.failure
	return inner
}

// forward returns the wrapper that Go calls with some parameters.
func (p *predicate) forward(label string, inner *Wrapper, formals []string, samePositions bool) *Wrapper {
	if inner.scope == p.source.Root && samePositions && p.signature.Aliases == nil {
		return inner
	}
	text := fmt.Sprintf("(%s) { %s(%s) }", list(formals), p.qualified(inner), list(p.arguments))
	return p.add(p.source.Root, "predicate", "call "+p.signature.Name+" "+label, text, p.typeRefs, inner)
}

func (c *call) requires(label string, clause *syntax.Node) Clause {
	p := c.newPredicate(c.decl)
	inner := p.write(label, "("+p.before().spell(clause)+")", clause)
	return Clause{Wrapper: p.forward(label, inner, c.formals(), true), Text: syntax.Restore(clause.String()), Written: clause}
}

func (c *call) afterName(position int) string { return fmt.Sprint(c.prefix, "After", position) }

// ensures wraps a clause of owner that holds under some conditions.
func (c *call) ensures(label string, owner *syntax.Decl, conditions []*syntax.Node, clause *syntax.Node) Clause {
	p := c.newPredicate(owner)
	p.declareResults()
	var premises, conjuncts []string
	for _, condition := range conditions {
		premises = append(premises, "("+p.after().spell(condition)+") ==> ")
	}
	for _, conjunct := range aboutValues(clause) {
		conjuncts = append(conjuncts, "("+p.after().spell(conjunct)+")")
	}
	if p.comparesIdentities(clause) {
		p.failure = cmp.Or(p.failure, identityFailure)
	}
	inner := p.write(label, strings.Join(premises, "")+strings.Join(conjuncts, " && "), append(slices.Clone(conditions), clause)...)
	formals := c.formals()
	if c.hasResult() {
		formals = append(formals, c.prefix+"Result: "+c.resultType())
	}
	samePositions := len(c.changed()) == 0 && len(typemap.Compiled(c.decl.Results)) < 2 && c.fallible == nil
	return Clause{Wrapper: p.forward(label, inner, formals, samePositions), Text: syntax.Restore(clause.String()), OnFailure: p.onFailure(label, inner, clause)}
}

// declareResults adds the parameters that hold what the call gives and what it changes.
func (p *predicate) declareResults() {
	whole, outs := p.prefix+"Result", typemap.Compiled(p.decl.Results)
	returned := whole
	if len(p.changed()) > 0 {
		returned += ".0"
	}
	if p.fallible != nil {
		returned = p.construct(p.fallible.Success, returned)
	}
	for i, out := range outs {
		name, argument := whole, returned
		if out.Name != "" && p.owner == p.decl {
			name = out.Name
		}
		if len(outs) > 1 {
			argument += "." + strconv.Itoa(i)
		}
		p.declare(name, p.instantiated(out.Type, p.decl).String(), argument)
		if p.decl.IsFunction() {
			p.result = name
		}
	}
	for i, position := range p.changed() {
		typ := p.receiverType()
		if !p.isReceiver(position) {
			typ = p.instantiated(p.param(position).Type, p.decl).String()
		}
		p.declare(p.afterName(position), typ, fmt.Sprint(whole, ".", i+1))
	}
}

// construct writes a value of the fallible type, with some values for the constructor's fields.
func (c *call) construct(constructor typemap.Constructor, fields ...string) string {
	made := c.fallible.Type + "." + constructor.Name
	if constructor.Fields == nil {
		return made
	}
	return made + "(" + list(fields) + ")"
}

// onFailure wraps an ensures clause for a call in which JavaScript throws. A throw does not say which
// failure it stands for or what that holds, so the clause must not ask.
func (p *predicate) onFailure(label string, inner *Wrapper, clause *syntax.Node) *Wrapper {
	if p.fallible == nil || len(p.fallible.Failures) > 1 || len(p.changed()) > 0 {
		return nil
	}
	failure := p.fallible.Failures[0]
	var statements string
	var fields []string
	for i, field := range failure.Fields {
		asksForContents := clause.Contains(func(n *syntax.Node) bool { return n.Text == field.Name || n.Text == failure.Name })
		if asksForContents {
			return nil
		}
		fields = append(fields, fmt.Sprint(p.prefix, "Field", i))
		statements += fmt.Sprintf("var %s: %s := *; ", fields[i], field.Type)
	}
	arguments := append(p.call.arguments(), p.construct(failure, fields...))
	text := fmt.Sprintf("(%s) returns (%sHolds: bool) { %sreturn %s(%s); }", list(p.formals()), p.prefix, statements, p.qualified(inner), list(arguments))
	return p.add(p.source.Root, "method", "failed "+p.signature.Name+" "+label, text, p.typeRefs, inner)
}
