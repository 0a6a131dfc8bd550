package wrappers

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"xcheck/codegen/analysis/typemap"
	"xcheck/codegen/dafny/syntax"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
)

// Function is the wrappers of one function of the model. Each takes the parameters of its
// signature; a predicate of Ensures then takes the result of Call, if it has one.
type Function struct {
	Call              *Wrapper
	Requires, Ensures []Clause
	// Types holds the converters that its values need.
	Types []*Converter
}

// Clause is a predicate that stands for one clause.
type Clause struct {
	*Wrapper
	Text string
}

// Add wraps a function or method, with the ensures clauses of some declarations: of itself, and
// of a lemma that has its parameters.
func (p *Program) Add(callable typemap.Callable, signature manifest.Signature, promises ...*syntax.Decl) *Function {
	decl := callable.Decl
	c := &call{Program: p, decl: decl, signature: signature, hasReceiver: callable.HasReceiver(), isMethod: callable.IsMethod()}
	f := &Function{}
	roots := []value.ID{signature.Result}
	for _, param := range signature.Params {
		roots = append(roots, param.Type)
	}
	for _, id := range p.types.Reach(roots...) {
		if converter := p.converter(id); converter != nil {
			f.Types = append(f.Types, converter)
		}
		c.typeRefs = append(c.typeRefs, p.namedIn(p.types.Models[id].Type)...)
	}
	f.Call = c.wrap()
	for i, clause := range decl.Requires() {
		wrapper := c.predicate(fmt.Sprint("requires ", i+1), decl, false, clause)
		f.Requires = append(f.Requires, Clause{wrapper, syntax.Restore(clause.String())})
	}
	for _, promise := range promises {
		// A lemma may ask for more than the function does, and then promises nothing otherwise.
		conditions := slices.DeleteFunc(promise.Requires(), func(condition *syntax.Node) bool {
			return slices.ContainsFunc(decl.Requires(), func(own *syntax.Node) bool { return own.String() == condition.String() })
		})
		for _, clause := range promise.Ensures() {
			wrapper := c.predicate(fmt.Sprint("ensures ", len(f.Ensures)+1), promise, true, append(slices.Clone(conditions), clause)...)
			f.Ensures = append(f.Ensures, Clause{wrapper, syntax.Restore(clause.String())})
		}
	}
	return f
}

// namedIn returns the declarations that a type names at the top level.
func (p *Program) namedIn(typeName string) []*syntax.Decl {
	words := strings.FieldsFunc(typeName, func(r rune) bool { return strings.ContainsRune("<>(), -~", r) })
	return slices.DeleteFunc(slices.Clone(p.source.Decls), func(d *syntax.Decl) bool {
		return d.IsCallable() || d.Kind == syntax.Module || !slices.Contains(words, d.FullName())
	})
}

// call writes the wrappers of one function.
type call struct {
	*Program
	decl        *syntax.Decl
	signature   manifest.Signature
	hasReceiver bool
	isMethod    bool // the receiver after the call is part of the result
	typeRefs    []*syntax.Decl
}

func asInt(string) string { return "int" }

// formals returns the variables of a top-level wrapper, and their declarations.
func (c *call) formals() (variables, declared []string) {
	for i, param := range c.signature.Params {
		variables = append(variables, c.prefix+strconv.Itoa(i))
		declared = append(declared, variables[i]+": "+c.types.Models[param.Type].Type)
	}
	return variables, declared
}

func (c *call) resultType() string { return c.types.Models[c.signature.Result].Type }

func (c *call) hasResult() bool { return c.isMethod || len(c.decl.Results) > 0 }

func (c *call) wrap() *Wrapper {
	arguments, declared := c.formals()
	callee := c.decl.FullName()
	if c.hasReceiver {
		callee, arguments = arguments[0]+"."+c.decl.Name, arguments[1:]
	}
	var outs []string
	for i := range c.decl.Results {
		outs = append(outs, fmt.Sprint(c.prefix, "Out", i))
	}
	body := callee + typeArguments(c.decl, asInt) + "(" + list(arguments) + ");"
	if outs != nil {
		body = "var " + list(outs) + " := " + body
	}
	returns, result := "", "("+list(outs)+")"
	if c.isMethod {
		result = "(" + result + ", " + c.prefix + "0)"
	}
	if c.hasResult() {
		returns, body = fmt.Sprintf(" returns (%sResult: %s)", c.prefix, c.resultType()), body+" return "+result+";"
	}
	text := fmt.Sprintf("(%s)%s decreases * { %s }", list(declared), returns, body)
	return c.add(c.source.Root, "method", "call "+c.signature.Name, text, append(slices.Clone(c.typeRefs), c.decl))
}

