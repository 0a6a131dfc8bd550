package lsc

import (
	"os"
	"path/filepath"
	"strings"

	"xcheck/codegen/source/typescript"
)

// shadow makes root look like the whole file system from the source's place in it, and returns
// that place. Only the directories above the source are real, and all else in them is a link,
// so every import, tsconfig and node_modules resolves while lsc's files land under root.
func shadow(root, source, text string) (string, error) {
	double := filepath.Join(root, source)
	if err := os.MkdirAll(filepath.Dir(double), 0o777); err != nil {
		return "", err
	}
	if err := os.WriteFile(double, []byte(text), 0o666); err != nil {
		return "", err
	}
	model := typescript.ModelPath(source)
	for inner := source; inner != filepath.Dir(inner); inner = filepath.Dir(inner) {
		dir := filepath.Dir(inner)
		entries, _ := os.ReadDir(dir) // a parent that cannot be listed is no part of the project
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			// lsc would write through a link to its own files, in whatever case the disk spells them.
			if path == inner || path == root || strings.EqualFold(path, model) || strings.EqualFold(path, model+".gen") {
				continue
			}
			if err := os.Symlink(path, filepath.Join(root, path)); err != nil && !os.IsExist(err) {
				return "", err
			}
		}
	}
	return double, nil
}
