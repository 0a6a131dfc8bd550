package syntax

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// parser keeps its first error and from then on sees only the end of the text.
type parser struct {
	program *Program
	at      int
	depth   int // of types
	height  int // of expressions and statements
	err     *SyntaxError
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

// next passes over the token at hand and returns its text.
func (p *parser) next() string {
	text := p.ahead(0).Text
	p.at++
	return text
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected(fmt.Sprintf("%q", text))
	}
}

func (p *parser) expected(what string) {
	found := "the end of the file"
	token := p.ahead(0)
	if token.Kind != End {
		found = fmt.Sprintf("%.40q", token.Text)
	}
	p.fail("expected " + what + ", found " + found)
}

func (p *parser) fail(message string) {
	if p.err == nil {
		p.err = &SyntaxError{Line: p.program.At(min(p.at, len(p.program.Tokens)-1)).Line, Message: message}
	}
}

// limit fails where something nests deeper than it may.
func (p *parser) limit(what string, depth, most int) {
	if depth > most && p.err == nil {
		p.fail(fmt.Sprintf("%s nest deeper than the limit of %d", what, most))
		p.err.PastLimit = true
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

// skipGroup passes over a bracket that must be at hand, and all that it holds.
func (p *parser) skipGroup(opener string) Span {
	start := p.at
	if p.is(opener) {
		p.at = p.ahead(0).Partner + 1
	} else {
		p.expect(opener)
	}
	return p.since(start)
}

var modifiers = wordSet("abstract replaceable ghost static opaque twostate least greatest inductive")

func (p *parser) members(parent *Decl, end int) {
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
	for p.ahead(0).IsName() && !modifiers[p.ahead(0).Text] || p.ahead(0).Kind == Number || p.is("provides", "reveals", "extends", ",", ".", "*", "...") {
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
		p.callable(d, Kind(keyword))
	case "copredicate", "colemma": // the older spellings
		d.Modifiers = append(d.Modifiers, "greatest")
		p.callable(d, Kind(strings.TrimPrefix(keyword, "co")))
	case "datatype", "codatatype":
		p.datatype(d)
	case "type", "newtype":
		p.typeDecl(d)
	case "const", "var":
		p.field(d)
	case "class", "trait", "module":
		p.container(d)
	case "import":
		p.importDecl(d)
	default:
		p.expected("a declaration")
	}
	d.Span, d.Header = p.since(start), Span{p.program, start, cmp.Or(d.Header.End, p.at)}
	parent.adopt(d)
	for keyword == "var" && p.is(",") {
		next := &Decl{Parent: parent, Modifiers: d.Modifiers}
		p.program.Decls = append(p.program.Decls, next)
		start = p.at + 1
		p.field(next)
		next.Span, next.Header = p.since(start), p.since(start)
		parent.adopt(next)
	}
}

func (d *Decl) adopt(member *Decl) {
	if d.byName == nil {
		d.byName = map[string][]*Decl{}
	}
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
	if d.IsFunction() && p.accept("method") {
		d.Modifiers = append(d.Modifiers, "method")
	}
	d.Attributes = append(d.Attributes, p.attributes()...)
	if kind == Constructor && p.is("(", "<", "...") {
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

// attributes reads those of a declaration, in either notation.
func (p *parser) attributes() []Attribute {
	attributes := p.braceAttributes()
	for p.is("@") {
		start := p.at
		p.at++
		attribute := Attribute{Name: p.name()}
		if p.accept("(") {
			attribute.Values = p.listUntil(")", p.argument)
			attribute.Args = Span{p.program, start + 3, p.at - 1}
		}
		attribute.Span = p.since(start)
		attributes = append(append(attributes, attribute), p.braceAttributes()...)
	}
	return attributes
}

func (p *parser) braceAttributes() []Attribute {
	var attributes []Attribute
	for p.is("{:") {
		start := p.at
		p.at++
		name, values := p.name(), p.listUntil("}", p.enclosedExpression)
		attributes = append(attributes, Attribute{name, Span{p.program, start + 2, p.at - 1}, values, p.since(start)})
	}
	return attributes
}

func (p *parser) callable(d *Decl, kind Kind) {
	p.head(d, kind)
	if p.is("[") {
		p.skipGroup("[")
	}
	start := p.at
	if !p.accept("...") { // which stands for the signature of what it refines
		d.Params = p.params()
	}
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
	d.Signature = p.since(d.NameAt + 1)
	for more := true; more; more = p.accept("yield") {
		d.Clauses = append(d.Clauses, p.clauses(inClause, "requires", "ensures", "reads", "modifies", "decreases")...)
	}
	switch {
	case !p.is("{"):
	case d.IsFunction():
		body := p.keyword(Group)
		body.Args = []*Node{p.enclosedExpression()}
		p.expect("}")
		d.Body = p.finish(body)
	default:
		d.Body = p.block()
	}
	if p.accept("by") {
		p.expect("method")
		d.ByMethod = p.block()
	}
}

// clauses reads the clauses at hand that start with one of the keywords.
func (p *parser) clauses(c context, keywords ...string) []Clause {
	var all []Clause
	for p.is(keywords...) {
		start := p.at
		clause := Clause{Keyword: p.next(), Attributes: p.braceAttributes(), Label: p.label()}
		if slices.Contains([]string{"reads", "modifies", "decreases"}, clause.Keyword) {
			clause.Exprs = p.list(func() *Node { return p.frame(c) })
		} else {
			clause.Exprs = []*Node{p.expression(c)}
		}
		p.accept(";")
		clause.Span = p.since(start)
		all = append(all, clause)
	}
	return all
}

// label reads `Name:` if it is at hand.
func (p *parser) label() string {
	if p.ahead(1).Text != ":" || p.ahead(0).Kind == Punctuation {
		return ""
	}
	name := p.name()
	p.at++
	return name
}

func (p *parser) params() []Param {
	var params []Param
	p.expect("(")
	for more := !p.is(")"); more; more = p.accept(",") {
		var param Param
		p.attributes()
		for p.is("ghost", "new", "nameonly", "older") && p.ahead(1).Text != ":" {
			param.Ghost, param.NameOnly = param.Ghost || p.is("ghost"), param.NameOnly || p.is("nameonly")
			p.at++
		}
		if p.ahead(1).Text == ":" {
			param.Variable = p.variable()
			param.Name = param.Variable.Text
		}
		if param.Variable != nil && param.Variable.Types != nil {
			param.Type = param.Variable.Types[0]
		} else {
			param.Type = p.typ()
		}
		if p.accept(":=") {
			param.Default = p.enclosedExpression()
		}
		params = append(params, param)
	}
	p.expect(")")
	return params
}
