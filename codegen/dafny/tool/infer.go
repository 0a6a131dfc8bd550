package tool

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
)

// Inference is the types that Dafny gave some variables, or the errors that prevented it.
type Inference struct {
	Types  map[string]string `json:"types,omitempty"` // by the variable's name
	Errors []Diagnostic      `json:"errors,omitempty"`
}

// InferTypes resolves sanitized text, and returns the type of each variable that is declared with
// `var` and named by the prefix and a number. An error means that Dafny gave no answer.
func InferTypes(ctx context.Context, text, prefix string, fresh bool) (*Inference, error) {
	printed := prefix + ".resolved"
	// The command resolve has no --json-output, so this verifies, and selects nothing to verify.
	return run(ctx, text, []string{"verify", "--filter-symbol", "-", "--rprint:" + printed}, "", fresh, func(done *invocation) (*Inference, error) {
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
