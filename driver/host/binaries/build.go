// Package binaries turns a harness's programs into executables, one a source, and keeps them in
// the user cache.
package binaries

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/cache"
	"xcheck/driver/host/toolchain"
)

const (
	// perBuild is how many binaries one `go build` links: enough to make its start negligible, and
	// few enough that an interrupted run keeps most of its work.
	perBuild = 16
	// messageLines is how much of the compiler's output a reason quotes.
	messageLines = 8
)

// Binary is the executable of one source. It runs the jobs of any of its targets.
// Build sets Path or Err.
type Binary struct {
	Source string          // the source's folder in the harness
	Files  []manifest.File // all that was generated for the source, known to be unchanged

	Path string
	Err  error

	key string
}

// Build provides the binaries, linking those that the cache lacks. It calls progress, if set, with
// how many of those are done. The error is one that stops them all.
func Build(ctx context.Context, harness string, all []*Binary, jobs int, progress func(done, total int)) error {
	lib, err := linked()
	if err != nil {
		return err
	}
	var missing []*Binary
	for _, b := range all {
		b.key = cache.Key(lib.key, joinedMain, runtime.GOOS, runtime.GOARCH, b.Source, fmt.Sprint(b.Files))
		if !b.fromCache() {
			missing = append(missing, b)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	l := linker{harness: harness, jobs: jobs}
	if l.tool, err = toolchain.Go(ctx); err != nil {
		return err
	}
	if l.modfile, err = lib.unpack(); err != nil {
		return err
	}
	done := 0
	for chunk := range slices.Chunk(missing, perBuild) {
		if progress != nil {
			progress(done, len(missing))
		}
		if err := l.linkEach(ctx, chunk); err != nil {
			return err
		}
		done += len(chunk)
	}
	return nil
}

func (b *Binary) fromCache() bool {
	want, ok := cache.Get("checksums", b.key)
	if !ok {
		return false
	}
	file, err := cache.Path("binaries", b.key)
	if err != nil {
		return false
	}
	if got, err := checksum(file); err != nil || got != string(want) {
		return false
	}
	b.Path = file
	return true
}

// checksum guards against damage, not forgery, and is read for every binary of every run.
func checksum(file string) (string, error) {
	f, err := os.Open(file)
	if err != nil {
		return "", err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return "", err
	}
	sum := crc32.NewIEEE()
	_, err = f.WriteTo(sum)
	return fmt.Sprint(info.Size(), info.Mode(), sum.Sum32()), err
}

type linker struct {
	tool             *toolchain.Tool
	harness, modfile string
	jobs             int
}

// linkEach links the binaries together. An error in loading one package stops the whole go
// command, and the output mixes them all, so what is left is tried again a source at a time.
func (l linker) linkEach(ctx context.Context, chunk []*Binary) error {
	output, err := l.link(ctx, chunk)
	if err != nil {
		return err
	}
	for _, b := range chunk {
		if b.Path == "" && len(chunk) > 1 {
			output, err = l.link(ctx, []*Binary{b})
		}
		if err != nil {
			return err
		}
		if b.Path == "" {
			b.Err = notCompiled(output)
		}
	}
	return nil
}

// link keeps the binaries that one `go build` makes, and returns what it printed.
func (l linker) link(ctx context.Context, chunk []*Binary) (string, error) {
	// Beside the entries, so that a rename installs a binary whole and a leftover is trimmed.
	entry, err := cache.Path("binaries", chunk[0].key)
	if err != nil {
		return "", err
	}
	out, err := os.MkdirTemp(filepath.Dir(entry), "linking-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(out)

	joined := overlay{}
	for _, b := range chunk {
		err = errors.Join(err, joined.join(l.harness, b.Source, b.Files))
	}
	index, writeErr := joined.write(out)
	if err != nil || writeErr != nil {
		return "", errors.Join(err, writeErr)
	}
	args := []string{"build", "-overlay", index, "-mod=readonly", "-modfile", l.modfile, "-trimpath", "-ldflags=-s -w", "-p", strconv.Itoa(l.jobs), "-o", out + "/"}
	for _, b := range chunk {
		args = append(args, "./"+path.Join(b.Source, joinedName(b.Source)))
	}
	cmd := l.tool.Command(ctx, args...)
	cmd.Dir = l.harness
	cmd.Env = append(cmd.Env, "PWD="+l.harness, "GOTMPDIR="+out)
	output, failure := cmd.CombinedOutput()
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	for _, b := range chunk {
		sum, err := checksum(filepath.Join(out, joinedName(b.Source)))
		if err == nil {
			if err := b.install(filepath.Join(out, joinedName(b.Source)), sum); err != nil {
				return "", err
			}
		}
	}
	if len(output) == 0 && failure != nil {
		return failure.Error(), nil
	}
	return string(output), nil
}

func (b *Binary) install(built, sum string) error {
	file, err := cache.Path("binaries", b.key)
	if err != nil {
		return err
	}
	if err := os.Rename(built, file); err != nil {
		return err
	}
	b.Path = file
	return cache.Put("checksums", b.key, []byte(sum))
}

func notCompiled(output string) error {
	lines := slices.DeleteFunc(strings.Split(strings.TrimSpace(output), "\n"), func(line string) bool {
		return strings.HasPrefix(line, "go: downloading ")
	})
	return &report.Obstacle{
		ReasonCode: report.CompilationFailed,
		Reason:     "Go could not build the harness: " + strings.Join(lines[:min(len(lines), messageLines)], "\n"),
		NextStep:   "Mend what Go names if it is the network or the disk. Otherwise run `xcheck build`, and if this stays it is a fault in xcheck.",
	}
}
