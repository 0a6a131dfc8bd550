package syntax

import (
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
	// NameAt is the index of the last token of Name, in a Named type that was read from a Program.
	NameAt int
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
	err = pairBrackets(tokens)
	if err != nil {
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

func (p *parser) typ() *Type { return p.typeWith(p.typeArguments) }

// typeWith reads a type whose own type arguments, if it has any, are read by arguments.
func (p *parser) typeWith(arguments func() []*Type) *Type {
	p.depth++
	defer func() { p.depth-- }()
	p.limit("types", p.depth, MaxDepth)
	t := &Type{}
	domain := []*Type{t}
	if p.accept("(") {
		t.Kind, t.Args = Tuple, p.types(")")
		domain = t.Args
		if len(domain) == 1 {
			t = domain[0]
		}
	} else {
		if p.ahead(0).Kind != Word || p.is("true", "false", "null", "this") {
			p.expected("a type")
		}
		t.Name = p.qualifiedName()
		t.NameAt, t.Args = p.at-1, arguments()
		for t.Args != nil && p.accept(".") { // the constructor in `new C<int>.Init()`
			p.name()
			arguments()
		}
	}
	if p.is("->", "-->", "~>") {
		return &Type{Kind: Arrow, Name: p.next(), Args: append(domain, p.typ())}
	}
	return t
}

func (p *parser) typeArguments() []*Type {
	if p.touching("<", "-") || !p.accept("<") {
		return nil
	}
	return p.types(">")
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
		types = append(types, p.typ())
		if !p.accept(",") {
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
		all = append(all, strings.Split(strings.ReplaceAll(p.skipGroup("(").Inner().Compact(), " ", ""), ",")...)
	}
	return all
}

func (p *parser) datatype(d *Decl) {
	if p.is("codatatype") {
		d.Modifiers = append(d.Modifiers, "co")
	}
	p.head(d, Datatype)
	p.parents(d)
	hasVariants := p.accept("=")
	p.accept("|")
	for more := hasVariants; more; more = p.accept("|") {
		variant := Variant{Attributes: p.attributes(), Ghost: p.accept("ghost")}
		variant.Attributes = append(variant.Attributes, p.attributes()...)
		variant.NameAt = p.at
		variant.Name = p.name()
		if p.is("(") {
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
	p.parents(d)
	switch {
	case !p.accept("="):
		d.Kind = AbstractType
	case p.ahead(1).Text == ":" || p.ahead(1).Text == "|":
		d.variable = p.variable()
		d.Variable = d.variable.Text
		if d.variable.Types != nil {
			d.Type = d.variable.Types[0]
		}
		p.expect("|")
		d.Constraint = p.expressionBeforeSemicolon()
		if kind == Synonym {
			d.Kind = SubsetType
		}
	default:
		d.Type = p.typ()
	}
	if p.is("ghost") && p.ahead(1).Text == "witness" {
		p.at++
	}
	if p.accept("witness") {
		d.Witness = p.frame(endsAtSemicolon)
	}
	p.memberBlock(d)
}

func (p *parser) field(d *Decl) {
	kind := Field
	if p.is("const") {
		kind = Const
	}
	p.head(d, kind)
	if p.accept(":") {
		d.Type = p.typ()
	}
	p.accept("...")
	if p.accept(":=") {
		d.Body = p.expressionBeforeSemicolon()
	}
}

func (p *parser) container(d *Decl) {
	p.head(d, Kind(p.ahead(0).Text))
	for p.accept(".") { // which nestModules takes apart
		d.Name += "." + p.name()
	}
	if p.accept("refines") || p.accept("replaces") {
		d.Type = p.typ()
	}
	p.parents(d)
	p.memberBlock(d)
}

func (p *parser) parents(d *Decl) {
	for more := p.accept("extends"); more; more = p.accept(",") {
		d.Extends = append(d.Extends, p.typ())
	}
	p.accept("...")
}

func (p *parser) memberBlock(d *Decl) {
	if !p.is("{") {
		return
	}
	end := p.ahead(0).Partner
	d.Header.End = p.at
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
	start := p.at
	if p.accept("`") {
		if p.is("{") {
			p.skipGroup("{")
		} else {
			p.name()
		}
	}
	d.ExportSet = p.since(start)
}
