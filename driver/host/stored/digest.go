package stored

import (
	"fmt"
	"go/ast"
	"go/parser"
	gotoken "go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"xcheck/driver/data/manifest"
)

// Digests returns, by target, a hash of all that a folder says of that target: its entry in the
// manifest and the Go that it can run. A change to another function, or to lines, leaves it as it is.
// There are none for format 1, whose numbers run through the whole source.
func Digests(folder string, m *manifest.Manifest) (map[string]string, error) {
	if m.Format == 1 {
		return nil, nil
	}
	code := goCode{}
	programs := map[string]*ast.File{}
	for _, file := range m.Files {
		if path.Ext(file.Path) != ".go" {
			continue
		}
		text, err := os.ReadFile(filepath.Join(folder, file.Path))
		if err != nil {
			return nil, err
		}
		parsed, err := parser.ParseFile(gotoken.NewFileSet(), file.Path, text, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		if parsed.Name.Name == "main" {
			programs[path.Dir(file.Path)] = parsed
		} else {
			code.add(parsed, string(text))
		}
	}
	digests, names := map[string]string{}, typeNames(m.Types)
	for _, t := range m.Targets {
		program := programs[t.Folder]
		if program != nil {
			t.Line, t.Producers, t.Constructs = 0, nil, slices.Clone(t.Constructs)
			for i := range t.Constructs {
				t.Constructs[i].Line, t.Constructs[i].Detail = 0, ""
			}
			digests[t.Name] = shortHash(fmt.Sprint(m.Generator, withTypeNames(t, m.Types, names), withTypeNames(m.Helpers, m.Types, names), code.reachedFrom(program)))
		}
	}
	return digests, nil
}

// goCode holds top-level declarations by each name that makes them matter.
type goCode map[string][]*goDeclaration

type goDeclaration struct {
	text     string
	mentions []string
}

func (code goCode) add(file *ast.File, text string) {
	for _, decl := range file.Decls {
		d := &goDeclaration{text[decl.Pos()-file.FileStart : decl.End()-file.FileStart], mentions(decl)}
		var names []string
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			names = []string{decl.Name.Name}
			// The runtime calls the methods of a value, but Dafny's companions only hold functions.
			if decl.Recv != nil {
				names = append(names, slices.DeleteFunc(mentions(decl.Recv.List[0].Type), func(name string) bool { return strings.HasPrefix(name, "Companion") })...)
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					names = append(names, spec.Name.Name)
				case *ast.ValueSpec:
					for _, name := range spec.Names {
						names = append(names, name.Name)
					}
				}
			}
		}
		for _, name := range names {
			code[name] = append(code[name], d)
		}
	}
}

// mentions lists the names in some Go. A program's producers only propose inputs, and are left out.
func mentions(root ast.Node) (names []string) {
	ast.Inspect(root, func(node ast.Node) bool {
		name, ok := node.(*ast.Ident)
		if ok && name.Name != "_" {
			names = append(names, name.Name)
		}
		field, isField := node.(*ast.KeyValueExpr)
		return !isField || !slices.Equal(mentions(field.Key), []string{"Producers"})
	})
	return names
}

// reachedFrom joins the declarations that a program names, at any remove. Going by names alone can
// only take in too many.
func (code goCode) reachedFrom(program *ast.File) string {
	var text strings.Builder
	seen := map[*goDeclaration]bool{}
	for queue := mentions(program); len(queue) > 0; queue = queue[1:] {
		for _, d := range code[queue[0]] {
			if !seen[d] {
				seen[d], queue = true, append(queue, d.mentions...)
				text.WriteString(d.text)
			}
		}
	}
	return text.String()
}
