package watch

import (
	"io/fs"
	"os"
	"path/filepath"

	"xcheck/driver/data/manifest"
)

// files holds the watched files by absolute path.
type files map[string]*file

type file struct {
	hash     string      // of the content that the round works on
	info     fs.FileInfo // at the last look; nil where it was absent
	isMoving bool        // it was written between the last two looks
}

func snapshot(path string) *file {
	info, _ := os.Stat(path) // before it is read, so that no write can slip in between
	hash, _ := manifest.HashFile(path)
	return &file{hash: hash, info: info}
}

func (all files) add(paths []string) {
	for _, path := range paths {
		if path, _ = filepath.Abs(path); all[path] == nil {
			all[path] = snapshot(path)
		}
	}
}

// renew takes the files as they now stand.
func (all files) renew() {
	for path := range all {
		all[path] = snapshot(path)
	}
}

// haveChanged reports whether a file has new content. It waits for a look at which none is being
// written, since an editor may save in several steps.
func (all files) haveChanged() bool {
	var written []string
	isQuiet := true
	for path, f := range all {
		info, _ := os.Stat(path)
		if !isSame(info, f.info) {
			f.info, f.isMoving, isQuiet = info, true, false
		}
		if f.isMoving {
			written = append(written, path)
		}
	}
	for _, path := range written {
		if isQuiet && all[path].hash != snapshot(path).hash {
			return true
		}
		all[path].isMoving = !isQuiet
	}
	return false
}

func isSame(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return os.SameFile(a, b) && a.ModTime().Equal(b.ModTime()) && a.Size() == b.Size()
}
