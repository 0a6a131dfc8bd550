package typescript

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// Project is a source with the project files that shape it. Installed packages are left out.
// Paths are absolute, and keep symbolic links as TypeScript does.
type Project struct {
	Path   string
	Source *File
	// Inputs lists the source, all that it imports (types too) and its tsconfig chain, sorted.
	Inputs []string

	files    map[string]*File
	order    []string                     // nearest to the source first
	resolved map[string]map[string]string // by importer and specifier
}

// Open reads a source and follows its imports.
func Open(source string) (*Project, error) {
	path, err := filepath.Abs(source)
	if err != nil {
		return nil, err
	}
	file, err := Read(path)
	if err != nil {
		return nil, err
	}
	p := &Project{
		Path: path, Source: file, order: []string{path},
		files: map[string]*File{path: file}, resolved: map[string]map[string]string{},
	}
	// esbuild lends its resolver only to the plugins of a running build.
	result := api.Build(api.BuildOptions{
		Stdin:             &api.StdinOptions{},
		Bundle:            true,
		Platform:          api.PlatformNode,
		PreserveSymlinks:  true,
		ResolveExtensions: []string{".ts", ".tsx", ".d.ts", ".mts", ".js", ".jsx", ".mjs", ".json"},
		Plugins: []api.Plugin{{Name: "imports", Setup: func(build api.PluginBuild) {
			build.OnStart(func() (api.OnStartResult, error) { return api.OnStartResult{}, p.follow(build) })
		}}},
	})
	if len(result.Errors) > 0 {
		return nil, fmt.Errorf("following the imports of %s: %s", source, result.Errors[0].Text)
	}
	p.Inputs = slices.Concat(p.order, configChain(path))
	slices.Sort(p.Inputs)
	p.Inputs = slices.Compact(p.Inputs)
	return p, nil
}

func (p *Project) follow(build api.PluginBuild) error {
	for i := 0; i < len(p.order); i++ {
		importer := p.order[i]
		p.resolved[importer] = map[string]string{}
		for _, specifier := range p.files[importer].Specifiers {
			path := resolve(build, importer, specifier)
			if path == "" {
				continue
			}
			p.resolved[importer][specifier] = path
			if p.files[path] != nil {
				continue
			}
			file, err := Read(path)
			if err != nil {
				return err
			}
			p.files[path], p.order = file, append(p.order, path)
		}
	}
	return nil
}

// resolve returns the project file that a specifier names, or "".
func resolve(build api.PluginBuild, importer, specifier string) string {
	// TypeScript reads "./a.js" as a.ts or a.d.ts even where a.js exists.
	for _, spelling := range []string{strings.TrimSuffix(specifier, ".js"), specifier} {
		found := build.Resolve(spelling, api.ResolveOptions{
			Importer: importer, ResolveDir: filepath.Dir(importer), Kind: api.ResolveJSImportStatement,
		})
		installed := strings.Count(found.Path, "/node_modules/") > strings.Count(importer, "/node_modules/")
		if len(found.Errors) == 0 && !found.External && found.Namespace == "file" && !installed {
			return found.Path
		}
	}
	return ""
}

// configChain lists the nearest tsconfig.json above a source and the project files that it extends.
func configChain(source string) []string {
	var chain []string
	var add func(path string) bool
	add = func(path string) bool {
		content, err := os.ReadFile(path)
		if err != nil || slices.Contains(chain, path) {
			return err == nil
		}
		chain = append(chain, path)
		for _, base := range extended(string(content)) {
			if strings.HasPrefix(base, ".") {
				base = filepath.Join(filepath.Dir(path), base)
			}
			if filepath.IsAbs(base) && !add(base) {
				add(base + ".json")
			}
		}
		return true
	}
	for dir := filepath.Dir(source); !add(filepath.Join(dir, "tsconfig.json")) && dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
	}
	return chain
}

// extended lists the "extends" of a tsconfig, which is JSON with comments.
func extended(config string) []string {
	c := newCursor(config, Scan(config))
	inside := c.enter()
	inside.skipPast(`"extends"`)
	if !inside.take(":") {
		return nil
	}
	if !inside.is("[") {
		return []string{inside.next().Value()}
	}
	var bases []string
	for list := inside.enter(); !list.done(); list.skipPast(",") {
		bases = append(bases, list.next().Value())
	}
	return bases
}

