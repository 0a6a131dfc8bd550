// Package stored is a source's folder as it lies in a harness. It reads every format, and writes the
// latest: one in which a change to a function changes only what is said of that function.
package stored

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/host/dafnyproject"
)

// document is a manifest from format 2 on. Its own members hide those of the Manifest.
type document struct {
	*manifest.Manifest
	Types  map[string]value.Type `json:"types,omitempty"`
	Inputs []checksums           `json:"inputs"`
	Files  []checksums           `json:"files"`
	// Parts are the checksums of all that comes before Files, from format 3 on.
	Parts []checksum `json:"parts,omitempty"`
}

// checksums are those of the parts of a file. An input that did not exist has none.
type checksums struct {
	Path  string     `json:"path"`
	Parts []checksum `json:"parts,omitempty"`
}

// differs is the hash of a file that is not as its checksums say. No content has it.
const differs = "differs"

// Seal adds the manifest to the files of a folder. The inputs must have been hashed before they were
// read: one that has changed since then leaves the folder out of date.
func Seal(harness string, m *manifest.Manifest, files map[string][]byte) {
	d := document{Manifest: withoutDerived(m), Types: map[string]value.Type{}, Inputs: []checksums{}, Files: []checksums{}}
	lines := newLines(m)
	for _, input := range m.Inputs {
		o, hash := readInput(harness, input.Path, m)
		lines.add(input.Path, o)
		entry := checksums{input.Path, o.checksums()}
		if hash != input.SHA256 {
			entry.Parts = []checksum{{"", differs}}
		}
		d.Inputs = append(d.Inputs, entry)
	}
	if answer, err := parse(files[manifest.MetadataName]); err == nil { // sealing it again changes nothing
		files[manifest.MetadataName] = lines.anchor(answer, untyped).layOut()
	}
	m.Files = nil
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if name != manifest.FileName {
			d.Files = append(d.Files, checksums{name, paragraphs(string(files[name]))})
			m.Files = append(m.Files, manifest.File{Path: name, SHA256: manifest.Hash(files[name])})
		}
	}
	names := typeNames(m.Types)
	for id := 1; id < len(names); id++ {
		if m.Types[id].Kind == value.Data {
			d.Types[names[id]] = m.Types[id]
		}
	}
	write := func() []byte { return lines.anchor(withTypeNames(d, m.Types, names), reflect.TypeOf(d)).layOut() }
	d.Parts = ownParts(write())
	files[manifest.FileName] = write()
}

var filesMember = regexp.MustCompile(`\n  (, )?"files": \[`)

// ownParts hashes the parts of a manifest's text that say what was built, and from what.
func ownParts(text []byte) []checksum {
	return paragraphs(filesMember.Split(string(manifest.Normalize(text)), 2)[0])
}

// readInput returns the outline of an input and the hash of its content. A missing one has neither.
func readInput(harness, path string, m *manifest.Manifest) (outline, string) {
	content, err := os.ReadFile(Resolve(harness, path))
	if err != nil {
		return nil, ""
	}
	if installDepth(path, m) > 0 && !dafnyproject.IsArchive(path) { // nobody merges edits to it, so it is one part
		tokens := typeScript.scan(string(manifest.Normalize(content)))
		return outline{{hash: shortHash(canonical(tokens, true)), tokens: tokens}}, manifest.Hash(content)
	}
	hasOffsets := slices.ContainsFunc(m.Inlined, func(edit manifest.Edit) bool { return edit.Path == path })
	ending, text := inputText(path, content)
	isExact := hasOffsets || dafnyproject.IsProject(path)
	return outlineOf(strings.TrimSuffix(path, filepath.Ext(path))+ending, text, isExact), manifest.Hash(content)
}

// Resolve follows a manifest's path, which starts where the harness really lies.
func Resolve(harness, relative string) string {
	return filepath.Join("/", report.Relative("/", filepath.Join(harness, "go.mod")), "..", filepath.FromSlash(relative))
}

// Same reports whether a stored file says what a build would write, though the source's layout may
// have changed since.
func Same(stored, built []byte) bool {
	return withoutDistances(string(manifest.Normalize(stored))) == withoutDistances(string(built))
}
