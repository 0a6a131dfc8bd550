package generate

import (
	"context"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"

	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/manifest"
	"xcheck/driver/host/stored"
)

// readTypes reads the types of the targets, and makes inputs of what those take from installed
// packages and from global declarations.
func (g *generator) readTypes(ctx context.Context, functions, types []string) error {
	err := g.source.ReadTypes(ctx, functions, types)
	if err != nil {
		return err
	}
	var inputs []string
	for _, file := range g.source.Outside.Installed {
		inputs = append(inputs, g.installedName(file))
	}
	globals := g.source.Outside.Globals
	if globals != nil {
		globals.Root = g.relative(globals.Root)
		inputs = append(inputs, globals.Declarers(g.Harness)...)
		text, _ := json.MarshalIndent(globals, "", "  ") // it holds only strings
		g.files[stored.GlobalsName] = append(text, '\n')
	}
	for _, name := range inputs {
		if g.inputs[name] == "" {
			g.inputs[name], err = manifest.HashFile(stored.Resolve(g.Harness, name))
		}
		if err != nil {
			return unreadable(name, err)
		}
	}
	return nil
}

// installedName keeps the links in node_modules, whose targets change with each version.
func (g *generator) installedName(file typescript.InstalledFile) string {
	return path.Join(path.Dir(g.relative(filepath.Join(file.Dir, "package.json"))), file.Path)
}

// findsNewPackages reports whether the targets of the previous build now use a package that it lacked.
func (g *generator) findsNewPackages(ctx context.Context) bool {
	var functions []string
	for _, t := range g.Previous.Targets {
		functions = append(functions, t.Name)
	}
	err := g.source.ReadTypes(ctx, functions, nil)
	return err != nil || slices.ContainsFunc(g.source.Outside.Installed, func(file typescript.InstalledFile) bool {
		return !slices.ContainsFunc(g.Previous.Inputs, func(input manifest.File) bool { return input.Path == g.installedName(file) })
	})
}

// HasUnresolvedTypes reports whether a target may be stopped by a type that TypeScript cannot find.
// Installing a package, or adding a file, can then change the folder although none of its inputs has changed.
func (f *Folder) HasUnresolvedTypes() bool {
	isStopped := func(t manifest.Target) bool { return t.Obstacle != nil }
	return slices.ContainsFunc(f.Manifest.Targets, isStopped) && f.generator.source.Outside.HasUnresolved
}
