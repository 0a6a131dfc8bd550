package driver

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "add the new names of rt and harness to testdata/names.txt")

// sources parses the files, but for tests, that some patterns match.
func sources(t *testing.T, patterns ...string) map[string]*ast.File {
	t.Helper()
	files := map[string]*ast.File{}
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(pattern)
		for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
			if err != nil {
				t.Fatal(err)
			}
			files[path] = file
		}
	}
	if len(files) == 0 {
		t.Fatalf("nothing matches %q", patterns)
	}
	return files
}

func TestDataFlowsOneWayThroughTheEngine(t *testing.T) {
	stages := []string{"search", "execute", "check", "campaign", "triage", "explain", "lane"}
	for i, stage := range stages {
		used := dependencies(t, "xcheck/driver/engine/"+stage)
		for _, later := range stages[i+1:] {
			if slices.Contains(used, "xcheck/driver/engine/"+later) {
				t.Errorf("%s depends on %s", stage, later)
			}
		}
	}
	if slices.Contains(dependencies(t, "xcheck/driver/engine/policy"), "xcheck/js/node") {
		t.Error("policy can start a process")
	}
	if slices.Contains(dependencies(t, "xcheck/driver/engine/execute"), "xcheck/driver/engine/policy") {
		t.Error("the transport knows of the gate")
	}
}

func TestOnlyThePolicyReadsTheGate(t *testing.T) {
	for path, file := range sources(t, "engine/*/*.go", "harness/*.go") {
		ast.Inspect(file, func(node ast.Node) bool {
			selector, _ := node.(*ast.SelectorExpr)
			if selector == nil || filepath.Dir(path) == "engine/policy" {
				return true
			}
			holder, _ := selector.X.(*ast.Ident)
			isOfFact := holder != nil && holder.Name == "fact"
			name := selector.Sel.Name
			if slices.Contains([]string{"FailOn", "Strict", "Accepted", "AcceptedWitnesses"}, name) && !isOfFact {
				t.Errorf("%s reads %s", path, name)
			}
			return true
		})
	}
}

func TestNoTypeOfAStageHasManyMethods(t *testing.T) {
	const most = 25
	var patterns []string
	for _, stage := range strings.Fields("budget campaign check execute explain lane mutants policy subject triage") {
		patterns = append(patterns, "engine/"+stage+"/*.go")
	}
	methods := map[string]int{}
	for _, file := range sources(t, patterns...) {
		for _, declaration := range file.Decls {
			if method, ok := declaration.(*ast.FuncDecl); ok && method.Recv != nil {
				receiver := strings.TrimPrefix(types.ExprString(method.Recv.List[0].Type), "*")
				methods[file.Name.Name+"."+receiver]++
			}
		}
	}
	for name, count := range methods {
		if count > most {
			t.Errorf("%s has %d methods", name, count)
		}
	}
}

// exportedNames lists the top-level names of a file, with the fields and methods of its types.
func exportedNames(file *ast.File) (names []string) {
	add := func(owner string, name *ast.Ident) {
		if name.IsExported() {
			names = append(names, fmt.Sprint(file.Name, ".", owner, name))
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			owner := ""
			if node.Recv != nil {
				ast.Inspect(node.Recv.List[0].Type, func(part ast.Node) bool {
					if name, ok := part.(*ast.Ident); ok && owner == "" {
						owner = name.Name + "."
					}
					return true
				})
			}
			add(owner, node.Name)
			return false
		case *ast.ValueSpec:
			for _, name := range node.Names {
				add("", name)
			}
			return false
		case *ast.TypeSpec:
			add("", node.Name)
			if fields, ok := node.Type.(*ast.StructType); ok && node.Name.IsExported() {
				for _, field := range fields.Fields.List {
					for _, name := range field.Names {
						add(node.Name.Name+".", name)
					}
				}
			}
		}
		return true
	})
	return names
}

// Checked-in harnesses are compiled against these names, so none may go. The types of harness are those
// of engine/model/program.go.
func TestTheNamesThatHarnessesUseArePinned(t *testing.T) {
	const list = "testdata/names.txt"
	text, err := os.ReadFile(list)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, file := range sources(t, "rt/*.go", "harness/*.go", "engine/model/program.go") {
		names = append(names, exportedNames(file)...)
	}
	pinned := strings.Fields(string(text))
	for _, name := range pinned {
		if !slices.Contains(names, name) {
			t.Errorf("%s is gone, and a checked-in harness may use it", name)
		}
	}
	added := slices.DeleteFunc(names, func(name string) bool { return slices.Contains(pinned, name) })
	if *update {
		err = os.WriteFile(list, []byte(strings.Join(slices.Sorted(slices.Values(append(pinned, added...))), "\n")+"\n"), 0o666)
	} else if len(added) > 0 {
		err = fmt.Errorf("%v are new: pin them with `go test ./driver -run Pinned -update`", added)
	}
	if err != nil {
		t.Error(err)
	}
}
