package stored

// Two kinds of input need rules of their own. The declarations of an installed package are inputs
// only where that package is installed, since `xcheck run` may need none of it. And a file that did
// not exist at the build can change a global type, by declaring its name again.

import (
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"xcheck/driver/data/manifest"
)

// packageFolder matches the path of an installed file, up to the end of its package's name.
var packageFolder = regexp.MustCompile(`^(.*/)?node_modules/(@[^/]+/)?[^/]+`)

func isInstalled(input string, m *manifest.Manifest) bool {
	return strings.Count(input, "node_modules/") > strings.Count(m.Source, "node_modules/")
}

// isUninstalled reports whether an input belongs to a package that is absent as a whole.
func isUninstalled(harness, input string, m *manifest.Manifest) bool {
	if !isInstalled(input, m) {
		return false
	}
	_, err := os.Stat(Resolve(harness, packageFolder.FindString(input)))
	return err != nil
}

// GlobalsName is the file that holds a folder's Globals, if it has any.
const GlobalsName = "globals.json"

// Globals are the project's global names that a source's targets use, and where they may be declared.
type Globals struct {
	Names []string `json:"names"`
	Root  string   `json:"root"` // the folder of the tsconfig, relative to the harness
	// Include and Exclude are the tsconfig's, as regular expressions for paths from Root.
	Include []string `json:"include"`
	Exclude []string `json:"exclude"`
}

var (
	typeScriptFile = regexp.MustCompile(`\.[cm]?tsx?$`)
	moduleSyntax   = regexp.MustCompile(`(?m)^(import|export)\b`)
	declareGlobal  = regexp.MustCompile(`\bdeclare\s+global\b`)
)

// Declarers lists, relative to the harness, the files that seem to declare one of the names. It goes
// by their text, since `xcheck run` has no TypeScript. A build makes inputs of all that it lists, so
// a file too many costs nothing.
func (g *Globals) Declarers(harness string) []string {
	var quoted []string
	for _, name := range g.Names {
		quoted = append(quoted, regexp.QuoteMeta(name))
	}
	declaration, err := regexp.Compile(`\b(interface|type|enum|namespace|class|function|const|let|var)\s+(` + strings.Join(quoted, "|") + `)([^\w$]|$)`)
	if err != nil {
		return nil
	}
	isIncluded, isExcluded := matcherOf(g.Include), matcherOf(g.Exclude)
	tree := os.DirFS(Resolve(harness, g.Root))
	var found []string
	_ = fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error { // what cannot be read declares nothing
		if err != nil || name == "." {
			return nil
		}
		isPassedOver := entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".") || isExcluded(name)
		if isPassedOver && entry.IsDir() {
			return fs.SkipDir
		}
		if isPassedOver || !typeScriptFile.MatchString(name) || !isIncluded(name) {
			return nil
		}
		text, _ := fs.ReadFile(tree, name)
		text = manifest.Normalize(text)
		if declaration.Match(text) && (!moduleSyntax.Match(text) || declareGlobal.Match(text)) {
			found = append(found, path.Join(g.Root, name))
		}
		return nil
	})
	return found
}

// matcherOf returns a test for any of the patterns. One that is damaged matches nothing.
func matcherOf(patterns []string) func(string) bool {
	either, err := regexp.Compile(strings.Join(patterns, "|"))
	return func(name string) bool { return err == nil && len(patterns) > 0 && either.MatchString(name) }
}

// newDeclarers returns, as inputs that were absent, the Declarers that a folder's build did not see.
func newDeclarers(folder, harness string, m *manifest.Manifest) (absent []manifest.File) {
	var globals Globals
	text, err := os.ReadFile(path.Join(folder, GlobalsName))
	if err != nil || json.Unmarshal(manifest.Normalize(text), &globals) != nil {
		return nil // most folders have none, and its checksum shows any damage
	}
	for _, declarer := range globals.Declarers(harness) {
		if !slices.ContainsFunc(m.Inputs, func(input manifest.File) bool { return input.Path == declarer }) {
			absent = append(absent, manifest.File{Path: declarer})
		}
	}
	return absent
}
