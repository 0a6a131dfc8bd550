// Package toolchain finds the programs that xcheck runs, checks their versions, and starts them so
// that they never outlive it.
//
// Each finder looks once, when first called. Its error is a *report.Obstacle that names the tool
// and the remedy, or the context's own.
package toolchain

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"time"
)

// Tool is a program of a version that xcheck supports.
type Tool struct {
	Name    string
	Version string   // such as 4.11.0
	Path    string   // of the executable
	Args    []string // that come before the caller's
	Env     []string // added to xcheck's own

	// Entry is the file that Node runs, for a tool that has one. Args then ends with it.
	Entry string
}

// Command prepares a run of the tool under the rules of Supervise.
func (t *Tool) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := Supervise(ctx, t.Path, slices.Concat(t.Args, args)...)
	cmd.Env = append(os.Environ(), t.Env...)
	return cmd
}

// supervisor leads a process group and ends it when the program exits, or when descriptor 3
// closes. That is how even SIGKILL to xcheck reaches a Z3 that Dafny started.
const supervisor = `{ read -r _ <&3; kill -KILL -$$; } >/dev/null 2>&1 &
"$@" 3<&-
status=$?
trap '' TERM
{ kill -KILL $!; kill -TERM -$$; wait; } 2>/dev/null
exit $status`

// pipeGrace bounds the wait for a descendant that left the group and kept the output open.
const pipeGrace = 2 * time.Second

// lifeline is a pipe that nothing writes to, and that closes only when this process ends.
var lifeline = sync.OnceValues(func() ([2]*os.File, error) {
	r, w, err := os.Pipe()
	return [2]*os.File{r, w}, err
})

// Supervise prepares a run of a program that ends, with all that it started, when ctx is done or
// this process dies. Death by a signal shows as exit status 128 plus its number. The caller leaves
// ExtraFiles, SysProcAttr and Cancel as they are.
func Supervise(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "/bin/sh", append([]string{"-c", supervisor, "xcheck", program}, args...)...)
	pipe, err := lifeline()
	cmd.Err = err
	cmd.ExtraFiles = []*os.File{pipe[0]}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = pipeGrace
	return cmd
}
