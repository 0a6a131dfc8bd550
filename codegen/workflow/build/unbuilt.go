package build

import (
	"os"
	"path/filepath"
	"slices"

	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
)

// Unbuilt lists the LemmaScript sources that a harness lacks, relative to the working directory.
// It looks in the directories among paths or, with no paths, in those of the harness's sources.
// What cannot be read is left for the command itself to report.
func Unbuilt(harness string, paths []string) []string {
	root, _ := filepath.EvalSymlinks(harness)
	folders, _ := manifest.Folders(root)
	built, dirs := map[string]bool{}, slices.Clone(paths)
	for _, folder := range folders {
		m, err := manifest.Load(filepath.Join(root, folder))
		if err != nil {
			return nil
		}
		source := filepath.Join(root, filepath.FromSlash(m.Source))
		if built[report.Relative(".", source)] = true; len(paths) == 0 {
			dirs = append(dirs, filepath.Dir(source))
		}
	}
	slices.Sort(dirs)
	found, _ := typescript.Discover(slices.DeleteFunc(slices.Compact(dirs), func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || !info.IsDir() || len(built) == 0
	}))
	var unbuilt []string
	for _, source := range found {
		if name := report.Relative(".", source.Path); !built[name] {
			unbuilt = append(unbuilt, name)
		}
	}
	return unbuilt
}
