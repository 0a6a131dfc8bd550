package syntax

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"xcheck/driver/host/dafnyproject"
)

// Load reads a file and all that it includes, each once.
func Load(path string) (*Program, error) { return LoadAll([]dafnyproject.File{{Path: path}}) }

// LoadAll joins some files and all that they include, each once.
func LoadAll(files []dafnyproject.File) (*Program, error) {
	l := loader{seen: map[string]bool{}, line: 1}
	for _, file := range files {
		if err := l.add(file); err != nil {
			return nil, err
		}
	}
	program, err := Parse(l.text.String())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", files[0].Path, err)
	}
	program.useFiles(l.files)
	return program, nil
}

// MissingInclude is the error for an include directive that names no file.
type MissingInclude struct {
	Path    string // of the file that has the directive
	Line    int
	Written string
}

func (m *MissingInclude) Error() string {
	return fmt.Sprintf("%s includes %q, which is missing", filepath.Base(m.Path), m.Written)
}

type loader struct {
	seen  map[string]bool
	files []File
	text  strings.Builder
	line  int
}

func (l *loader) add(file dafnyproject.File) error {
	identity, err := filepath.EvalSymlinks(file.Path)
	if err != nil || l.seen[identity] {
		return err
	}
	l.seen[identity] = true
	content, err := readFile(file.Path, MaxSize-l.text.Len())
	if err != nil {
		return err
	}
	loaded, text := File{Path: file.Path, FirstLine: l.line, Role: file.Role}, string(content)
	if dafnyproject.IsArchive(file.Path) {
		archive, err := dafnyproject.Unpack(file.Path, content)
		if err != nil {
			return err
		}
		text, file.Options = archive.Program, archive.Options
		if archive.IsVerified() { // any other is proved like a .dfy
			loaded.Archive = content
		}
	}
	program, err := Parse(text)
	if problem, ok := errors.AsType[*SyntaxError](err); ok {
		problem.Path = file.Path
	}
	if err != nil {
		return err
	}
	edits := program.ownSyntax(file.Options)
	for _, token := range program.Tokens[:2*len(program.Includes)] {
		edits = append(edits, Edit{token.Offset, token.EndOffset(), ""})
	}
	text = strings.TrimSuffix(Apply(program.Text, edits), "\n") + "\n"
	loaded.Lines = strings.Count(text, "\n")
	l.files, l.line = append(l.files, loaded), l.line+loaded.Lines
	l.text.WriteString(text)
	for i, include := range program.Includes {
		included := file
		if included.Path = include; !filepath.IsAbs(include) {
			included.Path = filepath.Join(filepath.Dir(file.Path), include)
		}
		if _, err := os.Stat(included.Path); err != nil {
			return &MissingInclude{Path: file.Path, Line: program.Tokens[2*i].Line, Written: include}
		}
		if err := l.add(included); err != nil {
			return fmt.Errorf("included from %s: %w", file.Path, err)
		}
	}
	return nil
}

// ownSyntax returns the edits by which the modules of a library keep the syntax that its options give
// them, when they are joined to a program that has another. A file without options follows the program.
func (p *Program) ownSyntax(options dafnyproject.Options) (edits []Edit) {
	if options == nil {
		return nil
	}
	usual := Dialect{FunctionSyntax + ":4", quantifierSyntax + ":4"}
	flags := slices.DeleteFunc(DialectOf(options).Over(usual), func(flag string) bool {
		name, _, _ := CutFlag(flag)
		return name != FunctionSyntax && name != quantifierSyntax
	})
	for _, d := range p.Decls {
		if d.Kind != Module || d.Inherited || d.Span.Empty() || d.Parent != p.Root && d.Parent.Span.Holds(d.Span) {
			continue
		}
		added := fmt.Sprintf("%q", strings.Join(Dialect(d.Options()).unset(flags), " "))
		for _, attribute := range d.Attributes {
			if attribute.Name == "options" { // Dafny reads only the last such attribute
				added += ", " + attribute.Args.Compact()
			}
		}
		at := p.At(d.NameAt).Offset
		edits = append(edits, Edit{at, at, "{:options " + added + "} "})
	}
	return edits
}

func readFile(path string, room int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(io.LimitReader(file, int64(room)+1))
	if err = errors.Join(err, file.Close()); err == nil && len(content) > room {
		err = fmt.Errorf("%s: %w", path, errTooLarge)
	}
	return content, err
}

// WithoutArchives returns the Text with empty lines in place of the programs of .doo files.
func (p *Program) WithoutArchives() string {
	lines := strings.Split(p.Text, "\n")
	for _, file := range p.Files {
		if file.Archive != nil {
			clear(lines[file.FirstLine-1:][:file.Lines])
		}
	}
	return strings.Join(lines, "\n")
}
