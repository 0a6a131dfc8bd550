package syntax

import "slices"

func (p *parser) block() *Node {
	n := p.start(Block)
	p.expect("{")
	n.Args = p.statements()
	p.expect("}")
	return p.finish(n)
}

// optionalBlock returns nil where no block starts.
func (p *parser) optionalBlock() *Node {
	switch {
	case p.is("{"):
		return p.block()
	case p.is("..."):
		return p.finish(p.keyword(Marker))
	}
	return nil
}

func (p *parser) statements() []*Node {
	var all []*Node
	for p.ahead(0).Kind != End && !p.is("}", "case") {
		all = append(all, p.statement())
	}
	return all
}

// caseBody reads the statements of a case as a block without braces.
func (p *parser) caseBody(context) *Node {
	n := p.start(Block)
	n.Args = p.statements()
	return p.finish(n)
}

func (p *parser) statement() *Node {
	defer p.descend()()
	switch {
	case p.is("{"):
		return p.block()
	case p.is("opaque") && slices.Contains([]string{"{", "ensures", "modifies"}, p.ahead(1).Text):
		n := p.keyword(Block)
		n.Clauses = p.clauses(inClause, "ensures", "modifies")
		n.Args = p.block().Args
		return p.finish(n)
	case p.is("ghost", "var"):
		return p.declarationStatement()
	case p.is("if"):
		return p.ifStatement()
	case p.is("while"):
		return p.while()
	case p.is("for"):
		return p.forLoop()
	case p.is("forall"):
		return p.forall()
	case p.is("match"):
		return p.match(enclosed, p.caseBody)
	case p.is("calc"):
		return p.calc()
	case p.is("assert", "assume", "expect"):
		return p.assertion()
	case p.is("label"):
		n := p.keyword(Label)
		n.At = p.at
		n.Text = p.name()
		p.expect(":")
		return p.finish(n)
	case p.is("break", "continue"):
		n := p.keyword(Jump)
		n.Attributes = p.braceAttributes()
		for p.ahead(0).Kind == Word || p.ahead(0).Kind == Number { // a label, or more breaks
			p.at++
		}
		return p.terminated(n)
	case p.is("return", "yield"):
		return p.listStatement(Return, p.rightSide)
	case p.is("print"):
		return p.listStatement(Print, p.expressionBeforeSemicolon)
	case p.atReveal():
		return p.listStatement(Reveal, p.rightSide)
	case p.is("modify"):
		return p.listStatement(Modify, func() *Node { return p.frame(endsAtSemicolon) })
	case p.is("new", "..."):
		return p.terminated(p.keyword(Marker))
	}
	return p.assignment()
}

// atReveal tells the statements from variables that are named reveal or hide.
func (p *parser) atReveal() bool {
	next := p.ahead(1)
	startsOperand := next.IsName() || next.Kind == Number || next.Text == "this" || next.Text == "*" && p.ahead(2).Text == ";"
	return p.is("reveal", "hide") && startsOperand
}

// terminated reads the end of a statement: a semicolon, or a proof.
func (p *parser) terminated(n *Node) *Node {
	if p.accept("by") || n.Form == Modify && p.is("{") {
		n.Body = p.block()
	} else {
		p.expect(";")
	}
	return p.finish(n)
}

func (p *parser) listStatement(form Form, item func() *Node) *Node {
	n := p.keyword(form)
	n.Attributes = p.braceAttributes()
	if !p.is(";") && !p.accept("...") {
		n.Args = p.list(item)
	}
	return p.terminated(n)
}

func (p *parser) assertion() *Node {
	n := p.keyword(Assertion)
	n.Attributes = p.braceAttributes()
	p.label()
	if !p.accept("...") {
		n.Args = p.list(p.expressionBeforeSemicolon)
	}
	return p.terminated(n)
}

func (p *parser) declarationStatement() *Node {
	n := p.start(Var)
	n.Ghost = p.accept("ghost")
	p.expect("var")
	n.Vars, n.Attributes = p.list(p.pattern), p.braceAttributes()
	if p.is(":=", ":|", ":-") {
		p.rightSides(n)
	}
	return p.terminated(n)
}

func (p *parser) assignment() *Node {
	n := p.start(Assign)
	if !p.is(":-") {
		n.Vars = p.list(func() *Node { return p.primary(inClause) })
	}
	if p.is(":=", ":|", ":-") {
		p.rightSides(n)
	} else {
		n.Form, n.Vars, n.Args, n.Attributes = Invoke, nil, n.Vars, p.braceAttributes()
	}
	return p.terminated(n)
}

