package typescript

import (
	"os"
	"slices"
	"strings"
)

// File is what one source declares at its top level.
type File struct {
	Text   string
	Tokens []Token // comments included
	// Functions holds declarations and function-valued variables by name, and methods by Class.method.
	Functions map[string]Function
	// Types holds aliases, interfaces, classes and enums, those in namespaces included.
	Types map[string]*Declaration
	// Values holds every name that is bound at run time, imported ones included.
	Values map[string]bool
	// Imports holds the imported names, types too, by their local names.
	Imports map[string]Import
	// Specifiers lists every module that the file refers to.
	Specifiers []string

	exports   []export
	reexports []string // the specifiers of `export *`
}

// Declaration is a named type. An interface or class is an Object, or an Intersection of what
// it extends and an Object. An enum is a Union of its members' values.
type Declaration struct {
	Name       string
	TypeParams []string
	Type       *Type
	Members    []Member // of an enum
}

// Member is a member of an enum.
type Member struct {
	Name  string
	Value any // a string or float64; nil when it is computed
}

// Import is a name in another module: "default", an export, or "*" for the module itself.
type Import struct {
	Specifier string
	Name      string
}

// export gives a name to a local one, or with a specifier to one of another module.
type export struct {
	as string
	Import
}

// Normalize drops a byte-order mark and reads CRLF as LF.
func Normalize(content []byte) string {
	return strings.ReplaceAll(strings.TrimPrefix(string(content), "\uFEFF"), "\r\n", "\n")
}

// Read parses the file at path.
func Read(path string) (*File, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(Normalize(content)), nil
}

// Parse reads the declarations of a source. It accepts any text.
func Parse(source string) *File {
	f := newFile()
	f.Text, f.Tokens = source, Scan(source)
	c := newCursor(source, f.Tokens)
	f.findSpecifiers(c)
	f.statements(&c)
	return f
}

func newFile() *File {
	return &File{
		Functions: map[string]Function{},
		Types:     map[string]*Declaration{},
		Values:    map[string]bool{},
		Imports:   map[string]Import{},
	}
}

// ExportName returns the name under which a top-level name is exported, "default" included, or
// "" for a private one. Of several it prefers the name itself.
func (f *File) ExportName(local string) string {
	name := ""
	for _, e := range f.exports {
		if e.Specifier == "" && e.Name == local && (name == "" || e.as == local) {
			name = e.as
		}
	}
	return name
}

// AnnotationLines lists the lines of the annotations with a keyword, such as `//@ skip`.
func (f *File) AnnotationLines(keyword string) []int {
	var lines []int
	for _, token := range f.Tokens {
		if words := annotation(token); len(words) > 0 && words[0] == keyword {
			lines = append(lines, token.Line)
		}
	}
	return lines
}

// Annotated reports whether the file has a `//@` annotation. Like lsc it wants a space after
// the sign, which `//@ts-ignore` lacks.
func (f *File) Annotated() bool {
	return slices.ContainsFunc(f.Tokens, func(t Token) bool { return len(annotation(t)) > 0 })
}

func annotation(t Token) []string {
	if text, ok := strings.CutPrefix(t.Text, "//@ "); ok && t.Kind == Comment {
		return strings.Fields(text)
	}
	return nil
}

func (f *File) findSpecifiers(c cursor) {
	for ; !c.done(); c.at++ {
		before, earlier := c.peek(-1).Text, c.peek(-2).Text
		called := before == "(" && (earlier == "import" || earlier == "require")
		if c.peek(0).Kind == String && (before == "from" || before == "import" || called) {
			f.Specifiers = append(f.Specifiers, c.peek(0).Value())
		}
	}
}
