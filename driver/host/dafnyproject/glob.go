package dafnyproject

// Dafny's patterns are those of .NET: `*` stands for any part of a name, `**` for any number of
// folders, and every other character for itself.

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"xcheck/driver/data/manifest"
)

// expand returns the files and folders that some absolute patterns match, sorted.
func expand(patterns ...string) (found []string) {
	for _, pattern := range patterns {
		pattern = strings.ReplaceAll(pattern, "/**.", "/**/*.")
		if strings.HasSuffix(pattern, "/**") {
			pattern += "/*"
		}
		found = append(found, below("/", strings.Split(pattern, "/")[1:])...)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

var onlyStars = strings.NewReplacer(`\`, `\\`, "?", `\?`, "[", `\[`)

func below(path string, parts []string) (found []string) {
	switch {
	case len(parts) == 0:
		return []string{path}
	case !strings.Contains(parts[0], "*"):
		return below(filepath.Join(path, parts[0]), parts[1:])
	case parts[0] == "**":
		found = below(path, parts[1:])
	}
	entries, _ := os.ReadDir(path) // what is no folder holds nothing
	for _, entry := range entries {
		inner := filepath.Join(path, entry.Name())
		if parts[0] != "**" {
			if matches, _ := filepath.Match(onlyStars.Replace(parts[0]), entry.Name()); matches {
				found = append(found, below(inner, parts[1:])...)
			}
		} else if entry.IsDir() && !isWrittenByTools(inner) {
			found = append(found, below(inner, parts)...)
		}
	}
	return found
}

// isWrittenByTools tells the folders that `**` does not enter, although Dafny's would. Two are slow to
// search on every run, and a harness may hold a model that xcheck itself wrote.
func isWrittenByTools(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, manifest.VerificationName))
	return err == nil || filepath.Base(dir) == "node_modules" || filepath.Base(dir) == ".git"
}
