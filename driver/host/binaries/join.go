package binaries

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// Linking, or starting the compiler for a package, takes far longer than compiling a target's small program,
// and starting a process longer than most searches. So the programs of several sources are joined into one
// executable, which runs the one that each job names. The harness stays as it is: an overlay shows the go
// command one more main package, which holds a copy of each program.

const joinedMain = `package main

import "xcheck/driver/harness"

func main() {
	harness.ServeJoined(map[string]harness.Joined{
%s	})
}
`

// joinedFolder holds the main package. No source's folder has a dot in its name.
const joinedFolder = "xcheck.joined"

// reservesProbes matches the line with which a model numbers the probes of a function.
var reservesProbes = regexp.MustCompile(`(?m)^var \w+ = rt\.Probes\(`)

// overlay maps the paths that the go command reads to their contents.
type overlay map[string][]byte

// join returns the overlay that makes one executable of some sources.
func join(harness string, sources []*Binary) (overlay, error) {
	o := overlay{}
	var entries strings.Builder
	for _, b := range sources {
		for _, file := range b.Files {
			if path.Ext(file.Path) != ".go" {
				continue
			}
			name := filepath.Join(harness, b.Source, file.Path)
			text, err := os.ReadFile(name)
			if err != nil {
				return nil, err
			}
			folder := path.Dir(file.Path)
			if path.Base(file.Path) != "main.go" || folder == "." {
				o[name] = withProbesApart(text, b.Source)
				continue
			}
			program := fmt.Sprint("program", len(o))
			o[filepath.Join(harness, joinedFolder, program+".go")] = renameMain(path.Join(b.Source, file.Path), text, program)
			fmt.Fprintf(&entries, "\t\t%q: {%q, %s},\n", folder, b.Source, program)
		}
	}
	o[filepath.Join(harness, joinedFolder, "main.go")] = fmt.Appendf(nil, joinedMain, &entries)
	return o, nil
}

// withProbesApart keeps the probes of one source apart from those of the others.
func withProbesApart(text []byte, source string) []byte {
	return reservesProbes.ReplaceAllFunc(text, func(start []byte) []byte {
		return fmt.Appendf(nil, "%sOf(%q, ", start[:len(start)-len("(")], source)
	})
}

// renameMain renames the one function that a program declares. The compiler's messages keep the file's name.
func renameMain(file string, text []byte, name string) []byte {
	renamed := bytes.Replace(text, []byte("\nfunc main("), []byte("\nfunc "+name+"("), 1)
	return fmt.Appendf(nil, "//line ../%s:1\n%s", file, renamed)
}

// write stores the overlay in a directory, and returns the file that `go build -overlay` takes.
func (o overlay) write(dir string) (string, error) {
	replace := map[string]string{}
	for name, content := range o {
		replace[name] = filepath.Join(dir, strconv.Itoa(len(replace))+".go")
		err := os.WriteFile(replace[name], content, 0o666)
		if err != nil {
			return "", err
		}
	}
	index, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		return "", err
	}
	name := filepath.Join(dir, "overlay.json")
	return name, os.WriteFile(name, index, 0o666)
}
