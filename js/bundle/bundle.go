// Package bundle turns TypeScript, with all that it imports, into one ES module for Node.
package bundle

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// Bundle is a module that runs from any directory.
type Bundle struct {
	// Code ends with a source map that names the user's files.
	Code []byte
	// Inputs lists the project files in it by absolute path, sorted. Installed packages are left out.
	Inputs []string
	// packages lists, likewise, the files of installed packages.
	packages []string
}

// Options say how the bundle differs from the files.
type Options struct {
	// Expose gives the module, beside its own exports, __xcheck: an object with a getter for each
	// of the top-level names in Bindings, private or not. A name that the source does not bind
	// reads as undefined.
	Expose   bool
	Bindings []string
	// Edits are applied first. They are listed by the real path of their file, in its order.
	Edits map[string][]Edit
	// OwnLines makes the source map lead to the files themselves, and not on through maps of their
	// own. It then has every column right, and every line one too far down.
	OwnLines bool
}

// Edit replaces the bytes from Start up to End of a file, with CRLF as LF and no byte-order mark.
type Edit struct {
	Start, End int
	Text       string
}

// Inputs lists a JavaScript module and the project files that it imports, as Bundle.Inputs does.
func Inputs(path string) ([]string, error) {
	built, err := trace(path, api.PackagesExternal)
	return built.Inputs, err
}

// PackageInputs lists the files of installed packages that a module imports, at any remove.
func PackageInputs(path string) ([]string, error) {
	built, err := trace(path, api.PackagesBundle)
	return built.packages, err
}

func trace(path string, packages api.Packages) (Bundle, error) {
	options, err := optionsFor(path)
	if err != nil {
		return Bundle{}, err
	}
	options.Packages = packages
	options.Plugins = []api.Plugin{resolver(func(api.OnResolveArgs) api.OnResolveResult {
		return api.OnResolveResult{External: true}
	})}
	return build(options)
}

// Build bundles a module. A package that is not installed throws when it is used, after adding its
// name to the array globalThis.__xcheckMissing.
func Build(path string, o Options) (Bundle, error) {
	options, err := optionsFor(path)
	if err != nil {
		return Bundle{}, err
	}
	entry := options.EntryPoints[0]
	options.Banner = map[string]string{"js": fmt.Sprintf(requireBanner, quote(entry))}
	if o.Expose {
		options.Banner["js"] += exposingBanner
	}
	options.Banner["js"] += endOfBanner
	options.Define = maps.Clone(locationDefines)
	options.Define["module"] = "__xcheckModule"
	options.Sourcemap, options.SourceRoot, options.SourcesContent = api.SourceMapInline, "file:///", api.SourcesContentExclude
	options.Plugins = []api.Plugin{resolver(stubOrFail), stubs, amend(entry, exposures(o.Bindings), o)}
	return build(options)
}

// endOfBanner tells the worker's confinement.mjs where the user's code starts.
const endOfBanner = "\n// End of xcheck's banner."

// An ES module has no require, which CommonJS code in the bundle still calls, and no module, which
// a source written for tsc may compare with require.main.
const requireBanner = `import { createRequire as __xcheckRequire } from "node:module";
const require = __xcheckRequire(%s), __xcheckModule = { exports: {} };`

func optionsFor(path string) (api.BuildOptions, error) {
	entry, err := filepath.Abs(path)
	if err == nil {
		entry, err = filepath.EvalSymlinks(entry)
	}
	// Front-end code imports styles and images, which no checked function depends on.
	loaders := map[string]api.Loader{}
	for _, ending := range strings.Fields(".css .module.css .scss .sass .less .svg .png .jpg .jpeg .gif .webp .ico .woff .woff2") {
		loaders[ending] = api.LoaderText
	}
	return api.BuildOptions{
		EntryPoints: []string{entry},
		// With the root as both directories, a relative path is an absolute one less its slash.
		AbsWorkingDir:     "/",
		Outfile:           "/xcheck-bundle.mjs",
		Bundle:            true,
		Metafile:          true,
		Format:            api.FormatESModule,
		Platform:          api.PlatformNode,
		Engines:           []api.Engine{{Name: api.EngineNode, Version: "20"}},
		IgnoreAnnotations: true, // keep the side effects that Node would run
		ResolveExtensions: []string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".json"},
		Loader:            loaders,
	}, err
}

func build(options api.BuildOptions) (Bundle, error) {
	result := api.Build(options)
	if len(result.Errors) > 0 {
		first := result.Errors[0]
		at := first.Location
		if at != nil {
			return Bundle{}, fmt.Errorf("%s:%d:%d: %s", filepath.Join("/", at.File), at.Line, at.Column+1, first.Text)
		}
		return Bundle{}, fmt.Errorf("%s: %s", options.EntryPoints[0], first.Text)
	}
	var meta struct{ Inputs map[string]struct{} }
	if err := json.Unmarshal([]byte(result.Metafile), &meta); err != nil {
		return Bundle{}, err
	}
	inputs := slices.Clone(options.EntryPoints)
	var packages []string
	for input := range meta.Inputs {
		path := "/" + input
		if installed(path) {
			packages = append(packages, path)
		} else if !strings.HasPrefix(input, stubNamespace+":") && !strings.HasPrefix(input, "<") {
			inputs = append(inputs, path)
		}
	}
	slices.Sort(inputs)
	slices.Sort(packages)
	return Bundle{Code: result.OutputFiles[0].Contents, Inputs: slices.Compact(inputs), packages: packages}, nil
}

func installed(path string) bool { return strings.Contains(path, "/node_modules/") }

// quote writes a JavaScript string.
func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}
