package bundle

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// graph holds the files of a bundle by absolute path.
type graph map[string]input

// input is what esbuild's metafile says of a file.
type input struct {
	Format  string // "esm", "cjs", or "" for what neither imports nor exports
	Imports []edge
}

type edge struct {
	Path     string // that of a file is absolute, and any other is no key of the graph
	Kind     string
	External bool
}

func readGraph(metafile, workingDir string) (graph, error) {
	var meta struct{ Inputs map[string]input }
	err := json.Unmarshal([]byte(metafile), &meta)
	files := graph{}
	for name, file := range meta.Inputs {
		for i, imported := range file.Imports {
			file.Imports[i].Path = filepath.Join(workingDir, imported.Path)
		}
		if text, isText := strings.CutPrefix(name, textNamespace+":"); isText {
			if _, isModuleToo := files[text]; !isModuleToo {
				files[text] = input{}
			}
		} else if !strings.HasPrefix(name, namespacePrefix) && !strings.HasPrefix(name, "<") {
			files[filepath.Join(workingDir, name)] = file
		}
	}
	return files, err
}

func installed(path string) bool { return strings.Contains(path, "/node_modules/") }

func (g graph) inProject() []string { return slices.DeleteFunc(slices.Sorted(maps.Keys(g)), installed) }

// inPackages has the archive in place of a file that Yarn keeps in one.
func (g graph) inPackages() (paths []string) {
	for path := range g {
		if installed(path) {
			onDisk, _ := archiveOf(path)
			paths = append(paths, onDisk)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// commonJS lists, sorted, the CommonJS files that lead only to others of their kind and to JSON. One that
// requires TypeScript or a stylesheet is written for a bundler, and Node could not load it.
func (g graph) commonJS() []string {
	loadable := map[string]bool{}
	for path, file := range g {
		ending := filepath.Ext(path)
		loadable[path] = ending == ".json" || (ending == ".js" || ending == ".cjs") && file.Format != "esm"
	}
	needsBundler := func(e edge) bool {
		return e.Kind == "import-statement" && !e.External || e.Kind == "require-call" && !e.External && !loadable[e.Path]
	}
	for changed := true; changed; {
		changed = false
		for path, file := range g {
			if loadable[path] && slices.ContainsFunc(file.Imports, needsBundler) {
				loadable[path], changed = false, true
			}
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(g)), func(path string) bool {
		return !loadable[path] || filepath.Ext(path) == ".json"
	})
}
