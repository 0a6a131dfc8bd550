// Package instrument makes two copies of a module, on which no verdict rests. The one that guides the
// search reports each comparison that it makes to an object $xcheck, which js/worker/trace.mjs
// provides. The one that measures coverage is made in counters.go.
package instrument

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// Script instruments a script that has no optional chains. Each place that reports gets a number.
func Script(code []byte) ([]byte, error) {
	tree, err := js.Parse(parse.NewInputBytes(code), js.Options{})
	if err != nil {
		return nil, err
	}
	js.Walk(&rewriter{}, tree)
	var instrumented bytes.Buffer
	tree.JS(&instrumented)
	return instrumented.Bytes(), nil
}

// rewriter changes each node in place after its children, so that it never sees its own additions.
type rewriter struct{ sites int }

func (r *rewriter) Enter(js.INode) js.IVisitor { return r }

func (r *rewriter) Exit(node js.INode) {
	switch n := node.(type) {
	case *js.BinaryExpr:
		r.binary(n)
	case *js.CallExpr:
		r.call(n)
	case *js.IndexExpr:
		// Only a variable can be read a second time without an effect.
		table, isVariable := n.X.(*js.Var)
		if isVariable {
			n.Y = report("key", r.site(), table, n.Y)
		}
	case *js.DotExpr:
		n.X = r.view(n.X)
	case *js.NewExpr:
		n.X = r.view(n.X)
	case *js.UnaryExpr:
		switch n.Op {
		case js.BitNotToken:
			n.X = report("bitwise", r.site(), text("~"), report("left", n.X))
		case js.NotToken:
			n.X = r.condition(n.X)
		}
	case *js.SwitchStmt:
		n.Init = report("switching", n.Init)
		for i, clause := range n.List {
			if clause.Cond != nil {
				n.List[i].Cond = report("matches", r.site(), clause.Cond)
			}
		}
	case *js.IfStmt:
		n.Cond = r.condition(n.Cond)
	case *js.CondExpr:
		n.Cond = r.condition(n.Cond)
	case *js.WhileStmt:
		n.Cond = r.condition(n.Cond)
	case *js.DoWhileStmt:
		n.Cond = r.condition(n.Cond)
	case *js.ForStmt:
		if n.Cond == nil {
			n.Cond = literal(js.TrueToken, "true") // so that an endless loop uses up the copy's fuel
		}
		n.Cond = r.condition(n.Cond)
	}
}

// binary turns `a < b` into `$xcheck.left(a) < $xcheck.right(site, "<", b)`. The operator stays where
// it is, so it converts its operands as before.
func (r *rewriter) binary(n *js.BinaryExpr) {
	switch n.Op {
	case js.AndToken, js.OrToken:
		n.X = r.condition(n.X)
	case js.BitAndToken, js.BitOrToken, js.BitXorToken, js.LtLtToken, js.GtGtToken, js.GtGtGtToken:
		n.X, n.Y = report("left", n.X), report("bitwise", r.site(), text(n.Op.String()), n.Y)
	case js.BitAndEqToken, js.BitOrEqToken, js.BitXorEqToken, js.LtLtEqToken, js.GtGtEqToken, js.GtGtGtEqToken:
		old := literal(js.IntegerToken, "0")
		if isPlainReference(n.X) {
			old = n.X
		}
		operator := text(strings.TrimSuffix(n.Op.String(), "="))
		n.Y = report("bitwise", r.site(), operator, &js.CommaExpr{List: []js.IExpr{report("left", old), n.Y}})
	case js.InToken:
		variable, isVariable := n.X.(*js.Var)
		if !isVariable || variable.Data[0] != '#' {
			n.X, n.Y = report("left", n.X), report("right", r.site(), text("in"), n.Y)
		}
	default:
		if isComparison(n) {
			n.X, n.Y = report("left", n.X), report("right", r.site(), text(n.Op.String()), n.Y)
		}
	}
}

