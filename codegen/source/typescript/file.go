// Package typescript asks TypeScript's own checker what a source declares. The scripts that it runs
// are in js/compiler.
package typescript

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/inventory"
	"xcheck/driver/host/toolchain"
)

// scriptEndings are those of the files that only a hand-written model can describe.
var scriptEndings = []string{".js", ".jsx", ".mjs", ".cjs"}

// File is what the checker says of one source. Its paths are absolute.
type File struct {
	Path string
	Text string // with CRLF as LF, and no byte-order mark

	// Inputs lists the project's files that give the source its meaning, sorted: itself, what it
	// imports, the global declarations that they use, and the tsconfig chain.
	Inputs []string
	// Supporting lists what else the checker read: installed packages and package.json files.
	Supporting []string
	// Dependencies concerns the functions and types that ReadTypes was asked for.
	Dependencies Dependencies

	// Values holds every name that the top level binds at run time, imported ones included.
	Values     map[string]bool
	Functions  map[string]Function
	HasDefault bool // whether it has a default export
	Classes    map[string]Class
	// Named holds the types that ReadTypes was asked for by name, where the source knows them.
	Named map[string]*Type
	// Origins says where each imported value is declared. A namespace's members are dotted.
	Origins map[string]Origin

	// Annotations holds the lines of the `//@` comments by their first word, such as "skip".
	Annotations map[string][]int
	// Marked lists the functions with a `//@ verify` comment, but for those that are skipped or extern.
	// Specified lists likewise those with a mark, a clause or a word that lsc does not know, and
	// Misspaced those with a mark or a clause that lsc ignores for a misplaced space.
	Marked, Specified, Misspaced []Marked
	// ExponentLines are the lines with a number that JavaScript prints with an exponent.
	ExponentLines []int
	// Inlined lists the uses of ambient const enums in the Inputs.
	Inlined     []manifest.Edit
	Compilation manifest.Compilation

	sought []string // by Find
}

// Marked is a function that is meant to be verified. The name of a member is dotted.
type Marked struct {
	Name     string
	Line     int
	MarkLine int // of the comment
}

// Origin is a declaration in another file.
type Origin struct{ Path, Name string }

// request is the argument of js/compiler/describe.mjs.
type request struct {
	Source    string   `json:"source"`
	Functions []string `json:"functions,omitempty"`
	Types     []string `json:"types,omitempty"`
	Sought    []string `json:"sought,omitempty"`
}

// Open reads a source, but not yet its types. A fault of the source is a *report.Obstacle.
func Open(ctx context.Context, source string) (*File, error) {
	path, err := filepath.Abs(source)
	if err != nil {
		return nil, err
	}
	if _, err := os.ReadFile(path); err != nil {
		return nil, err
	}
	if !slices.Contains(inventory.Endings, filepath.Ext(path)) && !slices.Contains(scriptEndings, filepath.Ext(path)) {
		return nil, &report.Obstacle{
			ReasonCode: report.ImportFailed,
			Reason:     fmt.Sprintf("%s is not named as a TypeScript or JavaScript file.", filepath.Base(path)),
			NextStep:   "Give it one of the endings " + strings.Join(slices.Concat(inventory.Endings, scriptEndings), ", ") + ".",
		}
	}
	if strings.ContainsFunc(filepath.Base(path), unicode.IsControl) { // lsc writes the name into a comment of the model
		return nil, &report.Obstacle{
			ReasonCode: report.ImportFailed,
			Reason:     fmt.Sprintf("The name %q holds a line break or another control character.", filepath.Base(path)),
			NextStep:   "Rename the file.",
		}
	}
	file := &File{Path: path}
	return file, file.describe(ctx, request{Source: path})
}

// Find adds to the Functions those that some dotted names lead to. Unasked, the checker does not look
// into every object, since one from a package may have any number of members.
func (f *File) Find(ctx context.Context, names []string) error {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, isKnown := f.Functions[name]
		return isKnown
	})
	if len(names) == 0 {
		return nil
	}
	return f.describe(ctx, request{Source: f.Path, Sought: names})
}

// ReadTypes reads the signatures of some functions, and some types by name. Reading every type
// would be slow, since one that a framework declares may refer to thousands of others.
func (f *File) ReadTypes(ctx context.Context, functions, types []string) error {
	return f.describe(ctx, request{f.Path, functions, types, f.sought})
}

func (f *File) describe(ctx context.Context, r request) error {
	var answer struct {
		File
		Types   table
		Problem *struct {
			Line    int
			Message string
		}
	}
	err := toolchain.AskTypeScript(ctx, "describe", r, &answer)
	if err != nil && strings.Contains(err.Error(), "RangeError") {
		return &report.Obstacle{
			ReasonCode: report.LimitExceeded,
			Reason:     fmt.Sprintf("%s, or a file that it imports, is nested too deeply for TypeScript to read.", filepath.Base(f.Path)),
			NextStep:   "Give names to the inner parts of the expression or type.",
		}
	}
	if err != nil {
		return err
	}
	answer.Types.link()
	for name, function := range answer.Functions {
		function.link(answer.Types)
		answer.Functions[name] = function
	}
	for _, class := range answer.Classes {
		class.link(answer.Types)
	}
	for name, reference := range answer.Named {
		answer.Named[name] = answer.Types.resolve(reference)
	}
	slices.Sort(answer.Inputs)
	answer.Path, answer.Inputs = f.Path, slices.Compact(answer.Inputs)
	*f, f.sought = answer.File, r.Sought
	if answer.Problem == nil {
		return nil
	}
	return &report.Obstacle{
		ReasonCode: report.ImportFailed,
		Reason:     fmt.Sprintf("TypeScript cannot parse %s:%d: %s", filepath.Base(f.Path), answer.Problem.Line, answer.Problem.Message),
		NextStep:   "Mend the syntax, then run `xcheck build` again.",
		Location:   report.Location{File: f.Path, Line: answer.Problem.Line},
	}
}