// Origin follows a name of the source, such as "clamp" or "util.clamp", through imports and
// re-exports to the project file that declares it, and returns its name there.
func (p *Project) Origin(name string) (path, declared string, ok bool) {
	return p.local(p.Path, name, map[[2]string]bool{})
}

func (p *Project) local(path, name string, seen map[[2]string]bool) (string, string, bool) {
	file := p.files[path]
	head, member, _ := strings.Cut(name, ".")
	if imported, ok := file.Imports[head]; ok {
		return p.imported(path, imported, member, seen)
	}
	return path, name, file.Values[head] || file.Types[head] != nil
}

func (p *Project) imported(importer string, from Import, member string, seen map[[2]string]bool) (string, string, bool) {
	if from.Name == "*" {
		from.Name, member, _ = strings.Cut(member, ".")
	}
	path := p.resolved[importer][from.Specifier]
	if path == "" || seen[[2]string{path, from.Name}] {
		return "", "", false
	}
	seen[[2]string{path, from.Name}] = true
	for _, e := range p.files[path].exports {
		switch {
		case e.as != from.Name:
		case e.Specifier != "":
			return p.imported(path, e.Import, member, seen)
		default:
			return p.local(path, strings.TrimSuffix(e.Name+"."+member, "."), seen)
		}
	}
	for _, specifier := range p.files[path].reexports {
		if home, name, ok := p.imported(path, Import{specifier, from.Name}, member, seen); ok {
			return home, name, true
		}
	}
	return "", "", false
}

// Type finds the declaration of a named type, enums included, whatever its type arguments. lsc
// also names types that the source reaches only through other types, so a name that the source
// does not know is looked for in the files that it imports, nearest first. It returns nil for none.
func (p *Project) Type(name string) *Declaration {
	name, _, _ = strings.Cut(name, "<")
	paths := p.order
	if home, declared, ok := p.Origin(name); ok {
		paths, name = slices.Concat([]string{home}, paths), declared
	}
	name = name[strings.LastIndex(name, ".")+1:]
	for _, path := range paths {
		if declaration := p.files[path].Types[name]; declaration != nil {
			return declaration
		}
	}
	return nil
}

// Optional reports whether a property of a named type is declared with `?`. For a union it is
// so when every member that has the property declares it so.
func (p *Project) Optional(typeName, property string) bool {
	parsed, err := ParseType(typeName)
	if err != nil {
		return false
	}
	return p.Properties(parsed)[property].Optional
}

// Properties lists the properties of a type by name, through aliases, inheritance, unions,
// Partial, Required, Readonly, Pick and Omit. Type parameters are left as they are.
func (p *Project) Properties(t *Type) map[string]Property {
	return p.properties(t, map[*Declaration]bool{})
}

func (p *Project) properties(t *Type, open map[*Declaration]bool) map[string]Property {
	all := map[string]Property{}
	switch t.Kind {
	case Object:
		for _, property := range t.Properties {
			all[property.Name] = property
		}
	case Intersection:
		for _, item := range t.Items {
			maps.Copy(all, p.properties(item, open))
		}
	case Union:
		for _, item := range t.Items {
			for name, property := range p.properties(item, open) {
				if earlier, ok := all[name]; !ok || earlier.Optional {
					all[name] = property
				}
			}
		}
	case Named:
		if declaration := p.Type(t.Name); declaration != nil && !open[declaration] {
			open[declaration] = true
			defer delete(open, declaration)
			return p.properties(declaration.Type, open)
		}
		if len(t.Items) > 0 && utilityTypes[t.Name] {
			return applyUtility(t, p.properties(t.Items[0], open))
		}
	}
	return all
}

var utilityTypes = setOf("Partial Required Readonly NonNullable Pick Omit")

func applyUtility(utility *Type, all map[string]Property) map[string]Property {
	keys := utility.Items[len(utility.Items)-1].Members()
	for name, property := range all {
		listed := slices.ContainsFunc(keys, func(key *Type) bool { return key.Value == name })
		property.Optional = utility.Name == "Partial" || property.Optional && utility.Name != "Required"
		all[name] = property
		if utility.Name == "Pick" && !listed || utility.Name == "Omit" && listed {
			delete(all, name)
		}
	}
	return all
}
