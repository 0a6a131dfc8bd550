package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"xcheck/driver/host/toolchain"
	"xcheck/internal/checkout"
)

func runGo(ctx context.Context, dir string, args ...string) error {
	tool, err := toolchain.Go(ctx)
	if err != nil {
		return err
	}
	cmd := tool.Command(ctx, args...)
	cmd.Dir, cmd.Env = dir, append(cmd.Env, "PWD="+dir)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go %s: %w\n%s", args[0], err, output)
	}
	return nil
}

func writeFiles(dir string, files map[string]string) error {
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) xcheckPath() string { return filepath.Join(b.scratch, "xcheck") }

// linkXcheck builds the command from this checkout, so that a stale one is never measured.
func (b *bench) linkXcheck(ctx context.Context) error {
	return runGo(ctx, checkout.Path("."), "build", "-o", b.xcheckPath(), "./cmd/xcheck")
}

// prepareProject copies a folder of this checkout into the scratch one, and links xcheck to run there.
func (b *bench) prepareProject(ctx context.Context, path string) (dir string, err error) {
	dir = filepath.Join(b.scratch, filepath.Base(path))
	err = os.CopyFS(dir, os.DirFS(checkout.Path(path)))
	if err != nil {
		return "", err
	}
	return dir, b.linkXcheck(ctx)
}

// xcheck runs the command in dir, with a cache of that directory's own, and returns its seconds.
// The caller judges the outcome by the JSON, which is decoded into result.
func (b *bench) xcheck(ctx context.Context, dir string, result any, args ...string) (float64, error) {
	cmd := toolchain.Supervise(ctx, b.xcheckPath(), append(args, "--json")...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	cmd.Env = append(cmd.Environ(), "XCHECK_CACHE="+dir+".cache")
	started := time.Now()
	output, exit := cmd.Output()
	seconds := time.Since(started).Seconds()
	if err := json.Unmarshal(output, result); err != nil {
		return 0, fmt.Errorf("xcheck %s gave no report: %w", args[0], errors.Join(exit, err))
	}
	return seconds, ctx.Err()
}
