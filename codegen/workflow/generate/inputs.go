package generate

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/stored"
)

// readTypes reads the types of the targets, and makes inputs of what those take from installed
// packages.
func (g *generator) readTypes(ctx context.Context, functions, types []string) error {
	err := g.source.ReadTypes(ctx, functions, types)
	if err != nil {
		return err
	}
	var inputs []string
	for _, file := range g.source.Dependencies.Installed {
		inputs = append(inputs, g.installedName(file))
	}
	if g.manifest.Scope = g.source.Dependencies.Scope; g.manifest.Scope != nil {
		g.manifest.Scope.Root = report.Relative(g.Harness, g.manifest.Scope.Root)
	}
	return g.addInputs(inputs)
}

// addAmbientFiles makes inputs of the files that may add to a type which the other inputs mention.
func (g *generator) addAmbientFiles() error {
	return g.addInputs(g.Reader.Declarers(g.Harness, g.manifest, slices.Collect(maps.Keys(g.inputs))))
}

// addInputs takes paths that are relative to the harness.
func (g *generator) addInputs(inputs []string) (err error) {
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
	return err != nil || slices.ContainsFunc(g.source.Dependencies.Installed, func(file typescript.InstalledFile) bool {
		return !slices.ContainsFunc(g.Previous.Inputs, func(input manifest.File) bool { return input.Path == g.installedName(file) })
	})
}

// HasUnresolvedTypes reports whether a target may be stopped by a type that TypeScript cannot find.
// Installing a package, or adding a file, can then change the folder although none of its inputs has changed.
func (f *Folder) HasUnresolvedTypes() bool {
	isStopped := func(t manifest.Target) bool { return t.Obstacle != nil }
	return slices.ContainsFunc(f.Manifest.Targets, isStopped) && f.generator.source.Dependencies.HasUnresolved
}
