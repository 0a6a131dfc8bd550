package node

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

const (
	// heapMegabytes makes a function that allocates without end die soon, and alike on every machine.
	heapMegabytes = 512
	// OwnFaultStatus is the exit code with which the worker reports a fault in its own code.
	OwnFaultStatus = 70
	// largeStackKilobytes stays within the 8 MB that Linux and macOS give a main thread.
	largeStackKilobytes = 6000
	// lastWordsBytes is how much of a dead worker's output is searched for the reason.
	lastWordsBytes = 16 << 10
)

// Process is one running worker.
type Process struct {
	Options Options // with which it was started

	command  *exec.Cmd
	requests *os.File
	replies  *os.File
	buffered *bufio.Reader
	output   *os.File
	scratch  []byte
}

// Death says that a worker stopped answering.
type Death struct {
	Manner    Manner
	Reason    string
	Processor time.Duration // used in its whole life
}

// Manner is how a worker ended.
type Manner uint8

// The manners.
const (
	Crashed     Manner = iota // by its own act
	Hung                      // it was alive at the deadline
	Killed                    // by a signal that anyone may have sent
	OutOfMemory               // its heap was full
	OwnFault                  // the worker's code failed, not the checked code
)

func (d *Death) Error() string { return d.Reason }

// Options are the ways in which workers differ.
type Options struct {
	SourceMaps  bool // stack traces go through source maps
	Unoptimised bool // V8 never optimises
	LargeStack  bool // the stack is about six times its usual size
	// Brief lets V8 wait longer before it optimises, which also delays its looks at the watchdog.
	Brief bool
}

// speedFlags returns the flags that make short searches quicker. Node refuses one that its V8 lacks, so
// a version that is not known to have them gets none.
func speedFlags(version string, isBrief bool) []string {
	// A new seed for hashes only defends a server against its clients, and V8's helper threads would
	// only take turns with the model.
	common := []string{"--no-rehash-snapshot", "--single-threaded", "--v8-pool-size=1"}
	// A target's few small functions would wait long for others to be compiled with.
	common = append(common, "--no-baseline-batch-compilation")
	var waitLonger string
	switch major, _, _ := strings.Cut(version, "."); major {
	case "20":
		waitLonger = "--interrupt-budget=1000000"
	case "22", "24", "26":
		waitLonger = "--invocation-count-for-turbofan=30000"
	default:
		return nil
	}
	if !isBrief {
		// The young generation would grow throughout a long search, although nearly all of it dies at once.
		return append(common, "--min-semi-space-size=4", "--max-semi-space-size=4")
	}
	// Most searches are over before optimised code has paid for its compilation.
	return append(common, waitLonger, "--max-inlined-bytecode-size-cumulative=100")
}

// Start runs the worker's main file, given the path and version of Node.
func Start(node, version, main string, options Options) (process *Process, err error) {
	p := &Process{Options: options}
	defer func() {
		if err != nil {
			p.closeFiles()
		}
	}()
	if p.output, err = outputFile(); err != nil {
		return nil, err
	}
	theirRequests, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = theirRequests.Close() }()
	p.requests = requests
	widen(theirRequests)
	replies, theirReplies, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = theirReplies.Close() }()
	p.replies, p.buffered = replies, bufio.NewReader(replies)

	args := append(speedFlags(version, options.Brief), fmt.Sprintf("--max-old-space-size=%d", heapMegabytes), "--no-warnings", "--experimental-vm-modules")
	if options.SourceMaps {
		args = append(args, "--enable-source-maps")
	}
	if options.Unoptimised {
		args = append(args, "--max-opt=1")
	}
	if options.LargeStack {
		args = append(args, fmt.Sprintf("--stack-size=%d", largeStackKilobytes))
	}
	p.command = exec.Command(node, append(args, main)...)
	// With this variable set, Node parses every root certificate first, which takes longer than the rest of its start.
	p.command.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "NODE_EXTRA_CA_CERTS=") })
	p.command.Stdout, p.command.Stderr = p.output, p.output
	p.command.ExtraFiles = []*os.File{theirRequests, theirReplies}
	p.command.SysProcAttr = dieWithParent()
	return p, p.command.Start()
}

// outputFile returns a nameless file that is appended to, so the worker can read and empty it.
func outputFile() (*os.File, error) {
	named, err := os.CreateTemp("", "xcheck-output-")
	if err != nil {
		return nil, err
	}
	file, err := os.OpenFile(named.Name(), os.O_RDWR|os.O_APPEND, 0)
	return file, errors.Join(err, named.Close(), os.Remove(named.Name()))
}

// Send writes a frame. A worker that has died shows at the next Receive.
func (p *Process) Send(frame *Frame, patience time.Duration) {
	p.scratch = frame.Append(p.scratch[:0])
	_ = p.requests.SetWriteDeadline(time.Now().Add(patience))
	_, _ = p.requests.Write(p.scratch)
}

// Receive waits for a frame. When none comes, it stops the worker and returns a *Death.
func (p *Process) Receive(patience time.Duration) (Frame, error) {
	_ = p.replies.SetReadDeadline(time.Now().Add(patience))
	frame, err := ReadFrame(p.buffered)
	if err == nil {
		return frame, nil
	}
	p.kill()
	defer p.closeFiles()
	state := p.command.ProcessState
	death := &Death{Reason: "Node ended with " + state.String(), Processor: state.UserTime() + state.SystemTime()}
	signal := state.Sys().(syscall.WaitStatus).Signal()
	switch words := p.lastWords(); {
	case errors.Is(err, os.ErrDeadlineExceeded):
		death.Manner, death.Reason = Hung, fmt.Sprintf("Node gave no answer in %v", patience)
	case errors.Is(err, ErrBrokenFrame):
		death.Manner, death.Reason = OwnFault, err.Error()
	case state.ExitCode() == OwnFaultStatus && words != "":
		death.Manner, death.Reason = OwnFault, words
	case signal == syscall.SIGKILL || signal == syscall.SIGTERM || signal == syscall.SIGINT || signal == syscall.SIGHUP:
		death.Manner = Killed
	case strings.Contains(words, "out of memory") || strings.Contains(words, "invalid size error"):
		death.Manner, death.Reason = OutOfMemory, fmt.Sprintf("Node ran out of memory (%d MB)", heapMegabytes)
	}
	return Frame{}, death
}

func (p *Process) lastWords() string {
	size, _ := p.output.Seek(0, io.SeekEnd)
	words, _ := io.ReadAll(io.NewSectionReader(p.output, max(size-lastWordsBytes, 0), lastWordsBytes))
	return strings.TrimSpace(string(words))
}

// Stop ends the worker.
func (p *Process) Stop() {
	p.kill()
	p.closeFiles()
}

func (p *Process) kill() {
	_ = p.command.Process.Kill()
	_ = p.command.Wait()
}

func (p *Process) closeFiles() {
	for _, file := range []*os.File{p.requests, p.replies, p.output} {
		_ = file.Close()
	}
}
