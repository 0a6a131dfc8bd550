package bundle

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

const stubNamespace = "xcheck-missing"

// resolver makes esbuild choose the files that tsc would, and hands fallback the imports that it
// cannot resolve.
func resolver(fallback func(api.OnResolveArgs) api.OnResolveResult) api.Plugin {
	type asking struct{}
	return api.Plugin{Name: "resolver", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			if args.PluginData == (asking{}) || args.Kind == api.ResolveEntryPoint {
				return api.OnResolveResult{}, nil
			}
			found := build.Resolve(args.Path, api.ResolveOptions{
				Importer: args.Importer, ResolveDir: args.ResolveDir, Kind: args.Kind, PluginData: asking{},
			})
			switch {
			case len(found.Errors) > 0:
				return fallback(args), nil
			case filepath.Ext(found.Path) == ".node": // a native addon, which only Node can load
				return api.OnResolveResult{Path: found.Path, External: true}, nil
			case !found.External && !installed(found.Path) && typeScriptFile.MatchString(args.Importer):
				return api.OnResolveResult{Path: sourceOf(found.Path)}, nil
			}
			return api.OnResolveResult{}, nil
		})
	}}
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

func stubOrFail(args api.OnResolveArgs) api.OnResolveResult {
	switch {
	case installed(args.Importer) && args.Kind != api.ResolveJSImportStatement:
		// Packages try to load what is optional, and must see it fail.
		return api.OnResolveResult{External: true}
	case strings.HasPrefix(args.Path, ".") || filepath.IsAbs(args.Path):
		return api.OnResolveResult{}
	}
	return api.OnResolveResult{Path: args.Path, Namespace: stubNamespace}
}

// esbuild copies a CommonJS module into an object of the same prototype, so the prototype is what
// catches named imports. The module itself may serve as the default import.
const stub = `const name = %s;
const fail = () => {
  (globalThis.__xcheckMissing ??= []).push(name);
  throw new Error("the package " + name + " is not installed");
};
const get = (_, key) => (key === "__esModule" ? true : key === "then" ? undefined : fail());
const prototype = new Proxy({}, { get });
module.exports = new Proxy(function () {}, { get, apply: fail, construct: fail, getPrototypeOf: () => prototype });`

var stubs = api.Plugin{Name: "stubs", Setup: func(build api.PluginBuild) {
	build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: stubNamespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		text := fmt.Sprintf(stub, quote(args.Path))
		return api.OnLoadResult{Contents: &text}, nil
	})
}}
