package record

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/schedule"
	"xcheck/driver/host/stored"
	"xcheck/driver/host/toolchain"
)

// New binds the verdicts of a finished plan to its files. It fills in the tools, given xcheck's own
// version, and fails if a file is no longer what the plan worked from.
func New(ctx context.Context, version string, plan *schedule.Plan, predicate Predicate) (*Statement, error) {
	predicate.Tools = map[string]string{"xcheck": version}
	b := binder{subjects: map[string]Subject{}, absent: map[string]bool{}}
	predicate.Settings.Config = relative(plan.Options.Config.Path)
	for i, task := range plan.Tasks {
		if i == 0 || task.Source != plan.Tasks[i-1].Source {
			b.source(task.Source, predicate.Settings.Harness != "")
		}
		m := task.Source.Manifest
		if m != nil {
			addVersion(predicate.Tools, "dafny", m.Dafny)
			addVersion(predicate.Tools, "lemmascript", m.Lemmascript)
		}
		if task.Code != nil && (i == 0 || task.Code != plan.Tasks[i-1].Code) {
			b.code(task.Code)
		}
	}
	if predicate.Settings.Config != "" {
		b.file(Config, predicate.Settings.Config, nil)
	}
	finders := map[string]func(context.Context) (*toolchain.Tool, error){"go": toolchain.Go, "node": toolchain.Node}
	if predicate.Command == Prove {
		finders["dafny"], finders["z3"] = toolchain.Dafny, toolchain.Z3
	}
	for name, find := range finders {
		tool, err := find(ctx)
		if err == nil { // one that is missing did not run
			addVersion(predicate.Tools, name, tool.Version)
		}
	}
	predicate.Absent = slices.Sorted(maps.Keys(b.absent))
	subjects := slices.SortedFunc(maps.Values(b.subjects), func(x, y Subject) int { return cmp.Compare(x.Name, y.Name) })
	if len(subjects) == 0 {
		b.err = cmp.Or(b.err, errors.New("there is no file to bind"))
	}
	return &Statement{StatementType, subjects, PredicateType, predicate}, cmp.Or(ctx.Err(), b.err)
}

func addVersion(tools map[string]string, name, version string) {
	known := tools[name]
	if known == "" && version != "" {
		tools[name] = version
	} else if version != "" && !slices.Contains(strings.Split(known, ", "), version) {
		tools[name] += ", " + version
	}
}

func relative(path string) string {
	if path == "" {
		return ""
	}
	return report.Relative(".", path)
}

type binder struct {
	subjects map[string]Subject
	absent   map[string]bool
	err      error
}

var roles = []Role{Source, Model, Runtime, Input, Harness, Config}

// file binds a file, or its absence. Expected, if set, is the manifest.Hash that it was read with.
func (b *binder) file(role Role, path string, expected *string) {
	subject := Subject{Name: relative(path)}
	earlier, ok := b.subjects[subject.Name]
	if ok && slices.Index(roles, earlier.Annotations.Role) < slices.Index(roles, role) {
		role = earlier.Annotations.Role
	}
	content, err := read(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && (expected == nil || *expected == ""):
		b.absent[subject.Name] = true
	case err != nil:
		b.err = cmp.Or(b.err, err)
	case expected != nil && *expected != manifest.Hash(content):
		b.err = cmp.Or(b.err, fmt.Errorf("%s changed while it was being checked", subject.Name))
	default:
		subject.Digest.SHA256, subject.Annotations.Role = digest(content), role
		b.subjects[subject.Name] = subject
	}
}

// read treats all but a regular file as missing, so that a record cannot make it wait on a pipe.
func read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrPermission) || err == nil && !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	}
	return os.ReadFile(path)
}

func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

func (b *binder) source(s *schedule.Source, withHarness bool) {
	if withHarness && s.Folder != "" {
		for _, path := range []string{s.Resolve("go.mod"), s.Resolve("go.sum"), filepath.Join(s.Folder, manifest.FileName), filepath.Join(s.Folder, manifest.VerificationName)} {
			b.file(Harness, path, nil)
		}
		if stored.HasAnswers(s.Folder) {
			b.file(Harness, filepath.Join(s.Folder, manifest.AnswersName), nil)
		}
	}
	if s.Manifest == nil {
		return
	}
	// A source with an obstacle may differ from its manifest. That is then its verdict.
	expected := func(file manifest.File) *string {
		if s.Obstacle != nil {
			return nil
		}
		return &file.SHA256
	}
	for _, file := range s.Manifest.Inputs {
		role := Input
		if file.Path == s.Manifest.Source {
			role = Source
		} else if filepath.Ext(file.Path) == ".dfy" {
			role = Model
		}
		b.file(role, s.Resolve(file.Path), expected(file))
	}
	for _, file := range s.Manifest.Files {
		if withHarness {
			b.file(Harness, filepath.Join(s.Folder, file.Path), expected(file))
		}
	}
}

func (b *binder) code(code *schedule.Code) {
	for _, file := range append([]manifest.File{code.Main}, code.Imports...) {
		b.file(Runtime, file.Path, &file.SHA256)
	}
	packages, err := code.Packages()
	if err != nil {
		b.err = cmp.Or(b.err, fmt.Errorf("the imports of %s cannot be listed: %w", relative(code.Main.Path), err))
	}
	for _, path := range packages {
		b.file(Runtime, path, nil)
	}
}

// Place notes where the record is about to be written, which must not be over a file that it binds.
func (s *Statement) Place(path string) error {
	name := relative(path)
	if slices.ContainsFunc(s.Subject, func(subject Subject) bool { return subject.Name == name }) {
		return fmt.Errorf("the record would overwrite %s, which it binds", name)
	}
	s.Predicate.Directory = filepath.Dir(report.Relative(filepath.Dir(path), "here"))
	return nil
}
