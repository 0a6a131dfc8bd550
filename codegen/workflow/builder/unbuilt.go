package builder

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"xcheck/codegen/source/lsc"
	"xcheck/driver/data/report"
	"xcheck/driver/host/schedule"
)

// Unbuilt lists the LemmaScript sources that a harness lacks, given those that it has: the ones that
// its lists name, and the ones in the directories of its sources. With paths, it looks only in the
// directories among them. What cannot be read is left for the command itself to report.
func Unbuilt(built, paths []string) []schedule.Unbuilt {
	known, dirs := map[string]bool{}, slices.Clone(paths)
	for _, source := range built {
		known[report.Relative(".", source)] = true
		if len(paths) == 0 {
			dirs = append(dirs, filepath.Dir(source))
		}
	}
	slices.Sort(dirs)
	dirs = slices.DeleteFunc(slices.Compact(dirs), func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || !info.IsDir()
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
		list, _ := lsc.Listed(source)
		if list != "" && !slices.Contains(lists, list) {
			lists = append(lists, list)
		}
	}
	return lists
}
