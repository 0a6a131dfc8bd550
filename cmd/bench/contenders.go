package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"xcheck/driver/data/report"
	"xcheck/driver/host/toolchain"
	"xcheck/internal/checkout"
)

// sample is what a contender did: its cases in a second of processor time, and their mean size.
type sample struct{ Rate, Size float64 }

// command returns the rate of a whole `xcheck run` on the target, with every process that it starts.
func (b *bench) command(ctx context.Context, t target, cases int) (float64, error) {
	args := []string{"run", "--harness", b.harness(), "--only", t.function, "--cases", fmt.Sprint(cases), "--jobs", "1"}
	if t.safe {
		args = append(args, "--domain", "safe")
	}
	var result report.Run
	before := childTime()
	if _, err := b.xcheck(ctx, filepath.Join(b.scratch, "src"), &result, args...); err != nil {
		return 0, err
	}
	used, clean := childTime()-before, 0
	for _, target := range result.Targets() {
		if target.Conclusion == report.NoIssue {
			clean += target.Cases
		}
	}
	if clean != cases {
		return 0, fmt.Errorf("xcheck run found %d cases of %s clean, and not %d", clean, t.function, cases)
	}
	return float64(cases) / used.Seconds(), nil
}

// childTime returns the processor time of all the descendants that have ended.
func childTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage) // it fails only for a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// fastCheck runs the target's hand-written property on inputs of about the given mean size.
func (t target) fastCheck(ctx context.Context, cases int, meanSize float64) (s sample, err error) {
	js := t.task.Job.Runtime
	cmd := toolchain.Supervise(ctx, js.Node, checkout.Path("js/bench/fast-check.mjs"), js.Module, t.function, fmt.Sprint(cases), fmt.Sprint(meanSize))
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return s, fmt.Errorf("fast-check, which `make tools` installs, failed on %s: %w", t.function, err)
	}
	err = json.Unmarshal(output, &s)
	return s, err
}
