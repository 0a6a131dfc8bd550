package bundle

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"xcheck/driver/data/manifest"
)

// isInModulePackage reports whether the nearest package.json makes an ES module of a .js file.
func isInModulePackage(path string) bool {
	var description struct{ Type string }
	content, _ := os.ReadFile(findAbove(path, "package.json"))
	_ = json.Unmarshal(manifest.Normalize(content), &description) // without one the type is CommonJS
	return description.Type == "module"
}

// runsAsESModule reports whether Node is known to load a file, or what tsc makes of it, as an ES module.
func (b *bundler) runsAsESModule(path string) bool {
	switch filepath.Ext(path) {
	case ".mjs", ".mts":
		return true
	case ".js":
		return isInModulePackage(path)
	case ".ts", ".tsx":
		return b.asked.Module == manifest.ModuleNode && isInModulePackage(path)
	}
	return false
}

var (
	commonJSNames = []string{"require", "module", "__dirname", "__filename"}
	mayUseOne     = regexp.MustCompile(`\btypeof\s+(require|module)\b|\brequire\s*[(.]|\bmodule\.\w|__dirname|__filename`)
)

// withheld returns the declarations that hide from an ES module the names of CommonJS, which the bundle gives
// to all other files. Only those that the file does not declare itself may be declared.
func (b *bundler) withheld(path, text string) (declarations string) {
	if !mayUseOne.MatchString(text) || !b.runsAsESModule(path) {
		return ""
	}
	const mark = "__xcheckFree_"
	options := api.TransformOptions{Sourcefile: path, Loader: api.LoaderDefault, Define: map[string]string{}}
	for _, name := range commonJSNames {
		options.Define[name] = mark + name
	}
	marked := string(api.Transform(text, options).Code) // the build reports any error
	for _, name := range commonJSNames {
		if strings.Contains(marked, mark+name) {
			declarations += "\n;var " + name + ";"
		}
	}
	return declarations
}
