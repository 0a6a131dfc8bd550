package binaries

import (
	"io/fs"
	"path"

	"xcheck/driver/host/cache"
	"xcheck/js"
	"xcheck/js/bundle"
)

// Worker writes the Node worker into the cache, and returns its path. It is one CommonJS file, which
// Node starts a third sooner than the worker's ES modules.
func Worker() (string, error) {
	names, err := fs.Glob(js.Source, "worker/*.mjs")
	if err != nil {
		return "", err
	}
	modules := map[string][]byte{}
	for _, name := range names {
		modules[path.Base(name)], err = fs.ReadFile(js.Source, name)
		if err != nil {
			return "", err
		}
	}
	dir, err := cache.Unpack("worker", modules, 0o666)
	if err != nil {
		return "", err
	}
	program, err := bundle.Program(path.Join(dir, "main.mjs"))
	if err != nil {
		return "", err
	}
	const name = "main.cjs"
	dir, err = cache.Unpack("worker", map[string][]byte{name: program}, 0o666)
	return path.Join(dir, name), err
}
