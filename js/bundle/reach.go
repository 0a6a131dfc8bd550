package bundle

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"xcheck/driver/data/jsvalue"

	"github.com/evanw/esbuild/pkg/api"
)

// Pruner tells which code some top-level names of a source can run.
type Pruner struct {
	code  string
	names []string
}

// NewPruner bundles a source once, for the given names. It fails unless the source binds them all.
func NewPruner(path string, o Options) (*Pruner, error) {
	b, err := newBundler(path, o, absentOrFail)
	if err != nil {
		return nil, err
	}
	var exports strings.Builder
	for i, name := range o.Bindings {
		if !jsvalue.CanBind(name) {
			return nil, fmt.Errorf("%s binds no %s", filepath.Base(path), name)
		}
		fmt.Fprintf(&exports, "\n;export const __xcheck%d = () => %s;", i, name)
	}
	b.appended = exports.String()
	code, _, err := b.build()
	return &Pruner{string(code), o.Bindings}, err
}

// Reach returns, without comments or layout, the code that some of the names need and all that runs
// when the source loads.
func (p *Pruner) Reach(names []string) ([]byte, error) {
	var entry strings.Builder
	for i, name := range p.names {
		if slices.Contains(names, name) {
			fmt.Fprintf(&entry, "export { __xcheck%d as %s } from \"source\";", i, quote(name))
		}
	}
	source := api.Plugin{Name: "source", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			if args.Namespace == "source" {
				return api.OnResolveResult{External: true}, nil
			}
			return api.OnResolveResult{Path: "source", Namespace: "source"}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: "source"}, func(api.OnLoadArgs) (api.OnLoadResult, error) {
			return api.OnLoadResult{Contents: &p.code}, nil
		})
	}}
	result := api.Build(api.BuildOptions{
		Stdin: &api.StdinOptions{Contents: entry.String()}, Plugins: []api.Plugin{source},
		Bundle: true, Format: api.FormatESModule, MinifyWhitespace: true, IgnoreAnnotations: true, LegalComments: api.LegalCommentsNone,
	})
	if len(result.Errors) > 0 {
		return nil, fmt.Errorf("pruning a bundle: %s", result.Errors[0].Text)
	}
	return numbered.ReplaceAll(result.OutputFiles[0].Contents, nil), nil
}

// numbered matches the names that NewPruner adds, whose numbers depend on the other functions.
var numbered = regexp.MustCompile(`__xcheck\d+`)
