package syntax

import (
	"fmt"
	"slices"
)

// parser keeps its first error and from then on sees only the end of the text.
type parser struct {
	program *Program
	at      int
	depth   int
	err     error
}

func (p *parser) ahead(n int) Token {
	if p.err != nil {
		return Token{}
	}
	return p.program.At(p.at + n)
}

func (p *parser) is(texts ...string) bool { return slices.Contains(texts, p.ahead(0).Text) }

func (p *parser) accept(text string) bool {
	found := p.is(text)
	if found {
		p.at++
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected(fmt.Sprintf("%q", text))
	}
}

func (p *parser) expected(what string) {
	found := "the end of the file"
	if token := p.ahead(0); token.Kind != End {
		found = fmt.Sprintf("%.40q", token.Text)
	}
	p.fail("expected " + what + ", found " + found)
}

func (p *parser) fail(message string) {
	if p.err == nil {
		p.err = &SyntaxError{Line: p.program.At(min(p.at, len(p.program.Tokens)-1)).Line, Message: message}
	}
}

// name admits keywords, which leaves it to Dafny to refuse them in its own words.
func (p *parser) name() string {
	token := p.ahead(0)
	if token.Kind != Word && token.Kind != Number {
		p.expected("a name")
		return ""
	}
	p.at++
	return token.Text
}

func (p *parser) since(start int) Span { return Span{p.program, start, p.at} }

// group passes over the bracket at hand and all that it holds.
func (p *parser) group() Span {
	start := p.at
	p.at = p.ahead(0).Partner + 1
	return p.since(start)
}

var modifiers = wordSet("abstract replaceable ghost static opaque twostate least greatest inductive")

func (p *parser) members(parent *Decl, end int) {
	parent.byName = map[string][]*Decl{}
	for p.err == nil && p.at < end {
		switch {
		case p.is("include") && p.ahead(1).Kind == String && p.at == 2*len(p.program.Includes):
			p.program.Includes = append(p.program.Includes, p.ahead(1).Unquote())
			p.at += 2
		case p.accept(";"):
		case p.accept("export"):
			p.exportSet()
		default:
			p.declaration(parent)
		}
	}
}

func (p *parser) exportSet() {
	for p.ahead(0).IsName() && !modifiers[p.ahead(0).Text] || p.is("provides", "reveals", "extends", ",", ".", "*", "...") {
		p.at++
	}
}

func (p *parser) declaration(parent *Decl) {
	start := p.at
	d := &Decl{Parent: parent}
	p.program.Decls = append(p.program.Decls, d)
	d.Attributes = p.attributes()
	for modifiers[p.ahead(0).Text] {
		d.Modifiers = append(d.Modifiers, p.name())
	}
	keyword := p.ahead(0).Text
	switch keyword {
	case "function", "predicate", "method", "lemma", "constructor", "iterator":
		p.callable(d)
	case "datatype", "codatatype":
		p.datatype(d)
	case "type", "newtype":
		p.typeDecl(d)
	case "const", "var":
		p.variable(d)
	case "class", "trait", "module":
		p.container(d)
	case "import":
		p.importDecl(d)
	default:
		p.expected("a declaration")
	}
	d.Span = p.since(start)
	parent.adopt(d)
	for keyword == "var" && p.is(",") {
		next := &Decl{Parent: parent, Modifiers: d.Modifiers}
		p.program.Decls = append(p.program.Decls, next)
		start = p.at + 1
		p.variable(next)
		next.Span = p.since(start)
		parent.adopt(next)
	}
}

func (d *Decl) adopt(member *Decl) {
	d.Members = append(d.Members, member)
	d.byName[member.Name] = slices.Insert(d.byName[member.Name], 0, member)
	for _, variant := range member.Variants {
		if variant.Name != member.Name {
			d.byName[variant.Name] = append(d.byName[variant.Name], member)
		}
	}
}

// head reads the keyword, attributes, name and type parameters.
func (p *parser) head(d *Decl, kind Kind) {
	d.Kind, d.NameAt = kind, p.at
	p.at++
	if d.IsFunction() {
		p.accept("method")
	}
	d.Attributes = append(d.Attributes, p.attributes()...)
	if kind == Constructor && p.is("(", "<") {
		d.Name = "_ctor"
	} else {
		d.NameAt = p.at
		d.Name = p.name()
	}
	if d.Kind == Synonym || d.Kind == Newtype {
		p.characteristics()
	}
	d.TypeParams = p.typeParams()
}

func (p *parser) attributes() []Attribute {
	var attributes []Attribute
	for {
		start := p.at
		switch {
		case p.is("{:"):
			name := p.ahead(1).Text
			all := p.group()
			attributes = append(attributes, Attribute{name, Span{p.program, start + 2, all.End - 1}, all})
		case p.accept("@"):
			attribute := Attribute{Name: p.name()}
			if p.is("(") {
				attribute.Args = p.group().Inner()
			}
			attribute.Span = p.since(start)
			attributes = append(attributes, attribute)
		default:
			return attributes
		}
	}
}

func (p *parser) callable(d *Decl) {
	p.head(d, Kind(p.ahead(0).Text))
	if p.is("[") {
		p.group()
	}
	start := p.at
	d.Params = p.params()
	d.ParamList = p.since(start)
	switch {
	case p.accept("returns") || p.accept("yields"):
		d.Results = p.params()
	case p.accept(":"):
		if p.is("(") && p.ahead(2).Text == ":" {
			d.Results = p.params()
		} else {
			d.Results = []Param{{Type: p.typ()}}
		}
	case d.Kind == Predicate:
		d.Results = []Param{{Type: &Type{Name: "bool"}}}
	}
	for p.accept("yield") || p.is("requires", "ensures", "reads", "modifies", "decreases") {
		d.Clauses = append(d.Clauses, p.clause())
	}
	if p.is("{") {
		d.Body = p.group()
	}
	if p.accept("by") {
		p.expect("method")
		if p.is("{") {
			d.ByMethod = p.group()
		}
	}
}

func (p *parser) clause() Clause {
	start := p.at
	clause := Clause{Keyword: p.name()}
	p.attributes()
	if p.ahead(0).IsName() && p.ahead(1).Text == ":" {
		p.at += 2
	}
	clause.Expr = p.expression(true)
	p.accept(";")
	clause.Span = p.since(start)
	return clause
}

func (p *parser) params() []Param {
	var params []Param
	p.expect("(")
	for p.err == nil && !p.is(")") {
		var param Param
		p.attributes()
		for p.is("ghost", "new", "nameonly", "older") && p.ahead(1).Text != ":" {
			param.Ghost = p.name() == "ghost" || param.Ghost
		}
		if p.ahead(1).Text == ":" {
			param.Name = p.name()
			p.at++
		}
		param.Type = p.typ()
		if p.accept(":=") {
			param.Default = p.expression(false)
		}
		params = append(params, param)
		if !p.accept(",") {
			break
		}
	}
	p.expect(")")
	return params
}
