package stored

// A file that nothing imports can still change a type: TypeScript merges a global declaration, or one
// inside `declare module`, with any other of its name. So a file that did not exist at the build can
// make a harness stale. `xcheck run` has no TypeScript, and finds such files by their text. A build
// makes inputs of all that it finds, so a file too many costs nothing.

import (
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"xcheck/driver/data/manifest"
)

var (
	typeScriptFile = regexp.MustCompile(`\.[cm]?tsx?$`)
	moduleSyntax   = regexp.MustCompile(`(?m)^(import|export)\b`)
	augmentation   = regexp.MustCompile(`\bdeclare\s+(global|module)\b`)
	declaration    = regexp.MustCompile(`\b(?:interface|type|enum|namespace|class)\s+([\pL_$][\pL\pN_$]*)`)
)

// ambientFile is a file whose declarations merge with those of others.
type ambientFile struct {
	path     string // relative to the harness
	names    []string
	isGlobal bool // it declares more than additions to modules
}

// Reader reads the folders of a harness at one moment, and searches each project for ambient files once.
type Reader struct{ searches sync.Map }

func (r *Reader) ambientFiles(harness string, scope manifest.Scope) []ambientFile {
	search, _ := r.searches.LoadOrStore(harness+compact(scope), sync.OnceValue(func() []ambientFile { return findAmbientFiles(harness, scope) }))
	return search.(func() []ambientFile)()
}

func findAmbientFiles(harness string, scope manifest.Scope) (found []ambientFile) {
	isIncluded, isExcluded := matcherOf(scope.Include), matcherOf(scope.Exclude)
	tree := os.DirFS(Resolve(harness, scope.Root))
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
		content, _ := fs.ReadFile(tree, name)
		text := string(manifest.Normalize(content))
		isModule := strings.HasPrefix(text, "import ") || moduleSyntax.MatchString(text)
		mayAugment := strings.Contains(text, "declare") && augmentation.MatchString(text)
		if isModule && !mayAugment {
			return nil
		}
		file := ambientFile{path: path.Join(scope.Root, name), isGlobal: !isModule || strings.Contains(text, "declare global")}
		for _, match := range declaration.FindAllStringSubmatch(text, -1) {
			file.names = append(file.names, match[1])
		}
		found = append(found, file)
		return nil
	})
	return found
}

// matcherOf returns a test for any of the patterns. One that is damaged matches nothing.
func matcherOf(patterns []string) func(string) bool {
	either, err := regexp.Compile(strings.Join(patterns, "|"))
	return func(name string) bool { return err == nil && len(patterns) > 0 && either.MatchString(name) }
}

// Declarers lists the ambient files that are not among some inputs, and that declare a name which one
// of those inputs, or of those files, mentions. Paths are relative to the harness.
func (r *Reader) Declarers(harness string, m *manifest.Manifest, inputs []string) (found []string) {
	if m.Scope == nil {
		return nil
	}
	others := slices.DeleteFunc(slices.Clone(r.ambientFiles(harness, *m.Scope)), func(f ambientFile) bool { return slices.Contains(inputs, f.path) })
	for queue := slices.Clone(inputs); len(queue) > 0 && len(others) > 0; queue = queue[1:] {
		if !typeScriptFile.MatchString(queue[0]) && queue[0] != m.Source {
			continue
		}
		parts, _ := readInput(harness, queue[0], m)
		others = slices.DeleteFunc(others, func(f ambientFile) bool {
			isDeclarer := parts.mentions(f.names)
			if isDeclarer {
				found, queue = append(found, f.path), append(queue, f.path)
			}
			return isDeclarer
		})
	}
	return found
}

func (o outline) mentions(names []string) bool {
	return slices.ContainsFunc(o, func(p part) bool {
		return slices.ContainsFunc(p.tokens, func(t token) bool { return slices.Contains(names, t.text) })
	})
}

// newDeclarers returns, as inputs that were absent, the Declarers that a folder's build did not see.
func (r *Reader) newDeclarers(folder string, m *manifest.Manifest) (absent []manifest.File) {
	var inputs []string
	for _, input := range m.Inputs {
		inputs = append(inputs, input.Path)
	}
	declarers := r.Declarers(path.Dir(folder), m, inputs)
	// Format 2 has a file that lists the global names which the targets use.
	var globals struct {
		manifest.Scope
		Names []string
	}
	if text, err := os.ReadFile(path.Join(folder, "globals.json")); err == nil && json.Unmarshal(manifest.Normalize(text), &globals) == nil {
		for _, f := range r.ambientFiles(path.Dir(folder), globals.Scope) {
			if f.isGlobal && !slices.Contains(inputs, f.path) && slices.ContainsFunc(f.names, func(name string) bool { return slices.Contains(globals.Names, name) }) {
				declarers = append(declarers, f.path)
			}
		}
	}
	for _, declarer := range declarers {
		absent = append(absent, manifest.File{Path: declarer})
	}
	return absent
}
