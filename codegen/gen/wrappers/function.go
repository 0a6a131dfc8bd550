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
	// Call has a second result where Throws is set: a description of the failure, or "" for none.
	Call              *Wrapper
	Throws            bool
	Requires, Ensures []Clause
	// Narrowing, if set, is a further predicate like those of Requires.
	Narrowing *Wrapper
	// Types holds the converters that its values need.
	Types []*Converter

	// Makers and Members are all that a class or reducer has. manifest.Object says what they are.
	Makers, Members []*Function
}

// Clause is a predicate that stands for one clause.
type Clause struct {
	*Wrapper
	Text string
	// Written is the expression of a requires clause.
	Written *syntax.Node
	// OnFailure evaluates an ensures clause on a call that failed. It is nil unless the function Throws.
	OnFailure *Wrapper
}

// newCall starts the wrappers of a function with the converters of its types.
func (p *Program) newCall(callable typemap.Callable, signature manifest.Signature) (*call, *Function) {
	c := &call{Program: p, callable: callable, decl: callable.Decl, signature: signature}
	f := &Function{Throws: signature.Throws}
	if f.Throws {
		c.fallible = p.types.Fallible(callable)
		c.typeRefs = p.namedIn(c.fallible.Type)
	}
	roots := []value.ID{signature.Result}
	for _, param := range signature.Params {
		roots = append(roots, param.Type)
	}
	for _, id := range p.types.Table.Reach(roots...) {
		converter := p.converter(id)
		if converter != nil {
			f.Types = append(f.Types, converter)
		}
		c.typeRefs = append(c.typeRefs, p.namedIn(p.types.Models[id].Type)...)
	}
	return c, f
}

// Add wraps a function or method, with the ensures clauses of some declarations: of itself, and
// of a lemma that has its parameters.
func (p *Program) Add(callable typemap.Callable, signature manifest.Signature, promises ...*syntax.Decl) *Function {
	c, f := p.newCall(callable, signature)
	f.Call = c.wrap()
	for i, clause := range c.decl.Requires() {
		f.Requires = append(f.Requires, c.requires(fmt.Sprint("requires ", i+1), clause))
	}
	for _, promise := range promises {
		// A lemma may ask for more than the function does, and then promises nothing otherwise.
		conditions := slices.DeleteFunc(promise.Requires(), func(condition *syntax.Node) bool {
			return slices.ContainsFunc(c.decl.Requires(), func(own *syntax.Node) bool { return own.String() == condition.String() })
		})
		for _, clause := range promise.Ensures() {
			if len(aboutValues(clause)) > 0 {
				f.Ensures = append(f.Ensures, c.ensures(fmt.Sprint("ensures ", len(f.Ensures)+1), promise, conditions, clause))
			}
		}
	}
	return f
}

// AddNarrowing wraps a predicate that takes a function's parameters at some positions.
func (p *Program) AddNarrowing(
	callable typemap.Callable, signature manifest.Signature, predicate *syntax.Decl, positions []int,
) *Wrapper {
	c, _ := p.newCall(callable, signature)
	var arguments []string
	for _, position := range positions {
		arguments = append(arguments, c.argument(position))
	}
	text := fmt.Sprintf("(%s) { %s(%s) }", list(c.formals()), predicate.FullName(), list(arguments))
	return c.add(c.source.Root, "predicate", "narrow "+signature.Name, text, append(c.typeRefs, predicate))
}

// AddResults wraps the two results of a function that Throws, as Makers: its success from a value, and its
// failure from a text. It returns nil for any other function, and where a text does not settle the failure.
func (p *Program) AddResults(callable typemap.Callable, signature manifest.Signature) *Function {
	c, _ := p.newCall(callable, signature)
	if c.fallible == nil || len(c.fallible.Failures) > 1 {
		return nil
	}
	failure := c.fallible.Failures[0]
	if len(failure.Fields) > 1 || len(failure.Fields) == 1 && failure.Fields[0].Type != "string" {
		return nil
	}
	maker := func(label, given string, constructor typemap.Constructor) *Function {
		text := fmt.Sprintf("(%sGiven: %s): %s { %s }", c.prefix, given, c.fallible.Type, c.construct(constructor, c.prefix+"Given"))
		return &Function{Call: c.add(c.source.Root, "function", label+" "+signature.Name, text, c.typeRefs)}
	}
	return &Function{Makers: []*Function{maker("success", c.resultType(), c.fallible.Success), maker("failure", "string", failure)}}
}

// namedIn returns the declarations that a type names at the top level.
func (p *Program) namedIn(typeName string) []*syntax.Decl {
	words := strings.FieldsFunc(typeName, func(r rune) bool { return strings.ContainsRune("<>(), -~?", r) })
	return slices.DeleteFunc(slices.Clone(p.source.Decls), func(d *syntax.Decl) bool {
		return d.IsCallable() || d.Kind == syntax.Module || !slices.Contains(words, d.FullName())
	})
}

// call writes the wrappers of one function. A position is an index into the signature's Params.
type call struct {
	*Program
	callable  typemap.Callable
	decl      *syntax.Decl
	signature manifest.Signature
	fallible  *typemap.Fallible // nil unless the signature Throws
	typeRefs  []*syntax.Decl
}

// instance writes the type arguments at which a declaration is checked, in angle brackets.
func (p *Program) instance(d *syntax.Decl) string {
	return typeArguments(d, func(name string) string { return p.types.TypeArgument(d, name) })
}

func (c *call) isReceiver(position int) bool { return position == 0 && c.callable.HasReceiver() }

func (c *call) receiverType() string { return c.decl.Parent.Name + c.instance(c.decl.Parent) }

