package schedule

import (
	"path/filepath"

	"xcheck/driver/host/cache"
	"xcheck/js/bundle"
	"xcheck/js/instrument"
)

// largestInstrumented is the size in bytes past which loading a second copy would cost a target more
// than its whole search.
const largestInstrumented = 4 << 20

// instrumented returns the path of a module's instrumented copy, or "" if there can be none. The
// search then has only the model to guide it, which changes what is found and never what is true.
func instrumented(module string) string {
	script, err := bundle.Script(module)
	if err != nil || len(script) > largestInstrumented {
		return ""
	}
	script, err = instrument.Script(script)
	if err != nil {
		return ""
	}
	const name = "instrumented.cjs"
	dir, err := cache.Unpack("bundles", map[string][]byte{name: script}, 0o666)
	if err != nil {
		return ""
	}
	return filepath.Join(dir, name)
}
