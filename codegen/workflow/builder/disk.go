package builder

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"xcheck/codegen/gen/emit"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/stored"
	"xcheck/templates/harness"
)

// disk is the harness as it is stored.
type disk struct{ root string }

func (d disk) path(parts ...string) string { return filepath.Join(d.root, filepath.Join(parts...)) }

func (d disk) resolve(relative string) string { return stored.Resolve(d.root, relative) }

const attributesName = ".gitattributes"

func moduleFiles() map[string][]byte {
	return map[string][]byte{"go.mod": []byte(harness.GoMod), "go.sum": []byte(harness.GoSum), attributesName: []byte(harness.GitAttributes)}
}

// refuseForeignFolder keeps a build from taking over a folder that is someone else's. All that is in a
// harness is xcheck's to replace, and its .gitattributes speaks for the whole folder.
func (d disk) refuseForeignFolder() error {
	entries, err := os.ReadDir(d.root)
	if errors.Is(err, fs.ErrNotExist) || stored.IsHarness(d.root) {
		return nil
	}
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := entry.Name()
		wanted, isWritten := moduleFiles()[name]
		content, _ := os.ReadFile(d.path(name))
		switch {
		case isWritten && (len(content) == 0 || stored.Same(content, wanted)):
		case !isWritten && (strings.HasPrefix(name, ".") && !entry.IsDir() || !isGone(d.path(name, manifest.VerificationName)) && entry.IsDir()):
		default:
			return fmt.Errorf("%s holds %s, which xcheck did not write, so it cannot be a harness: name a new folder with --harness", report.Relative(".", d.root), name)
		}
	}
	return nil
}

// wantedModuleFiles spares a .gitattributes that someone has added to.
func (d disk) wantedModuleFiles() map[string][]byte {
	files := moduleFiles()
	if content, _ := os.ReadFile(d.path(attributesName)); len(content) > 0 {
		delete(files, attributesName)
	}
	return files
}

// compare lists how a folder differs from the files, by paths inside it. Of the owned paths, those
// that are no longer wanted are leftovers.
func (d disk) compare(folder string, files map[string][]byte, owned []string) []Difference {
	var differences []Difference
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if content, err := os.ReadFile(d.path(folder, name)); err != nil {
			differences = append(differences, Difference{name, Missing})
		} else if !stored.Same(content, files[name]) {
			differences = append(differences, Difference{name, Drifted})
		}
	}
	for _, name := range owned {
		_, wanted := files[name]
		if !wanted && !isGone(d.path(folder, name)) {
			differences = append(differences, Difference{name, Leftover})
		}
	}
	return differences
}

// strays lists the files of a folder that look generated, and are neither wanted nor owned.
func (d disk) strays(folder string, files map[string][]byte, owned []string) []string {
	var found []string
	tree := os.DirFS(d.path(folder))
	_ = fs.WalkDir(tree, ".", func(name string, _ fs.DirEntry, _ error) error { // the function never fails
		_, wanted := files[name]
		if !wanted && path.Ext(name) == ".go" && !slices.Contains(owned, name) {
			text, _ := fs.ReadFile(tree, name)
			if bytes.HasPrefix(text, []byte("// "+emit.Header)) {
				found = append(found, name)
			}
		}
		return nil
	})
	return found
}

// apply removes the differences. All is written aside before anything is replaced, so a full disk
// changes nothing, and the manifest goes in last. No link can lead it out of the harness.
func (d disk) apply(folder string, files map[string][]byte, differences []Difference) (err error) {
	if differences == nil {
		return nil
	}
	if err := os.MkdirAll(d.root, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(d.root)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, root.Close()) }()

	var first, last []*renameio.PendingFile
	for _, difference := range differences {
		if difference.Change == Leftover {
			continue
		}
		name := path.Join(folder, difference.Path)
		if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
			return err
		}
		pending, err := renameio.NewPendingFile(d.path(name), renameio.WithPermissions(0o666))
		if err != nil {
			return err
		}
		defer func() { _ = pending.Cleanup() }() // it does nothing once the file is in place
		if _, err := pending.Write(files[difference.Path]); err != nil {
			return err
		}
		if difference.Path == manifest.FileName {
			last = append(last, pending)
		} else {
			first = append(first, pending)
		}
	}
	for _, difference := range differences {
		if difference.Change == Leftover {
			if err := remove(root, path.Join(folder, difference.Path)); err != nil {
				return err
			}
		}
	}
	for _, pending := range append(first, last...) {
		if err := pending.CloseAtomicallyReplace(); err != nil {
			return err
		}
	}
	for _, difference := range differences {
		for dir := path.Dir(path.Join(folder, difference.Path)); difference.Change == Leftover && dir != "."; dir = path.Dir(dir) {
			_ = root.Remove(dir) // it stays unless it is empty
		}
	}
	return nil
}

func remove(root *os.Root, name string) error {
	err := root.Remove(name)
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
