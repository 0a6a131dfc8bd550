// Dafny's Go allocates twice for each value of a datatype, and once for each number or collection that
// goes into a collection. These changes let the runtime's pools provide that memory:
//
//	type D struct{ Data_D_ }   becomes   type D struct{ data *Data_D_ }, which fits in an interface
//	return _this.Data_D_       becomes   return Held(_this.data)
//	D{D_A{x}}                  becomes   D{poolOfData.New(poolOfA.New(D_A{x}))}
//	d.Get_().(D_A)             becomes   d.Get_().(*D_A)
//	SeqOf(x)                   becomes   SeqOf(Box(x))

package rewrite

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
)

// dataField is the one field of a datatype's struct.
const dataField = "data"

// All the arguments of these functions of the runtime, and of these methods of its sets and maps, go
// into interfaces. Its sequences have methods of the same names on a companion, where only the last does.
var (
	itemFunctions = []string{"SeqOf", "SetOf", "MultiSetOf", "TupleOf", "AreEqual"}
	itemMethods   = []string{"Contains", "Get", "Update", "UpdateUnsafe", "Add"}
)

func dataInterface(datatype string) string { return "Data_" + datatype + "_" }

// usePools changes one node of the declaration at hand, after those below it.
func (t *tidier) usePools(cursor *astutil.Cursor) bool {
	switch node := cursor.Node().(type) {
	case *ast.TypeSpec:
		fields, isStruct := node.Type.(*ast.StructType)
		if isStruct && len(fields.Fields.List) == 1 && typeName(fields.Fields.List[0].Type) == dataInterface(node.Name.Name) {
			field := fields.Fields.List[0]
			field.Names, field.Type = []*ast.Ident{ast.NewIdent(dataField)}, &ast.StarExpr{X: field.Type}
		}
	case *ast.SelectorExpr:
		if typeName(node.X) == "_this" && node.Sel.Name == dataInterface(t.declaration.receiver) && t.declaration.name == "Get_" {
			cursor.Replace(runtimeCall("Held", &ast.SelectorExpr{X: node.X, Sel: ast.NewIdent(dataField)}))
		}
	case *ast.CompositeLit:
		t.poolVariant(node)
	case *ast.TypeAssertExpr:
		node.Type = t.pointerIfVariant(node.Type)
	case *ast.CaseClause:
		for i, listed := range node.List {
			node.List[i] = t.pointerIfVariant(listed)
		}
	case *ast.CallExpr:
		items := t.itemArguments(node)
		for i, item := range items {
			items[i] = runtimeCall("Box", item)
		}
	}
	return true
}

// poolVariant changes the literal with which a constructor makes a value.
func (t *tidier) poolVariant(made *ast.CompositeLit) {
	if len(made.Elts) != 1 {
		return
	}
	variant, isLiteral := made.Elts[0].(*ast.CompositeLit)
	if !isLiteral || !t.isVariant(variant.Type) {
		return
	}
	fromPool := func(of string, v ast.Expr) ast.Expr {
		pool := t.variable("pool", fmt.Sprintf("rt.Pool[%s]{}", of))
		return &ast.CallExpr{Fun: &ast.SelectorExpr{X: pool, Sel: ast.NewIdent("New")}, Args: []ast.Expr{v}}
	}
	made.Elts[0] = fromPool(dataInterface(typeName(made.Type)), fromPool(typeName(variant.Type), variant))
}

func (t *tidier) pointerIfVariant(expr ast.Expr) ast.Expr {
	if t.isVariant(expr) {
		return &ast.StarExpr{X: expr}
	}
	return expr
}

// isVariant reports whether an expression names the struct of a constructor. Dafny already points to
// those of a codatatype, so they are never named alone.
func (t *tidier) isVariant(expr ast.Expr) bool {
	switch expr := expr.(type) {
	case *ast.Ident:
		return t.pkg.variants[expr.Name]
	case *ast.SelectorExpr:
		pkg := t.packages[strings.TrimPrefix(t.pkg.imports[typeName(expr.X)], t.Module+"/")]
		return pkg != nil && pkg.folder != "" && pkg.variants[expr.Sel.Name]
	}
	return false
}

// itemArguments returns those arguments of a call that the runtime takes as interfaces.
func (t *tidier) itemArguments(call *ast.CallExpr) []ast.Expr {
	callee, isSelected := call.Fun.(*ast.SelectorExpr)
	switch {
	case !isSelected || call.Ellipsis.IsValid():
		return nil
	case slices.Contains(itemFunctions, runtimeCallee(call)):
		return call.Args
	case !slices.Contains(itemMethods, callee.Sel.Name):
		return nil
	}
	receiver := ast.Unparen(callee.X)
	qualified, isQualified := receiver.(*ast.SelectorExpr)
	if isQualified {
		receiver = qualified.Sel
	}
	switch name := typeName(receiver); {
	case isQualified && isRuntime(typeName(qualified.X)) && name == "Companion_Sequence_":
		return call.Args[len(call.Args)-1:]
	case strings.HasPrefix(name, "Companion_") || t.hasMember(callee.Sel.Name):
		return nil
	}
	return call.Args
}

// hasMember reports whether some type of the program has a method of this name, whose calls cannot be
// told from those of the runtime's.
func (p *program) hasMember(name string) bool {
	for _, pkg := range p.packages {
		if pkg.members[name] {
			return true
		}
	}
	return false
}

// noteMembersAndVariants records the methods that a declaration gives a type other than a companion, and
// whether that type is the struct of a constructor.
func (pkg *goPackage) noteMembersAndVariants(d *declaration) {
	if d.receiver != "" && !strings.HasPrefix(d.receiver, companionPrefix) {
		pkg.members[d.name] = true
		// Only the mark of a constructor's struct has such a name, since Dafny capitalises the user's.
		if strings.HasPrefix(d.name, "is") {
			pkg.variants[d.receiver] = true
		}
	}
	ast.Inspect(d.node, func(node ast.Node) bool {
		trait, isInterface := node.(*ast.InterfaceType)
		if isInterface {
			for _, method := range trait.Methods.List {
				for _, name := range method.Names {
					pkg.members[name.Name] = true
				}
			}
		}
		_, isFunction := node.(*ast.FuncDecl)
		return !isFunction
	})
}
