package render

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/js"
	"xcheck/templates/tests"
)

// runnerOf returns the runner that the nearest package.json names, as its test script or else as a
// dependency. In a workspace that may be the one at the root.
func runnerOf(dir string) tests.Runner {
	dir, _ = filepath.Abs(dir)
	for last := ""; dir != last; last, dir = dir, filepath.Dir(dir) {
		var project struct{ Scripts, Dependencies, DevDependencies map[string]string }
		content, _ := os.ReadFile(filepath.Join(dir, "package.json"))
		_ = json.Unmarshal(manifest.Normalize(content), &project) // one that cannot be read names none
		for _, runner := range []tests.Runner{tests.Vitest, tests.Jest, tests.Node} {
			if strings.Contains(project.Scripts["test"], map[bool]string{true: "--test", false: string(runner)}[runner == tests.Node]) {
				return runner
			}
		}
		for _, runner := range []tests.Runner{tests.Vitest, tests.Jest} {
			if project.Dependencies[string(runner)]+project.DevDependencies[string(runner)] != "" {
				return runner
			}
		}
	}
	return tests.Node
}

// clausesFolder holds, beside the tests, the worker's own code for clauses and for tampering.
const clausesFolder = "xcheck-clauses"

// addClauses makes the test of a false ensures evaluate the source's clauses, if the harness is at
// hand. They are copied under a name of their content, so a test outlives any change to the harness.
func addClauses(test *tests.Test, f finding, files map[string][]byte) {
	contracts, err := os.ReadFile(f.Report.Contracts)
	if f.issue.Category != report.PostconditionViolation || err != nil {
		return
	}
	name := path.Join(clausesFolder, fmt.Sprintf("contracts-%.10s.mjs", manifest.Hash(contracts)))
	files[name] = contracts
	addWorkerFile("clauses.mjs", files)
	test.Options = append(test.Options, tests.Option{Key: "ensures", Value: fmt.Sprintf(
		"{ contracts: new URL(%s, import.meta.url), target: %s, params: (%s) => [%s] }",
		jsvalue.Quote(name), jsvalue.Quote(f.name()), test.Binding, strings.Join(f.issue.ArgDisplays, ", "))})
}

var workerImport = regexp.MustCompile(`(?m)^import .* from "\./(.*)";$`)

// addWorkerFile copies a file of the worker, and those that it imports.
func addWorkerFile(name string, files map[string][]byte) {
	copied := path.Join(clausesFolder, name)
	if files[copied] != nil {
		return
	}
	files[copied], _ = fs.ReadFile(js.Source, "worker/"+name) // embedded files cannot fail to be read
	for _, match := range workerImport.FindAllSubmatch(files[copied], -1) {
		addWorkerFile(string(match[1]), files)
	}
}
