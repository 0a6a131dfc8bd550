package tree

import "github.com/tdewolff/parse/v2/js"

func (r *reader) statements(list []js.IStmt) (nodes []*Node) {
	for _, statement := range list {
		switch s := statement.(type) {
		case *js.Comment, *js.EmptyStmt:
		case *js.DirectivePrologueStmt:
			r.seek(string(s.Value))
		case *js.VarDecl:
			nodes = append(nodes, r.declarations(s)...)
		default:
			nodes = append(nodes, r.statement(s))
		}
	}
	return nodes
}

func (r *reader) block(list []js.IStmt, takesVars bool) *Node {
	n := r.node(Block, "")
	r.enter(n, takesVars)
	defer r.leave()
	n.Kids = r.statements(list)
	return n
}

// keyword returns a node that starts at a keyword, whose kids are read after that.
func (r *reader) keyword(kind Kind, word string) *Node {
	return &Node{Kind: kind, Offset: r.seek(word)}
}

func (n *Node) with(text string, kids ...*Node) *Node {
	n.Text, n.Kids = text, kids
	return n
}

func (r *reader) statement(statement js.IStmt) *Node {
	switch s := statement.(type) {
	case nil:
		return r.empty()
	case *js.ExprStmt:
		return r.expression(s.Value)
	case *js.BlockStmt:
		return r.block(s.List, false)
	case *js.VarDecl, *js.EmptyStmt:
		return r.block([]js.IStmt{s}, false)
	case *js.FuncDecl:
		return r.functionDeclaration(s)
	case *js.ClassDecl:
		r.declare(string(s.Name.Data), "let")
		return r.node(Declare, "let", r.name(string(s.Name.Data)), r.class(s))
	case *js.IfStmt:
		return r.keyword(If, "if").with("", r.expression(s.Cond), r.statement(s.Body), r.statement(s.Else))
	case *js.WhileStmt:
		return r.keyword(Loop, "while").with("", r.empty(), r.expression(s.Cond), r.empty(), r.statement(s.Body))
	case *js.DoWhileStmt:
		n, body := r.keyword(Loop, "do"), r.statement(s.Body)
		return n.with("do", r.empty(), r.expression(s.Cond), r.empty(), body)
	case *js.ForStmt:
		return r.forLoop(s)
	case *js.ForOfStmt:
		if s.Await {
			return r.other("`for await`", r.forEach("of", s.Init, s.Value, s.Body))
		}
		return r.forEach("of", s.Init, s.Value, s.Body)
	case *js.ForInStmt:
		return r.forEach("in", s.Init, s.Value, s.Body)
	case *js.SwitchStmt:
		return r.keyword(Switch, "switch").with("", r.expression(s.Init), r.cases(s.List))
	case *js.ReturnStmt:
		return r.keyword(Return, "return").with("", r.expression(s.Value))
	case *js.ThrowStmt:
		return r.keyword(Throw, "throw").with("", r.expression(s.Value))
	case *js.BranchStmt:
		if s.Type == js.BreakToken {
			return r.keyword(Break, "break").with(string(s.Label))
		}
		return r.keyword(Continue, "continue").with(string(s.Label))
	case *js.LabelledStmt:
		if _, isFunction := s.Value.(*js.FuncDecl); !isFunction {
			return r.keyword(Labelled, string(s.Label)).with(string(s.Label), r.statement(s.Value))
		}
	case *js.TryStmt:
		return r.try(s)
	case *js.DebuggerStmt:
		return r.other("`debugger`")
	}
	r.refusal = "`with`, or another statement that xcheck cannot read"
	return r.empty()
}

func (r *reader) declarations(s *js.VarDecl) (nodes []*Node) {
	kind := string(s.Bytes())
	if kind != "var" && kind != "let" && kind != "const" {
		r.refusal = "`" + kind + "`"
	}
	for _, element := range s.List {
		nodes = append(nodes, r.node(Declare, kind, r.binding(element.Binding, kind), r.expression(element.Default)))
	}
	return nodes
}

