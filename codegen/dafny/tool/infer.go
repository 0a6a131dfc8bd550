package tool

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/driver/host/toolchain"
)

// Inference is the types that Dafny gave some variables, or the errors that prevented it.
type Inference struct {
	Types  map[string]string `json:"types,omitempty"` // by the variable's name
	Errors []Diagnostic      `json:"errors,omitempty"`
}

// InferTypes resolves a program, and returns the type of each variable that is declared with
// `var` and named by the prefix and a number. An error means that Dafny gave no answer.
func InferTypes(ctx context.Context, program *syntax.Program, prefix string, fresh bool) (*Inference, error) {
	solver, err := toolchain.Z3(ctx)
	if err != nil {
		return nil, err
	}
	printed := prefix + ".resolved"
	// The command resolve has no --json-output, so this verifies, and selects nothing to verify.
	args := slices.Concat([]string{"verify", "--filter-symbol", "-", "--rprint:" + printed}, jsonFlags, languageFlags(program))
	return run(ctx, request{text: program.Text, args: args, solver: solver, fresh: fresh}, func(done *invocation) (*Inference, error) {
		if done.failed {
			return &Inference{Errors: done.failure()}, nil
		}
		content, err := os.ReadFile(filepath.Join(done.dir, printed))
		inference := &Inference{Types: map[string]string{}}
		declaration := regexp.MustCompile(`\bvar (` + regexp.QuoteMeta(prefix) + `\d+): ([^:\n]+) :=`)
		for _, match := range declaration.FindAllStringSubmatch(string(content), -1) {
			inference.Types[match[1]] = match[2]
		}
		return inference, err
	})
}
