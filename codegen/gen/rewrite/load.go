package rewrite

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strings"

	"xcheck/codegen/gen/names"
)

const companionPrefix = "CompanionStruct_"

// program is the translated code, of which a package is parsed when it is first reached.
type program struct {
	Input
	packages map[string]*goPackage // by Dafny's folder; "" is the root
	selected map[string]bool       // the method names that kept code selects
	pending  []*declaration
}

// goPackage is one Dafny module.
type goPackage struct {
	folder       string
	positions    *token.FileSet
	imports      map[string]string // paths by local name
	ordered      []*declaration
	declarations map[string]*declaration // by name, or by Receiver.name
	variants     map[string]bool         // the structs of the constructors of datatypes
	members      map[string]bool         // the names of the methods of types other than companions
}

// declaration is one top-level type, variable, function or method.
type declaration struct {
	pkg            *goPackage
	node           ast.Decl
	receiver, name string
	key            string // names.Key, for a function that was written in Dafny
	kept           bool
	uses           []*declaration
	selects        []string
}

func (p *program) load(folder string) (*goPackage, error) {
	if p.packages[folder] != nil {
		return p.packages[folder], nil
	}
	pkg := &goPackage{
		folder: folder, positions: token.NewFileSet(),
		imports: map[string]string{}, declarations: map[string]*declaration{},
		variants: map[string]bool{}, members: map[string]bool{},
	}
	for _, name := range slices.Sorted(maps.Keys(p.Files)) {
		if path.Dir(name) != path.Clean(folder) || path.Ext(name) != ".go" {
			continue
		}
		file, err := parser.ParseFile(pkg.positions, name, p.Files[name], parser.SkipObjectResolution)
		if err != nil {
			return nil, fmt.Errorf("the Go that Dafny wrote is malformed: %w", err)
		}
		ast.Inspect(file, mendDestructor)
		for _, spec := range file.Imports {
			if spec.Name != nil {
				pkg.imports[spec.Name.Name] = strings.Trim(spec.Path.Value, `"`)
			}
		}
		for _, node := range file.Decls {
			p.declare(pkg, node)
		}
	}
	p.packages[folder] = pkg
	return pkg, nil
}

func (p *program) declare(pkg *goPackage, node ast.Decl) {
	d := &declaration{pkg: pkg, node: node}
	switch node := node.(type) {
	case *ast.GenDecl:
		for _, spec := range node.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				d.name = spec.Name.Name
			case *ast.ValueSpec:
				d.name = spec.Names[0].Name
			}
		}
	case *ast.FuncDecl:
		d.name = node.Name.Name
		if node.Recv != nil {
			d.receiver = typeName(node.Recv.List[0].Type)
		}
		if !d.isPlumbing() {
			owner := strings.TrimPrefix(d.receiver, companionPrefix)
			if owner == "Default___" {
				owner = ""
			}
			d.key = names.Key(pkg.folder, owner, d.name)
			replaceBody(node, p.Functions[d.key])
		}
		renameHidingParams(node)
	}
	if d.name == "" || d.name == "_" {
		return
	}
	pkg.ordered = append(pkg.ordered, d)
	pkg.noteMembersAndVariants(d)
	if d.receiver == "" {
		pkg.declarations[d.name] = d
	} else {
		pkg.declarations[d.receiver+"."+d.name] = d
	}
}

// isPlumbing reports whether Dafny made the function up. A name that the user wrote has its
// underscores doubled, its first letter raised, and an underscore added where it is reserved.
func (d *declaration) isPlumbing() bool {
	if d.receiver == "" || strings.HasPrefix(d.receiver, "type_") || !ast.IsExported(d.name) {
		return true
	}
	if d.receiver == companionPrefix+"Default___" {
		return false
	}
	for _, prefix := range []string{"Create_", "Is_", "Dtor_", "Get_", "ParentTraits_", "CastTo_"} {
		rest, found := strings.CutPrefix(d.name, prefix)
		if found && !strings.HasPrefix(rest, "_") {
			return true
		}
	}
	return slices.Contains([]string{"Default", "Equals", "EqualsGeneric", "String", "AllSingletonConstructors"}, d.name)
}

func typeName(expr ast.Expr) string {
	if star, ok := expr.(*ast.StarExpr); ok {
		expr = star.X
	}
	ident, ok := expr.(*ast.Ident)
	if ok {
		return ident.Name
	}
	return ""
}

func (pkg *goPackage) kept() []*declaration {
	return slices.DeleteFunc(slices.Clone(pkg.ordered), func(d *declaration) bool { return !d.kept })
}

// isRuntime reports whether a local import name stands for a package of Dafny's runtime.
func isRuntime(name string) bool { return name == "_dafny" || name == "m__System" }
