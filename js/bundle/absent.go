package bundle

import (
	"embed"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// The namespaces of the modules that are not files as they stand.
const (
	namespacePrefix  = "xcheck-"
	runtimeNamespace = namespacePrefix + "runtime" // its paths are those in the folder runtime
	absentNamespace  = namespacePrefix + "absent"  // its paths describe what is absent
	textNamespace    = namespacePrefix + "text"    // its paths are files, whose text is the default export
	valueNamespace   = namespacePrefix + "value"   // its paths are strings, which are the default export
)

//go:embed runtime/*.mjs
var runtime embed.FS

func supplyRuntime(build api.PluginBuild) {
	supply(build, runtimeNamespace, api.LoaderJS, func(name string) ([]byte, error) {
		return runtime.ReadFile("runtime/" + name)
	})
	supply(build, absentNamespace, api.LoaderJS, func(thing string) ([]byte, error) {
		return []byte("module.exports = " + absentValue(thing)), nil
	})
}

func supply(build api.PluginBuild, namespace string, loader api.Loader, read func(path string) ([]byte, error)) {
	load := func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		content, err := read(args.Path)
		return api.OnLoadResult{Contents: new(string(content)), Loader: loader}, err
	}
	build.OnLoad(api.OnLoadOptions{Filter: ".*", Namespace: namespace}, load)
}

// absentValue is an expression for what throws when it is used.
func absentValue(thing string) string {
	return fmt.Sprintf("require(%q).absent(%s)", runtimeNamespace+":absent.mjs", quote(thing))
}

func absentModule(thing string) api.OnResolveResult {
	return api.OnResolveResult{Path: thing, Namespace: absentNamespace}
}

func leaveOut(api.OnResolveArgs) api.OnResolveResult { return api.OnResolveResult{External: true} }

func absentOrFail(args api.OnResolveArgs) api.OnResolveResult {
	switch {
	case installed(args.Importer) && args.Kind != api.ResolveJSImportStatement:
		return leaveOut(args) // packages try to load what is optional, and must see it fail
	case strings.HasPrefix(args.Path, ".") || filepath.IsAbs(args.Path):
		return api.OnResolveResult{}
	}
	return absentModule("the package " + args.Path + ", which is not installed")
}
