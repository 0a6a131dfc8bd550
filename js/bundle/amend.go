package bundle

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"xcheck/driver/data/jsvalue"

	"github.com/evanw/esbuild/pkg/api"
)

// The banner lies outside esbuild's view, so the source can call it whether it is an ES module
// or CommonJS. A name that the source does not bind reads a global, which the getter withholds.
const exposingBanner = `
export const __xcheck = { __proto__: null };
function __xcheckExpose(name, read) {
  const { Object } = globalThis;
  const get = () => (Object.is(read(), globalThis[name]) ? undefined : read());
  Object.defineProperty(__xcheck, name, { get, enumerable: true, configurable: true });
}`

func exposures(bindings []string) string {
	var text strings.Builder
	for _, name := range bindings {
		if jsvalue.CanBind(name) {
			fmt.Fprintf(&text, "\n;__xcheckExpose(%s, () => typeof %s === \"undefined\" ? void 0 : %[2]s);", quote(name), name)
		}
	}
	return text.String()
}

// Each file that asks where it lies gets a variable of its own, to which these lead.
var locationDefines = map[string]string{
	"import.meta.url":      "__xcheckFile.url",
	"import.meta.filename": "__xcheckFile.path",
	"import.meta.dirname":  "__xcheckFile.dir",
	"__filename":           "__xcheckFile.path",
	"__dirname":            "__xcheckFile.dir",
}

var asksLocation = regexp.MustCompile(`import\s*\.\s*meta|__filename|__dirname`)

var mapComment = regexp.MustCompile(`(?m)//[#@] sourceMappingURL=[^\s"'` + "`" + `]+[ \t\r]*$`)

// amend edits files as they load, keeping every line in its place but for Options.OwnLines.
func amend(entry, appended string, o Options) api.Plugin {
	return api.Plugin{Name: "amend", Setup: func(build api.PluginBuild) {
		build.OnLoad(api.OnLoadOptions{Filter: `\.[cm]?[jt]sx?$`, Namespace: "file"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			content, err := os.ReadFile(args.Path)
			if err != nil {
				return api.OnLoadResult{}, err
			}
			text := strings.TrimPrefix(string(content), "\uFEFF")
			edits := o.Edits[args.Path]
			if edits != nil {
				text = strings.ReplaceAll(text, "\r\n", "\n")
				for _, edit := range slices.Backward(edits) {
					if edit.Start < 0 || edit.End < edit.Start || edit.End > len(text) {
						return api.OnLoadResult{}, fmt.Errorf("%s is not the file that the harness was built from", args.Path)
					}
					text = text[:edit.Start] + edit.Text + text[edit.End:]
				}
			}
			if strings.HasPrefix(text, "#!") {
				text = "//" + text
			}
			if o.OwnLines {
				text = "\n" + mapComment.ReplaceAllString(text, "")
			}
			if asksLocation.MatchString(text) {
				address := url.URL{Scheme: "file", Path: args.Path}
				text = fmt.Sprintf("var __xcheckFile = { url: %s, path: %s, dir: %s };",
					quote(address.String()), quote(args.Path), quote(filepath.Dir(args.Path))) + text
			}
			if args.Path == entry {
				text += appended
			}
			return api.OnLoadResult{Contents: &text, Loader: api.LoaderDefault}, nil
		})
	}}
}
