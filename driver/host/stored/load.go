package stored

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
)

// DefaultHarness is where a harness is unless --harness says otherwise.
const DefaultHarness = "xcheck-harness"

// IsHarness reports whether a directory has the go.mod of a harness.
func IsHarness(dir string) bool {
	content, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
	return slices.Contains(strings.Split(string(manifest.Normalize(content)), "\n"), "module "+manifest.Module)
}

// Folders returns the names of the harness's source folders, in order. A folder that has lost
// only its manifest is still listed, so that its source cannot drop out of a run unnoticed.
func Folders(harness string) ([]string, error) {
	entries, err := os.ReadDir(harness)
	if err != nil {
		return nil, err
	}
	var folders []string
	for _, entry := range entries {
		if !entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		for _, name := range []string{manifest.FileName, manifest.VerificationName, manifest.ContractsName} {
			_, err := os.Lstat(filepath.Join(harness, entry.Name(), name))
			if err == nil {
				folders = append(folders, entry.Name())
				break
			}
		}
	}
	return folders, nil
}

// Load reads and validates the manifest of a source's folder. Its error is a *report.Obstacle.
//
// In any format, the hash of an input or a generated file is that of a content which the folder
// holds for. So manifest.Changed names those that have changed in a way that matters.
func (r *Reader) Load(folder string) (*manifest.Manifest, error) {
	path := filepath.Join(folder, manifest.FileName)
	var head struct{ Format int }
	text, err := decode(path, &head)
	if err != nil {
		return nil, err
	}
	m := new(manifest.Manifest)
	if head.Format == 1 {
		err = json.Unmarshal(text, m)
	} else {
		err = r.readDocument(folder, text, m)
	}
	if err == nil {
		err = validate(m)
	}
	if err != nil {
		return nil, damaged(path, err)
	}
	return m, nil
}

// readDocument reads a manifest of format 2 or 3, and compares its checksums with today's files.
func (r *Reader) readDocument(folder string, content []byte, m *manifest.Manifest) error {
	tree, err := parse(content)
	if err != nil {
		return err
	}
	names, err := numberTypes(tree)
	if err != nil {
		return err
	}
	// The inputs come first, since the anchors are resolved against them.
	var head struct {
		Source  string
		Inlined []manifest.Edit
		Inputs  []checksums
	}
	if err := json.Unmarshal(content, &head); err != nil {
		return err
	}
	m.Source, m.Inlined = head.Source, head.Inlined
	harness, lines := filepath.Dir(folder), newLines(m)
	for _, input := range head.Inputs {
		o, hash := readInput(harness, input.Path, m)
		lines.add(input.Path, o)
		if !sameHashes(o.checksums(), input.Parts) && !isUninstalled(harness, input.Path, head.Inputs, m) {
			hash = differs
		}
		m.Inputs = append(m.Inputs, manifest.File{Path: input.Path, SHA256: hash})
	}
	d := document{Manifest: m}
	if err := lines.number(tree, reflect.TypeOf(d)).decode(&d); err != nil {
		return err
	}
	m.Inputs = slices.Concat(m.Inputs, r.newDeclarers(folder, m), newModelFiles(harness, m))
	for _, file := range d.Files {
		hash := differs
		if filepath.IsLocal(file.Path) {
			content, err := os.ReadFile(filepath.Join(folder, file.Path))
			if err == nil && sameHashes(paragraphs(string(manifest.Normalize(content))), file.Parts) {
				hash = manifest.Hash(content)
			}
		}
		m.Files = append(m.Files, manifest.File{Path: file.Path, SHA256: hash})
	}
	if m.Format > 2 && !sameHashes(ownParts(content), d.Parts) {
		m.Files = append(m.Files, manifest.File{Path: manifest.FileName, SHA256: differs})
	}
	for _, name := range names {
		m.Types = append(m.Types, d.Types[name])
	}
	source, _ := os.ReadFile(Resolve(harness, m.Source)) // without it the folder is stale
	derive(m, strings.Split(string(manifest.Normalize(source)), "\n"))
	return nil
}

// ReadMetadata returns the JSON of what lsc said, with today's lines, unless it has been altered.
func ReadMetadata(folder string, m *manifest.Manifest) ([]byte, error) {
	path := filepath.Join(folder, manifest.MetadataName)
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(m.Files, manifest.File{Path: manifest.MetadataName, SHA256: manifest.Hash(content)}) {
		return nil, fmt.Errorf("%s is not as `xcheck build` wrote it", path)
	}
	tree, err := parse(manifest.Normalize(content))
	if err != nil {
		return nil, err
	}
	return []byte(LinesOf(filepath.Dir(folder), m).number(tree, untyped).String()), nil
}

// decode reads a JSON file of a format that this xcheck knows, and returns its text too.
func decode(path string, into any) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, damaged(path, errors.New("it is missing"))
	} else if err != nil {
		return nil, damaged(path, err)
	}
	data = manifest.Normalize(data)
	// The format is read alone, since a newer one may give other keys a new shape.
	var head struct{ Format int }
	if err := json.Unmarshal(data, &head); err != nil {
		if theirSide.Match(data) {
			err = errors.New("a merge left conflicts in it")
		}
		return nil, damaged(path, err)
	}
	if head.Format > manifest.Format {
		return nil, &report.Obstacle{
			ReasonCode: report.DamagedHarness,
			Reason:     fmt.Sprintf("%s has format %d, and this xcheck reads up to format %d.", path, head.Format, manifest.Format),
			NextStep:   "Upgrade xcheck.",
		}
	}
	if head.Format < 1 {
		return nil, damaged(path, errors.New("it states no format"))
	}
	if err := json.Unmarshal(data, into); err != nil {
		return nil, damaged(path, err)
	}
	return data, nil
}

func damaged(path string, cause error) error {
	return &report.Obstacle{
		ReasonCode: report.DamagedHarness,
		Reason:     fmt.Sprintf("%s is damaged: %v.", path, cause),
		NextStep:   "Restore it from version control, or run `xcheck build` on its source.",
	}
}

func validate(m *manifest.Manifest) error {
	if m.Source == "" {
		return errors.New("it names no source")
	}
	for _, file := range m.Files {
		if !filepath.IsLocal(file.Path) {
			return fmt.Errorf("the generated file %q lies outside its folder", file.Path)
		}
	}
	for _, target := range m.Targets {
		if target.Obstacle != nil {
			continue
		}
		if !filepath.IsLocal(target.Folder) || target.Folder == "." || strings.Contains(target.Folder, "/") {
			return fmt.Errorf("the folder %q of %s is not a plain name", target.Folder, target.Name)
		}
		for _, param := range target.Params {
			if int(param.Type) < 0 || int(param.Type) >= len(m.Types) {
				return fmt.Errorf("parameter %s of %s has no type", param.Name, target.Name)
			}
		}
	}
	return nil
}
