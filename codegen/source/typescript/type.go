package typescript

import (
	"fmt"
	"strings"
)

// TypeKind tells which fields of a Type are set.
type TypeKind uint8

// The kinds of type.
const (
	// Named has Name and, as type arguments, Items. Keywords such as number, null and undefined
	// are names, and so are Map, Record, Set and Promise.
	Named        TypeKind = iota
	Literal               // Value: a string, bool or float64
	Array                 // Elem; also for Array<T>, ReadonlyArray<T> and readonly T[]
	Tuple                 // Items
	Union                 // Items, none of them a union
	Intersection          // Items
	Object                // Properties; Key and Elem for an index signature or mapped type
	Func                  // Items are the parameters, Elem the result
	Other                 // keyof, typeof, indexed, conditional and template types
)

// Type is a parsed type.
type Type struct {
	Kind       TypeKind
	Text       string // as written
	Name       string // dotted where the source qualifies it
	Value      any
	Key, Elem  *Type
	Items      []*Type
	Properties []Property
}

// Property is a member of an object type.
type Property struct {
	Name     string
	Optional bool  // declared with `?`
	Type     *Type // nil without an annotation
}

// maxTypeDepth is far beyond any real type, and keeps a runaway one off the stack.
const maxTypeDepth = 200

// ParseType parses the text of one type.
func ParseType(text string) (*Type, error) {
	c := newCursor(text, Scan(text))
	parsed := c.parseType()
	if parsed == nil || !c.done() {
		return nil, fmt.Errorf("cannot read the type %q", text)
	}
	return parsed, nil
}

// Members lists the members of a union, or else the type itself.
func (t *Type) Members() []*Type {
	if t.Kind == Union {
		return t.Items
	}
	return []*Type{t}
}

// parseType returns nil where no type stands.
func (c *cursor) parseType() *Type {
	if c.depth >= maxTypeDepth {
		return nil
	}
	c.depth++
	defer func() { c.depth-- }()
	start := c.at
	parsed := c.joined("|", Union, func() *Type { return c.joined("&", Intersection, c.postfixType) })
	if parsed != nil && !c.startsLine() && c.take("extends") {
		if c.parseType() == nil || !c.take("?") || c.parseType() == nil || !c.take(":") || c.parseType() == nil {
			return nil
		}
		return &Type{Kind: Other, Text: c.since(start)}
	}
	return parsed
}

func (c *cursor) joined(operator string, kind TypeKind, operand func() *Type) *Type {
	c.take(operator)
	start := c.at
	var items []*Type
	for more := true; more; more = c.take(operator) {
		switch item := operand(); {
		case item == nil:
			return nil
		case item.Kind == kind:
			items = append(items, item.Items...)
		default:
			items = append(items, item)
		}
	}
	if len(items) == 1 {
		return items[0]
	}
	return &Type{Kind: kind, Items: items, Text: c.since(start)}
}

func (c *cursor) postfixType() *Type {
	c.take("readonly")
	start := c.at
	computed := false
	for c.take("keyof", "typeof", "infer", "unique") {
		computed = true
	}
	parsed := c.primaryType()
	if parsed == nil {
		return nil
	}
	if parsed.Text == "" {
		parsed.Text = c.since(start)
	}
	if computed {
		parsed = &Type{Kind: Other, Text: c.since(start)}
	}
	for c.is("[") && !c.startsLine() {
		if index := c.enter(); index.done() {
			parsed = &Type{Kind: Array, Elem: parsed, Text: c.since(start)}
		} else {
			parsed = &Type{Kind: Other, Text: c.since(start)}
		}
	}
	return parsed
}

