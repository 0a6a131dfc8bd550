package regression

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"xcheck/driver/data/manifest"
)

// Runner is a program that runs tests.
type Runner string

// The runners.
const (
	Node   Runner = "node"
	Vitest Runner = "vitest"
	Jest   Runner = "jest"
)

// dialect is how a runner's tests are written. Each string is a format for one statement or expression.
type dialect struct {
	test, assertions, mocks binding

	same, equal, unequal string // of an actual and an expected value
	// asClone wraps a value, so that equal overlooks its prototypes. With asJSON it also overlooks
	// properties that are undefined.
	asClone, asJSON string
	throws, rejects string // of a call
	spy             string // of an object and the name of its method
	stub            string // of those and a function to take the method's place
	restore         string
}

func expectDialect(module, mocks string) dialect {
	return dialect{
		test: named(module, "test"), assertions: named(module, "expect"), mocks: named(module, mocks),
		same: "expect(%s).toBe(%s);", equal: "expect(%s).toEqual(%s);", unequal: "expect(%s).not.toEqual(%s);",
		asClone: "%s", asJSON: "%s",
		throws: "expect(() => %s).toThrow();", rejects: "await expect(async () => %s).rejects.toThrow();",
		spy: mocks + ".spyOn(%s, %q)", stub: mocks + ".spyOn(%s, %q).mockImplementation(%s);",
		restore: mocks + ".restoreAllMocks();",
	}
}

var dialects = map[Runner]dialect{
	Vitest: expectDialect("vitest", "vi"),
	Jest:   expectDialect("@jest/globals", "jest"),
	Node: {
		test: named("node:test", "test"), mocks: named("node:test", "mock"),
		assertions: binding{module: "node:assert/strict", export: "default", local: "assert"},
		same:       "assert.equal(%s, %s);", equal: "assert.deepEqual(%s, %s);", unequal: "assert.notDeepEqual(%s, %s);",
		asClone: "structuredClone(%s)", asJSON: "JSON.parse(JSON.stringify(%s))",
		throws: "assert.throws(() => %s);", rejects: "await assert.rejects(async () => %s);",
		spy: "mock.method(%s, %q)", stub: "mock.method(%s, %q, %s);", restore: "mock.restoreAll();",
	},
}

// runnerOf returns the runner that the nearest package.json names, as its test script or else as a
// dependency. In a workspace that may be the one at the root.
func runnerOf(dir string) Runner {
	dir, _ = filepath.Abs(dir)
	for last := ""; dir != last; last, dir = dir, filepath.Dir(dir) {
		var project struct{ Scripts, Dependencies, DevDependencies map[string]string }
		content, _ := os.ReadFile(filepath.Join(dir, "package.json"))
		_ = json.Unmarshal(manifest.Normalize(content), &project) // one that cannot be read names none
		script := project.Scripts["test"]
		depends := func(name string) bool { return project.Dependencies[name]+project.DevDependencies[name] != "" }
		switch {
		case strings.Contains(script, "vitest"):
			return Vitest
		case strings.Contains(script, "jest"):
			return Jest
		case strings.Contains(script, "--test"):
			return Node
		case depends("vitest"):
			return Vitest
		case depends("jest"):
			return Jest
		}
	}
	return Node
}
