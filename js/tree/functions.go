package tree

import "github.com/tdewolff/parse/v2/js"

func (r *reader) function(kind string, isAsync, isGenerator bool, params js.Params, body []js.IStmt) *Node {
	n := r.node(Function, kind)
	n.IsAsync = isAsync
	r.enter(n, false)
	defer r.leave()
	n.Kids = r.bindings(params.List, params.Rest, "parameter")
	var code *Node
	if result, isOne := soleResult(body); isOne && kind == "arrow" { // whose `return` may not be in the text
		code = r.node(Return, "", r.expression(result))
	} else {
		code = r.block(body, true)
	}
	if isGenerator {
		code = r.other("a generator", code)
	}
	n.Kids = append(n.Kids, code)
	return n
}

func soleResult(body []js.IStmt) (js.IExpr, bool) {
	if len(body) != 1 {
		return nil, false
	}
	statement, isReturn := body[0].(*js.ReturnStmt)
	if !isReturn {
		return nil, false
	}
	return statement.Value, true
}

func (r *reader) plainFunction(e *js.FuncDecl) *Node {
	return r.function("function", e.Async, e.Generator, e.Params, e.Body.List)
}

// named gives a function or class the variable through which it sees itself, if it has a name.
func (r *reader) named(name *js.Var, read func() *Node) *Node {
	if name == nil {
		return read()
	}
	n := r.node(Named, "")
	r.enter(n, false)
	defer r.leave()
	r.declare(string(name.Data), "const")
	return n.with("", read())
}

func (r *reader) method(m *js.MethodDecl) *Node {
	n := r.member(m.Name, func() *Node { return r.function("method", m.Async, m.Generator, m.Params, m.Body.List) })
	n.IsStatic = m.Static
	if m.Get || m.Set {
		n.Kids[1] = r.other("a getter or setter", n.Kids[1])
	}
	return n
}

func (r *reader) member(name js.ClassElementName, value func() *Node) *Node {
	if name.Private != nil {
		return r.node(Property, "", r.other("a private field"), value())
	}
	return r.property(&name.PropertyName, nil, value)
}

func (r *reader) class(e *js.ClassDecl) *Node {
	return r.named(e.Name, func() *Node {
		n := r.node(Class, "")
		if e.Extends != nil {
			n.Text, n.Kids = "derived", []*Node{r.expression(e.Extends)}
		}
		r.classes++
		defer func() { r.classes-- }()
		for _, element := range e.List {
			n.Kids = append(n.Kids, r.classElement(element))
		}
		return n
	})
}

// classElement makes a function of the code of a field or a static block.
func (r *reader) classElement(element js.ClassElement) *Node {
	switch {
	case element.Method != nil:
		return r.method(element.Method)
	case element.StaticBlock != nil:
		return r.other("a static block", r.function("method", false, false, js.Params{}, element.StaticBlock.List))
	}
	n := r.member(element.Name, func() *Node {
		initializer := r.node(Function, "method")
		r.enter(initializer, false)
		defer r.leave()
		return initializer.with("method", r.node(Return, "", r.expression(element.Init)))
	})
	n.Text, n.IsStatic = "field", element.Static
	if element.Name.Computed != nil {
		return r.other("a field with a computed name", n)
	}
	return n
}
