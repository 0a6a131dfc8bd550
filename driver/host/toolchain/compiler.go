package toolchain

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"sync"

	"xcheck/driver/host/cache"
	"xcheck/js"
)

// compiler is Node running js/compiler/main.mjs, which describes the protocol. All callers share one process.
var compiler struct {
	sync.Mutex
	residents *Residents
}

// compilerScripts returns the files of js/compiler by name.
var compilerScripts = sync.OnceValue(func() map[string][]byte {
	scripts := map[string][]byte{}
	paths, _ := fs.Glob(js.Compiler, "compiler/*") // embedded files cannot fail to be read
	for _, path := range paths {
		scripts[filepath.Base(path)], _ = js.Compiler.ReadFile(path)
	}
	return scripts
})

// AskTypeScript calls the default export of js/compiler/SCRIPT.mjs with a request, and decodes what
// it returns into response. Both travel as JSON, and paths in them must be absolute.
func AskTypeScript(ctx context.Context, script string, request, response any) error {
	tool, err := TypeScript(ctx)
	if err != nil {
		return err
	}
	compiler.Lock()
	defer compiler.Unlock()
	if compiler.residents == nil {
		compiler.residents = NewResidents(func() (*Tool, error) {
			return tool.RunningScript("compiler", compilerScripts(), tool.Entry)
		})
	}
	answer := struct {
		Response any
		Error    string
	}{Response: response}
	if err := compiler.residents.Ask(ctx, map[string]any{"script": script, "request": request}, &answer); err != nil {
		return err
	}
	if answer.Error != "" {
		return fmt.Errorf("TypeScript failed: %s", answer.Error)
	}
	return nil
}

// RunningScript returns a Node that runs main.mjs of some files, with room for TypeScript's work.
func (t *Tool) RunningScript(kind string, files map[string][]byte, args ...string) (*Tool, error) {
	dir, err := cache.Unpack(kind, files, 0o666)
	const roomForParsing = "--min-semi-space-size=32" // or most collections only move the standard library's trees
	node := *t
	node.Args = append([]string{roomForParsing, filepath.Join(dir, "main.mjs")}, args...)
	return &node, err
}
