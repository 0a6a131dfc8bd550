package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")
	namedFile   = regexp.MustCompile(`^// (\S+\.\w+)\n`)
	prompt      = regexp.MustCompile(`(?m)^\$ `)
)

// follow PAGE does what a page of the manual tells its reader to do. It saves each block whose first line is
// a comment with a file's name. It runs the commands of each console block, and each must print the lines
// below it, where "..." stands for any text. Commands of npm are left to the scenario, which has no registry.
func follow(ts *testscript.TestScript, args []string) {
	for _, block := range fencedBlock.FindAllStringSubmatch(ts.ReadFile(args[0]), -1) {
		language, text := block[1], block[2]
		if name := namedFile.FindStringSubmatch(text); name != nil {
			path := ts.MkAbs(name[1])
			ts.Check(os.MkdirAll(filepath.Dir(path), 0o755))
			ts.Check(os.WriteFile(path, []byte(text), 0o644))
		}
		if language != "console" {
			continue
		}
		for _, step := range prompt.Split(text, -1)[1:] {
			if command, shown, _ := strings.Cut(step, "\n"); !strings.HasPrefix(command, "npm ") {
				expectOutput(ts, command, shown)
			}
		}
	}
}

// expectOutput runs a command. One that is shown without output must succeed.
func expectOutput(ts *testscript.TestScript, command, shown string) {
	err := ts.Exec("sh", "-c", command)
	if shown == "" {
		ts.Check(err)
		return
	}
	pattern := strings.NewReplacer(`\.\.\.`+"\n", `(?s:.*)`, `\.\.\.`, `.*`).Replace(regexp.QuoteMeta(shown))
	if !regexp.MustCompile(`\A` + pattern + `\z`).MatchString(ts.ReadFile("stdout")) {
		ts.Fatalf("the page says that `%s` prints:\n%s", command, shown)
	}
}
