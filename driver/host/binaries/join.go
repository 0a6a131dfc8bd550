package binaries

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"xcheck/driver/data/manifest"
)

// Linking takes far longer than compiling a target's small main package. So the programs of a
// source are joined into one executable, which runs the one that each job names. The harness stays
// as it is: an overlay shows the go command each program as a library, and adds a main package.

const joinedMain = `package main

import (
	"xcheck/driver/harness"

%s)

func main() {
	programs := map[string]func(){
%s	}
	for {
		programs[harness.NextFolder()]()
	}
}
`

// overlay maps the paths that the go command reads to their contents.
type overlay map[string][]byte

// joinedName is the folder of a source's joined program, and so the name of its executable.
func joinedName(source string) string { return source + ".joined" }

// join adds the joined program of a source.
func (o overlay) join(harness, source string, files []manifest.File) error {
	var folders []string
	for _, file := range files {
		if path.Base(file.Path) == "main.go" && path.Dir(file.Path) != "." {
			folders = append(folders, path.Dir(file.Path))
		}
	}
	for _, file := range files {
		if path.Ext(file.Path) != ".go" || !slices.Contains(folders, path.Dir(file.Path)) {
			continue
		}
		name := filepath.Join(harness, source, file.Path)
		library, err := asLibrary(name)
		if err != nil {
			return err
		}
		o[name] = library
	}
	var imports, entries strings.Builder
	for i, folder := range folders {
		fmt.Fprintf(&imports, "\tp%d %q\n", i, path.Join(manifest.Module, source, folder))
		fmt.Fprintf(&entries, "\t\t%q: p%d.Main,\n", folder, i)
	}
	o[filepath.Join(harness, source, joinedName(source), "main.go")] = fmt.Appendf(nil, joinedMain, &imports, &entries)
	return nil
}

// asLibrary returns a file of a main package with that package renamed, and its main function exported.
func asLibrary(name string) ([]byte, error) {
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, text, parser.SkipObjectResolution)
	if err != nil {
		return text, nil // the compiler says what is wrong
	}
	// The new names are as long as the old, so that positions in messages stay right.
	rename := func(identifier *ast.Ident, to string) { copy(text[positions.Position(identifier.Pos()).Offset:], to) }
	if file.Name.Name == "main" {
		rename(file.Name, "prog")
	}
	for _, declaration := range file.Decls {
		function, isFunction := declaration.(*ast.FuncDecl)
		if isFunction && function.Recv == nil && function.Name.Name == "main" {
			rename(function.Name, "Main")
		}
	}
	return text, nil
}

// write stores the overlay in a directory, and returns the file that `go build -overlay` takes.
func (o overlay) write(dir string) (string, error) {
	replace := map[string]string{}
	for name, content := range o {
		replace[name] = filepath.Join(dir, strconv.Itoa(len(replace))+".go")
		err := os.WriteFile(replace[name], content, 0o666)
		if err != nil {
			return "", err
		}
	}
	index, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		return "", err
	}
	name := filepath.Join(dir, "overlay.json")
	return name, os.WriteFile(name, index, 0o666)
}
