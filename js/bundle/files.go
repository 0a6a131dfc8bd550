package bundle

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// findAbove returns the nearest file with one of some names, in the folder of a file or above it, or "".
func findAbove(file string, names ...string) string {
	for folder := filepath.Dir(file); folder != file; file, folder = folder, filepath.Dir(folder) {
		for _, name := range names {
			if _, err := os.Stat(filepath.Join(folder, name)); err == nil {
				return filepath.Join(folder, name)
			}
		}
	}
	return ""
}

// virtualFolder is how Yarn's PnP names one instance of a package. It stands for that many steps up.
var virtualFolder = regexp.MustCompile(`/__virtual__/[^/]+/(\d+)/`)

// archiveOf returns the file on disk for a path, and the path within it if it is one of Yarn's archives.
func archiveOf(path string) (onDisk, within string) {
	if parts := virtualFolder.FindStringSubmatch(path); parts != nil {
		steps, _ := strconv.Atoi(parts[1])
		path = filepath.Clean(strings.Replace(path, parts[0], "/"+strings.Repeat("../", min(steps, len(path))), 1))
	}
	before, after, isArchived := strings.Cut(path, ".zip/")
	if info, err := os.Stat(before + ".zip"); isArchived && err == nil && !info.IsDir() {
		return before + ".zip", after
	}
	return path, ""
}

func readFile(path string) ([]byte, error) {
	onDisk, within := archiveOf(path)
	if within == "" {
		return os.ReadFile(onDisk)
	}
	archive, err := zip.OpenReader(onDisk)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	return fs.ReadFile(archive, within)
}
