package build

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"xcheck/codegen/source/lsc"
	"xcheck/driver/data/report"
	"xcheck/driver/host/schedule"
	"xcheck/driver/host/stored"
)

// Unbuilt lists the LemmaScript sources that a harness lacks: those that its lists name, and those
// in the directories of its sources. With paths, it looks only in the directories among them. What
// cannot be read is left for the command itself to report.
func Unbuilt(harness string, paths []string) []schedule.Unbuilt {
	root, _ := filepath.EvalSymlinks(harness)
	root, _ = filepath.Abs(root)
	folders, _ := stored.Folders(root)
	known, dirs := map[string]bool{}, slices.Clone(paths)
	var built []string
	for _, folder := range folders {
		m, err := stored.Load(filepath.Join(root, folder))
		if err != nil {
			return nil
		}
		source := filepath.Join(root, filepath.FromSlash(m.Source))
		built, known[report.Relative(".", source)] = append(built, source), true
		if len(paths) == 0 {
			dirs = append(dirs, filepath.Dir(source))
		}
	}
	slices.Sort(dirs)
	dirs = slices.DeleteFunc(slices.Compact(dirs), func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || !info.IsDir() || built == nil
	})

	var unbuilt []schedule.Unbuilt
	add := func(search []string, list string) {
		found, _ := lsc.Discover(search)
		for _, source := range found {
			name := report.Relative(".", source.Path)
			isWanted := len(paths) == 0 || slices.ContainsFunc(dirs, func(dir string) bool { return filepath.IsLocal(report.Relative(dir, source.Path)) })
			if isWanted && !known[name] {
				unbuilt, known[name] = append(unbuilt, schedule.Unbuilt{Path: source.Path, ListedIn: list}), true
			}
		}
	}
	for _, list := range listsOf(built) {
		add([]string{list}, report.Relative(".", list))
	}
	add(dirs, "")
	slices.SortFunc(unbuilt, func(a, b schedule.Unbuilt) int { return cmp.Compare(a.Path, b.Path) })
	return unbuilt
}

// listsOf returns the lists of a harness: each is the nearest above one of its sources, and names it.
func listsOf(sources []string) []string {
	var lists []string
	for _, source := range sources {
		if list, _ := lsc.Listed(source); list != "" && !slices.Contains(lists, list) {
			lists = append(lists, list)
		}
	}
	return lists
}
