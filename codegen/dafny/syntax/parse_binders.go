package syntax

import "slices"

// openEnded reads an expression that starts with a keyword and reaches as far right as it can, such
// as a quantifier. It returns nil where none starts.
func (p *parser) openEnded(c context) *Node {
	startsComprehension := p.ahead(1).IsName()
	switch {
	case p.is("if"):
		return p.conditional(c)
	case p.is("match"):
		return p.match(c, p.expression)
	case p.is("forall", "exists"):
		return p.quantifier(c &^ endsAtBar)
	case p.is("set", "iset", "map", "imap") && startsComprehension:
		return p.comprehension(c)
	case p.is("ghost", "var", ":-"):
		return p.let(c)
	case p.is("assert", "assume", "expect", "calc") || p.atReveal():
		return p.prefixed(p.statement(), c)
	}
	return nil
}

func (p *parser) conditional(c context) *Node {
	n := p.keyword(Conditional)
	condition := p.guard(enclosed)
	p.expect("then")
	yes := p.enclosedExpression()
	p.expect("else")
	n.Args = []*Node{condition, yes, p.expression(c)}
	return p.finish(n)
}

// guard reads the condition of a branch or a loop.
func (p *parser) guard(c context) *Node {
	switch {
	case p.is("*"):
		return p.finish(p.keyword(Wildcard))
	case p.is("(") && p.ahead(1).Text == "*":
		n := p.start(Wildcard)
		p.skipGroup("(")
		return p.finish(n)
	case p.is("..."):
		return p.finish(p.keyword(Marker))
	case p.ahead(0).IsName() && slices.Contains([]string{":", ",", ":|", "{:"}, p.ahead(1).Text):
		n := p.start(BindingGuard)
		n.Vars, n.Attributes = p.list(p.variable), p.braceAttributes()
		p.expect(":|")
		n.Args = []*Node{p.expression(c)}
		return p.finish(n)
	}
	return p.expression(c)
}

func (p *parser) variable() *Node {
	attributes := p.braceAttributes()
	n := p.start(Variable)
	n.Text, n.Attributes = p.name(), attributes
	if p.accept(":") {
		n.Types = []*Type{p.typ()}
	}
	return p.finish(n)
}

// quantified reads the variables of a quantifier, a comprehension or a forall statement.
func (p *parser) quantified(c context) []*Node {
	var vars []*Node
	for {
		v := p.variable()
		start := p.at
		if p.touching("<", "-") {
			p.at += 2
			v.Clauses = []Clause{{Keyword: "<-", Exprs: []*Node{p.expression(c | endsAtBar)}, Span: p.since(start)}}
		}
		v.Attributes = p.braceAttributes()
		start = p.at
		if p.accept("|") {
			v.Clauses = append(v.Clauses, Clause{Keyword: "|", Exprs: []*Node{p.expression(c)}, Span: p.since(start)})
		}
		vars = append(vars, p.finish(v))
		// After a range, a comma may belong to the list around the comprehension.
		hasRange := len(v.Clauses) > 0 && v.Clauses[len(v.Clauses)-1].Keyword == "|"
		if !p.is(",") || !p.ahead(1).IsName() || hasRange && !p.declaresAnother() {
			return vars
		}
		p.at++
	}
}

// declaresAnother reports whether the comma and name at hand can only start a quantified variable.
func (p *parser) declaresAnother() bool {
	after := *p
	after.at += 2
	return after.is(":", "|", "::", "{:", "{", "ensures") || after.touching("<", "-")
}

func (p *parser) quantifier(c context) *Node {
	n := p.keyword(Quantifier)
	n.Vars = p.quantified(enclosed)
	if n.Text == "forall" && !p.is("::") {
		n.Form = Forall
		return p.prefixed(p.forallTail(n), c)
	}
	p.expect("::")
	n.Body = p.expression(c)
	return p.finish(n)
}

