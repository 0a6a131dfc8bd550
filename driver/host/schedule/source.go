package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/parallel"
	"xcheck/driver/host/stored"
	"xcheck/js/bundle"
)

// namesShown is how many changed files a reason lists.
const namesShown = 3

// Source is one source of the harness. Paths are absolute.
type Source struct {
	Path   string // the TypeScript, or Folder when the manifest cannot be read
	Name   string // Path as reports spell it: relative to the working directory
	Folder string // empty for a source that the harness lacks

	Manifest     *manifest.Manifest     // nil when it cannot be read
	Verification *manifest.Verification // nil when Obstacle is set
	// Obstacle stops all of its targets.
	Obstacle *report.Obstacle

	// Edits are made to the source when it is bundled.
	Edits []bundle.Edit

	harness string
	// The report names what the first task runs, whichever shard that is in.
	deployed string
	code     *Code
	reach    *reach
	private  []string            // the functions that are no targets because they are not exported
	shipped  map[string]*Shipped // by the deployed module, or by ""
}

// Resolve returns the absolute form of a path that the manifest gives relative to the harness.
func (s *Source) Resolve(path string) string {
	return filepath.Join(s.harness, filepath.FromSlash(path))
}

// placed returns an obstacle of the harness with its location as a report spells it.
func (s *Source) placed(obstacle *report.Obstacle, line int) *report.Obstacle {
	placed := *obstacle
	placed.Location = report.Location{File: s.Name, Line: line}
	if obstacle.Location.File != "" {
		placed.Location = report.Location{File: report.Relative(".", s.Resolve(obstacle.Location.File)), Line: obstacle.Location.Line}
	}
	return &placed
}

// openSources reads the manifests of a harness, in the order of their sources.
func openSources(dir string, jobs int) ([]*Source, error) {
	folders, err := stored.Folders(dir)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(folders) == 0 {
		return nil, &report.Obstacle{
			ReasonCode: report.MissingFile,
			Reason:     fmt.Sprintf("There is no harness in %s.", dir),
			NextStep:   "Run `xcheck build` to make one, or name one with --harness.",
		}
	} else if err != nil {
		return nil, err
	}
	harness := physical(dir)
	sources := make([]*Source, len(folders))
	for i, folder := range folders {
		sources[i] = &Source{Folder: filepath.Join(harness, folder), harness: harness}
	}
	var reader stored.Reader
	parallel.Each(sources, jobs, func(s *Source) {
		var err error
		s.Path = s.Folder
		s.Manifest, err = reader.Load(filepath.Join(dir, filepath.Base(s.Folder)))
		if err == nil {
			s.Path = s.Resolve(s.Manifest.Source)
		}
		s.Name, s.Obstacle = report.Relative(".", s.Path), obstacleOf(err)
	})
	slices.SortStableFunc(sources, func(a, b *Source) int { return cmp.Compare(a.Path, b.Path) })
	return sources, nil
}

// physical returns an absolute path with no link in it, as far as it exists.
func physical(path string) string {
	absolute, err := filepath.Abs(path)
	if err == nil {
		path = absolute
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// under returns the sources that are one of the paths or lie below one. A source whose manifest
// cannot be read may be any file, so it is always among them.
func under(sources []*Source, paths []string) ([]*Source, error) {
	if len(paths) == 0 {
		return sources, nil
	}
	at := map[string][]*Source{}
	chosen := map[*Source]bool{}
	for _, s := range sources {
		if s.Path == s.Folder {
			chosen[s] = true
			continue
		}
		for _, path := range []string{s.Path, physical(s.Path)} {
			for last := ""; path != last; last, path = path, filepath.Dir(path) {
				at[path] = append(at[path], s)
			}
		}
	}
	unreadable := len(chosen) > 0
	for _, path := range paths {
		found := at[physical(path)]
		if len(found) == 0 && !unreadable {
			return nil, &report.Obstacle{
				ReasonCode: report.NoTarget,
				Reason:     fmt.Sprintf("The harness has no source at %s.", path),
				NextStep:   "Check the path, or add it with `" + Command([]string{"xcheck", "build", path}) + "`.",
			}
		}
		for _, s := range found {
			chosen[s] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(sources), func(s *Source) bool { return !chosen[s] }), nil
}

// audit finds what keeps the source's folder from being used. Build is the command that mends it.
func (s *Source) audit(build string) {
	if s.Obstacle != nil {
		return
	}
	mend := "Run `" + build + "`."
	s.Obstacle = s.staleness(mend)
	if s.Obstacle != nil {
		return
	}
	s.Obstacle = s.Manifest.Failure
	if s.Obstacle != nil {
		return
	}
	altered := append(manifest.Changed(s.Folder, s.Manifest.Files), s.strays()...)
	if len(altered) > 0 {
		s.Obstacle = &report.Obstacle{
			ReasonCode: report.DamagedHarness,
			Reason:     fmt.Sprintf("The harness is not as `xcheck build` wrote it: see %s in %s.", some(altered), report.Relative(".", s.Folder)),
			NextStep:   "Remove any Go file that was added by hand. " + mend,
		}
		return
	}
	if _, err := os.Stat(s.Resolve("go.mod")); err != nil {
		s.Obstacle = &report.Obstacle{ReasonCode: report.DamagedHarness, Reason: "The harness has lost its go.mod.", NextStep: mend}
		return
	}
	var err error
	s.Verification, err = stored.LoadVerification(report.Relative(".", s.Folder), s.Manifest)
	s.Obstacle = obstacleOf(err)
}

func (s *Source) staleness(mend string) *report.Obstacle {
	changed := manifest.Changed(s.harness, s.Manifest.Inputs)
	if len(changed) == 0 {
		return nil
	}
	_, err := os.Stat(s.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return &report.Obstacle{ReasonCode: report.MissingFile, Reason: s.Name + " is gone, but is still in the harness.", NextStep: mend}
	}
	for i, path := range changed {
		changed[i] = report.Relative(".", s.Resolve(path))
	}
	return &report.Obstacle{
		ReasonCode: report.StaleHarness,
		Reason:     fmt.Sprintf("The harness is out of date: %s changed since it was built.", some(changed)),
		NextStep:   mend,
	}
}

// strays lists the Go files that would be compiled with the generated ones.
func (s *Source) strays() []string {
	generated, dirs := map[string]bool{}, map[string]bool{}
	for _, file := range s.Manifest.Files {
		if filepath.Ext(file.Path) == ".go" {
			generated[file.Path], dirs[filepath.Dir(file.Path)] = true, true
		}
	}
	var strays []string
	for dir := range dirs {
		entries, _ := os.ReadDir(filepath.Join(s.Folder, dir)) // its files are then missing, which is reported
		for _, entry := range entries {
			name := entry.Name()
			compiled := filepath.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go") && !strings.ContainsAny(name[:1], "._")
			if compiled && !generated[filepath.Join(dir, name)] {
				strays = append(strays, filepath.Join(dir, name))
			}
		}
	}
	slices.Sort(strays)
	return strays
}

func some(names []string) string {
	if len(names) <= namesShown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:namesShown], ", "), len(names)-namesShown)
}

func (s *Source) dir() string { return filepath.Dir(s.Path) }
