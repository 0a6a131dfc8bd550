package tool

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Translation is Dafny's Go for one program, or the errors that prevented it.
type Translation struct {
	// Files holds the .go files by their paths below the Go module, with forward slashes. Their
	// imports are as Dafny wrote them, unused ones included.
	Files  map[string]string `json:"files,omitempty"`
	Errors []Diagnostic      `json:"errors,omitempty"`
}

// TranslateGo compiles sanitized text to packages of a Go module, without verifying it. Datatypes
// of one field keep their wrapper. The text must hold what it needs of the standard library. An error
// means that Dafny gave no answer.
func TranslateGo(ctx context.Context, text, module string, dialect ...string) (*Translation, error) {
	args := []string{"translate", "go", "--no-verify", "--go-module-name", module, "--optimize-erasable-datatype-wrapper:false"}
	return run(ctx, request{text: text, args: slices.Concat(args, jsonFlags, dialect)}, readTranslation)
}

func readTranslation(done *invocation) (*Translation, error) {
	if done.failed {
		return &Translation{Errors: done.failure()}, nil
	}
	translation := &Translation{Files: map[string]string{}}
	output := os.DirFS(filepath.Join(done.dir, strings.TrimSuffix(inputName, ".dfy")+"-go"))
	return translation, fs.WalkDir(output, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") {
			return err
		}
		content, err := fs.ReadFile(output, path)
		translation.Files[path] = string(content)
		return err
	})
}
