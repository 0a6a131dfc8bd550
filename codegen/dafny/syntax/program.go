package syntax

import (
	"fmt"
	"strings"

	"xcheck/driver/host/dafnyproject"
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
	Role      dafnyproject.Role
	// Archive is the content of a verified .doo, whose program takes up so many Lines.
	Archive []byte
	Lines   int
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
	edited.useFiles(p.Files)
	edited.UseDialect(p.Dialect)
	return edited, nil
}

// Locate turns a line of Text into a file and a line of that file. The path is empty after Parse.
func (p *Program) Locate(line int) (path string, fileLine int) {
	file := p.fileAt(line)
	return file.Path, line - file.FirstLine + 1
}

func (p *Program) fileAt(line int) File {
	found := File{FirstLine: 1}
	for _, file := range p.Files {
		if file.FirstLine <= line {
			found = file
		}
	}
	return found
}

// File returns the file that declares d, or that has the module which inherits it.
func (d *Decl) File() File {
	for d.Inherited {
		d = d.Parent
	}
	for d.Span.Empty() && len(d.Members) > 0 { // a module that only a dotted name implies
		d = d.Members[0]
	}
	line, _ := d.Span.Lines()
	return d.Span.Program.fileAt(line)
}

func (p *Program) useFiles(files []File) {
	p.Files = files
	for _, d := range p.Decls {
		d.Library = d.File().Role == dafnyproject.Library
	}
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
