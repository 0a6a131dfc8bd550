// Package binaries turns a harness's programs into executables, and keeps them in the user cache.
// The sources that the cache lacks are linked together, so an edit has only its own source linked again.
package binaries

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/cache"
	"xcheck/driver/host/toolchain"
)

const (
	// perBuild is how many sources one executable holds: enough to make linking it negligible, and
	// few enough that an interrupted run keeps most of its work.
	perBuild = 16
	// startPatience is how long the models of an executable may take to start.
	startPatience = 10 * time.Second
	// messageLines is how much of the compiler's output a reason quotes.
	messageLines = 8
)

// Binary is the executable that runs the jobs of a source's targets, and perhaps those of other sources.
// Build sets Key, and Path or Err.
type Binary struct {
	Source string          // the source's folder in the harness
	Files  []manifest.File // all that was generated for the source, known to be unchanged

	Key  string // a hash of all that its behaviour for this source depends on
	Path string
	Err  error
}

// Build provides the binaries, linking those that the cache lacks. It calls progress, if set, with
// how many of those are done. The error is one that stops them all.
func Build(ctx context.Context, harness string, all []*Binary, jobs int, progress func(done, total int)) error {
	lib, err := linked()
	if err != nil {
		return err
	}
	var missing []*Binary
	checksums := map[string]string{}
	for _, b := range all {
		b.Key = cache.Key(lib.key, joinedMain, runtime.GOOS, runtime.GOARCH, b.Source, fmt.Sprint(b.Files))
		if !b.fromCache(checksums) {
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

// fromCache looks up which executable holds the source. checksums has those that have been read, by path.
func (b *Binary) fromCache(checksums map[string]string) bool {
	entry, ok := cache.Get("checksums", b.Key)
	executable, want, _ := strings.Cut(string(entry), " ")
	if !ok {
		return false
	}
	file, err := cache.Path("binaries", executable)
	if err == nil && checksums[file] == "" {
		checksums[file], err = checksum(file)
	}
	if err != nil || checksums[file] != want {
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

// linkEach links the sources together. A fault in one spoils that, so they are then tried one at a time.
func (l linker) linkEach(ctx context.Context, chunk []*Binary) error {
	output, err := l.link(ctx, chunk)
	for _, b := range chunk {
		if err == nil && b.Path == "" && len(chunk) > 1 {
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

// link keeps the executable that `go build` makes of some sources, or else returns what it printed.
func (l linker) link(ctx context.Context, chunk []*Binary) (string, error) {
	var keys []string
	for _, b := range chunk {
		keys = append(keys, b.Key)
	}
	entry, err := cache.Path("binaries", cache.Key(keys...))
	if err != nil {
		return "", err
	}
	// Beside the entries, so that a rename installs a binary whole and a leftover is trimmed.
	out, err := os.MkdirTemp(filepath.Dir(entry), "linking-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(out)

	joined, err := join(l.harness, chunk)
	if err != nil {
		return "", err
	}
	index, err := joined.write(out)
	if err != nil {
		return "", err
	}
	built := filepath.Join(out, joinedFolder)
	cmd := l.tool.Command(ctx, "build", "-overlay", index, "-mod=readonly", "-modfile", l.modfile, "-trimpath",
		"-gcflags=all=-dwarf=false", "-ldflags=-s -w", "-p", strconv.Itoa(l.jobs), "-o", built, "./"+joinedFolder)
	cmd.Dir = l.harness
	cmd.Env = append(cmd.Env, "PWD="+l.harness, "GOTMPDIR="+out)
	output, failure := cmd.CombinedOutput()
	if failure == nil && len(chunk) > 1 {
		failure = tryStart(ctx, built)
	}
	if failure != nil {
		return cmp.Or(string(output), failure.Error()), ctx.Err()
	}
	return "", install(built, entry, chunk)
}

// tryStart fails if a model fails in computing its constants, which must not cost other sources their verdicts.
func tryStart(ctx context.Context, executable string) error {
	ctx, cancel := context.WithTimeout(ctx, startPatience)
	defer cancel()
	return toolchain.Supervise(ctx, executable, "start").Run()
}

func install(built, entry string, chunk []*Binary) error {
	sum, err := checksum(built)
	if err == nil {
		err = os.Rename(built, entry)
	}
	for _, b := range chunk {
		if err == nil {
			b.Path = entry
			err = cache.Put("checksums", b.Key, []byte(filepath.Base(entry)+" "+sum))
		}
	}
	return err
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