// rightSides reads the operator of an assignment and what follows it. The keyword in `:| assume`
// or `:- expect` becomes a clause that holds an Assertion.
func (p *parser) rightSides(n *Node) {
	n.At = p.at
	n.Text = p.next()
	if n.Text != ":=" && p.is("assume", "assert", "expect") {
		check := p.keyword(Assertion)
		check.Attributes = p.braceAttributes()
		n.Clauses = []Clause{{Keyword: check.Text, Exprs: []*Node{p.finish(check)}, Span: check.Span}}
	}
	n.Args = p.list(p.rightSide)
}

func (p *parser) rightSide() *Node {
	var n *Node
	switch {
	case p.is("*"):
		n = p.finish(p.keyword(Wildcard))
	case p.is("new"):
		n = p.allocation()
	default:
		n = p.expressionBeforeSemicolon()
	}
	n.Attributes = append(n.Attributes, p.braceAttributes()...)
	return n
}

// allocation gives the node the Text "[" for an array without elements, "[]" for one with them,
// and "new" for an object.
func (p *parser) allocation() *Node {
	n := p.keyword(New)
	if !p.is("[") {
		n.Types = []*Type{p.typ()}
	}
	if p.accept("[") {
		n.Text, n.Args = "[", p.listUntil("]", p.enclosedExpression)
	}
	if n.Text == "[" && p.is("[", "(") {
		n.Text = "[]"
	}
	if p.accept("[") {
		n.Args = append(n.Args, p.listUntil("]", p.enclosedExpression)...)
	} else if p.accept("(") {
		n.Args = append(n.Args, p.listUntil(")", p.argument)...)
	}
	return p.finish(n)
}

func (p *parser) atAlternatives() bool { return p.is("case") || p.is("{") && p.ahead(1).Text == "case" }

func (p *parser) alternatives(n *Node) *Node {
	n.Form = Alternatives
	n.Args = p.cases(func(arm *Node) {
		arm.Args = []*Node{p.guard(endsAtArrow)}
		p.expect("=>")
		arm.Body = p.caseBody(enclosed)
	})
	return p.finish(n)
}

func (p *parser) ifStatement() *Node {
	n := p.keyword(If)
	n.Attributes = p.braceAttributes()
	if p.atAlternatives() {
		return p.alternatives(n)
	}
	n.Args = []*Node{p.guard(enclosed), p.block()}
	if p.accept("else") {
		n.Attributes = append(n.Attributes, p.braceAttributes()...)
		n.Args = append(n.Args, p.statement())
	}
	return p.finish(n)
}

func (p *parser) loopClauses() []Clause {
	return p.clauses(endsAtSemicolon, "invariant", "decreases", "modifies")
}

func (p *parser) while() *Node {
	n := p.keyword(While)
	n.Attributes, n.Clauses = p.braceAttributes(), p.loopClauses()
	if n.Clauses != nil || p.atAlternatives() {
		return p.alternatives(n)
	}
	n.Args = []*Node{p.guard(enclosed)}
	n.Clauses, n.Body = p.loopClauses(), p.optionalBlock()
	return p.finish(n)
}

func (p *parser) forLoop() *Node {
	n := p.keyword(For)
	n.Attributes = p.braceAttributes()
	n.Vars = []*Node{p.variable()}
	p.expect(":=")
	first := p.expression(inClause)
	if !p.accept("downto") {
		p.expect("to")
	}
	n.Args = []*Node{first, p.frame(inClause)}
	n.Clauses, n.Body = p.loopClauses(), p.optionalBlock()
	return p.finish(n)
}

func (p *parser) forall() *Node {
	n := p.keyword(Forall)
	parenthesized := p.accept("(")
	if p.ahead(0).IsName() {
		n.Vars = p.quantified(enclosed)
	}
	if parenthesized {
		p.expect(")")
	}
	return p.forallTail(n)
}

func (p *parser) forallTail(n *Node) *Node {
	n.Clauses, n.Body = p.clauses(endsAtSemicolon, "ensures"), p.optionalBlock()
	return p.finish(n)
}

func (p *parser) calc() *Node {
	n := p.keyword(Calc)
	n.Attributes = p.braceAttributes()
	p.calcOperator()
	p.expect("{")
	for p.ahead(0).Kind != End && !p.is("}") {
		n.Args = append(n.Args, p.expressionBeforeSemicolon())
		p.expect(";")
		p.calcOperator()
		for p.is("{", "calc") {
			n.Args = append(n.Args, p.statement())
		}
	}
	p.expect("}")
	return p.finish(n)
}

func (p *parser) calcOperator() {
	if p.is("==", "!=", "<", "<=", ">", ">=", "<==>", "==>", "<==") {
		p.at++
	}
	if p.accept("#") {
		p.skipGroup("[")
	}
}