func (r *reader) functionDeclaration(s *js.FuncDecl) *Node {
	kind := "var"
	if !r.scope.takesVars {
		kind = "let"
		if !r.isStrict { // where it also makes a variable of the function around it
			r.refusal = "a function that is declared in a block of a script"
		}
	}
	r.declare(string(s.Name.Data), kind)
	return r.node(Declare, "function", r.name(string(s.Name.Data)), r.plainFunction(s))
}

func (r *reader) forLoop(s *js.ForStmt) *Node {
	n := r.keyword(Loop, "for")
	r.enter(n, false)
	defer r.leave()
	start := r.node(Block, "")
	if declaration, isDeclaration := s.Init.(*js.VarDecl); isDeclaration {
		start.Kids = r.declarations(declaration)
	} else {
		start = r.expression(s.Init)
	}
	return n.with("", start, r.expression(s.Cond), r.expression(s.Post), r.block(s.Body.List, false))
}

func (r *reader) forEach(word string, target, over js.IExpr, body *js.BlockStmt) *Node {
	n := r.keyword(ForEach, "for")
	r.enter(n, false)
	defer r.leave()
	var variable *Node
	if declaration, isDeclaration := target.(*js.VarDecl); isDeclaration {
		variable = r.declarations(declaration)[0]
	} else {
		variable = r.expression(target)
	}
	return n.with(word, variable, r.expression(over), r.block(body.List, false))
}

func (r *reader) cases(clauses []js.CaseClause) *Node {
	n := r.node(Block, "")
	r.enter(n, false)
	defer r.leave()
	for _, clause := range clauses {
		n.Kids = append(n.Kids, r.keyword(Case, string(clause.Bytes())).with("", r.expression(clause.Cond)))
		n.Kids = append(n.Kids, r.statements(clause.List)...)
	}
	return n
}

func (r *reader) try(s *js.TryStmt) *Node {
	n := r.keyword(Other, "try").with("`try`", r.block(s.Body.List, false))
	if s.Catch != nil {
		handler := r.node(Block, "")
		r.enter(handler, false)
		handler.Kids = []*Node{r.binding(s.Binding, "let"), r.block(s.Catch.List, false)}
		r.leave()
		n.Kids = append(n.Kids, handler)
	}
	if s.Finally != nil {
		n.Kids = append(n.Kids, r.block(s.Finally.List, false))
	}
	return n
}

// binding reads a pattern, and declares its names.
func (r *reader) binding(binding js.IBinding, kind string) *Node {
	switch b := binding.(type) {
	case *js.Var:
		r.declare(string(b.Data), kind)
		return r.name(string(b.Data))
	case *js.BindingArray:
		return r.node(Array, "", r.bindings(b.List, b.Rest, kind)...)
	case *js.BindingObject:
		n := r.node(Object, "")
		for _, item := range b.List {
			n.Kids = append(n.Kids, r.property(item.Key, item.Value.Binding, func() *Node {
				return r.element(item.Value, kind)
			}))
		}
		if b.Rest != nil {
			n.Kids = append(n.Kids, r.node(Spread, "", r.binding(b.Rest, kind)))
		}
		return n
	}
	return r.empty()
}

func (r *reader) bindings(list []js.BindingElement, rest js.IBinding, kind string) (nodes []*Node) {
	for _, element := range list {
		nodes = append(nodes, r.element(element, kind))
	}
	if rest != nil {
		nodes = append(nodes, r.node(Spread, "", r.binding(rest, kind)))
	}
	return nodes
}

func (r *reader) element(element js.BindingElement, kind string) *Node {
	target := r.binding(element.Binding, kind)
	if element.Default == nil {
		return target
	}
	return r.node(Assign, "=", target, r.expression(element.Default))
}
