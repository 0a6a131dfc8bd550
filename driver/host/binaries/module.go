package binaries

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"xcheck/driver"
	"xcheck/driver/data/manifest"
	"xcheck/driver/host/cache"
	"xcheck/js"
	"xcheck/numeric"
	"xcheck/templates/harness"
)

const module = "xcheck"

// facades are the packages that generated code may import, below module.
var facades = []string{"driver/harness", "driver/rt"}

var embedded = map[string]fs.FS{"driver": driver.Source, "js": js.Source, "numeric": numeric.Source}

// library is the part of xcheck that a target's binary links, as a Go module.
type library struct {
	files map[string][]byte
	key   string
}

var linked = sync.OnceValues(func() (library, error) {
	files := map[string][]byte{"go.mod": []byte(modFile(module))}
	seen := map[string]bool{}
	for queue := slices.Clone(facades); len(queue) > 0; queue = queue[1:] {
		if seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		imports, err := addPackage(files, queue[0])
		if err != nil {
			return library{}, err
		}
		queue = append(queue, imports...)
	}
	parts := []string{harness.Sums}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		parts = append(parts, name, string(files[name]))
	}
	return library{files, cache.Key(parts...)}, nil
})

// LibraryKey is a hash of the part of xcheck that runs a search.
func LibraryKey() (string, error) {
	lib, err := linked()
	return lib.key, err
}

// addPackage copies the source of a package into files, and returns those of xcheck that it imports.
func addPackage(files map[string][]byte, dir string) (imports []string, err error) {
	top, rest, _ := strings.Cut(dir, "/")
	source, ok := embedded[top]
	if !ok {
		return nil, fmt.Errorf("a harness imports %s, whose source is not embedded", dir)
	}
	entries, err := fs.ReadDir(source, path.Clean(rest))
	if err != nil {
		return nil, fmt.Errorf("a harness imports %s, whose source is not embedded", dir)
	}
	for _, entry := range entries {
		name := entry.Name()
		if path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || name == "embed.go" {
			continue
		}
		content, err := fs.ReadFile(source, path.Join(rest, name))
		if err != nil {
			return nil, err
		}
		files[path.Join(dir, name)] = content
		file, err := parser.ParseFile(token.NewFileSet(), name, content, parser.ImportsOnly)
		if err != nil {
			return nil, err
		}
		for _, spec := range file.Imports {
			own, ok := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module+"/")
			if ok {
				imports = append(imports, own)
			}
		}
	}
	return imports, nil
}

func modFile(name string) string {
	return fmt.Sprintf("module %s\n\n%s", name, harness.Requirements)
}

// unpack writes the library into the cache, and returns the modfile that builds a harness with it.
func (l library) unpack() (string, error) {
	dir, err := cache.Unpack("library", l.files, 0o666)
	if err != nil {
		return "", err
	}
	mod := modFile(manifest.Module) + fmt.Sprintf("\nrequire %s v0.0.0\n\nreplace %[1]s => %s\n", module, strconv.Quote(dir))
	dir, err = cache.Unpack("modfiles", map[string][]byte{"build.mod": []byte(mod), "build.sum": []byte(harness.Sums)}, 0o666)
	return path.Join(dir, "build.mod"), err
}
