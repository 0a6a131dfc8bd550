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
	"regexp"
	"slices"
	"strconv"
	"strings"

	"xcheck/driver/data/manifest"
)

// Linking takes far longer than compiling a target's small main package, and starting a process longer
// than most searches. So the programs of several sources are joined into one executable, which runs
// the one that each job names. The harness stays as it is: an overlay shows the go command each program
// as a library, and adds a main package.

const joinedMain = `package main

import (
	"xcheck/driver/harness"
%s)

func main() {
	harness.ServeJoined(map[string]harness.Joined{
%s	})
}
`

// joinedFolder holds the main package. No source's folder has a dot in its name.
const joinedFolder = "xcheck.joined"

// reservesProbes matches the line with which a model numbers the probes of a function.
var reservesProbes = regexp.MustCompile(`(?m)^var \w+ = rt\.Probes\(`)

// overlay maps the paths that the go command reads to their contents.
type overlay map[string][]byte

// join returns the overlay that makes one executable of some sources.
func join(harness string, sources []*Binary) (overlay, error) {
	o, count := overlay{}, 0
	var imports, entries strings.Builder
	for _, b := range sources {
		folders := programFolders(b.Files)
		err := o.adapt(harness, b, folders)
		if err != nil {
			return nil, err
		}
		for _, folder := range folders {
			fmt.Fprintf(&imports, "\tp%d %q\n", count, path.Join(manifest.Module, b.Source, folder))
			fmt.Fprintf(&entries, "\t\t%q: {%q, p%d.Main},\n", folder, b.Source, count)
			count++
		}
	}
	o[filepath.Join(harness, joinedFolder, "main.go")] = fmt.Appendf(nil, joinedMain, &imports, &entries)
	return o, nil
}

func programFolders(files []manifest.File) (folders []string) {
	for _, file := range files {
		if path.Base(file.Path) == "main.go" && path.Dir(file.Path) != "." {
			folders = append(folders, path.Dir(file.Path))
		}
	}
	return folders
}

// adapt makes libraries of a source's programs, and keeps its probes apart from those of other sources.
func (o overlay) adapt(harness string, b *Binary, programs []string) error {
	for _, file := range b.Files {
		if path.Ext(file.Path) != ".go" {
			continue
		}
		name := filepath.Join(harness, b.Source, file.Path)
		text, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if slices.Contains(programs, path.Dir(file.Path)) {
			text = asLibrary(name, text)
		}
		o[name] = reservesProbes.ReplaceAllFunc(text, func(start []byte) []byte {
			return fmt.Appendf(nil, "%sOf(%q, ", start[:len(start)-len("(")], b.Source)
		})
	}
	return nil
}

// asLibrary returns a file of a main package with that package renamed, and its main function exported.
func asLibrary(name string, text []byte) []byte {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, text, parser.SkipObjectResolution)
	if err != nil {
		return text // the compiler says what is wrong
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
	return text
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
