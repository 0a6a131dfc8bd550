// Package inventory says, for every command, which sources of a project must be checked: all that are
// marked, as far as xcheck.toml does not leave them out. A harness adds those with hand-written models.
package inventory

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"xcheck/driver/data/report"
	"xcheck/driver/host/config"
	"xcheck/driver/host/stored"
)

// Root returns the folder of the project that a harness checks, given the sources that it has. That
// is the working directory, unless the harness plainly belongs to another folder.
func Root(harness string, built []string) string {
	holdsSome := func(dir string) bool {
		return slices.ContainsFunc(built, func(source string) bool { return filepath.IsLocal(report.Relative(dir, source)) })
	}
	home := stored.Resolve(harness, "..")
	if holdsSome(home) && (filepath.Base(harness) == stored.DefaultHarness || !holdsSome(".")) {
		return home
	}
	return "."
}

// Find returns the marked sources among files, directories and lists, each once, by absolute path
// and sorted. A file that is named is always a source. One that a list names may not exist.
func Find(paths []string, settings *config.Config) ([]string, error) {
	w := &walk{settings: settings, visited: map[string]bool{}}
	for _, given := range paths {
		path, err := filepath.Abs(given)
		if err != nil {
			return nil, err
		}
		switch info, statErr := os.Stat(given); {
		case statErr != nil:
			err = statErr
		case info.IsDir():
			err = w.tree(path)
		case info.Name() == ListName:
			err = w.list(path)
		case IsTypeScript(path):
			w.sources = append(w.sources, path)
		default:
			err = fmt.Errorf("%s is not a TypeScript source (.ts, .tsx, .mts or .cts), a directory or a %s", given, ListName)
		}
		if err != nil {
			return nil, err
		}
	}
	slices.Sort(w.sources)
	return slices.Compact(w.sources), nil
}

type walk struct {
	settings *config.Config
	visited  map[string]bool // directories, by their real paths
	links    []string        // to directories that are still to be searched
	sources  []string
}

// tree follows links last, so that a source is found under its own path where it has one.
func (w *walk) tree(root string) error {
	for w.links = []string{root}; len(w.links) > 0; w.links = w.links[1:] {
		real, err := filepath.EvalSymlinks(w.links[0])
		if err == nil {
			err = w.directory(w.links[0], real)
		}
		if fault, isUnreadable := errors.AsType[*fs.PathError](err); isUnreadable {
			return &report.Obstacle{
				ReasonCode: report.MissingFile,
				Reason:     fmt.Sprintf("%s may hold a marked source, and cannot be read: %v.", report.Relative(".", fault.Path), fault.Err),
				NextStep:   "Make it readable, or add it to `exclude` in " + config.FileName + ".",
			}
		}
	}
	return nil
}

func (w *walk) directory(dir, real string) error {
	if w.visited[real] {
		return nil
	}
	w.visited[real] = true
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if err == nil && !strings.HasPrefix(entry.Name(), ".") && entry.Name() != "node_modules" {
			err = w.entry(filepath.Join(dir, entry.Name()), filepath.Join(real, entry.Name()), entry.Type())
		}
	}
	return err
}

func (w *walk) entry(path, real string, mode fs.FileMode) error {
	isLink := mode&fs.ModeSymlink != 0
	if isLink {
		info, err := os.Stat(path)
		if err != nil {
			return nil // it leads nowhere
		}
		mode = info.Mode()
	}
	switch {
	case mode.IsDir() && (!w.settings.MayInclude(path) || isOfAnotherProject(path)):
	case mode.IsDir() && isLink:
		w.links = append(w.links, path)
	case mode.IsDir():
		return w.directory(path, real)
	case filepath.Base(path) == ListName:
		return w.list(path)
	case mode.IsRegular() && IsTypeScript(path) && w.settings.Includes(path):
		marked, err := isMarked(path)
		if marked {
			w.sources = append(w.sources, path)
		}
		return err
	}
	return nil
}

func (w *walk) list(path string) error {
	entries, err := readList(path)
	for _, entry := range entries {
		if w.settings.Includes(entry.Path) {
			w.sources = append(w.sources, entry.Path)
		}
	}
	return err
}

// isOfAnotherProject reports whether a directory is a harness, or has one of its own.
func isOfAnotherProject(dir string) bool {
	return stored.IsHarness(dir) || stored.IsHarness(filepath.Join(dir, stored.DefaultHarness))
}
