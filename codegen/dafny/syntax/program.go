package syntax

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// Program is a Dafny program as one text.
type Program struct {
	// Text is sanitized. From Load it is the file followed by all that it includes, without the
	// include directives, so that it can be given to Dafny anywhere.
	Text     string
	Tokens   []Token
	Root     *Decl   // the default module
	Decls    []*Decl // every declaration below Root, at any depth, in the order written; then the implied ones
	Files    []File  // from Load: the file first, then what it includes
	Dialect  Dialect
	Includes []string // from Parse: the paths of the include directives
}

// File is one of the files of a loaded Program.
type File struct {
	Path      string
	FirstLine int // in Program.Text
}

var errTooLarge = fmt.Errorf("the Dafny program is larger than the limit of %d MiB", MaxSize>>20)

// Parse reads one text, after Sanitize. It lists includes and does not follow them.
func Parse(text string) (*Program, error) {
	if len(text) > MaxSize {
		return nil, errTooLarge
	}
	program := &Program{Text: Sanitize(text), Root: &Decl{Kind: Module}}
	tokens, err := scan(program.Text)
	if err != nil {
		return nil, err
	}
	program.Tokens = tokens
	err = pairBrackets(program.Tokens)
	if err != nil {
		return nil, err
	}
	p := &parser{program: program}
	p.members(program.Root, len(program.Tokens))
	if p.err != nil {
		return nil, p.err
	}
	program.Root.Span = Span{program, 0, len(program.Tokens)}
	program.nestModules()
	program.refineModules()
	for _, d := range program.Decls {
		if !d.Inherited {
			program.bindNames(d)
		}
	}
	program.UseDialect(nil)
	return program, nil
}

// Edited returns the program after some edits, which must keep the numbers of its lines, and with
// more text at its end.
func (p *Program) Edited(edits []Edit, appended string) (*Program, error) {
	edited, err := Parse(Apply(p.Text, edits) + appended)
	if err != nil {
		return nil, err
	}
	edited.Files = p.Files
	edited.UseDialect(p.Dialect)
	return edited, nil
}

// Load reads a file and all that it includes, each once.
func Load(path string) (*Program, error) {
	l := loader{seen: map[string]bool{}, line: 1}
	err := l.add(path)
	if err != nil {
		return nil, err
	}
	program, err := Parse(l.text.String())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	program.Files = l.files
	return program, nil
}

type loader struct {
	seen  map[string]bool
	files []File
	text  strings.Builder
	line  int
}

func (l *loader) add(path string) error {
	identity, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	if l.seen[identity] {
		return nil
	}
	l.seen[identity] = true
	program, err := parseFile(path, MaxSize-l.text.Len())
	if err != nil {
		return err
	}
	var edits []Edit
	for _, token := range program.Tokens[:2*len(program.Includes)] {
		edits = append(edits, Edit{token.Offset, token.EndOffset(), ""})
	}
	text := strings.TrimSuffix(Apply(program.Text, edits), "\n") + "\n"
	l.files = append(l.files, File{path, l.line})
	l.text.WriteString(text)
	l.line += strings.Count(text, "\n")
	for _, include := range program.Includes {
		if !filepath.IsAbs(include) {
			include = filepath.Join(filepath.Dir(path), include)
		}
		err := l.add(include)
		if err != nil {
			return fmt.Errorf("included from %s: %w", path, err)
		}
	}
	return nil
}

func parseFile(path string, room int) (*Program, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(io.LimitReader(file, int64(room)+1))
	err = errors.Join(err, file.Close())
	if err != nil {
		return nil, err
	}
	if len(content) > room {
		return nil, fmt.Errorf("%s: %w", path, errTooLarge)
	}
	program, err := Parse(string(content))
	problem, ok := errors.AsType[*SyntaxError](err)
	if ok {
		problem.Path = path
	}
	return program, err
}

// Locate turns a line of Text into a file and a line of that file. The path is empty after Parse.
func (p *Program) Locate(line int) (path string, fileLine int) {
	fileLine = line
	for _, file := range p.Files {
		if file.FirstLine <= line {
			path, fileLine = file.Path, line-file.FirstLine+1
		}
	}
	return path, fileLine
}

// At returns the token at an index, or one of kind End outside the program.
func (p *Program) At(index int) Token {
	if index < 0 || index >= len(p.Tokens) {
		return Token{}
	}
	return p.Tokens[index]
}

// DeclAt returns the innermost declaration around a place in Text, or nil. Both count from 1.
func (p *Program) DeclAt(line, column int) *Decl {
	var found *Decl
	for _, decl := range p.Decls {
		first, last := decl.Span.Lines()
		if line < first || last < line || decl.Inherited {
			continue
		}
		from, _ := decl.Span.Offsets()
		if found == nil || first < line || from-strings.LastIndexByte(p.Text[:from], '\n') <= column {
			found = decl
		}
	}
	return found
}
