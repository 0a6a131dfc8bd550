package bundle

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"xcheck/driver/data/manifest"

	"github.com/evanw/esbuild/pkg/api"
)

var conditionOption = regexp.MustCompile(`(?:^|\s)(?:-C\s+|--conditions[=\s]+)"?([^\s"]+)`)

// conditions lists the export conditions that Node has and esbuild lacks. Given any, esbuild drops `module`.
func conditions() []string {
	list := []string{"node-addons", "module-sync"}
	for _, option := range conditionOption.FindAllStringSubmatch(os.Getenv("NODE_OPTIONS"), -1) {
		list = append(list, option[1])
	}
	return list
}

// resolveImports makes esbuild choose the files that tsc and Node would.
func (b *bundler) resolveImports(build api.PluginBuild) {
	type asking struct{}
	type request struct {
		specifier, folder string
		kind              api.ResolveKind
	}
	build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		if args.PluginData == (asking{}) || args.Kind == api.ResolveEntryPoint {
			return api.OnResolveResult{}, nil
		}
		if name, isRuntime := strings.CutPrefix(args.Path, runtimeNamespace+":"); isRuntime {
			return api.OnResolveResult{Path: name, Namespace: runtimeNamespace}, nil
		}
		specifier, query, hasQuery := strings.Cut(args.Path, "?")
		if hasQuery {
			query = "?" + query
		}
		find := func(kind api.ResolveKind) api.ResolveResult {
			key := request{specifier, args.ResolveDir, kind}
			found, _ := b.resolved.LoadOrStore(key, sync.OnceValue(func() api.ResolveResult {
				return build.Resolve(specifier, api.ResolveOptions{ResolveDir: args.ResolveDir, Kind: kind, PluginData: asking{}})
			}))
			return found.(func() api.ResolveResult)()
		}
		usual := find(args.Kind)
		path := cmp.Or(b.servedByVite(specifier), usual.Path)
		if args.Kind == api.ResolveJSImportStatement && b.compilesToCommonJS(args.Importer) {
			path = cmp.Or(find(api.ResolveJSRequireCall).Path, path)
		}
		if !installed(path) && typeScriptFile.MatchString(args.Importer) {
			path = cmp.Or(sourceOf(path), path)
		}
		switch supplied := asVite(args.Path, path, query); {
		case usual.External || strings.HasPrefix(args.Path, "data:"):
		case path == "":
			return b.unresolved(args), nil
		case supplied.Path != "":
			return supplied, nil
		case filepath.Ext(path) == ".node": // a native addon, which only Node can load
			return api.OnResolveResult{Path: path, External: true}, nil
		case path != usual.Path:
			return api.OnResolveResult{Path: path}, nil
		}
		// Only where esbuild finds a file by itself does it apply that file's tsconfig.json and package.json.
		return api.OnResolveResult{}, nil
	})
}

// compilesToCommonJS reports whether tsc turns the imports of a file into calls of require.
func (b *bundler) compilesToCommonJS(path string) bool {
	switch ending := filepath.Ext(path); {
	case ending != ".ts" && ending != ".tsx":
		return ending == ".cts"
	case b.asked.Module == manifest.ModuleNode:
		return !isInModulePackage(path)
	}
	return b.asked.Module == manifest.ModuleCommonJS
}

var typeScriptFile = regexp.MustCompile(`\.[cm]?tsx?$`)

// sourceEndings lists, for the ending of a compiled file, those that tsc looks for first.
var sourceEndings = map[string][]string{".js": {".ts", ".tsx"}, ".jsx": {".tsx", ".ts"}, ".mjs": {".mts"}, ".cjs": {".cts"}}

// sourceOf returns the TypeScript file beside a JavaScript one, which may be out of date, or "".
func sourceOf(path string) string {
	for _, ending := range sourceEndings[filepath.Ext(path)] {
		source, err := filepath.EvalSymlinks(strings.TrimSuffix(path, filepath.Ext(path)) + ending)
		if err == nil {
			return source
		}
	}
	return ""
}
