package lsc

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/manifest"
	"xcheck/driver/host/inventory"
)

// snapshot holds, by absolute path, the content of every file that lsc's answer can depend on.
type snapshot map[string][]byte

// takeSnapshot reads what the checker read. The project's options lose their proof-dir, so that lsc
// writes beside the copy of the source wherever that folder lies.
func takeSnapshot(source *typescript.File) (snapshot, error) {
	files := snapshot{}
	for _, path := range slices.Concat(source.Inputs, source.Supporting) {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		files[path] = manifest.Normalize(content)
	}
	path, options, err := inventory.Options(source.Path)
	if path == "" || err != nil {
		return files, err
	}
	delete(options, inventory.ProofDir)
	files[path], err = json.Marshal(options)
	return files, err
}

// shadow writes a copy of the project below root, each file at its own absolute path. lsc writes
// beside the source, and no link leads from there to a file of the user's. The only links are to
// node_modules, in which lsc's own TypeScript may read other files than xcheck's did.
func (files snapshot) shadow(root, source string) error {
	installed := map[string]bool{}
	for path, content := range files {
		if strings.Count(path, "/node_modules/") > strings.Count(source, "/node_modules/") {
			continue
		}
		double := filepath.Join(root, path)
		err := errors.Join(os.MkdirAll(filepath.Dir(double), 0o777), os.WriteFile(double, content, 0o666))
		if err != nil {
			return err
		}
		for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			installed[filepath.Join(filepath.Dir(dir), "node_modules")] = true
		}
	}
	for dir := range installed {
		err := os.Symlink(dir, filepath.Join(root, dir)) // it dangles where there is no such folder
		if err != nil && !os.IsExist(err) {
			return err
		}
	}
	return nil
}
