package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"xcheck/driver/data/manifest"
	"xcheck/driver/host/toolchain"
	"xcheck/internal/checkout"
)

// profile writes a CPU profile of the Go side of one target's check.
func (b *bench) profile(ctx context.Context, t target, cases int, path string) error {
	rig, err := b.linkRig(ctx, t)
	if err != nil {
		return err
	}
	served := t.job(cases)
	for lane := range served.LaneCount() {
		served.Lanes = append(served.Lanes, lane)
	}
	cmd := toolchain.Supervise(ctx, rig, path)
	cmd.Stderr = os.Stderr
	// The input must stay open, since the binary ends when it closes.
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	if err := errors.Join(json.NewEncoder(stdin).Encode(served), cmd.Wait()); err != nil {
		return fmt.Errorf("the rig of %s failed: %w", t.function, err)
	}
	b.printf("Read the profile with `go tool pprof -top %s`.\n", path)
	return nil
}

// linkRig builds the target's program again, against this checkout and with rig.Main as its main.
func (b *bench) linkRig(ctx context.Context, t target) (path string, err error) {
	dir := filepath.Join(filepath.Base(t.task.Source.Folder), t.task.Target.Folder)
	mod, modErr := os.ReadFile(checkout.Path("go.mod"))
	sums, sumErr := os.ReadFile(checkout.Path("go.sum"))
	program, programErr := os.ReadFile(filepath.Join(b.harness(), dir, "main.go"))
	if err := errors.Join(modErr, sumErr, programErr); err != nil {
		return "", err
	}
	swap := strings.NewReplacer("harness.Main(", "rig.Main(", "import (", `import ("xcheck/cmd/bench/rig"`)
	files := map[string]string{
		"go.mod": strings.Replace(string(mod), "module xcheck", "module "+manifest.Module, 1) +
			fmt.Sprintf("\nrequire xcheck v0.0.0\nreplace xcheck => %q\n", checkout.Path(".")),
		"go.sum":                      string(sums),
		filepath.Join(dir, "main.go"): swap.Replace(string(program)),
	}
	module, path := filepath.Join(b.scratch, "module"), filepath.Join(b.scratch, "rig")
	if err := errors.Join(os.CopyFS(module, os.DirFS(b.harness())), writeFiles(module, files)); err != nil {
		return "", err
	}
	return path, runGo(ctx, module, "build", "-o", path, "./"+dir)
}
