package tool

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"xcheck/codegen/dafny/syntax"
)

// library is read once, however many sources ask for it.
var library struct {
	sync.Mutex
	program *syntax.Program
}

// WithLibrary returns a program together with the modules that it needs of Dafny's standard library.
// Their types and functions can then be read like the user's, and Dafny compiles only those.
func WithLibrary(ctx context.Context, program *syntax.Program) (*syntax.Program, error) {
	if !program.NeedsLibrary() {
		return program, nil
	}
	library.Lock()
	defer library.Unlock()
	if library.program == nil {
		text, err := printLibrary(ctx)
		if err != nil {
			return nil, err
		}
		library.program, err = syntax.Parse(*text)
		if err != nil {
			return nil, fmt.Errorf("xcheck's own parser cannot read Dafny's standard library: %w", err)
		}
	}
	return program.WithLibrary(library.program)
}

func printLibrary(ctx context.Context) (*string, error) {
	const printed = "library.txt"
	request := request{args: []string{"resolve", libraryFlag, "--allow-warnings", "--print:" + printed}}
	return run(ctx, request, func(done *invocation) (*string, error) {
		if done.failed {
			return nil, fmt.Errorf("the standard library was not printed by Dafny: %.500s", done.other)
		}
		content, err := os.ReadFile(filepath.Join(done.dir, printed))
		return new(string(content)), err
	})
}
