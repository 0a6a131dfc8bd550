package rewrite

import (
	"go/ast"
	"go/token"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
)

// replaceBody gives a function that Dafny saw with a placeholder its real body.
func replaceBody(node *ast.FuncDecl, function Function) {
	var params []ast.Expr
	for _, field := range node.Type.Params.List {
		for _, name := range field.Names {
			params = append(params, ast.NewIdent(name.Name))
		}
	}
	var body ast.Stmt
	name := &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(function.Name)}
	switch function.Role {
	case SortDefault:
		body = &ast.ReturnStmt{Results: []ast.Expr{runtimeCall("SortDefault", params...)}}
	case SortBy:
		body = &ast.ReturnStmt{Results: []ast.Expr{runtimeCall("SortBy", params...)}}
	case Extern:
		node.Type.Results.List[0].Names = []*ast.Ident{ast.NewIdent("_result")}
		arguments := append([]ast.Expr{&ast.UnaryExpr{Op: token.AND, X: ast.NewIdent("_result")}, name}, params...)
		node.Body = &ast.BlockStmt{List: []ast.Stmt{&ast.ExprStmt{X: runtimeCall("Extern", arguments...)}, &ast.ReturnStmt{}}}
		return
	case NoBody:
		body = &ast.ExprStmt{X: &ast.CallExpr{Fun: ast.NewIdent("panic"), Args: []ast.Expr{runtimeCall("NoBody", name)}}}
	default:
		return
	}
	node.Body = &ast.BlockStmt{List: []ast.Stmt{body}}
}

// renameHidingParams mends `func Create_A_(D Int) D { return D{D_A{D}} }`, in which a field or a parameter
// that is named like a type hides that type. Every type of Dafny's starts with a capital.
func renameHidingParams(function *ast.FuncDecl) {
	isCallable := map[string]bool{} // by the name of each such parameter
	for _, field := range function.Type.Params.List {
		for _, name := range field.Names {
			if name.IsExported() {
				_, isCallable[name.Name] = field.Type.(*ast.FuncType)
			}
		}
	}
	if len(isCallable) == 0 {
		return
	}
	astutil.Apply(function, func(at *astutil.Cursor) bool {
		_, isInField := at.Parent().(*ast.Field)
		_, isSignature := at.Node().(*ast.FuncType)
		if at.Name() == "Type" && (isInField || !isSignature) || at.Name() == "Sel" || at.Name() == "Recv" || at.Node() == function.Name {
			return false
		}
		if ident, isIdent := at.Node().(*ast.Ident); isIdent {
			callable, isParam := isCallable[ident.Name]
			if isConversion := at.Name() == "Fun" && !callable; isParam && !isConversion {
				ident.Name = "_given" + ident.Name
			}
		}
		return true
	}, nil)
}

// mendDestructor gives one name to the getter of a field that is spelled exactly like its datatype.
// Dafny declares Dtor_D and calls Dtor___D.
func mendDestructor(node ast.Node) bool {
	ident, ok := node.(*ast.Ident)
	if ok && strings.HasPrefix(ident.Name, "Dtor___") {
		ident.Name = "Dtor_" + strings.TrimPrefix(ident.Name, "Dtor___")
	}
	return true
}

func runtimeCall(name string, args ...ast.Expr) *ast.CallExpr {
	return &ast.CallExpr{Fun: &ast.SelectorExpr{X: ast.NewIdent("_dafny"), Sel: ast.NewIdent(name)}, Args: args}
}

// runtimeCallee returns the name of the runtime's function that a node calls, or "".
func runtimeCallee(node ast.Node) string {
	call, ok := node.(*ast.CallExpr)
	if ok {
		selector, ok := call.Fun.(*ast.SelectorExpr)
		if ok && isRuntime(typeName(selector.X)) {
			return selector.Sel.Name
		}
	}
	return ""
}
