package typescript

import "maps"

func (f *File) statements(c *cursor) {
	for !c.done() {
		start := c.at
		if c.peek(-1).Text != "." {
			f.statement(c)
		}
		if c.at == start {
			c.next()
		}
	}
}

func (f *File) statement(c *cursor) {
	switch {
	case c.take("import"):
		f.importClause(c)
	case !c.take("export"):
		f.declaration(c)
	case c.take("default"):
		names := f.declaration(c)
		if len(names) == 0 && c.peek(0).Kind == Word {
			name := c.next().Text
			if c.done() || c.is(";") || c.startsLine() {
				names = []string{name}
			}
		}
		for _, name := range names {
			f.exports = append(f.exports, export{"default", Import{Name: name}})
		}
	default:
		for _, name := range f.declaration(c) {
			f.exports = append(f.exports, export{name, Import{Name: name}})
		}
		if c.peek(-1).Text == "export" {
			f.exportClause(c)
		}
	}
}

// binding is one entry of an import or export clause.
type binding struct {
	name, as string
	typeOnly bool
}

// clause reads the names of an import or export, and the module that follows them.
func (c *cursor) clause() (bindings []binding, specifier string) {
	typeOnly := c.peek(1).Text != "from" && c.take("type")
	one := func(c *cursor) binding {
		b := binding{typeOnly: c.peek(1).Kind == Word && c.peek(1).Text != "as" && c.take("type") || typeOnly}
		b.name = c.next().Value()
		if b.as = b.name; c.take("as") {
			b.as = c.next().Value()
		}
		return b
	}
	for more := true; more; more = c.take(",") {
		switch {
		case c.is("{"):
			for inside := c.enter(); !inside.done(); inside.skipPast(",") {
				bindings = append(bindings, one(&inside))
			}
		case c.is("*"):
			bindings = append(bindings, one(c))
		case c.peek(0).Kind == Word:
			bindings = append(bindings, binding{"default", c.next().Text, typeOnly})
		}
	}
	if c.take("from") {
		specifier = c.next().Value()
	}
	return bindings, specifier
}

func (f *File) importClause(c *cursor) {
	bindings, specifier := c.clause()
	for _, b := range bindings {
		f.Imports[b.as] = Import{specifier, b.name}
		if !b.typeOnly {
			f.Values[b.as] = true
		}
	}
}

func (f *File) exportClause(c *cursor) {
	bindings, specifier := c.clause()
	for _, b := range bindings {
		if b.as == "*" {
			f.reexports = append(f.reexports, specifier)
		} else {
			f.exports = append(f.exports, export{b.as, Import{specifier, b.name}})
		}
	}
}

// declaration reads a declaration, if one starts here, and returns the names that it declares.
func (f *File) declaration(c *cursor) []string {
	line := c.peek(0).Line
	if c.peek(1).Kind != Word && c.peek(1).Text != "*" && !c.is("const") && !c.is("let") && !c.is("var") {
		return nil
	}
	ambient := c.take("declare")
	async := c.peek(1).Text == "function" && c.take("async")
	c.take("abstract")
	if c.peek(1).Text == "enum" {
		c.take("const")
	}
	var names []string
	isValue := !ambient
	switch keyword := c.peek(0).Text; {
	case c.take("function"):
		c.take("*")
		names = []string{c.next().Text}
		function, _ := c.signature(":")
		if c.is("{") {
			c.next()
		}
		function.Async, function.Line, function.EndLine = async, line, c.peek(-1).Line
		f.Functions[names[0]] = function
	case c.take("const", "let", "var"):
		names = f.variables(c)
	case c.take("type", "interface", "class", "enum"):
		names = []string{f.typeDeclaration(c, keyword)}
		isValue = isValue && (keyword == "class" || keyword == "enum")
	case c.peek(2).Text == "{" && c.take("namespace", "module"):
		names = []string{c.next().Text}
		inner := newFile()
		inside := c.enter()
		inner.statements(&inside)
		maps.Copy(inner.Types, f.Types)
		f.Types = inner.Types
	}
	for _, name := range names {
		if isValue {
			f.Values[name] = true
		}
	}
	return names
}

func (f *File) variables(c *cursor) []string {
	var names []string
	for more := true; more; more = c.take(",") {
		name := c.peek(0)
		names = append(names, c.pattern()...)
		c.take("!")
		var declared *Type
		if c.take(":") {
			declared = c.parseType()
		}
		if !c.take("=") {
			continue
		}
		head := *c
		function, ok := head.functionValue()
		if ok {
			*c = head
		}
		c.skipExpression()
		if ok {
			function.Line, function.EndLine = name.Line, c.peek(-1).Line
			function.annotate(declared)
			f.Functions[name.Text] = function
		}
	}
	return names
}

// annotate fills in what the type of the function's variable says.
func (f *Function) annotate(declared *Type) {
	if declared == nil || declared.Kind != Func {
		return
	}
	if f.Result == nil {
		f.Result = declared.Elem
	}
	for i := range min(len(f.Params), len(declared.Items)) {
		if f.Params[i].Type == nil {
			f.Params[i].Type = declared.Items[i]
		}
	}
}

// pattern reads a name or a destructuring pattern, and returns the names that it binds.
func (c *cursor) pattern() []string {
	if c.peek(0).Kind == Word {
		return []string{c.next().Text}
	}
	var names []string
	if c.is("{") || c.is("[") {
		for inside := c.enter(); !inside.done(); inside.skipPast(",") {
			inside.take("...")
			if key := inside; key.next().Kind != End && key.take(":") {
				inside = key
			}
			names = append(names, inside.pattern()...)
		}
	}
	return names
}

func (f *File) typeDeclaration(c *cursor, keyword string) string {
	d := &Declaration{Name: c.next().Text, TypeParams: c.typeParameters()}
	switch keyword {
	case "type":
		if c.take("=") {
			d.Type = c.parseType()
		}
	case "enum":
		d.enum(c.enter())
	default:
		var parts []*Type
		for more := c.take("extends"); more; more = c.take(",") {
			if base := c.postfixType(); base != nil {
				parts = append(parts, base)
			}
		}
		for !c.done() && !c.is("{") {
			c.next()
		}
		inside := c.enter()
		d.Type = inside.objectType(func(name string, method Function) {
			if keyword == "class" {
				f.Functions[d.Name+"."+name] = method
			}
		})
		if merged := f.Types[d.Name]; merged != nil {
			parts = append(parts, merged.Type)
		}
		if len(parts) > 0 {
			d.Type = &Type{Kind: Intersection, Items: append(parts, d.Type)}
		}
	}
	if d.Type != nil {
		f.Types[d.Name] = d
	}
	return d.Name
}

func (d *Declaration) enum(c cursor) {
	d.Type = &Type{Kind: Union}
	var following any = 0.0
	for ; !c.done(); c.skipPast(",") {
		member := Member{Name: c.next().Value(), Value: following}
		if c.take("=") {
			member.Value = nil
			if given := c.primaryType(); given != nil && (c.done() || c.is(",")) {
				member.Value = given.Value
			}
		}
		following = nil
		if number, ok := member.Value.(float64); ok {
			following = number + 1
		}
		d.Members = append(d.Members, member)
		d.Type.Items = append(d.Type.Items, &Type{Kind: Literal, Value: member.Value})
	}
}
