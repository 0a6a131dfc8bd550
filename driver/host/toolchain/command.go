package toolchain

import (
	"bytes"
	"context"
	"errors"
	"os/exec"
)

// CommandLine is one use of a tool's command line. It is also the request of a resident that runs those.
type CommandLine struct {
	Dir  string   `json:"dir"` // empty for xcheck's own
	Args []string `json:"args"`
}

// Outcome is what came of a CommandLine, and such a resident's answer.
type Outcome struct {
	Status int    `json:"status"`
	Stdout string `json:"stdout"`
	Stderr string `json:"stderr"`
}

// Run has a resident run a command line. Where residents is nil, or the resident dies, the tool is
// started for it alone, so that a crash is reported as the tool itself reports it.
func (t *Tool) Run(ctx context.Context, residents *Residents, line CommandLine) (outcome Outcome, err error) {
	if residents != nil && residents.Ask(ctx, line, &outcome) == nil {
		return outcome, nil
	}
	var stdout, stderr bytes.Buffer
	cmd := t.Command(ctx, line.Args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = line.Dir, &stdout, &stderr
	err = cmd.Run()
	if ctx.Err() != nil {
		return Outcome{}, context.Cause(ctx)
	}
	if exit, hasExited := errors.AsType[*exec.ExitError](err); hasExited && exit.Exited() {
		err = nil
	}
	return Outcome{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}, err
}
