package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"xcheck/cmd/bench/rig"
	"xcheck/driver/data/job"
	"xcheck/driver/data/manifest"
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

// linkRigs builds the targets' programs again, against this checkout and with rig.Main as their main.
func (b *bench) linkRigs(ctx context.Context, targets []target) error {
	mod, modErr := os.ReadFile(inProject("go.mod"))
	sums, sumErr := os.ReadFile(inProject("go.sum"))
	if err := errors.Join(modErr, sumErr); err != nil {
		return err
	}
	files := map[string]string{
		"go.mod": strings.Replace(string(mod), "module xcheck", "module "+manifest.Module, 1) +
			fmt.Sprintf("\nrequire xcheck v0.0.0\nreplace xcheck => %q\n", inProject(".")),
		"go.sum": string(sums),
	}
	args := []string{"build", "-o", b.scratch + "/"}
	swap := strings.NewReplacer("harness.Main(", "rig.Main(", "import (", `import ("xcheck/cmd/bench/rig"`)
	for _, t := range targets {
		dir := filepath.Join(filepath.Base(t.task.Source.Folder), t.task.Target.Folder)
		program, err := os.ReadFile(filepath.Join(b.harness(), dir, "main.go"))
		if err != nil {
			return err
		}
		files[filepath.Join(dir, "main.go")] = swap.Replace(string(program))
		args = append(args, "./"+dir)
	}
	module := filepath.Join(b.scratch, "rigs")
	if err := errors.Join(os.CopyFS(module, os.DirFS(b.harness())), writeFiles(module, files)); err != nil {
		return err
	}
	return runGo(ctx, module, args...)
}

// runRig has the target's rig carry out an order.
func (b *bench) runRig(ctx context.Context, t target, order rig.Order) (sample, error) {
	served := order.Job
	if order.Mode == rig.Profile {
		for lane := range served.LaneCount() {
			served.Lanes = append(served.Lanes, lane)
		}
	}
	argument, err := json.Marshal(order)
	if err != nil {
		return sample{}, err
	}
	var output bytes.Buffer
	cmd := toolchain.Supervise(ctx, filepath.Join(b.scratch, t.task.Target.Folder), string(argument))
	cmd.Stdout, cmd.Stderr = &output, os.Stderr
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return sample{}, err
	}
	if err := cmd.Start(); err != nil {
		return sample{}, err
	}
	if err := errors.Join(json.NewEncoder(stdin).Encode(served), cmd.Wait()); err != nil {
		return sample{}, fmt.Errorf("the rig of %s failed: %w", t.function, err)
	}
	var lanes []job.LaneResult
	for events := json.NewDecoder(&output); ; {
		var event job.Event
		switch err := events.Decode(&event); {
		case err == io.EOF:
			return sum(lanes), nil
		case err != nil:
			return sample{}, err
		case event.Lane == nil:
		case event.Lane.Obstacle != nil:
			return sample{}, event.Lane.Obstacle
		default:
			lanes = append(lanes, *event.Lane)
		}
	}
}
