package builder

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"xcheck/codegen/gen/names"
	"xcheck/codegen/workflow/generate"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/inventory"
	"xcheck/driver/host/stored"
)

// unit is one source and its folder.
type unit struct {
	inventory.Entry
	folder   string
	previous *manifest.Manifest // nil where the folder is new or damaged
	model    string
	entries  map[string]string
}

// solverFiles are the files of a folder that depend on the solver, and so are in no manifest.
var solverFiles = []string{manifest.VerificationName, manifest.AnswersName}

// owned lists the files that an earlier build put in the folder.
func (u *unit) owned() []string {
	if u.previous == nil {
		return nil
	}
	paths := slices.Clone(solverFiles)
	for _, file := range u.previous.Files {
		paths = append(paths, file.Path)
	}
	return append(paths, manifest.FileName) // last, so that an interrupted removal can go on
}

// Planned is a source that a build takes.
type Planned struct {
	Path    string
	Model   string // hand-written, or else empty
	Entries map[string]string
}

// ModelPath returns where its .dfy is, or would be.
func (p Planned) ModelPath() string { return cmp.Or(p.Model, inventory.ModelPath(p.Path)) }

// Sources lists what Run would build.
func Sources(options Options) ([]Planned, error) {
	b, err := newBuilder(options)
	if err != nil {
		return nil, err
	}
	p, err := b.plan()
	if err != nil {
		return nil, err
	}
	var sources []Planned
	for _, u := range p.units {
		sources = append(sources, Planned{u.Path, u.model, u.entries})
	}
	return sources, nil
}

type plan struct {
	units    []*unit // the slowest first
	vanished []*unit
	damaged  []Source // folders whose source is unknown
}

func (b *builder) plan() (*plan, error) {
	folders, err := stored.Folders(b.disk.root)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	p := &plan{}
	var existing []*unit
	for _, folder := range folders {
		previous, err := b.reader.Load(b.disk.path(folder))
		if err != nil {
			previous = stored.LoadConflicted(b.disk.path(folder))
		}
		if previous == nil && len(b.Paths) == 0 {
			p.damaged = append(p.damaged, Source{Source: report.Relative(".", b.disk.path(folder)), Folder: folder, Status: Failed, Obstacle: generate.Obstacle(err)})
		} else if previous != nil {
			u := &unit{Entry: inventory.Entry{Path: b.disk.resolve(previous.Source)}, folder: folder, previous: previous}
			if previous.Plain {
				u.model, u.entries = b.disk.resolve(previous.Artifact), previous.Entries
			}
			existing = append(existing, u)
		}
	}
	sources, err := b.sources(existing)
	if err != nil {
		return nil, err
	}
	for _, source := range sources {
		u := &unit{folder: names.SourceFolder(report.Relative(b.disk.root, source))}
		at := slices.IndexFunc(existing, func(e *unit) bool { return e.folder == u.folder })
		if at >= 0 {
			u = existing[at]
		}
		u.Entry = inventory.Listed(source)
		u.Path = source
		if b.Model != "" {
			u.model, u.entries = b.Model, b.Entries
		}
		if !slices.ContainsFunc(p.units, func(other *unit) bool { return other.folder == u.folder }) && b.mayHaveOnly(u) {
			p.units = append(p.units, u)
		}
		p.damaged = slices.DeleteFunc(p.damaged, func(s Source) bool { return s.Folder == u.folder })
	}
	for _, u := range existing {
		renamed := u.folder != names.SourceFolder(u.previous.Source) && slices.ContainsFunc(p.units, func(other *unit) bool { return other.Path == u.Path })
		if !slices.Contains(p.units, u) && (isGone(u.Path) || renamed || len(b.Paths) == 0 && b.isLeftOut(u)) {
			p.vanished = append(p.vanished, u)
		}
	}
	if len(sources)+len(p.vanished)+len(p.damaged) == 0 {
		return nil, errNoSources
	}
	costs := map[*unit]int{}
	for _, u := range p.units {
		costs[u] = u.cost()
	}
	slices.SortStableFunc(p.units, func(x, y *unit) int { return costs[y] - costs[x] })
	return p, nil
}

// sources lists those to build: the marked ones, and those that the harness has already, of which
// the ones with a hand-written model bear no mark.
func (b *builder) sources(existing []*unit) ([]string, error) {
	if b.Model != "" {
		return b.plainSource()
	}
	var built, kept []string
	searched := slices.Clone(b.Paths)
	for _, u := range existing {
		built = append(built, u.Path)
		isUnder := func(path string) bool { return filepath.IsLocal(report.Relative(path, u.Path)) }
		isNamed := func(path string) bool { return report.Relative("/", path) == report.Relative("/", u.Path) }
		if isGone(u.Path) {
			continue
		}
		if slices.ContainsFunc(b.Paths, isNamed) || !b.isLeftOut(u) && (len(b.Paths) == 0 || slices.ContainsFunc(b.Paths, isUnder)) {
			kept, searched = append(kept, u.Path), slices.DeleteFunc(searched, isNamed)
		}
	}
	if len(b.Paths) == 0 {
		searched = []string{inventory.Root(b.disk.root, built)}
	}
	found, err := inventory.Find(searched, b.Config)
	return append(kept, found...), err
}

func (b *builder) isLeftOut(u *unit) bool { return u.model == "" && !b.Config.Includes(u.Path) }

func (b *builder) plainSource() ([]string, error) {
	if len(b.Paths) != 1 {
		return nil, errors.New("--model needs exactly one source file")
	}
	for _, path := range []string{b.Paths[0], b.Model} {
		if info, err := os.Stat(path); err != nil {
			return nil, err
		} else if info.IsDir() {
			return nil, fmt.Errorf("--model pairs two files, and %s is a directory", path)
		}
	}
	path, err := filepath.Abs(b.Paths[0])
	return []string{path}, err
}

// mayHaveOnly passes over the sources that do not even mention the function of Options.Only.
func (b *builder) mayHaveOnly(u *unit) bool {
	if b.Only == "" {
		return true
	}
	text, _ := os.ReadFile(cmp.Or(u.model, u.Path))
	return bytes.Contains(text, []byte(b.Only[strings.LastIndex(b.Only, ".")+1:]))
}

// libraryCost is the size of a model that takes as long as compiling Dafny's standard library.
const libraryCost = 100_000

func (u *unit) cost() int {
	text, err := os.ReadFile(cmp.Or(u.model, inventory.ModelPath(u.Path)))
	if err != nil {
		text, _ = os.ReadFile(u.Path) // only the order of work depends on it
	}
	if bytes.Contains(text, []byte("Std.")) {
		return len(text) + libraryCost
	}
	return len(text)
}

func isGone(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}