// Methods whose first argument is looked for in the receiver, and those whose last limits a value.
var (
	searches = setOf("includes", "indexOf", "lastIndexOf", "startsWith", "endsWith", "has", "get", "split", "replace", "replaceAll", "match", "matchAll", "search", "test", "exec")
	limits   = setOf("slice", "substring", "subarray")
)

var wrappingViews = setOf("Int32Array", "Uint32Array", "DataView")

// call turns `s.includes(x)` into `$xcheck.left(s).includes($xcheck.right(site, "includes", x))`.
func (r *rewriter) call(n *js.CallExpr) {
	callee, isMethod := n.X.(*js.DotExpr)
	args := n.Args.List
	if !isMethod || len(args) == 0 || args[0].Rest || args[len(args)-1].Rest || isSuper(callee.X) {
		return
	}
	name, last := callee.Y.String(), &args[len(args)-1]
	switch {
	case searches[name]:
		callee.X, args[0].Value = report("left", callee.X), report("right", r.site(), text(name), args[0].Value)
	case limits[name] && len(args) == 2:
		callee.X, last.Value = report("left", callee.X), report("right", r.site(), text("longer"), last.Value)
	case name == "imul" && len(args) == 2:
		args[0].Value, last.Value = report("left", args[0].Value), report("bitwise", r.site(), text(name), last.Value)
	case (name == "min" || name == "max") && len(args) == 2:
		args[0].Value, last.Value = report("left", args[0].Value), report("right", r.site(), text("<"), last.Value)
	}
}

// view reports each use of a class whose instances wrap what is stored in them.
func (r *rewriter) view(class js.IExpr) js.IExpr {
	variable, isVariable := class.(*js.Var)
	if !isVariable || !wrappingViews[string(variable.Data)] {
		return class
	}
	return &js.GroupExpr{X: report("view", r.site(), class)}
}

// condition reports whether a value is true, unless the comparisons in it say as much.
func (r *rewriter) condition(value js.IExpr) js.IExpr {
	if isComparison(value) {
		return value
	}
	logical, isBinary := value.(*js.BinaryExpr)
	if isBinary && (logical.Op == js.AndToken || logical.Op == js.OrToken) {
		logical.Y = r.condition(logical.Y) // the left side has been wrapped already
		return logical
	}
	return report("truth", r.site(), value)
}

func isComparison(value js.IExpr) bool {
	switch n := value.(type) {
	case *js.GroupExpr:
		return isComparison(n.X)
	case *js.BinaryExpr:
		switch n.Op {
		case js.EqEqToken, js.EqEqEqToken, js.NotEqToken, js.NotEqEqToken, js.LtToken, js.LtEqToken, js.GtToken, js.GtEqToken:
			return true
		}
	}
	return false
}

func (r *rewriter) site() js.IExpr {
	r.sites++
	return literal(js.IntegerToken, strconv.Itoa(r.sites))
}

// report returns a call of $xcheck, which gives back its last argument.
func report(method string, args ...js.IExpr) js.IExpr {
	call := &js.CallExpr{X: &js.Var{Data: []byte("$xcheck." + method)}}
	for _, arg := range args {
		call.Args.List = append(call.Args.List, js.Arg{Value: &js.GroupExpr{X: arg}})
	}
	return call
}

func literal(kind js.TokenType, source string) js.IExpr {
	return &js.LiteralExpr{TokenType: kind, Data: []byte(source)}
}

func text(name string) js.IExpr { return literal(js.StringToken, strconv.Quote(name)) }

func setOf(names ...string) map[string]bool {
	set := map[string]bool{}
	for _, name := range names {
		set[name] = true
	}
	return set
}

// isPlainReference reports whether an expression is a variable, or a property of one or of this.
func isPlainReference(value js.IExpr) bool {
	switch n := value.(type) {
	case *js.Var, *js.LiteralExpr:
		return true
	case *js.DotExpr:
		return isPlainReference(n.X)
	}
	return false
}

func isSuper(value js.IExpr) bool {
	keyword, isLiteral := value.(*js.LiteralExpr)
	return isLiteral && keyword.TokenType == js.SuperToken
}
