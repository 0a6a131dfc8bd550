// Package dafnyproject finds the files and options of a Dafny model as Dafny does: from its project
// file, and from its libraries. `xcheck run` asks too, since a new file can join a project unnamed.
package dafnyproject

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"xcheck/driver/data/manifest"
)

// FileName is the name under which Dafny's editor looks for a project file.
const FileName = "dfyconfig.toml"

// Role is what a file is to the model.
type Role uint8

// The roles.
const (
	Named   Role = iota // the user named it, or its project
	Sibling             // it shares a project with the file that the user named
	Library
)

// File is a .dfy or a .doo. What it includes has its Role and its Options.
type File struct {
	Path    string
	Role    Role
	Options Options // of a library that is a project of its own
}

// Model is what Dafny is given. Its paths are absolute.
type Model struct {
	Project  string   // the project file that applies, if any
	Settings []string // that file, its bases, and the project files of libraries
	Files    []File
	Options  Options
}

// Paths lists all the files that the Model names.
func (m *Model) Paths() []string {
	paths := slices.Clone(m.Settings)
	for _, file := range m.Files {
		paths = append(paths, file.Path)
	}
	return paths
}

// Error is a fault in a project file or a .doo.
type Error struct {
	Path    string
	Line    int // 0 if unknown
	Problem string
}

func (e *Error) Error() string { return filepath.Base(e.Path) + " " + e.Problem }

// IsProject reports whether Dafny takes a file for a project file.
func IsProject(path string) bool { return filepath.Ext(path) == ".toml" }

// Open takes a project file, or a .dfy under the nearest project that includes it. With an error, the
// Model holds what was found until then.
func Open(path string) (*Model, error) {
	m := &Model{}
	if IsProject(path) {
		p, err := m.read(path)
		if err != nil {
			return m, err
		}
		return m, m.adopt(p, Named)
	}
	m.Files = []File{{Path: path}}
	for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		candidate := filepath.Join(filepath.Dir(dir), FileName)
		if _, err := os.Stat(candidate); err != nil {
			continue
		}
		p, err := m.read(candidate)
		if err != nil {
			return m, err
		}
		if slices.Contains(p.files(), path) {
			return m, m.adopt(p, Sibling)
		}
		m.Settings = nil
	}
	return m, nil
}

func (m *Model) adopt(p *project, role Role) error {
	m.Project, m.Options = p.path, p.Options
	for _, path := range p.files() {
		m.add(File{Path: path, Role: role})
	}
	if m.Files == nil {
		return &Error{Path: p.path, Problem: "includes no Dafny file"}
	}
	return m.AddLibraries(p.libraries)
}

func (m *Model) add(file File) {
	if !slices.ContainsFunc(m.Files, func(known File) bool { return known.Path == file.Path }) {
		m.Files = append(m.Files, file)
	}
}

// AddLibraries takes .dfy and .doo files, project files and folders.
func (m *Model) AddLibraries(paths []string) error {
	for _, path := range paths {
		info, err := os.Stat(path)
		switch {
		case err == nil && info.IsDir():
			for _, found := range expand(filepath.Join(path, anyDafnyFile)) {
				m.add(File{Path: found, Role: Library})
			}
		case !IsProject(path):
			m.add(File{Path: path, Role: Library})
		case !slices.Contains(m.Settings, path):
			if err := m.addLibraryProject(path); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *Model) addLibraryProject(path string) error {
	p, err := m.read(path)
	if err != nil {
		return err
	}
	for _, found := range p.files() {
		m.add(File{found, Library, p.Options.With(nil)})
	}
	return m.AddLibraries(p.libraries)
}

// project is a project file with what it inherits. Its paths and patterns are absolute.
type project struct {
	Base               string
	Includes, Excludes []string
	Options            Options

	path      string
	libraries []string
}

const anyDafnyFile = "**/*.dfy"

func (m *Model) read(path string) (*project, error) {
	p, err := m.readInheriting(path, nil)
	if err != nil {
		return nil, err
	}
	if p.Includes == nil {
		p.Includes = []string{filepath.Join(filepath.Dir(path), anyDafnyFile)}
	}
	// As in Dafny, a library that a base names is found from the folder of the project that inherits it.
	p.libraries = LibraryPaths(filepath.Dir(path), p.Options.values(libraryOption))
	return p, nil
}

func (m *Model) readInheriting(path string, heirs []string) (*project, error) {
	if slices.Contains(heirs, path) {
		return nil, &Error{Path: path, Problem: "is its own base"}
	}
	m.Settings = append(m.Settings, path)
	p, err := decode(path)
	if err != nil || p.Base == "" {
		return p, err
	}
	base, err := m.readInheriting(from(filepath.Dir(path), p.Base), append(heirs, path))
	if err != nil {
		return nil, err
	}
	for _, pattern := range base.Includes {
		if !slices.Contains(p.Excludes, pattern) {
			p.Includes = append(p.Includes, pattern)
		}
	}
	for _, pattern := range base.Excludes {
		if !slices.Contains(p.Includes, pattern) {
			p.Excludes = append(p.Excludes, pattern)
		}
	}
	p.Options = base.Options.With(p.Options)
	return p, nil
}

func decode(path string) (*project, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	p := &project{path: path}
	err = toml.NewDecoder(bytes.NewReader(manifest.Normalize(content))).DisallowUnknownFields().Decode(p)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		key := strings.Join(unknown.Errors[0].Key(), ".")
		return nil, &Error{path, line, fmt.Sprintf("has the key %s, which a Dafny project file does not", key)}
	}
	if err != nil {
		problem := &Error{Path: path, Problem: "cannot be read: " + strings.TrimPrefix(err.Error(), "toml: ")}
		if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
			problem.Line, _ = placed.Position()
		}
		return nil, problem
	}
	for _, patterns := range [][]string{p.Includes, p.Excludes} {
		for i, pattern := range patterns {
			if strings.HasSuffix(pattern, "/") {
				pattern += "**"
			}
			patterns[i] = from(filepath.Dir(path), pattern)
		}
	}
	return p, nil
}

// files returns the project's Dafny files, sorted. To exclude a folder is to exclude all that is in it.
func (p *project) files() []string {
	excluded := expand(p.Excludes...)
	return slices.DeleteFunc(expand(p.Includes...), func(path string) bool {
		info, err := os.Stat(path)
		if errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
			return true
		}
		isAbove := func(other string) bool { return strings.HasPrefix(path+"/", other+"/") }
		isDafny := slices.Contains([]string{".dfy", ".dfyi", archiveEnding}, strings.ToLower(filepath.Ext(path)))
		return !isDafny || slices.ContainsFunc(excluded, isAbove)
	})
}

// LibraryPaths reads values of --library, each a list with commas, that were written in a folder.
func LibraryPaths(dir string, values []string) (paths []string) {
	for _, value := range values {
		for name := range strings.SplitSeq(value, ",") {
			paths = append(paths, from(dir, strings.TrimSpace(name)))
		}
	}
	return paths
}

func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
