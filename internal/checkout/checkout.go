// Package checkout finds the files of xcheck's own clone, for tests and benchmarks. They are compiled with
// -trimpath, so the path of a source file cannot lead there.
package checkout

import (
	"os"
	"path/filepath"
)

// start is taken before a test can leave its package's folder.
var start, _ = filepath.Abs(".")

// Path returns the absolute path of a file of the clone in which the process started.
func Path(file string) string {
	for dir := start; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "internal", "checkout")); err == nil {
			return filepath.Join(dir, file)
		}
	}
	panic(start + " is not in a clone of xcheck")
}
