package lsc

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"sync"

	"xcheck/driver/host/toolchain"
)

// inOneProcess runs lsc's entry file once for each command on its input, so that the compiler, which
// takes most of the time, loads only once. It ends each command's output with a NUL.
//
// A process that is started ahead spends its wait on loading and exercising ts-morph, with which lsc
// reads TypeScript. It runs nothing of lsc itself, whose counters would change the next model.
const inOneProcess = `
import { createRequire } from "node:module";
import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
const [node, entry, isAhead] = process.argv;
if (isAhead === "true") {
  try {
    const { Project } = createRequire(entry)("ts-morph");
    new Project({ useInMemoryFileSystem: true }).createSourceFile("a.ts", "const a = [1].map(String);").getVariableDeclarations()[0].getType();
  } catch {} // lsc will say so if it needs what is missing
}
for (const [i, command] of (await json(process.stdin)).entries()) {
  process.argv = [node, entry, ...command];
  await import(pathToFileURL(entry).href + "?" + i);
  if (process.exitCode) break;
  process.stdout.write("\0");
}`

// process is a Node that waits for commands of lsc, runs them and ends.
type process struct {
	command        *exec.Cmd
	input          io.WriteCloser
	stdout, stderr bytes.Buffer
	stop           context.CancelFunc
}

// ahead holds the processes that StartAhead has started, by the entry file of their lsc.
var ahead = struct {
	sync.Mutex
	waiting map[string][]*process
}{waiting: map[string][]*process{}}

// StartAhead sees to it that so many processes wait for the next commands about sources in dir, which
// spares each command the time that lsc takes to load. They end with the context. Whatever goes wrong
// here is left for the command to report.
func StartAhead(ctx context.Context, dir string, count int) {
	tool, err := toolchain.Lsc(ctx, dir)
	if err != nil || tool.Entry == "" {
		return
	}
	ahead.Lock()
	defer ahead.Unlock()
	for len(ahead.waiting[tool.Entry]) < count {
		p, err := start(ctx, tool, true)
		if err != nil {
			return
		}
		ahead.waiting[tool.Entry] = append(ahead.waiting[tool.Entry], p)
	}
}

// takeWaiting returns a process that was started ahead, or nil.
func takeWaiting(tool *toolchain.Tool) *process {
	ahead.Lock()
	defer ahead.Unlock()
	waiting := ahead.waiting[tool.Entry]
	if len(waiting) == 0 {
		return nil
	}
	ahead.waiting[tool.Entry] = waiting[1:]
	return waiting[0]
}

func start(ctx context.Context, tool *toolchain.Tool, isAhead bool) (p *process, err error) {
	node := *tool
	node.Args = slices.Concat(tool.Args[:len(tool.Args)-1], []string{"--input-type=module", "--eval", inOneProcess})
	p = &process{}
	ctx, p.stop = context.WithCancel(ctx)
	p.command = node.Command(ctx, tool.Entry, strconv.FormatBool(isAhead))
	p.command.Stdout, p.command.Stderr = &p.stdout, &p.stderr
	p.input, err = p.command.StdinPipe()
	if err != nil {
		return nil, err
	}
	return p, p.command.Start()
}

func (p *process) run(ctx context.Context, commands [][]string) ([][]byte, error) {
	defer p.stop()
	defer context.AfterFunc(ctx, p.stop)()
	// A process that cannot take its commands has ended, and Wait says why.
	_ = json.NewEncoder(p.input).Encode(commands)
	_ = p.input.Close()
	err := p.command.Wait()
	exit, hasExited := errors.AsType[*exec.ExitError](err)
	if hasExited {
		exit.Stderr = p.stderr.Bytes()
	}
	outputs := bytes.Split(p.stdout.Bytes(), []byte{0})
	if err == nil && len(outputs) <= len(commands) {
		err = errors.New("it stopped early")
	}
	return outputs, err
}

// run returns what each command printed.
func run(ctx context.Context, tool *toolchain.Tool, commands [][]string) (outputs [][]byte, err error) {
	if tool.Entry == "" {
		for _, command := range commands {
			output, err := tool.Command(ctx, command...).Output()
			if err != nil {
				return nil, err
			}
			outputs = append(outputs, output)
		}
		return outputs, nil
	}
	p := takeWaiting(tool)
	if p == nil {
		p, err = start(ctx, tool, false)
	}
	if err != nil {
		return nil, err
	}
	return p.run(ctx, commands)
}

// stderrOf returns what lsc wrote to its standard error before run failed.
func stderrOf(err error) string {
	exit, hasExited := errors.AsType[*exec.ExitError](err)
	if !hasExited {
		return ""
	}
	return string(exit.Stderr)
}
