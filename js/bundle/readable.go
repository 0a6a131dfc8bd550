package bundle

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"xcheck/driver/data/jsvalue"

	"github.com/evanw/esbuild/pkg/api"
)

// GetterOf names the export that Readable adds for a top-level name. It is a function that returns the thing.
func GetterOf(binding string) string { return "__xcheck_" + binding }

// Readable returns the code of a module for a proof to read. That is the file itself if it is JavaScript
// that needs no other file of the project, and no Bindings are asked for. Otherwise it is a bundle with a
// source map, in which installed packages are still imports.
func Readable(path string, o Options) ([]byte, error) {
	if o.Bindings == nil && slices.Contains([]string{".js", ".mjs", ".cjs"}, filepath.Ext(path)) {
		if inputs, err := Inputs(path); err == nil && len(inputs) == 1 {
			return os.ReadFile(path)
		}
	}
	b, err := newBundler(path, o, leaveOut)
	if err != nil {
		return nil, err
	}
	var getters strings.Builder
	for _, name := range o.Bindings {
		if jsvalue.CanBind(name) {
			fmt.Fprintf(&getters, "\n;export const %s = () => %s;", GetterOf(name), name)
		}
	}
	b.Packages, b.appended = api.PackagesExternal, getters.String()
	b.addSourceMap()
	code, _, err := b.build()
	if err != nil { // a run gives the details
		return nil, errors.New("code that cannot be bundled")
	}
	return code, nil
}
