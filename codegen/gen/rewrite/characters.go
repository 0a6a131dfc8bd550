package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// characters holds the variables of one function that are characters. The bytes and UTF-16 units in which
// parsers hold text count too.
type characters map[string]bool

func isCharacterType(t ast.Expr) bool {
	name := types.ExprString(t)
	return strings.HasSuffix(name, ".CodePoint") || slices.Contains([]string{"uint8", "int16", "uint16"}, name)
}

// charactersOf relies on Dafny's Go, which states the type of every variable.
func charactersOf(decl *ast.FuncDecl) characters {
	known := characters{}
	declare := func(names []*ast.Ident, t ast.Expr) {
		for _, name := range names {
			wasOne, isRedeclared := known[name.Name]
			known[name.Name] = t != nil && isCharacterType(t) && (wasOne || !isRedeclared)
		}
	}
	ast.Inspect(decl, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Field:
			declare(node.Names, node.Type)
		case *ast.ValueSpec:
			declare(node.Names, node.Type)
		}
		return true
	})
	return known
}

func (c characters) has(operand ast.Expr) bool {
	switch operand := ast.Unparen(operand).(type) {
	case *ast.Ident:
		return c[operand.Name]
	case *ast.TypeAssertExpr:
		return operand.Type != nil && isCharacterType(operand.Type)
	case *ast.CallExpr:
		return isCharacterType(operand.Fun)
	}
	return false
}

// log has the runtime make a comparison of characters, so that the search can see its operands.
func (c characters) log(node *ast.BinaryExpr) {
	comparisons := []token.Token{token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ}
	if !slices.Contains(comparisons, node.Op) || !c.has(node.X) && !c.has(node.Y) {
		return
	}
	x, y := node.X, node.Y
	if runtimeCallee(ast.Unparen(x)) != "CodePoint" && runtimeCallee(ast.Unparen(y)) != "CodePoint" {
		x, y = runtimeCall("CodePoint", x), runtimeCall("CodePoint", y)
	}
	node.X, node.Y = runtimeCall("CompareChars", x, y), &ast.BasicLit{Kind: token.INT, Value: "0"}
}
