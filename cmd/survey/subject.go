package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"xcheck/driver/data/report"
	"xcheck/driver/host/cache"
	"xcheck/driver/host/stored"
)

// subject is a directory of sources and the xcheck that is measured on it.
type subject struct {
	Xcheck string `required:"" help:"The binary to measure."`
	Out    string `required:"" help:"Where to keep a harness and the reports for each directory."`
	Dir    string `arg:"" type:"existingdir"`
}

func (s subject) path(name string) string {
	return filepath.Join(s.Out, filepath.Base(s.Dir)+"-"+cache.Key(s.Dir)[:6], name)
}

func (s subject) harness() string { return s.path(stored.DefaultHarness) }

func (s subject) build() (time.Duration, error) {
	_, took, err := s.timed("build", "--harness", s.harness(), s.Dir)
	return took, err
}

// run also keeps the report, under the given name.
func (s subject) run(name string, flags ...string) (*report.Run, time.Duration, error) {
	data, took, err := s.timed(append([]string{"run", "--harness", s.harness(), "--json"}, flags...)...)
	if err != nil {
		return nil, 0, err
	}
	result, err := report.Decode(data)
	return result, took, errors.Join(err, os.WriteFile(s.path(name), data, 0o666))
}

// timed runs xcheck, for which findings and unchecked targets are results too.
func (s subject) timed(args ...string) ([]byte, time.Duration, error) {
	var stdout bytes.Buffer
	cmd := exec.Command(s.Xcheck, args...)
	cmd.Stdout, cmd.Stderr = &stdout, os.Stderr
	start := time.Now()
	err := cmd.Run()
	exit, ok := errors.AsType[*exec.ExitError](err)
	if ok && exit.Exited() && stdout.Len() > 0 {
		err = nil
	}
	return stdout.Bytes(), time.Since(start), err
}

// ratio counts how many of some things meet a mark.
type ratio struct{ met, of int }

func (r *ratio) add(met bool) {
	r.of++
	if met {
		r.met++
	}
}

func (r ratio) String() string {
	return fmt.Sprintf("%d of %d (%.1f%%)", r.met, r.of, 100*float64(r.met)/float64(max(r.of, 1)))
}
