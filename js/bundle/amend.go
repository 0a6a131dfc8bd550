package bundle

import (
	"fmt"
	"net/url"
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

// exposures returns the calls that give each binding its getter.
func exposures(bindings []string, expose string) string {
	var text strings.Builder
	for _, name := range bindings {
		if jsvalue.CanBind(name) {
			fmt.Fprintf(&text, "\n;%s(%s, () => typeof %s === \"undefined\" ? void 0 : %[3]s);", expose, quote(name), name)
		}
	}
	return text.String()
}

// Each file that asks about itself gets a variable of its own, to which these lead.
var fileDefines = map[string]string{
	"import.meta.url":      "__xcheckFile.url",
	"import.meta.filename": "__xcheckFile.path",
	"import.meta.dirname":  "__xcheckFile.dir",
	"import.meta.env":      "__xcheckFile.env",
	"import.meta.glob":     "__xcheckFile.glob",
	"import.meta.resolve":  "__xcheckFile.resolve",
	"__filename":           "__xcheckFile.path",
	"__dirname":            "__xcheckFile.dir",
}

var (
	scriptFile     = regexp.MustCompile(`\.[cm]?[jt]sx?$`)
	asksAboutFile  = regexp.MustCompile(`import\s*\.\s*meta|__filename|__dirname`)
	asksForModules = regexp.MustCompile(`import\s*\.\s*meta\s*\.\s*(glob|resolve)\b`)
	mapComment     = regexp.MustCompile(`(?m)//[#@] sourceMappingURL=[^\s"'` + "`" + `]+[ \t\r]*$`)
)

// fileVariable declares what fileDefines lead to.
func (b *bundler) fileVariable(path, text string) string {
	address := url.URL{Scheme: "file", Path: path}
	members := fmt.Sprintf("url: %s, path: %s, dir: %s", quote(address.String()), quote(path), quote(filepath.Dir(path)))
	if usesEnvironment.MatchString(text) {
		members += ", env: " + b.environment(text)
	}
	for _, use := range asksForModules.FindAllStringSubmatch(text, -1) {
		members += fmt.Sprintf(", %s: %s", use[1], absentValue("import.meta."+use[1]+", which xcheck cannot supply"))
	}
	return "var __xcheckFile = { " + members + " };"
}

// loadScript amends a file as it loads, keeping every line in its place but for Options.OwnLines.
func (b *bundler) loadScript(args api.OnLoadArgs) (api.OnLoadResult, error) {
	text, err := b.edited(args.Path)
	if _, isLeftToNode := slices.BinarySearch(b.leftToNode, args.Path); isLeftToNode {
		return api.OnLoadResult{Contents: new(b.handOver(args.Path, text))}, err
	}
	if b.asked.OwnLines || installed(args.Path) {
		text = mapComment.ReplaceAllString(text, "")
	}
	text += b.withheld(args.Path, text)
	if b.asked.OwnLines {
		text = "\n" + text
	}
	if b.Define["__dirname"] != "" && asksAboutFile.MatchString(text) {
		text = b.fileVariable(args.Path, text) + text
	}
	if args.Path == b.entry() {
		text += b.appended
	}
	b.texts.Store(args.Path, text)
	return api.OnLoadResult{Contents: &text, Loader: api.LoaderDefault}, err
}

func (b *bundler) edited(path string) (string, error) {
	content, err := readFile(path)
	text := strings.TrimPrefix(string(content), "\uFEFF")
	if edits := b.asked.Edits[path]; edits != nil && err == nil {
		text = strings.ReplaceAll(text, "\r\n", "\n")
		for _, edit := range slices.Backward(edits) {
			if edit.Start < 0 || edit.End < edit.Start || edit.End > len(text) {
				return "", fmt.Errorf("%s is not the file that the harness was built from", path)
			}
			text = text[:edit.Start] + edit.Text + text[edit.End:]
		}
	}
	if strings.HasPrefix(text, "#!") {
		text = "//" + text
	}
	return text, err
}
