package inventory

// The files by which a LemmaScript project says where its sources and models are.

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"xcheck/driver/data/manifest"
)

const (
	// ListName is the file in which a project lists its sources.
	ListName = "LemmaScript-files.txt"
	// OptionsName is the file that holds a project's options, since lsc 0.6.4.
	OptionsName = "lemmascript.json"
	// ProofDir is the option that names the folder of the models.
	ProofDir = "proof-dir"
)

// Entry is one line of a list.
type Entry struct {
	Path      string   // absolute
	TimeLimit int      // for Dafny, in seconds; 0 for none
	Flags     []string // for Dafny
	Dir       string   // of the list, from which the paths in those flags start
}

// Listed returns a source's entry in the nearest list above it that names it. That is zero where none does.
func Listed(source string) Entry {
	for dir := source; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		entries, _ := readList(filepath.Join(filepath.Dir(dir), ListName)) // most folders have none
		if at := slices.IndexFunc(entries, func(entry Entry) bool { return entry.Path == source }); at >= 0 {
			return entries[at]
		}
	}
	return Entry{}
}

// readList reads lines of a path, optional seconds and optional flags, split at blanks as lsc does.
func readList(path string) ([]Entry, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for line := range strings.Lines(string(manifest.Normalize(content))) {
		words := strings.Fields(line)
		if len(words) == 0 {
			continue
		}
		entry := Entry{Path: filepath.Clean(words[0]), Dir: filepath.Dir(path)}
		if !filepath.IsAbs(entry.Path) {
			entry.Path = filepath.Join(filepath.Dir(path), entry.Path)
		}
		words = words[1:]
		if len(words) > 0 {
			seconds, err := strconv.Atoi(words[0])
			if err == nil && seconds > 0 {
				entry.TimeLimit, words = seconds, words[1:]
			}
		}
		entry.Flags = append(entry.Flags, words...)
		entries = append(entries, entry)
	}
	return entries, nil
}

// Options reads the nearest lemmascript.json above a source. The path is empty where there is none.
func Options(source string) (path string, options map[string]any, err error) {
	for dir := source; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		path = filepath.Join(filepath.Dir(dir), OptionsName)
		if content, err := os.ReadFile(path); err == nil {
			err = json.Unmarshal(manifest.Normalize(content), &options)
			return path, options, err
		}
	}
	return "", nil, nil
}

// ModelPath returns where lsc keeps the .dfy of a source, which is an absolute path.
func ModelPath(source string) string {
	path, options, _ := Options(source) // the build reports a damaged one
	dir, isSet := options[ProofDir].(string)
	if !isSet {
		return ModelBeside(source)
	}
	root := filepath.Dir(path)
	return filepath.Join(root, dir, strings.TrimPrefix(ModelBeside(source), root))
}

// ModelBeside is ModelPath without a proof-dir. lsc strips no other ending than .ts.
func ModelBeside(source string) string { return strings.TrimSuffix(source, ".ts") + ".dfy" }
