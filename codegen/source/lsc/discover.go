package lsc

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/manifest"
)

// ListName is the file in which a LemmaScript project lists its sources.
const ListName = "LemmaScript-files.txt"

// Source is a file to build, with the settings that a list gives it.
type Source struct {
	Path      string   // absolute; it may not exist if a list names it
	TimeLimit int      // for Dafny, in seconds; 0 for none
	Flags     []string // for Dafny
}

// Discover finds the LemmaScript sources among files, directories and lists, each once and
// sorted by path. A file that is named is always a source. In a directory a list is the
// authority; without one, a file counts if it has annotations or a .dfy beside it.
func Discover(paths []string) ([]Source, error) {
	var sources []Source
	for _, given := range paths {
		path, err := filepath.Abs(given)
		if err != nil {
			return nil, err
		}
		info, err := os.Stat(given)
		found := []Source{{Path: path}}
		switch {
		case err != nil:
		case info.IsDir():
			found, err = search(path, nil)
		case info.Name() == ListName:
			found, err = readList(path)
		case !isTypeScript(path):
			err = fmt.Errorf("%s is not a TypeScript source (.ts, .tsx, .mts or .cts), a directory or a %s", given, ListName)
		}
		if err != nil {
			return nil, err
		}
		sources = append(sources, found...)
	}
	slices.SortStableFunc(sources, func(a, b Source) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(sources, func(a, b Source) bool { return a.Path == b.Path }), nil
}

func isTypeScript(path string) bool {
	ending := filepath.Ext(path)
	return slices.Contains(typescript.Endings, ending) && !strings.HasSuffix(path, ".d"+ending)
}

// search follows links to directories, but not back into one of its parents.
func search(dir string, parents []fs.FileInfo) ([]Source, error) {
	if listed, err := readList(filepath.Join(dir, ListName)); !errors.Is(err, fs.ErrNotExist) {
		return listed, err
	}
	self, err := os.Stat(dir)
	if err != nil || slices.ContainsFunc(parents, func(parent fs.FileInfo) bool { return os.SameFile(parent, self) }) {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var sources []Source
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		info, err := os.Stat(path)
		switch {
		case err != nil || strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules":
		case info.IsDir() && !isHarness(path):
			inside, err := search(path, append(parents, self))
			if err != nil {
				return nil, err
			}
			sources = append(sources, inside...)
		case info.Mode().IsRegular() && isTypeScript(path):
			content, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			if _, err := os.Stat(ModelPath(path)); err == nil || isAnnotated(path, string(content)) {
				sources = append(sources, Source{Path: path})
			}
		}
	}
	return sources, nil
}

// isAnnotated reports whether a source has a `//@ ` comment. `xcheck run` asks too, and has no
// TypeScript. So the slashes are replaced and esbuild parses the result: it finds a syntax error
// only where they opened a comment, and not inside a string or another comment.
func isAnnotated(path, text string) bool {
	const opener = "//@ " // lsc wants the space, which //@ts-ignore lacks
	if !strings.Contains(text, opener) {
		return false
	}
	options := api.TransformOptions{Sourcefile: path, Loader: api.LoaderDefault}
	return len(api.Transform(strings.ReplaceAll(text, opener, "#@ "), options).Errors) > 0
}

func isHarness(dir string) bool {
	content, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
	return slices.Contains(strings.Split(string(manifest.Normalize(content)), "\n"), "module "+manifest.Module)
}

// Listed returns the nearest list above a source, with the source's entry in it. The list is ""
// where there is none, or it does not name the source.
func Listed(source string) (list string, entry Source) {
	for dir := source; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		list = filepath.Join(filepath.Dir(dir), ListName)
		entries, err := readList(list)
		at := slices.IndexFunc(entries, func(entry Source) bool { return entry.Path == source })
		if at >= 0 {
			return list, entries[at]
		}
		if err == nil {
			break
		}
	}
	return "", Source{}
}

// readList reads lines of a path, optional seconds and optional flags, split at blanks as lsc does.
func readList(path string) ([]Source, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var sources []Source
	for line := range strings.Lines(string(manifest.Normalize(content))) {
		words := strings.Fields(line)
		if len(words) == 0 {
			continue
		}
		source := Source{Path: filepath.Clean(words[0])}
		if !filepath.IsAbs(source.Path) {
			source.Path = filepath.Join(filepath.Dir(path), source.Path)
		}
		words = words[1:]
		if len(words) > 0 {
			seconds, err := strconv.Atoi(words[0])
			if err == nil && seconds > 0 {
				source.TimeLimit, words = seconds, words[1:]
			}
		}
		source.Flags = append(source.Flags, words...)
		sources = append(sources, source)
	}
	return sources, nil
}
