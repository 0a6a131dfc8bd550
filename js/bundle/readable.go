package bundle

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"xcheck/driver/data/jsvalue"
	"xcheck/js/tree"

	"github.com/evanw/esbuild/pkg/api"
)

// GetterOf names the export that Readable adds for a top-level name. It is a function that returns the thing.
func GetterOf(binding string) string { return "__xcheck_" + binding }

// Readable returns the code of a module for a proof to read. That is the file itself if it is JavaScript
// that needs no other file of the project, and no Bindings are asked for. Otherwise it is a bundle with a
// source map, in which installed packages are still imports.
//
// The bundle also exports all that its other files do. Code outside it can import those, and so call a setter
// that the module has no use for, or change a table.
func Readable(path string, o Options) ([]byte, error) {
	b, err := newBundler(path, o, leaveOut)
	if err != nil {
		return nil, err
	}
	for _, name := range o.Bindings {
		if jsvalue.CanBind(name) {
			b.appended += fmt.Sprintf("\n;export const %s = () => %s;", GetterOf(name), name)
		}
	}
	b.Packages = api.PackagesExternal
	b.addSourceMap()
	code, files, err := b.build()
	if err != nil {
		files, _ = b.sloppyGraph(err)
	}
	isScript := slices.Contains([]string{".js", ".mjs", ".cjs"}, filepath.Ext(path))
	if isScript && len(files.inProject()) == 1 && o.Bindings == nil && o.Edits[b.entry()] == nil {
		return readAsItIs(path)
	}
	if imported := files.importedBy(b.entry()); err == nil && imported != nil {
		code, err = b.buildWithExportsOf(imported)
	}
	if err != nil { // a run gives the details
		return nil, errors.New("code that cannot be bundled")
	}
	b.restoreWords(code)
	return code, nil
}

func readAsItIs(path string) ([]byte, error) {
	code, err := os.ReadFile(path)
	if err == nil && tree.MayMisread(code) {
		return nil, errors.New("syntax that two parsers do not read alike")
	}
	return code, err
}

// importedBy lists, sorted, the other ES modules that load before one does. A bundle puts them in one scope
// with it, and keeps any other file behind an object of all its exports.
func (g graph) importedBy(entry string) []string {
	reached := []string{entry}
	for i := 0; i < len(reached); i++ {
		for _, e := range g[reached[i]].Imports {
			isCode := scriptFile.MatchString(e.Path) || filepath.Ext(e.Path) == ".json"
			isInScope := e.Kind == "import-statement" && !e.External && isCode && g[e.Path].Format != "cjs"
			if isInScope && !slices.Contains(reached, e.Path) {
				reached = append(reached, e.Path)
			}
		}
	}
	return slices.Sorted(slices.Values(reached[1:]))
}

func (b *bundler) buildWithExportsOf(paths []string) ([]byte, error) {
	alone := api.Build(api.BuildOptions{
		EntryPoints: paths, AbsWorkingDir: b.AbsWorkingDir, Tsconfig: b.Tsconfig, Format: api.FormatESModule,
		Outdir: "/", EntryNames: "[dir]/[name]-[hash]", Metafile: true,
	})
	var listed struct {
		Outputs map[string]struct {
			EntryPoint string
			Exports    []string
		}
	}
	if err := json.Unmarshal([]byte(alone.Metafile), &listed); err != nil { // which is empty after any error
		return nil, err
	}
	for i, key := range slices.Sorted(maps.Keys(listed.Outputs)) {
		file := listed.Outputs[key]
		for _, name := range file.Exports {
			alias, from := fmt.Sprint("__xcheck ", i, " ", name), filepath.Join(b.AbsWorkingDir, file.EntryPoint)
			b.appended += fmt.Sprintf("\n;export { %s as %s } from %s;", quote(name), quote(alias), quote(from))
		}
	}
	code, _, err := b.build()
	return code, err
}
