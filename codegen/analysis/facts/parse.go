package facts

import (
	"slices"

	"xcheck/codegen/dafny/syntax"
)

// maxTokens is the longest expression that is read. A longer one yields no fact.
const maxTokens = 10_000

// parse never fails: the innermost brackets around anything outside the subset become opaque.
func parse(span syntax.Span) *expr {
	if span.End-span.Start > maxTokens {
		return opaque
	}
	p := &parser{Span: span}
	if e := p.expr(); !p.failed && p.Empty() {
		return e
	}
	return opaque
}

// parser consumes its span from the front.
type parser struct {
	syntax.Span
	failed bool
}

func (p *parser) peek() syntax.Token {
	if p.failed || p.Empty() {
		return syntax.Token{}
	}
	return p.Program.At(p.Start)
}

func (p *parser) take(texts ...string) string {
	text := p.peek().Text
	if !slices.Contains(texts, text) {
		return ""
	}
	p.Start++
	return text
}

func (p *parser) expect(text string) {
	if p.take(text) == "" {
		p.failed = true
	}
}

func (p *parser) name() string {
	token := p.peek()
	p.failed = p.failed || !token.IsName()
	p.Start++
	return token.Text
}

// inside consumes the brackets at hand and returns what they hold.
func (p *parser) inside() syntax.Span {
	span := syntax.Span{Program: p.Program, Start: p.Start + 1, End: p.peek().Partner}
	p.Start = span.End + 1
	return span
}

func (p *parser) expr() *expr {
	left := p.binary(p.comparison, "&&", "||") // Dafny refuses a mix of the two
	if p.take("==>") != "" {
		return node("||", node("!", left), p.expr())
	}
	return left
}

func (p *parser) binary(operand func() *expr, ops ...string) *expr {
	left := operand()
	for op := p.take(ops...); op != ""; op = p.take(ops...) {
		left = node(op, left, operand())
	}
	return left
}

func (p *parser) comparison() *expr {
	left := p.sum()
	whole := left
	for links := 0; ; links++ {
		op := p.take("==", "!=", "<", "<=", ">", ">=", "in", "!in")
		if op == "" {
			return whole
		}
		right := p.sum()
		link := node(op, left, right)
		switch op {
		case "!=":
			link = node("!", node("==", left, right))
		case "!in":
			link = node("!", node("in", left, right))
		}
		if links > 0 {
			link = node("&&", whole, link)
		}
		whole, left = link, right
	}
}

func (p *parser) sum() *expr     { return p.binary(p.product, "+", "-") }
func (p *parser) product() *expr { return p.binary(p.cast, "*", "/", "%") }

func (p *parser) cast() *expr {
	e := p.unary()
	for p.take("as") != "" {
		e = &expr{op: "as", text: p.take("int", "nat", "real"), args: []*expr{e}}
		p.failed = p.failed || e.text == ""
	}
	return e
}

func (p *parser) unary() *expr {
	switch p.take("!", "-") {
	case "!":
		return node("!", p.unary())
	case "-":
		return node("-", &expr{op: opNumber, text: "0"}, p.unary())
	}
	e := p.primary()
	for {
		switch p.peek().Text {
		case ".":
			p.Start++
			e = &expr{op: ".", text: p.peek().Text, args: []*expr{e}}
			p.Start++
		case "(":
			e = node(opCall, append([]*expr{e}, arguments(p.inside())...)...)
		case "[":
			e = subscript(e, p.inside())
		default:
			return e
		}
	}
}

func arguments(span syntax.Span) []*expr {
	var args []*expr
	for !span.Empty() {
		comma := span.Program.Find(span.Start, span.End, ",")
		args = append(args, parse(syntax.Span{Program: span.Program, Start: span.Start, End: comma}))
		span.Start = comma + 1
	}
	return args
}

func subscript(e *expr, span syntax.Span) *expr {
	if span.Program.At(span.End-1).Text == ".." {
		span.End--
		return node(opSuffix, e, parse(span))
	}
	return node(opIndex, e, parse(span))
}

func (p *parser) primary() *expr {
	token := p.peek()
	switch {
	case token.Text == "(" && p.Program.At(token.Partner+1).Text == "=>":
		params := &parser{Span: p.inside()}
		vars, _ := params.variables()
		p.failed = params.failed || !params.Empty()
		p.expect("=>")
		return &expr{op: opLambda, vars: vars, args: []*expr{p.expr()}}
	case token.Text == "(":
		return parse(p.inside())
	case token.Opens():
		if p.inside().Empty() && token.Text == "[" {
			return node(opEmpty)
		}
		return opaque
	}
	p.Start++
	switch {
	case token.Kind == syntax.Number:
		return &expr{op: opNumber, text: token.Text}
	case token.Text == `""`:
		return node(opEmpty)
	case token.Kind == syntax.String || token.Kind == syntax.Char:
		return opaque
	case token.IsName() && p.take("=>") != "":
		return &expr{op: opLambda, vars: []variable{{name: token.Text}}, args: []*expr{p.expr()}}
	case token.IsName() || token.Text == "this" || token.Text == "multiset":
		return &expr{op: opName, text: token.Text}
	}
	return p.keyword(token.Text)
}

func (p *parser) keyword(text string) *expr {
	e := node(text)
	switch text {
	case "true", "false":
	case "|":
		e = node(opLength, p.sum())
		p.expect("|")
	case "if":
		e.args = append(e.args, p.expr())
		p.expect("then")
		e.args = append(e.args, p.expr())
		p.expect("else")
		e.args = append(e.args, p.expr())
	case "var":
		e.vars, _ = p.variables()
		p.expect(":=")
		e.args = append(e.args, p.expr())
		p.expect(";")
		e.args = append(e.args, p.expr())
	case "forall", "exists":
		p.quantifier(e)
	case "match":
		p.match(e)
	default:
		p.failed = true
	}
	return e
}

// variables also returns the range that they state, as in `x <- xs | x > 0`.
func (p *parser) variables() (vars []variable, within *expr) {
	within = node("true")
	for more := true; more; more = p.take(",") != "" {
		v := variable{name: p.name()}
		if p.take(":") != "" {
			v.typ, p.Start = p.Program.TypeAt(p.Start)
			p.failed = p.failed || v.typ == nil
		}
		if p.take("<-") != "" {
			within = node("&&", within, node("in", &expr{op: opName, text: v.name}, p.sum()))
		}
		for p.peek().Text == "{:" {
			p.inside()
		}
		if p.take("|") != "" {
			within = node("&&", within, p.expr())
		}
		vars = append(vars, v)
	}
	return vars, within
}

func (p *parser) quantifier(e *expr) {
	var within *expr
	e.vars, within = p.variables()
	p.expect("::")
	if e.op == "forall" {
		e.args = []*expr{node("||", node("!", within), p.expr())}
	} else {
		e.args = []*expr{node("&&", within, p.expr())}
	}
}

func (p *parser) match(e *expr) {
	e.args = []*expr{p.expr()}
	cases := p
	if p.peek().Text == "{" {
		cases = &parser{Span: p.inside()}
		defer func() { p.failed = cases.failed || !cases.Empty() }()
	}
	for cases.take("case") != "" {
		pat := pattern{constructor: cases.name()}
		if cases.peek().Text == "(" {
			for _, arg := range arguments(cases.inside()) {
				cases.failed = cases.failed || arg.op != opName
				pat.names = append(pat.names, arg.text)
			}
		}
		cases.expect("=>")
		e.patterns, e.args = append(e.patterns, pat), append(e.args, cases.expr())
	}
}
