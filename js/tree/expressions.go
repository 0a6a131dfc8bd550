package tree

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

var updates = map[js.TokenType]string{
	js.PreIncrToken: "++x", js.PreDecrToken: "--x", js.PostIncrToken: "x++", js.PostDecrToken: "x--",
}

var comparisons = []string{"==", "===", "!=", "!==", "<=", ">="}

func (r *reader) expression(expression js.IExpr) *Node {
	switch e := expression.(type) {
	case nil:
		return r.empty()
	case *js.Var:
		return r.name(string(e.Data))
	case *js.LiteralExpr:
		return r.literal(*e)
	case *js.GroupExpr:
		return r.expression(e.X)
	case *js.TemplateExpr:
		return r.template(e)
	case *js.ArrayExpr:
		n := r.keyword(Array, "[")
		for _, element := range e.List {
			n.Kids = append(n.Kids, r.spreadIf(element.Spread, r.expression(element.Value)))
		}
		return n
	case *js.ObjectExpr:
		return r.object(e)
	case *js.ArrowFunc:
		return r.function("arrow", e.Async, false, e.Params, e.Body.List)
	case *js.FuncDecl:
		return r.named(e.Name, func() *Node { return r.plainFunction(e) })
	case *js.ClassDecl:
		return r.class(e)
	case *js.DotExpr, *js.IndexExpr, *js.CallExpr:
		n, isOptional := r.link(e)
		if isOptional {
			return r.node(Chain, "", n)
		}
		return n
	case *js.NewExpr:
		return r.keyword(New, "new").with("", append([]*Node{r.expression(e.X)}, r.arguments(e.Args)...)...)
	case *js.UnaryExpr:
		return r.unary(e)
	case *js.BinaryExpr:
		operator, kind := string(e.Op.Bytes()), Binary
		if strings.HasSuffix(operator, "=") && !slices.Contains(comparisons, operator) {
			kind = Assign
		}
		return r.node(kind, operator, r.expression(e.X), r.expression(e.Y))
	case *js.CommaExpr:
		n := r.expression(e.List[0])
		for _, next := range e.List[1:] {
			n = r.node(Binary, ",", n, r.expression(next))
		}
		return n
	case *js.CondExpr:
		return r.node(Conditional, "", r.expression(e.Cond), r.expression(e.X), r.expression(e.Y))
	case *js.YieldExpr:
		return r.other("`yield`", r.expression(e.X))
	case *js.ImportMetaExpr, *js.NewTargetExpr:
		return r.other("`" + e.String() + "`")
	}
	r.refusal = "an expression that xcheck cannot read"
	return r.empty()
}

func (r *reader) unary(e *js.UnaryExpr) *Node {
	switch operand := r.expression(e.X); {
	case updates[e.Op] != "":
		return r.node(Update, updates[e.Op], operand)
	case e.Op == js.AwaitToken:
		return r.other("`await`", operand)
	default:
		return r.node(Unary, string(e.Op.Bytes()), operand)
	}
}

// link reads a chain of members and calls, and reports whether it has a ?. outside parentheses.
func (r *reader) link(expression js.IExpr) (n *Node, isOptional bool) {
	var before *Node
	switch e := expression.(type) {
	case *js.DotExpr:
		before, isOptional = r.link(e.X)
		key := r.other("a private field")
		if name, isPublic := e.Y.(js.LiteralExpr); isPublic {
			key = r.identifierKey(string(name.Data), true)
		}
		n = &Node{Kind: Member, Kids: []*Node{before, key}, IsOptional: e.Optional, Offset: key.Offset}
	case *js.IndexExpr:
		before, isOptional = r.link(e.X)
		n = &Node{Kind: Member, Kids: []*Node{before, r.expression(e.Y)}, IsOptional: e.Optional, Offset: before.Offset}
	case *js.CallExpr:
		before, isOptional = r.link(e.X)
		n = r.node(Call, "", append([]*Node{before}, r.arguments(&e.Args)...)...)
		n.IsOptional = e.Optional
	default:
		return r.expression(e), false
	}
	return n, isOptional || n.IsOptional
}

func (r *reader) arguments(args *js.Args) (nodes []*Node) {
	if args != nil {
		for _, arg := range args.List {
			nodes = append(nodes, r.spreadIf(arg.Rest, r.expression(arg.Value)))
		}
	}
	return nodes
}

func (r *reader) spreadIf(isSpread bool, n *Node) *Node {
	if isSpread {
		return r.node(Spread, "", n)
	}
	return n
}

func (r *reader) object(e *js.ObjectExpr) *Node {
	n := r.keyword(Object, "{")
	for _, item := range e.List {
		method, isMethod := item.Value.(*js.MethodDecl)
		switch {
		case item.Spread:
			n.Kids = append(n.Kids, r.node(Spread, "", r.expression(item.Value)))
		case isMethod:
			n.Kids = append(n.Kids, r.method(method))
		default:
			n.Kids = append(n.Kids, r.property(item.Name, item.Value, func() *Node {
				if item.Init != nil {
					return r.node(Assign, "=", r.expression(item.Value), r.expression(item.Init))
				}
				return r.expression(item.Value)
			}))
		}
	}
	return n
}

// property reads a key, and then its value. The value as parsed tells whether the two share a token.
func (r *reader) property(key *js.PropertyName, parsed js.INode, value func() *Node) *Node {
	if key.Computed != nil {
		return r.node(Property, "computed", r.expression(key.Computed), value())
	}
	text := string(key.Literal.Data)
	variable, isName := parsed.(*js.Var)
	switch key.Literal.TokenType {
	case js.IdentifierToken:
		return r.node(Property, "", r.identifierKey(text, !isName || string(variable.Data) != text), value())
	case js.StringToken:
		return r.node(Property, "", r.literal(key.Literal), value())
	}
	// The parser takes the quotes off "1.0", which is then another key.
	if !wholeNumber.MatchString(text) {
		return r.node(Property, "", r.other("the key "+text), value())
	}
	return r.node(Property, "", r.identifierKey(text, true), value())
}

func (r *reader) identifierKey(text string, hasOwnToken bool) *Node {
	if strings.Contains(text, `\`) {
		r.refusal = "an escape in a name"
	}
	if hasOwnToken {
		r.seek(text)
	}
	return r.node(String, text)
}
