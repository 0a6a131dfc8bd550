// Package bundle turns TypeScript, with all that it imports, into one ES module that does what Node would
// do with the files.
//
// esbuild alone falls short of that. So imports are resolved with Node's conditions (resolve.go), Node itself
// loads CommonJS (commonjs.go), an ES module has no require (esm.go), declarations keep their names and their
// order of initialisation (restore.go), and what only a bundler has is supplied as Vite does it (vite.go) or
// fails when it is used (absent.go).
package bundle

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"xcheck/driver/data/manifest"
	"xcheck/js/linemap"
)

// Bundle is a module that runs from any directory.
type Bundle struct {
	// Code ends with a source map that names the user's files.
	Code []byte
	// Flat is Code with the CommonJS files in it too. They are strict there, so it serves to hash and to
	// guide, but gives no verdict. It is nil if one of them cannot be strict.
	Flat []byte
	// Inputs lists the project files that it runs by absolute path, sorted. Installed packages are left out.
	Inputs []string
	// ReadsInputs is set if Code has Node read a file of the project, or of the package that the module is in.
	ReadsInputs bool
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
	// Compilation has an absolute path.
	manifest.Compilation
}

// Edit replaces the bytes from Start up to End of a file, with CRLF as LF and no byte-order mark.
type Edit struct {
	Start, End int
	Text       string
}

// Inputs lists a JavaScript module and the project files that it imports, as Bundle.Inputs does.
func Inputs(path string) ([]string, error) {
	files, err := trace(path, Options{}, api.PackagesExternal)
	return files.inProject(), err
}

// PackageInputs lists the files of installed packages that a module imports, at any remove.
func PackageInputs(path string, o Options) ([]string, error) {
	files, err := trace(path, o, api.PackagesBundle)
	return files.inPackages(), err
}

func trace(path string, o Options, packages api.Packages) (graph, error) {
	b, err := newBundler(path, o, leaveOut)
	if err != nil {
		return graph{}, err
	}
	b.Packages = packages
	_, files, err := b.build()
	if err != nil {
		return b.sloppyGraph(err)
	}
	return files, nil
}

// Build bundles a module. What xcheck cannot supply, such as a package that is not installed, throws when
// it is used, after adding a description of itself to the array globalThis.__xcheckMissing.
func Build(path string, o Options) (Bundle, error) {
	b, err := newBundler(path, o, absentOrFail)
	if err != nil {
		return Bundle{}, err
	}
	b.appended = exposures(o.Bindings, "__xcheckExpose")
	banner := fmt.Sprintf(requireBanner, quote(b.entry())) + lateImportBanner
	if o.Expose {
		banner += exposingBanner
	}
	b.Banner = map[string]string{"js": banner + endOfBanner}
	b.TreeShaking = api.TreeShakingFalse // an unused constant can still read a name too early, and so stop Node
	b.Define = maps.Clone(fileDefines)
	b.Define["module"] = "__xcheckModule"
	b.addSourceMap()

	flat, files, err := b.buildFaithfully()
	if err != nil || len(files.commonJS()) > 0 {
		// Only where it shakes the tree does esbuild load CommonJS in its turn among a file's imports.
		b.TreeShaking = api.TreeShakingDefault
		flat, files, err = b.buildFaithfully()
	}
	if err != nil {
		if files, err = b.sloppyGraph(err); err != nil {
			return Bundle{}, err
		}
	}
	built := Bundle{Code: flat, Flat: flat, Inputs: files.inProject()}
	b.leftToNode = files.commonJS()
	if flat == nil || len(b.leftToNode) > 0 {
		built.Code, _, err = b.buildFaithfully()
	}
	built.ReadsInputs = slices.ContainsFunc(b.leftToNode, func(path string) bool {
		return !installed(path) || linemap.PackageOf(path) == linemap.PackageOf(b.entry())
	})
	return built, err
}

// endOfBanner tells the worker's confinement.mjs where the user's code starts.
const endOfBanner = "\n// End of xcheck's banner."

// An ES module has no require, which a source written for tsc may call, and no module, which it may
// compare with require.main.
const requireBanner = `import { createRequire as __xcheckRequire } from "node:module";
const require = __xcheckRequire(%s), __xcheckModule = { exports: {} };`

// bundler holds the choices for one module.
type bundler struct {
	api.BuildOptions
	asked Options
	// unresolved says what becomes of an import that leads to no file.
	unresolved func(api.OnResolveArgs) api.OnResolveResult
	// appended follows the text of the module.
	appended   string
	leftToNode []string
	// texts holds, by path, what esbuild was given for each script.
	texts sync.Map
	// resolved remembers where imports lead, since esbuild reads each folder anew when it is asked.
	resolved sync.Map
}

func newBundler(path string, o Options, unresolved func(api.OnResolveArgs) api.OnResolveResult) (*bundler, error) {
	entry, err := filepath.Abs(path)
	if err == nil {
		entry, err = filepath.EvalSymlinks(entry)
	}
	b := &bundler{asked: o, unresolved: unresolved, BuildOptions: api.BuildOptions{
		EntryPoints: []string{entry},
		// Yarn's PnP is found from here, and the names that esbuild makes of paths are the same on every machine.
		AbsWorkingDir: filepath.Dir(entry),
		// A path in the source map is then an absolute one less its slash.
		Outfile:           "/xcheck-bundle.mjs",
		Bundle:            true,
		Metafile:          true,
		Format:            api.FormatESModule,
		Platform:          api.PlatformNode,
		Engines:           []api.Engine{{Name: api.EngineNode, Version: "20"}},
		IgnoreAnnotations: true, // keep the side effects that Node would run
		ResolveExtensions: []string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".json"},
		Conditions:        conditions(),
		Tsconfig:          o.Tsconfig,
	}}
	b.Plugins = []api.Plugin{{Name: "xcheck", Setup: func(build api.PluginBuild) {
		b.resolveImports(build)
		supplyRuntime(build)
		supplyAsVite(build)
		build.OnLoad(api.OnLoadOptions{Filter: scriptFile.String(), Namespace: "file"}, b.loadScript)
	}}}
	return b, err
}

func (b *bundler) entry() string { return b.EntryPoints[0] }

func (b *bundler) addSourceMap() {
	b.Sourcemap, b.SourceRoot, b.SourcesContent = api.SourceMapInline, "file:///", api.SourcesContentExclude
}

func (b *bundler) build() ([]byte, graph, error) {
	result := api.Build(b.BuildOptions)
	if len(result.Errors) > 0 {
		first := result.Errors[0]
		if at := first.Location; at != nil {
			file := filepath.Join(b.AbsWorkingDir, at.File)
			return nil, graph{}, fmt.Errorf("%s:%d:%d: %s", file, at.Line, at.Column+1, first.Text)
		}
		return nil, graph{}, fmt.Errorf("%s: %s", b.entry(), first.Text)
	}
	files, err := readGraph(result.Metafile, b.AbsWorkingDir)
	return result.OutputFiles[0].Contents, files, err
}

// sloppyGraph finds the files of a module that cannot be bundled as an ES module, which is strict.
func (b *bundler) sloppyGraph(refusal error) (graph, error) {
	defer func(format api.Format) { b.Format = format }(b.Format)
	b.Format = api.FormatCommonJS
	_, files, err := b.build()
	if err != nil {
		return graph{}, refusal
	}
	return files, nil
}

// quote writes a JavaScript string.
func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}
