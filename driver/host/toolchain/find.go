package toolchain

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	"xcheck/driver/data/report"
	"xcheck/driver/host/cache"
)

// versionTimeout is how long a tool may take to state its version.
var versionTimeout = 30 * time.Second

// installed is the directory that `make tools` fills. `make build` sets it through the linker.
var installed string

func toolsDir() string {
	dir := cmp.Or(os.Getenv("XCHECK_TOOLS"), installed)
	if dir != "" {
		return dir
	}
	// Under `go test` and `go run`, this file's own path leads to the checkout.
	_, file, _, ok := runtime.Caller(0)
	if ok && filepath.IsAbs(file) {
		return filepath.Join(file, "..", "..", "..", "..", ".tools")
	}
	return ""
}

// inTools returns a path under the tools directory, or "" when there is none.
func inTools(path string) string {
	dir := toolsDir()
	if dir != "" {
		return filepath.Join(dir, path)
	}
	return ""
}

// requirement is what xcheck asks of one tool.
type requirement struct {
	name        string
	variable    string // names the executable, in place of any search
	wanted      string // the versions, in words
	accepts     func(major, minor int) bool
	versionArgs []string
	remedy      string
}

func (r requirement) unavailable(format string, args ...any) error {
	return &report.Obstacle{ReasonCode: report.ToolUnavailable, Reason: fmt.Sprintf(format, args...), NextStep: r.remedy}
}

// first returns the first candidate that exists and passes check, else the first one's failure.
func (r requirement) first(candidates []string, check func(path string) (*Tool, error)) (*Tool, error) {
	missing := r.unavailable("%s %s was not found.", r.name, r.wanted)
	if path := os.Getenv(r.variable); path != "" {
		candidates = []string{path}
		missing = r.unavailable("%s was not found at %s, which %s names.", r.name, path, r.variable)
	}
	var failure error
	for _, candidate := range candidates {
		path, err := executable(candidate)
		if err != nil {
			continue
		}
		tool, err := check(path)
		if err == nil {
			return tool, nil
		}
		failure = cmp.Or(failure, err)
	}
	return nil, cmp.Or(failure, missing)
}

func executable(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

// plain finds a tool that needs no environment and states its version at once.
func (r requirement) plain(ctx context.Context, candidates ...string) (*Tool, error) {
	return r.first(candidates, func(path string) (*Tool, error) { return r.check(ctx, &Tool{Path: path}, "") })
}

var versionPattern = regexp.MustCompile(`(\d+)\.(\d+)(\.\d+)?`)

// check completes the tool with its name and version. A non-empty identity, which must change
// whenever the version may, lets the cache answer.
func (r requirement) check(ctx context.Context, tool *Tool, identity string) (*Tool, error) {
	where := cmp.Or(tool.Entry, tool.Path)
	ask := func() ([]byte, error) {
		limited, cancel := context.WithTimeout(ctx, versionTimeout)
		defer cancel()
		var stderr bytes.Buffer
		cmd := tool.Command(limited, r.versionArgs...)
		cmd.Stderr = &stderr
		out, err := cmd.Output()
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case limited.Err() != nil:
			return nil, r.unavailable("%s at %s did not state its version within %v.", r.name, where, versionTimeout)
		case err != nil:
			return nil, r.unavailable("%s at %s does not run (%v): %s", r.name, where, err, firstLine(stderr.String()+string(out)))
		case !versionPattern.Match(out):
			return nil, r.unavailable("%s at %s states no version: %q.", r.name, where, firstLine(string(out)))
		}
		return out, nil
	}
	var out []byte
	var err error
	if identity == "" {
		out, err = ask()
	} else {
		out, err = cache.Memo("versions", cache.Key(r.name, identity), ask)
	}
	if err != nil {
		return nil, err
	}
	match := versionPattern.FindStringSubmatch(string(out))
	major, _ := strconv.Atoi(match[1])
	minor, _ := strconv.Atoi(match[2])
	if !r.accepts(major, minor) {
		return nil, r.unavailable("%s at %s is version %s, and xcheck needs %s.", r.name, where, match[0], r.wanted)
	}
	tool.Name, tool.Version = r.name, match[0]
	return tool, nil
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.TrimSpace(line)
}

// stamp identifies a file without reading it.
func stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(path, " ", info.Size(), " ", info.ModTime().UnixNano())
}

type search[T any] struct {
	sync.Mutex
	found *T
	err   error
}

var searches sync.Map // of *search

// once remembers the outcome of find for as long as the environment stays the same.
func once[T any](ctx context.Context, name string, find func() (*T, error)) (*T, error) {
	entry, _ := searches.LoadOrStore(cache.Key(append(os.Environ(), name)...), new(search[T]))
	s := entry.(*search[T])
	s.Lock()
	defer s.Unlock()
	if s.found == nil && s.err == nil {
		found, err := find()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		s.found, s.err = found, err
	}
	return s.found, s.err
}
