package schedule

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"xcheck/driver/data/job"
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

// counting makes the copy of a module that shows which code runs.
func counting(m module) (*job.Counting, error) {
	if m.code.inPlace {
		m = bundled(m.path, bundle.Options{OwnLines: true})
	}
	if m.obstacle == nil && m.code.isRead {
		m.path = m.flat
	}
	if m.path == "" {
		return nil, errors.New("it cannot be bundled")
	}
	original, err := os.ReadFile(m.path)
	if err != nil {
		return nil, err
	}
	code, counters, err := instrument.Counting(original)
	if err != nil {
		return nil, err
	}
	table, err := json.Marshal(counters)
	if err != nil {
		return nil, err
	}
	const codeName, tableName = "counting.mjs", "counters.json"
	dir, err := cache.Unpack("bundles", map[string][]byte{codeName: code, tableName: table}, 0o666)
	if err != nil {
		return nil, err
	}
	return &job.Counting{Module: filepath.Join(dir, codeName), Counters: filepath.Join(dir, tableName), Bundle: m.path}, nil
}
