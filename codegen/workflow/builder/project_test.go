package builder_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"xcheck/codegen/source/lsc/lsctest"
	"xcheck/codegen/workflow/builder"
	"xcheck/driver/data/manifest"
	"xcheck/driver/host/stored"
)

// project is a directory of sources with a harness in it.
type project struct {
	*testing.T
	dir string
}

// newProject copies a folder of testdata. With no name the project starts empty.
func newProject(t *testing.T, fixtures string) project {
	lsctest.Use(t)
	p := project{t, filepath.Join(t.TempDir(), "my café")}
	p.must(os.Mkdir(p.dir, 0o777))
	if fixtures != "" {
		p.must(os.CopyFS(p.dir, os.DirFS(filepath.Join("..", "..", "..", "testdata", fixtures))))
		p.must(os.RemoveAll(p.harness()))
	}
	return p
}

func (p project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p project) path(name string) string { return filepath.Join(p.dir, name) }

func (p project) harness() string { return p.path("xcheck-harness") }

func (p project) read(name string) string {
	p.Helper()
	text, err := os.ReadFile(p.path(name))
	p.must(err)
	return string(text)
}

func (p project) write(name, text string) {
	p.Helper()
	p.must(os.MkdirAll(filepath.Dir(p.path(name)), 0o777))
	p.must(os.WriteFile(p.path(name), []byte(text), 0o666))
}

func (p project) edit(name, old, replacement string) {
	p.Helper()
	if !strings.Contains(p.read(name), old) {
		p.Fatalf("%s does not hold %q", name, old)
	}
	p.write(name, strings.ReplaceAll(p.read(name), old, replacement))
}

func (p project) exists(name string) bool {
	_, err := os.Stat(p.path(name))
	return err == nil
}

// try builds with paths that are relative to the project.
func (p project) try(options builder.Options, paths ...string) (builder.Summary, error) {
	options.Harness = p.harness()
	for _, path := range paths {
		options.Paths = append(options.Paths, p.path(path))
	}
	if options.Model != "" {
		options.Model = p.path(options.Model)
	}
	return builder.Run(p.Context(), options)
}

func (p project) build(options builder.Options, paths ...string) builder.Summary {
	p.Helper()
	summary, err := p.try(options, paths...)
	p.must(err)
	return summary
}

func (p project) wantStatus(summary builder.Summary, want builder.Status) {
	p.Helper()
	if len(summary.Sources) == 0 || slices.ContainsFunc(summary.Sources, func(s builder.Source) bool { return s.Status != want }) {
		p.Fatalf("want every source %s, got %+v", want, summary.Sources)
	}
}

func (p project) manifest(folder string) *manifest.Manifest {
	p.Helper()
	m, err := new(stored.Reader).Load(filepath.Join(p.harness(), folder))
	p.must(err)
	if m.Failure != nil {
		p.Fatalf("%s failed: %s", folder, m.Failure.Reason)
	}
	return m
}

func (p project) target(m *manifest.Manifest, name string) manifest.Target {
	p.Helper()
	at := slices.IndexFunc(m.Targets, func(target manifest.Target) bool { return target.Name == name })
	if at < 0 {
		p.Fatalf("%s has no target %s", m.Source, name)
	}
	return m.Targets[at]
}

// files returns the content of the harness.
func (p project) files() map[string]string {
	files := map[string]string{}
	p.must(fs.WalkDir(os.DirFS(p.harness()), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = p.read(filepath.Join("xcheck-harness", name))
		}
		return err
	}))
	return files
}
