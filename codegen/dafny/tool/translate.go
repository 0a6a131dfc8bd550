package tool

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"xcheck/driver/host/cache"
	"xcheck/driver/host/toolchain"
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
	return run(ctx, request{text: text, args: append(translateArgs(module), dialect...)}, readTranslation)
}

func translateArgs(module string) []string {
	args := []string{"translate", "go", "--no-verify", "--go-module-name", module, "--optimize-erasable-datatype-wrapper:false"}
	return append(args, jsonFlags...)
}

// rehearsal takes Dafny through most of the code that a translation needs.
const rehearsal = `datatype D = D(s: seq<int>)
function F(d: D): int requires forall i | 0 <= i < |d.s| :: d.s[i] > 0 { if d.s == [] then 0 else d.s[0] }
method M(n: int) returns (r: int) { r := 0; while r < n { r := r + 1; } }`

// WarmUp readies Dafny for translations that someone will wait for. A process takes five times as long over
// its first. It keeps a spare, since a command that is cancelled takes its process with it.
func WarmUp(ctx context.Context) error {
	dafny, err := toolchain.Dafny(ctx)
	if err != nil {
		return err
	}
	residents := toolchain.DafnyResidents(ctx, dafny)
	if residents == nil {
		return nil
	}
	dir, remove, err := cache.Scratch()
	if err != nil {
		return err
	}
	defer remove()
	if err := os.WriteFile(filepath.Join(dir, inputName), []byte(rehearsal), 0o666); err != nil {
		return err
	}
	return residents.Ready(ctx, 2, toolchain.CommandLine{Dir: dir, Args: append(translateArgs("model"), inputName)})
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
