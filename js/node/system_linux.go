package node

import (
	"os"
	"syscall"
)

func dieWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }

// widen lets the pipe hold a whole batch, so that Go need not wait while Node reads it.
func widen(pipe *os.File) {
	const defaultMaximum = 1 << 20
	// A refusal costs only speed.
	_, _, _ = syscall.Syscall(syscall.SYS_FCNTL, pipe.Fd(), syscall.F_SETPIPE_SZ, defaultMaximum)
}
