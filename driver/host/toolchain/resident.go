package toolchain

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"sync"
	"time"
)

// Starting TypeScript, lsc or Dafny costs ten times what a usual request does. So each stays up as a
// resident: a process that answers every line of JSON with another, for as long as xcheck lives.

const (
	// requestsInALife bounds what a resident can leak during a long watch.
	requestsInALife = 300
	// After idleTime without a request, a tool keeps only idleResidents. Each holds some hundred megabytes.
	idleTime      = 30 * time.Second
	idleResidents = 2
)

// resident is one such process.
type resident struct {
	name     string
	cmd      *exec.Cmd
	kill     context.CancelFunc
	requests *json.Encoder
	answers  *json.Decoder
	stderr   bytes.Buffer
	answered int
}

// Residents are the resident processes of one tool, of which there are as many as have been asked at once.
type Residents struct {
	prepare func() (*Tool, error)
	mutex   sync.Mutex
	idle    []*resident // the one that has answered last, and so is the warmest, comes last
	thinner *time.Timer
}

// NewResidents starts no process yet. Before each start, prepare returns a tool whose Args and Env make it
// a resident, and unpacks its files, since the cache may be emptied at any time.
func NewResidents(prepare func() (*Tool, error)) *Residents {
	all := &Residents{prepare: prepare}
	all.thinner = time.AfterFunc(idleTime, all.thinOut)
	return all
}

// Ask has an idle or a new process answer a request. An error ends that process.
func (all *Residents) Ask(ctx context.Context, request, answer any) error {
	return all.ask(ctx, all.takeIdle(), request, answer)
}

// Ready starts processes until so many are idle, and gives each new one a request to warm up on.
func (all *Residents) Ready(ctx context.Context, count int, request any) error {
	all.mutex.Lock()
	lacking := count - len(all.idle)
	all.mutex.Unlock()
	var err error
	for ; lacking > 0 && err == nil; lacking-- {
		err = all.ask(ctx, nil, request, new(any))
	}
	return err
}

func (all *Residents) takeIdle() (r *resident) {
	all.mutex.Lock()
	defer all.mutex.Unlock()
	if last := len(all.idle) - 1; last >= 0 {
		r, all.idle = all.idle[last], all.idle[:last]
	}
	return r
}

func (all *Residents) ask(ctx context.Context, r *resident, request, answer any) (err error) {
	if ctx.Err() != nil { // which is no reason to end a warm process
		all.putIdle(r)
		return context.Cause(ctx)
	}
	if r == nil {
		if r, err = all.start(); err != nil {
			return err
		}
	}
	stop := context.AfterFunc(ctx, r.kill)
	if err = r.requests.Encode(request); err == nil {
		err = r.answers.Decode(answer)
	}
	r.answered++
	if stop() && err == nil && r.answered < requestsInALife {
		all.putIdle(r)
		return nil
	}
	ending := r.end()
	if ctx.Err() != nil || err == nil {
		return context.Cause(ctx)
	}
	return fmt.Errorf("%s stopped (%v, %v): %s", r.name, err, ending, firstLine(r.stderr.String()))
}

func (all *Residents) putIdle(r *resident) {
	all.mutex.Lock()
	defer all.mutex.Unlock()
	if r != nil {
		all.idle = append(all.idle, r)
		all.thinner.Reset(idleTime)
	}
}

func (all *Residents) thinOut() {
	all.mutex.Lock()
	defer all.mutex.Unlock()
	for ; len(all.idle) > idleResidents; all.idle = all.idle[1:] {
		_ = all.idle[0].end() // which only says that it was killed
	}
}

func (r *resident) end() error {
	r.kill()
	return r.cmd.Wait()
}

func (all *Residents) start() (*resident, error) {
	tool, err := all.prepare()
	if err != nil {
		return nil, err
	}
	life, kill := context.WithCancel(context.Background())
	r := &resident{name: tool.Name, cmd: tool.Command(life), kill: kill}
	r.cmd.Stderr = &r.stderr
	stdin, inErr := r.cmd.StdinPipe()
	stdout, outErr := r.cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, r.cmd.Start()); err != nil {
		return nil, err
	}
	r.requests, r.answers = json.NewEncoder(stdin), json.NewDecoder(stdout)
	return r, nil
}