func (c *cursor) primaryType() *Type {
	if c.take("new") || c.is("<") || c.is("(") && c.closes[c.at]+1 < len(c.tokens) && c.tokens[c.closes[c.at]+1].Text == "=>" {
		return c.functionType("=>")
	}
	switch token := c.peek(0); {
	case c.is("("):
		inside := c.enter()
		return inside.parseType()
	case c.is("["):
		return c.tupleType()
	case c.is("{"):
		inside := c.enter()
		return inside.objectType(func(string, Function) {})
	case c.take("true", "false"):
		return &Type{Kind: Literal, Value: token.Text == "true"}
	case c.peek(1).Kind == Number && c.take("-"):
		return &Type{Kind: Literal, Value: -c.next().Float()}
	case token.Kind == Number:
		return &Type{Kind: Literal, Value: c.next().Float()}
	case token.Kind == Template && !endsOperand(token):
		c.next()
		return &Type{Kind: Other}
	case token.Kind == String || token.Kind == Template:
		return &Type{Kind: Literal, Value: c.next().Value()}
	case token.Kind == Word:
		return c.namedType()
	}
	return nil
}

func (c *cursor) namedType() *Type {
	if c.is("import") && c.peek(1).Text == "(" {
		c.next()
		c.next()
		c.take(".")
	}
	names := []string{c.next().Text}
	for c.take(".") {
		names = append(names, c.next().Text)
	}
	named := &Type{Kind: Named, Name: strings.Join(names, ".")}
	if c.is("<") && !c.startsLine() {
		if named.Items = c.typeArguments(); named.Items == nil {
			return nil
		}
	}
	if (named.Name == "Array" || named.Name == "ReadonlyArray") && len(named.Items) == 1 {
		return &Type{Kind: Array, Elem: named.Items[0]}
	}
	return named
}

// typeArguments reads `<A, B>`, and returns nil for anything else.
func (c *cursor) typeArguments() []*Type {
	var arguments []*Type
	for c.next(); !c.take(">"); {
		argument := c.parseType()
		if argument == nil || !c.take(",") && !c.is(">") {
			return nil
		}
		arguments = append(arguments, argument)
	}
	return arguments
}

func (c *cursor) tupleType() *Type {
	tuple := &Type{Kind: Tuple}
	for inside := c.enter(); !inside.done(); inside.skipPast(",") {
		if inside.take("...") {
			tuple.Kind = Other
		}
		if label := inside; label.next().Kind == Word && (label.take(":") || label.take("?") && label.take(":")) {
			inside = label
		}
		item := inside.parseType()
		if item == nil {
			return nil
		}
		tuple.Items = append(tuple.Items, item)
	}
	return tuple
}

func (c *cursor) functionType(arrow string) *Type {
	function, ok := c.signature(arrow)
	if !ok || function.Result == nil {
		return nil
	}
	return function.asType()
}

var modifiers = setOf("public private protected static readonly abstract override declare async get set accessor")

// objectType reads the members of an object type, interface or class, and hands over the methods.
func (c *cursor) objectType(method func(name string, function Function)) *Type {
	object := &Type{Kind: Object}
	for !c.done() {
		async := false
		for modifiers[c.peek(0).Text] && !strings.Contains("(:?=;<!,", c.peek(1).Text) {
			async = c.next().Text == "async" || async
		}
		if c.is("[") {
			inside := c.enter()
			inside.next()
			c.take("?")
			if inside.take(":", "in") && c.take(":") {
				object.Key, object.Elem = inside.parseType(), c.parseType()
			}
			continue
		}
		name := c.next()
		if name.Kind == Punctuation {
			continue
		}
		property := Property{Name: name.Value(), Optional: c.take("?")}
		c.take("!")
		if function, ok := c.signature(":"); ok {
			if c.is("{") {
				c.next()
			}
			function.Async, function.Line, function.EndLine = async, name.Line, c.peek(-1).Line
			method(property.Name, function)
			property.Type = function.asType()
			object.Properties = append(object.Properties, function.fields...)
		} else if c.take(":") {
			property.Type = c.parseType()
		}
		if c.take("=") {
			c.skipExpression()
		}
		object.Properties = append(object.Properties, property)
	}
	return object
}
