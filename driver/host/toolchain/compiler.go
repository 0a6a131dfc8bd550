package toolchain

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"sync"

	"xcheck/driver/host/cache"
	"xcheck/js"
)

// compilerProcess is Node running js/compiler/main.mjs, which describes the protocol.
type compilerProcess struct {
	cmd      *exec.Cmd
	kill     context.CancelFunc
	requests *json.Encoder
	answers  *json.Decoder
	stderr   bytes.Buffer
}

// compiler is shared by all callers, because loading TypeScript costs more than most requests do.
var compiler struct {
	sync.Mutex
	process *compilerProcess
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
	if compiler.process == nil {
		if compiler.process, err = startCompiler(tool); err != nil {
			return err
		}
	}
	process := compiler.process
	stop := context.AfterFunc(ctx, process.kill)
	answer := struct {
		Response any
		Error    string
	}{Response: response}
	err = process.requests.Encode(map[string]any{"script": script, "request": request})
	if err == nil {
		err = process.answers.Decode(&answer)
	}
	if !stop() || err != nil {
		compiler.process = nil
		process.kill()
		ending := process.cmd.Wait()
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return fmt.Errorf("TypeScript stopped (%v, %v): %s", err, ending, firstLine(process.stderr.String()))
	}
	if answer.Error != "" {
		return fmt.Errorf("TypeScript failed: %s", answer.Error)
	}
	return nil
}

func startCompiler(tool *Tool) (*compilerProcess, error) {
	dir, err := cache.Unpack("compiler", compilerScripts(), 0o666)
	if err != nil {
		return nil, err
	}
	life, kill := context.WithCancel(context.Background())
	const roomForParsing = "--min-semi-space-size=32" // or most collections only move the standard library's trees
	process := &compilerProcess{cmd: tool.Command(life, roomForParsing, filepath.Join(dir, "main.mjs"), tool.Entry), kill: kill}
	process.cmd.Stderr = &process.stderr
	stdin, inErr := process.cmd.StdinPipe()
	stdout, outErr := process.cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, process.cmd.Start()); err != nil {
		return nil, err
	}
	process.requests, process.answers = json.NewEncoder(stdin), json.NewDecoder(stdout)
	return process, nil
}
