package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"xcheck/driver/data/report"
	"xcheck/driver/host/toolchain"
)

// command times the whole of `xcheck run` on the target, which gives each core a share of the lanes.
func (b *bench) command(ctx context.Context, t target, cases int) (s sample, err error) {
	args := []string{"run", "--harness", b.harness(), "--only", t.function, "--cases", fmt.Sprint(cases)}
	if t.safe {
		args = append(args, "--domain", "safe")
	}
	var result report.Run
	if s.Seconds, err = b.xcheck(ctx, filepath.Join(b.scratch, "src"), &result, args...); err != nil {
		return s, err
	}
	for _, target := range result.Targets() {
		if target.Conclusion == report.NoIssue {
			s.Cases += target.Cases
		}
	}
	if s.Cases != cases {
		return s, fmt.Errorf("xcheck run found %d cases of %s clean, and not %d", s.Cases, t.function, cases)
	}
	return s, nil
}

// fastCheck runs the target's hand-written property on inputs of about the given mean size.
func (t target) fastCheck(ctx context.Context, cases int, meanSize float64) (s sample, err error) {
	js := t.task.Job.Runtime
	cmd := toolchain.Supervise(ctx, js.Node, inProject("js/bench/fast-check.mjs"), js.Module, t.function, fmt.Sprint(cases), fmt.Sprint(meanSize))
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return s, fmt.Errorf("fast-check, which `make tools` installs, failed on %s: %w", t.function, err)
	}
	err = json.Unmarshal(output, &s)
	return s, err
}
