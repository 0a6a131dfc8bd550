package model

import (
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/symbolic"
)

// mostSteps ends a loop or recursion that the bounds do not, since none of its branches depends on the input.
const mostSteps = 2000

// closure is a lambda with its variables, or a declared function or method with its receiver.
type closure struct {
	lambda *syntax.Node
	frame  *frame
	decl   *syntax.Decl
	this   Value
}

// result is what the partner has given for a call of a function, which gives the same again.
type result struct {
	decl  *syntax.Decl
	args  []Value
	value Value
}

func (in *Interpreter) newFrame(decl *syntax.Decl, this Value, site string) *frame {
	cells := map[*syntax.Node]*symbolic.Cell{}
	return &frame{decl: decl, caller: in.frame, site: site, forks: in.Forks(), this: this, cells: cells}
}

// call returns the results of a call, ghost ones as nil.
func (in *Interpreter) call(n *syntax.Node) []Value {
	callee := in.eval(n.Args[0])
	var params []syntax.Param
	if c, isClosure := callee.(*closure); isClosure && c.decl != nil {
		params = c.decl.Params
	}
	args := in.arguments(n.Args[1:], params)
	in.at(n)
	return in.apply(callee, args, n)
}

func (in *Interpreter) arguments(nodes []*syntax.Node, params []syntax.Param) []Value {
	args := make([]Value, len(nodes))
	for i, arg := range nodes {
		if i >= len(params) || !params[i].Ghost || arg.Form == syntax.Labelled {
			args[i] = in.eval(arg)
		}
	}
	return args
}

func (in *Interpreter) apply(callee Value, args []Value, site *syntax.Node) []Value {
	if in.isUnverified {
		panic(in.Stuck("a call in the bound of a quantifier"))
	}
	switch callee := callee.(type) {
	case constructor:
		return []Value{in.construct(callee, args)}
	case symbolic.Data: // a constructor without fields, with its parentheses
		return []Value{callee}
	case symbolic.Unknown:
		return []Value{in.Apply(callee, args)}
	case *closure:
		if callee.lambda == nil {
			return in.invoke(callee.decl, callee.this, args, site)
		}
		own := in.siteOf(site)
		caller := in.frame
		defer in.within(callee.frame)()
		in.frame = in.snapshot()
		in.frame.site, in.frame.caller = own, caller
		in.frame.isLambda = true
		for i, param := range callee.lambda.Vars {
			in.declare(param, args[i])
		}
		return []Value{in.eval(callee.lambda.Body)}
	}
	panic(in.unknown(site))
}

func (in *Interpreter) invoke(decl *syntax.Decl, this Value, args []Value, site *syntax.Node) []Value {
	if len(args) != len(decl.Params) {
		panic(in.Stuck("a call that leaves out arguments"))
	}
	for _, earlier := range in.results {
		if earlier.decl == decl && slices.EqualFunc(earlier.args, args, symbolic.Identical) {
			return []Value{earlier.value}
		}
	}
	if run := remember(in.program.reviewed, decl, in.program.review); run != nil {
		if v := run(call{in, decl, args, site}); v != nil {
			return []Value{v}
		}
	}
	if !in.inFact && this == nil {
		if u, isKnown := in.partner.Call(decl, args); isKnown {
			in.assumePromises(decl, args, u)
			return []Value{u}
		}
	}
	in.limitRecursion(decl)
	defer in.within(in.newFrame(decl, this, in.siteOf(site)))()
	in.declareParams(args)
	return in.runBody()
}

func (in *Interpreter) limitRecursion(decl *syntax.Decl) {
	in.Steps++
	depth, hasForked := 1, false
	for f := in.frame; f != nil; f = f.caller {
		if f.decl == decl && !f.isLambda && !f.isSpecification {
			depth, hasForked = depth+1, in.Forks() > f.forks
		}
	}
	switch {
	case depth > 1 && !in.IsBounded() || in.inFact && in.program.IsRecursive(decl):
		panic(in.Stuck("a recursive call of %s that JavaScript does not match", syntax.Restore(decl.Name)))
	case depth > in.Rounds() && (hasForked || in.Steps > mostSteps):
		panic(in.OutOfBounds())
	}
}

func (in *Interpreter) declareParams(args []Value) {
	for i, param := range in.frame.decl.Params {
		if param.Variable != nil {
			in.declare(param.Variable, args[i])
		}
	}
}

func (in *Interpreter) runBody() (results []Value) {
	decl := in.frame.decl
	body := code(decl)
	if in.inFact && decl.IsFunction() {
		body = decl.Body
	}
	switch {
	case body == nil:
		panic(in.Stuck("%s, which has no body", syntax.Restore(decl.Name)))
	case body.Form == syntax.Group:
		return []Value{in.eval(body)}
	}
	for _, out := range decl.Results {
		if out.Variable != nil {
			in.declare(out.Variable, nil)
		}
	}
	if end := in.run(body); end != nil && end.results != nil {
		return end.results
	}
	for _, out := range decl.Results {
		if out.Variable == nil {
			panic(in.unknown(body))
		}
		results = append(results, in.frame.cells[out.Variable].Value())
	}
	return results
}