func (p *parser) comprehension(c context) *Node {
	n := p.keyword(Comprehension)
	isMap := n.Text == "map" || n.Text == "imap"
	if isMap {
		n.Vars = p.quantified(enclosed)
	} else {
		n.Vars = p.quantified(c)
	}
	if p.accept("::") {
		n.Args = []*Node{p.expression(c)}
	}
	if isMap && p.accept(":=") {
		n.Args = append(n.Args, p.expression(c))
	}
	return p.finish(n)
}

func (p *parser) let(c context) *Node {
	n := p.start(Let)
	n.Ghost = p.accept("ghost")
	if !p.is(":-") {
		p.expect("var")
		n.Vars, n.Attributes = p.list(p.pattern), p.braceAttributes()
	}
	if !p.is(":=", ":|", ":-") {
		p.expected(`":="`)
	}
	n.At = p.at
	n.Text = p.next()
	n.Args = p.list(p.expressionBeforeSemicolon)
	p.expect(";")
	n.Body = p.expression(c)
	return p.finish(n)
}

func (p *parser) atLambda() bool {
	next := p.ahead(1)
	switch {
	case p.is("("):
		for i := 1; p.ahead(i).Text != ")"; i++ {
			if p.ahead(i).Text == ":" {
				return true
			}
			if !p.ahead(i).IsName() && p.ahead(i).Text != "," {
				return false
			}
		}
		next = p.program.At(p.ahead(0).Partner + 1)
	case !p.ahead(0).IsName():
		return false
	}
	return next.Text == "=>" || next.Text == "reads" || next.Text == "requires"
}

func (p *parser) lambda(c context) *Node {
	n := p.start(Lambda)
	if p.accept("(") {
		n.Vars = p.listUntil(")", p.variable)
	} else {
		n.Vars = []*Node{p.variable()}
	}
	n.Clauses = p.clauses(endsAtArrow, "reads", "requires")
	p.expect("=>")
	n.Body = p.expression(c &^ endsAtArrow)
	return p.finish(n)
}

// match reads a match whose cases end in what body reads: an expression, or statements.
func (p *parser) match(c context, body func(context) *Node) *Node {
	n := p.keyword(Match)
	n.Attributes = p.braceAttributes()
	n.Args = []*Node{p.expression(c)}
	if p.is("{") {
		c &= endsAtBar
	}
	n.Args = append(n.Args, p.cases(func(arm *Node) {
		arm.Vars = []*Node{p.choiceOfPatterns()}
		p.expect("=>")
		arm.Body = body(c)
	})...)
	return p.finish(n)
}

// cases reads a run of cases, with or without braces. Each is read by rest from after its keyword.
func (p *parser) cases(rest func(arm *Node)) []*Node {
	var arms []*Node
	braced := p.accept("{")
	for p.is("case") {
		arm := p.keyword(Case)
		arm.Attributes = p.braceAttributes()
		rest(arm)
		arms = append(arms, p.finish(arm))
	}
	if braced {
		p.expect("}")
	}
	return arms
}

func (p *parser) choiceOfPatterns() *Node {
	n := p.start(Pattern)
	n.Text = "|"
	p.accept("|")
	for more := true; more; more = p.accept("|") {
		n.Vars = append(n.Vars, p.pattern())
	}
	if len(n.Vars) == 1 {
		return n.Vars[0]
	}
	return p.finish(n)
}

func (p *parser) pattern() *Node {
	defer p.descend()()
	n := p.start(Pattern)
	switch {
	case p.is("-"):
		n = p.keyword(Unary)
		n.Args = []*Node{p.atom()}
		return p.finish(n)
	case p.ahead(0).IsName() && p.ahead(1).Text == "(":
		n.Text = p.next()
	case p.ahead(0).IsName() || p.is("{:"):
		return p.variable()
	case !p.is("("):
		return p.atom()
	}
	p.expect("(")
	n.Vars = p.listUntil(")", p.choiceOfPatterns)
	return p.finish(n)
}
