package lsc

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"xcheck/driver/host/cache"
	"xcheck/driver/host/toolchain"
)

// rehearsal takes lsc through TypeScript's checker and its own translation.
const rehearsal = `export function first(xs: number[]): number {
  //@ verify
  //@ requires xs.length > 0
  const x = xs[0];
  return x < 0 ? 0 : x;
}`

// WarmUp readies so many processes of a source's lsc, for commands that someone will wait for.
func WarmUp(ctx context.Context, source string, processes int) error {
	tool, err := toolchain.Lsc(ctx, filepath.Dir(source))
	if err != nil || residentsOf(tool) == nil {
		return err
	}
	dir, remove, err := cache.Scratch()
	if err != nil {
		return err
	}
	defer remove()
	path := filepath.Join(dir, "rehearsal.ts")
	if err := os.WriteFile(path, []byte(rehearsal), 0o666); err != nil {
		return err
	}
	return residentsOf(tool).Ready(ctx, processes, toolchain.CommandLine{Args: append(slices.Clone(printInfo), path)})
}