// param returns the model's parameter at a position other than the receiver's.
func (c *call) param(position int) syntax.Param {
	if c.callable.HasReceiver() {
		position--
	}
	return c.callable.Params()[position]
}

// changed lists the positions whose values after the call follow the result, in a tuple.
func (c *call) changed() []int {
	if c.callable.IsMethod() {
		return append([]int{0}, c.signature.Modified...)
	}
	return c.signature.Modified
}

// formals declares the parameters of a top-level wrapper.
func (c *call) formals() (declared []string) {
	for i, param := range c.signature.Params {
		declared = append(declared, c.prefix+strconv.Itoa(i)+": "+c.types.Models[param.Type].Type)
	}
	return declared
}

// argument returns what a top-level wrapper passes at a position: its own parameter, unless the
// case makes that another one.
func (c *call) argument(position int) string {
	text := c.prefix + strconv.Itoa(position)
	for _, alias := range c.signature.Aliases {
		for i, other := range alias.Of {
			if alias.Param == position {
				text = fmt.Sprintf("(if %s%d == %d then %s else %s)", c.prefix, alias.Choice, i+1, c.argument(other), text)
			}
		}
	}
	return text
}

// arguments returns the receiver, if there is one, and the compiled arguments.
func (c *call) arguments() (all []string) {
	for position := range len(c.signature.Params) - len(c.signature.Aliases) {
		all = append(all, c.argument(position))
	}
	return all
}

func (c *call) resultType() string { return c.types.Models[c.signature.Result].Type }

func (c *call) hasResult() bool {
	return c.callable.Makes || len(c.changed()) > 0 || len(typemap.Compiled(c.decl.Results)) > 0
}

func (c *call) wrap() *Wrapper {
	body, outs := c.invocation()
	result := "(" + list(outs) + ")"
	returns := []string{fmt.Sprintf("%sResult: %s", c.prefix, c.resultType())}
	if c.fallible != nil {
		returns = append(returns, c.prefix+"Failure: string")
		body += c.leaveOnFailure(outs[0])
		result = "()"
		if c.fallible.Success.Fields != nil {
			result = outs[0] + "." + c.fallible.Success.Fields[0].Name
		}
	}
	if len(c.changed()) > 0 {
		parts := []string{result}
		for _, position := range c.changed() {
			parts = append(parts, c.argument(position))
		}
		result = "(" + list(parts) + ")"
	}
	head := "(" + list(c.formals()) + ")"
	if c.fallible != nil {
		result += `, ""`
	}
	if c.hasResult() {
		head, body = head+" returns ("+list(returns)+")", body+" return "+result+";"
	}
	return c.add(c.source.Root, "method", "call "+c.signature.Name, head+" decreases * { "+body+" }", append(slices.Clone(c.typeRefs), c.decl))
}

// invocation returns the statements that call the function, and the variables of its compiled
// results. Nothing compiled depends on a ghost argument, so any value will do for one.
func (c *call) invocation() (statements string, outs []string) {
	callee, compiled := c.decl.FullName(), c.arguments()
	if c.callable.HasReceiver() {
		callee, compiled = compiled[0]+"."+c.decl.Name, compiled[1:]
	}
	var arguments, targets []string
	byName := false
	for i, param := range c.decl.Params {
		argument := fmt.Sprint(c.prefix, "Ghost", i)
		switch {
		case param.Ghost:
			statements += "ghost var " + argument + " := *; "
		case len(compiled) == 0: // it takes its default
			byName = true
			continue
		default:
			argument, compiled = compiled[0], compiled[1:]
		}
		if byName = byName || param.NameOnly; byName {
			argument = param.Name + " := " + argument
		}
		arguments = append(arguments, argument)
	}
	if c.decl.Kind == syntax.Constructor {
		callee = "new " + c.resultType() + strings.TrimSuffix("."+c.decl.Name, "._ctor")
		return fmt.Sprintf("%svar %sOut := %s(%s);", statements, c.prefix, callee, list(arguments)), []string{c.prefix + "Out"}
	}
	for i, out := range c.decl.Results {
		targets = append(targets, fmt.Sprint(c.prefix, "Out", i))
		if !out.Ghost {
			outs = append(outs, targets[i])
		}
	}
	if targets != nil {
		statements += "var " + list(targets) + " := "
	}
	return statements + callee + c.instance(c.decl) + "(" + list(arguments) + ");", outs
}

// leaveOnFailure returns the statements that end the wrapper where the model's result is a failure.
func (c *call) leaveOnFailure(out string) (statements string) {
	for _, failure := range c.fallible.Failures {
		description := strconv.Quote(failure.Name)
		if len(failure.Fields) == 1 && failure.Fields[0].Type == "string" {
			description += ` + ": " + ` + out + "." + failure.Fields[0].Name
		}
		statements += fmt.Sprintf(" if %s.%s? { %sFailure := %s; return; }", out, failure.Name, c.prefix, description)
	}
	return statements
}

// qualified returns the name by which the top level knows a wrapper.
func (p *Program) qualified(w *Wrapper) string {
	return (&syntax.Decl{Name: w.Name, Parent: w.scope}).FullName()
}

// instantiated returns a type with the argument for each type parameter of its scope.
func (p *Program) instantiated(t *syntax.Type, scope *syntax.Decl) *syntax.Type {
	if t.Kind == syntax.Named && scope.IsTypeParam(t.Name) {
		return &syntax.Type{Name: p.types.TypeArgument(scope, t.Name)}
	}
	result := &syntax.Type{Kind: t.Kind, Name: t.Name}
	for _, argument := range t.Args {
		result.Args = append(result.Args, p.instantiated(argument, scope))
	}
	return result
}

func list(items []string) string { return strings.Join(items, ", ") }
