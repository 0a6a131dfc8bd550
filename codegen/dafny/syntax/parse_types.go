package syntax

import (
	"fmt"
	"strings"
)

// TypeKind is the form of a Type.
type TypeKind uint8

// The forms of type.
const (
	Named TypeKind = iota // Name<Args>, the built-in types included
	Tuple                 // (Args), of which there are none or at least two
	Arrow                 // Name is "->", "-->" or "~>"; the last of Args is the result
)

// Type is a type as written.
type Type struct {
	Kind TypeKind
	Name string // with dots, where it is qualified
	Args []*Type
}

// String writes the type in Dafny's syntax.
func (t *Type) String() string {
	args := make([]string, len(t.Args))
	for i, arg := range t.Args {
		args[i] = arg.String()
	}
	switch {
	case t.Kind == Tuple:
		return "(" + strings.Join(args, ", ") + ")"
	case t.Kind == Arrow:
		last := len(args) - 1
		return "(" + strings.Join(args[:last], ", ") + ") " + t.Name + " " + args[last]
	case len(args) == 0:
		return t.Name
	}
	return t.Name + "<" + strings.Join(args, ", ") + ">"
}

// ParseType reads text that is one type.
func ParseType(text string) (*Type, error) {
	tokens, err := scan(Sanitize(text))
	if err != nil {
		return nil, err
	}
	if err := pairBrackets(tokens); err != nil {
		return nil, err
	}
	p := &parser{program: &Program{Tokens: tokens}}
	t := p.typ()
	if p.ahead(0).Kind != End {
		p.expected("the end of the type")
	}
	if p.err != nil {
		return nil, p.err
	}
	return t, nil
}

// TypeAt reads the type that starts at a token and gives the index past it. It is nil if none does.
func (p *Program) TypeAt(index int) (t *Type, end int) {
	reader := &parser{program: p, at: index}
	if t = reader.typ(); reader.err != nil {
		return nil, index
	}
	return t, reader.at
}

func (p *parser) typ() *Type {
	p.depth++
	defer func() { p.depth-- }()
	if p.depth > MaxDepth {
		p.fail(fmt.Sprintf("types nest deeper than the limit of %d", MaxDepth))
	}
	t := &Type{}
	domain := []*Type{t}
	if p.accept("(") {
		t.Kind, t.Args = Tuple, p.types(")")
		if domain = t.Args; len(domain) == 1 {
			t = domain[0]
		}
	} else {
		t.Name = p.qualifiedName()
		if p.accept("<") {
			t.Args = p.types(">")
		}
	}
	if arrow := p.ahead(0).Text; p.is("->", "-->", "~>") {
		p.at++
		return &Type{Arrow, arrow, append(domain, p.typ())}
	}
	return t
}

func (p *parser) qualifiedName() string {
	names := []string{p.name()}
	for p.accept(".") {
		names = append(names, p.name())
	}
	return strings.Join(names, ".")
}

func (p *parser) types(closer string) []*Type {
	var types []*Type
	for p.err == nil && !p.is(closer) {
		p.accept("ghost")
		if types = append(types, p.typ()); !p.accept(",") {
			break
		}
	}
	p.expect(closer)
	return types
}

func (p *parser) typeParams() []TypeParam {
	if !p.accept("<") {
		return nil
	}
	var params []TypeParam
	for more := true; more; more = p.accept(",") {
		if p.is("+", "-", "*", "!") {
			p.at++
		}
		params = append(params, TypeParam{p.name(), p.characteristics()})
		for p.accept("extends") {
			p.typ()
		}
	}
	p.expect(">")
	return params
}

func (p *parser) characteristics() []string {
	var all []string
	for p.is("(") {
		all = append(all, strings.Split(strings.ReplaceAll(p.group().Inner().Compact(), " ", ""), ",")...)
	}
	return all
}

func (p *parser) datatype(d *Decl) {
	if p.is("codatatype") {
		d.Modifiers = append(d.Modifiers, "co")
	}
	p.head(d, Datatype)
	p.parents()
	p.expect("=")
	p.accept("|")
	for more := true; more; more = p.accept("|") {
		p.attributes()
		variant := Variant{Ghost: p.accept("ghost")}
		p.attributes()
		if variant.Name = p.name(); p.is("(") {
			variant.Fields = p.params()
		}
		d.Variants = append(d.Variants, variant)
	}
	p.memberBlock(d)
}

func (p *parser) typeDecl(d *Decl) {
	kind := Synonym
	if p.is("newtype") {
		kind = Newtype
	}
	p.head(d, kind)
	p.parents()
	switch {
	case !p.accept("="):
		d.Kind = AbstractType
	case p.ahead(1).Text == ":" || p.ahead(1).Text == "|":
		if d.Variable = p.name(); p.accept(":") {
			d.Type = p.typ()
		}
		p.expect("|")
		if d.Constraint = p.expression(false); kind == Synonym {
			d.Kind = SubsetType
		}
	default:
		d.Type = p.typ()
	}
	if p.is("ghost") && p.ahead(1).Text == "witness" {
		p.at++
	}
	if p.accept("witness") {
		p.expression(false)
	}
	p.memberBlock(d)
}

func (p *parser) variable(d *Decl) {
	kind := Field
	if p.is("const") {
		kind = Const
	}
	if p.head(d, kind); p.accept(":") {
		d.Type = p.typ()
	}
	if p.accept(":=") {
		d.Body = p.expression(false)
	}
}

func (p *parser) container(d *Decl) {
	p.head(d, Kind(p.ahead(0).Text))
	for p.accept(".") { // module A.B is found under its whole name
		d.Name += "." + p.name()
	}
	if p.accept("refines") || p.accept("replaces") {
		d.Type = p.typ()
	}
	p.parents()
	p.memberBlock(d)
}

func (p *parser) parents() {
	for more := p.accept("extends"); more; more = p.accept(",") {
		p.typ()
	}
}

func (p *parser) memberBlock(d *Decl) {
	if !p.is("{") {
		return
	}
	end := p.ahead(0).Partner
	p.at++
	p.members(d, end)
	p.expect("}")
}

func (p *parser) importDecl(d *Decl) {
	d.Kind = Import
	p.at++
	if p.accept("opened") {
		d.Modifiers = append(d.Modifiers, "opened")
	}
	d.NameAt = p.at
	path := p.qualifiedName()
	d.Name = path[strings.LastIndexByte(path, '.')+1:]
	if p.accept("=") || p.accept(":") {
		path = p.qualifiedName()
	}
	d.Type = &Type{Name: path}
	if p.accept("`") {
		if p.is("{") {
			p.group()
		} else {
			p.name()
		}
	}
}