// predicate wraps the last of some clauses of owner, under the condition of the others. The clause
// is compiled where it was written, since its names may mean nothing elsewhere.
func (c *call) predicate(label string, owner *syntax.Decl, afterCall bool, clauses ...*syntax.Node) *Wrapper {
	scope, before, after := c.decl.Parent, c.prefix+"This", c.prefix+"This"
	var declared []string
	receiver := scope.Name + typeArguments(scope, asInt)
	if c.hasReceiver {
		scope, declared = scope.Parent, []string{before + ": " + receiver}
	} else if scope.Kind != syntax.Module { // a static member, whose siblings are reached through the type
		scope, before, after = scope.Parent, receiver, receiver
	}
	for _, param := range owner.Params {
		declared = append(declared, param.Name+": "+instantiated(param.Type, owner).String())
	}
	arguments, forwarded := c.formals()
	result := c.prefix + "Result"
	if afterCall && c.hasResult() {
		forwarded = append(forwarded, result+": "+c.resultType())
		for i, out := range c.decl.Results {
			name, argument := result, result
			if out.Name != "" && owner == c.decl {
				name = out.Name
			}
			if c.isMethod {
				argument += ".0"
			}
			if len(c.decl.Results) > 1 {
				argument += "." + strconv.Itoa(i)
			}
			declared, arguments = append(declared, name+": "+instantiated(out.Type, c.decl).String()), append(arguments, argument)
		}
		if len(c.decl.Results) == 1 && c.decl.Results[0].Name != "" && owner == c.decl {
			result = c.decl.Results[0].Name
		}
		if c.isMethod {
			after = c.prefix + "After"
			declared, arguments = append(declared, after+": "+receiver), append(arguments, c.prefix+"Result.1")
		}
	}

	refs := slices.Clone(c.typeRefs)
	for _, param := range owner.Params {
		refs = append(refs, c.source.TypeRefs(owner, param.Type)...)
	}
	var parts []string
	failure := ""
	for _, clause := range clauses {
		r := restatement{call: c, owner: owner, before: before, after: after}
		if afterCall && c.decl.IsFunction() {
			r.result = result
		}
		parts, refs = append(parts, "("+r.restate(clause)+")"), append(refs, c.source.NodeRefs(owner, clause)...)
		if r.failure != "" {
			failure = r.failure
		}
	}
	name := c.signature.Name + " " + label
	inner := c.add(scope, "predicate", "check "+name, "("+list(declared)+") { "+strings.Join(parts, " ==> ")+" }", append(refs, c.decl))
	inner.holdsLogic, inner.Failure = true, failure
	if scope == c.source.Root && (!afterCall || !c.isMethod && len(c.decl.Results) < 2) {
		return inner
	}
	text := fmt.Sprintf("(%s) { %s(%s) }", list(forwarded), c.qualified(inner), list(arguments))
	return c.add(c.source.Root, "predicate", "call "+name, text, c.typeRefs, inner)
}

// qualified returns the name by which the top level knows a wrapper.
func (p *Program) qualified(w *Wrapper) string {
	return (&syntax.Decl{Name: w.Name, Parent: w.scope}).FullName()
}

// instantiated returns a type with int for each type parameter of its scope.
func instantiated(t *syntax.Type, scope *syntax.Decl) *syntax.Type {
	if t.Kind == syntax.Named && scope.IsTypeParam(t.Name) {
		return &syntax.Type{Name: "int"}
	}
	result := &syntax.Type{Kind: t.Kind, Name: t.Name}
	for _, argument := range t.Args {
		result.Args = append(result.Args, instantiated(argument, scope))
	}
	return result
}

func list(items []string) string { return strings.Join(items, ", ") }
