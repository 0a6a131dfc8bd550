package rewrite

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/format"
	"go/printer"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"xcheck/codegen/gen/names"
)

// literalMakers are the runtime's functions that parse or allocate a constant on every call.
var literalMakers = []string{"UnicodeSeqOfUtf8Bytes", "SeqOfString", "IntOfString", "RealOfString"}

func (pkg *goPackage) fileName() string {
	if pkg.folder == "" {
		return "model.go"
	}
	return path.Join(names.ModuleFolder(pkg.folder), "model.go")
}

// importPath returns where the rewritten code finds a package that Dafny's code imports.
func (p *program) importPath(pkg *goPackage, alias string) string {
	if isRuntime(alias) {
		return Runtime
	}
	folder, ok := strings.CutPrefix(pkg.imports[alias], p.Module+"/")
	if ok {
		return path.Join(p.Path, names.ModuleFolder(folder))
	}
	return pkg.imports[alias]
}

// print writes a package. The variables that a declaration needs stand just above it and are named
// after it, so that a change to one declaration shows in no other.
func (p *program) print(pkg *goPackage, probeCounts map[string]int) ([]byte, error) {
	t := &tidier{program: p, pkg: pkg, imported: map[string]string{}}
	var code bytes.Buffer
	declared := map[string]int{} // several declarations may have one name
	for _, d := range pkg.kept() {
		name := cmp.Or(p.Functions[d.key].Name, d.key)
		t.declaration, t.owner, t.variables = d, fmt.Sprint(name, " ", declared[name]), nil
		if name == "" {
			t.owner = d.receiver + "." + d.name
		}
		tidied := astutil.Apply(astutil.Apply(d.node, nil, t.usePools), t.hoist, t.tidy)
		if probeCounts[name] > 0 && declared[name] == 0 {
			fmt.Fprintf(&code, "var %s = rt.Probes(%q, %d)\n\n", probesVariable(name), name, probeCounts[name])
			t.imported["rt"] = Runtime
		}
		declared[name]++
		fmt.Fprintf(&code, "// %s\n", strings.TrimPrefix(d.receiver+"."+d.name, ".")) // a line that no edit changes lets Git merge
		for _, v := range t.variables {
			fmt.Fprintf(&code, "var %s = %s\n", v.name, v.initial)
		}
		// Without positions, the printer lays out Dafny's statements and the probes alike.
		err := printer.Fprint(&code, token.NewFileSet(), tidied)
		if err != nil {
			return nil, err
		}
		code.WriteString("\n\n")
	}

	var file bytes.Buffer
	fmt.Fprintf(&file, "// %s\n\npackage model\n\n", p.Header)
	if len(t.imported) > 0 {
		file.WriteString("import (\n")
		for _, alias := range slices.Sorted(maps.Keys(t.imported)) {
			fmt.Fprintf(&file, "%s %q\n", alias, t.imported[alias])
		}
		file.WriteString(")\n\n")
	}
	return format.Source(append(file.Bytes(), code.Bytes()...))
}

// tidier makes the last changes to one package, and collects its imports and variables.
type tidier struct {
	*program
	pkg      *goPackage
	imported map[string]string

	declaration *declaration // the one at hand
	owner       string       // a name that only it has
	variables   []variable   // that it needs
}

type variable struct{ name, initial string }

// variable returns a package variable of the declaration at hand, given the code of its initial value.
func (t *tidier) variable(kind, initial string) *ast.Ident {
	at := slices.IndexFunc(t.variables, func(v variable) bool { return v.initial == initial })
	if at < 0 {
		at = len(t.variables)
		t.variables = append(t.variables, variable{fmt.Sprintf("_%s%s_%d", kind, suffixFor(t.owner), at+1), initial})
	}
	t.imported["rt"] = Runtime
	return ast.NewIdent(t.variables[at].name)
}

func (t *tidier) hoist(cursor *astutil.Cursor) bool {
	maker := runtimeCallee(cursor.Node())
	if !slices.Contains(literalMakers, maker) {
		return true
	}
	argument, ok := cursor.Node().(*ast.CallExpr).Args[0].(*ast.BasicLit)
	if !ok {
		return true
	}
	cursor.Replace(t.variable("literal", fmt.Sprintf("rt.%s(%s)", maker, argument.Value)))
	return false
}

func (t *tidier) tidy(cursor *astutil.Cursor) bool {
	switch node := cursor.Node().(type) {
	case *ast.SelectorExpr:
		alias, ok := node.X.(*ast.Ident)
		if ok {
			switch imported := t.importPath(t.pkg, alias.Name); {
			case imported == Runtime:
				alias.Name = "rt"
				fallthrough
			case strings.HasPrefix(imported, t.Path+"/"):
				t.imported[alias.Name] = imported
			}
		}
	case *ast.BlockStmt:
		// Dafny ends a method with a return even after one.
		last := len(node.List) - 1
		if last > 0 && isReturn(node.List[last]) && isReturn(node.List[last-1]) {
			node.List = node.List[:last]
		}
	case *ast.InterfaceType:
		if len(node.Methods.List) == 0 {
			cursor.Replace(ast.NewIdent("any"))
		}
	case *ast.ParenExpr:
		// The printer puts back the parentheses that precedence needs.
		switch node.X.(type) {
		case *ast.Ident, *ast.BasicLit, *ast.CallExpr, *ast.SelectorExpr, *ast.TypeAssertExpr, *ast.ParenExpr, *ast.BinaryExpr:
			_, isOperandOfStar := cursor.Parent().(*ast.StarExpr)
			if !isOperandOfStar {
				cursor.Replace(node.X)
			}
		}
	}
	return true
}

func isReturn(statement ast.Stmt) bool {
	_, ok := statement.(*ast.ReturnStmt)
	return ok
}

// Type is a Go type in a wrapper's signature.
type Type struct {
	Path, Name string // a named type; Path is empty for one of Go's own
	Pointer    bool

	Func            bool
	Params, Results []Type
}

func (p *program) types(pkg *goPackage, fields *ast.FieldList) []Type {
	if fields == nil {
		return nil
	}
	var list []Type
	for _, field := range fields.List {
		for range max(1, len(field.Names)) {
			list = append(list, p.typeOf(pkg, field.Type))
		}
	}
	return list
}

func (p *program) typeOf(pkg *goPackage, expr ast.Expr) Type {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		if types.Universe.Lookup(expr.Name) != nil {
			return Type{Name: expr.Name}
		}
		return Type{Path: p.Path, Name: expr.Name}
	case *ast.SelectorExpr:
		return Type{Path: p.importPath(pkg, typeName(expr.X)), Name: expr.Sel.Name}
	case *ast.StarExpr:
		pointed := p.typeOf(pkg, expr.X)
		pointed.Pointer = true
		return pointed
	case *ast.FuncType:
		return Type{Func: true, Params: p.types(pkg, expr.Params), Results: p.types(pkg, expr.Results)}
	}
	return Type{Name: "any"}
}
