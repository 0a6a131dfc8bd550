package typescript

// Function is the signature of a function or method, as it is written.
type Function struct {
	Line, EndLine int
	Async         bool
	TypeParams    []string
	Params        []Param // a `this` parameter aside
	Result        *Type   // nil without an annotation

	fields []Property // that a constructor declares through its parameters
}

// Param is one parameter.
type Param struct {
	Name     string // empty when destructured
	Type     *Type  // nil without an annotation
	Optional bool   // declared with `?`
	Default  string // the text of its default value
	Rest     bool
	// Keys gives, for each name that an object pattern binds directly, the property that it reads.
	Keys map[string]string
}

func (f Function) asType() *Type {
	function := &Type{Kind: Func, Elem: f.Result}
	for _, param := range f.Params {
		if param.Type == nil {
			param.Type = &Type{Kind: Named, Name: "any", Text: "any"}
		}
		function.Items = append(function.Items, param.Type)
	}
	return function
}

// signature reads type parameters, parameters and, after the separator, a result. It stays in
// place where there are none.
func (c *cursor) signature(separator string) (Function, bool) {
	start := c.at
	function := Function{TypeParams: c.typeParameters()}
	if !c.is("(") {
		c.at = start
		return function, false
	}
	for inside := c.enter(); !inside.done(); inside.skipPast(",") {
		isField := false
		for modifiers[inside.peek(0).Text] && inside.peek(1).Kind == Word {
			inside.next()
			isField = true
		}
		param := inside.parameter()
		if isField {
			function.fields = append(function.fields, Property{param.Name, param.Optional, param.Type})
		}
		if param.Name != "this" {
			function.Params = append(function.Params, param)
		}
	}
	if c.take(separator) {
		c.take("asserts")
		if function.Result = c.parseType(); c.take("is") {
			c.parseType()
			function.Result = &Type{Kind: Named, Name: "boolean", Text: "boolean"}
		}
	}
	return function, true
}

func (c *cursor) typeParameters() []string {
	var names []string
	if !c.take("<") {
		return nil
	}
	for c.peek(0).Kind == Word {
		for c.peek(1).Kind == Word && c.peek(1).Text != "extends" && c.take("const", "in", "out") {
		}
		names = append(names, c.next().Text)
		for c.take("extends", "=") {
			c.parseType()
		}
		c.take(",")
	}
	c.take(">")
	return names
}

func (c *cursor) parameter() Param {
	param := Param{Rest: c.take("...")}
	if c.is("{") {
		param.Keys = map[string]string{}
		for inside := c.enter(); !inside.done(); inside.skipPast(",") {
			key := inside.next()
			bound := key
			if inside.take(":") {
				bound = inside.next()
			}
			if bound.Kind == Word && key.Kind != Punctuation {
				param.Keys[bound.Text] = key.Value()
			}
		}
	} else if name := c.next(); name.Kind == Word {
		param.Name = name.Text
	}
	param.Optional = c.take("?")
	if c.take(":") {
		param.Type = c.parseType()
	}
	if c.take("=") {
		start := c.at
		c.skipExpression()
		param.Default = c.since(start)
	}
	return param
}

// functionValue reads the head of an arrow function or function expression.
func (c *cursor) functionValue() (Function, bool) {
	async := c.take("async")
	keyword := c.take("function")
	if c.peek(0).Kind == Word {
		if name := c.next(); !keyword {
			return Function{Async: async, Params: []Param{{Name: name.Text}}}, c.is("=>")
		}
	}
	function, ok := c.signature(":")
	function.Async = async
	return function, ok && (keyword || c.is("=>"))
}
