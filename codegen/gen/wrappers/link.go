package wrappers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/gen/names"
)

// graft is some declarations of another model with all that they need, as text for the end of a program.
type graft struct {
	text    string
	shared  map[*syntax.Decl]bool   // those that the program has already
	renamed map[*syntax.Decl]string // those whose names the program uses otherwise
}

// newGraft returns nil where the declarations need a module.
func newGraft(program *syntax.Program, roots ...*syntax.Decl) *graft {
	other := roots[0].Span.Program
	needed := other.Reach(roots...)
	if slices.ContainsFunc(needed, func(d *syntax.Decl) bool { return d.Parent.Kind == syntax.Module && d.Parent != other.Root }) {
		return nil
	}
	needed = slices.DeleteFunc(needed, func(d *syntax.Decl) bool { return d.Parent != other.Root })
	g := &graft{shared: sharedDecls(program, needed), renamed: map[*syntax.Decl]string{}}
	var pool names.Pool
	for _, token := range slices.Concat(program.Tokens, other.Tokens) {
		pool.Reserve(token.Text)
	}
	for _, d := range needed {
		if !g.shared[d] && bindsName(program, d.Name) {
			g.renamed[d] = pool.Take("linked", d.Name)
		}
	}
	for _, d := range other.Root.Members {
		if d.Kind == syntax.Import && strings.HasPrefix(d.Type.Name, "Std.") && !strings.Contains(program.Text, d.Span.Text()) ||
			slices.Contains(needed, d) && !g.shared[d] {
			g.text += "\n" + withNames(d, g.renamed) + "\n"
		}
	}
	return g
}

// bindsName reports whether a name is that of a declaration of the top level, or of any variable.
func bindsName(program *syntax.Program, name string) bool {
	return program.Lookup(nil, name) != nil || slices.ContainsFunc(program.Decls, func(d *syntax.Decl) bool {
		return slices.ContainsFunc(d.Params, func(p syntax.Param) bool { return p.Name == name }) ||
			d.Contains(func(n *syntax.Node) bool { return n.Is(syntax.Variable, name) })
	})
}

func (g *graft) nameOf(d *syntax.Decl) string { return cmp.Or(g.renamed[d], d.Name) }

// Borrowing is a name in one model that means a declaration of another.
type Borrowing struct {
	Name    *syntax.Node
	Meaning *syntax.Decl
}

// Borrow appends what some names mean, all in one other model, and makes the names mean that. The
// lines of program keep their numbers. Borrow returns nil where it cannot.
func Borrow(program *syntax.Program, borrowings []Borrowing) *syntax.Program {
	var meanings []*syntax.Decl
	for _, b := range borrowings {
		meanings = append(meanings, b.Meaning)
	}
	g := newGraft(program, meanings...)
	if g == nil {
		return nil
	}
	var edits []syntax.Edit
	for _, b := range borrowings {
		edits = append(edits, replace(program.TokenSpan(b.Name.At), g.nameOf(b.Meaning)))
	}
	borrowed, _ := program.Edited(edits, g.text) // nil past the limit of size
	return borrowed
}

// Link gives a bodiless function the body of its namesake in another model, and appends all that
// this body needs. The lines of program keep their numbers. Link returns nil where the two differ
// in signature, or the other has no body either.
func Link(program *syntax.Program, extern, target *syntax.Decl) *syntax.Program {
	other, g := target.Span.Program, newGraft(program, target)
	if target.Body == nil || target.IsGhost() || g == nil || signatureOf(extern) != signatureOf(target) {
		return nil
	}
	for _, param := range slices.Concat(target.Params, target.Results) {
		if slices.ContainsFunc(other.TypeRefs(target, param.Type), func(d *syntax.Decl) bool { return !g.shared[d] }) {
			return nil
		}
	}

	var arguments []string
	for _, param := range extern.Params {
		arguments = append(arguments, param.Name)
	}
	tail := typeArguments(extern, func(name string) string { return name }) + "(" + list(arguments) + ")"
	body := " { " + g.nameOf(target) + tail + " }"
	if target.Kind == syntax.Method {
		body = fmt.Sprintf(" { %s%s } by method { var %[3]sResult := %[3]s%[2]s; return %[3]sResult; }", extern.Name, tail, g.nameOf(target))
	}
	_, end := extern.Span.Offsets()
	edits := []syntax.Edit{{From: end, To: end, Text: body}}
	if len(extern.TypeParams) > 0 {
		edits = append(edits, replace(syntax.Span{Program: program, Start: extern.NameAt + 1, End: extern.ParamList.Start},
			syntax.Span{Program: other, Start: target.NameAt + 1, End: target.ParamList.Start}.Compact()))
	}
	linked, err := program.Edited(edits, g.text)
	if err != nil {
		return nil // past the limit of size
	}
	return linked
}

// MarkUnproved returns the program of a linked extern, with a mark that nothing proves its contract.
func MarkUnproved(extern *syntax.Decl) (*syntax.Program, error) {
	program := extern.Span.Program
	name := replace(program.TokenSpan(extern.NameAt), "{:"+syntax.Unproved+"} "+extern.Name)
	return program.Edited([]syntax.Edit{name}, "")
}

func signatureOf(d *syntax.Decl) string {
	text := typeArguments(d, func(name string) string { return name })
	for _, param := range slices.Concat(d.Params, d.Results) {
		text += " " + param.Type.String()
	}
	return text
}

// sharedDecls finds the declarations that program has too, word for word and with all they use.
func sharedDecls(program *syntax.Program, candidates []*syntax.Decl) map[*syntax.Decl]bool {
	isTwin := func(d *syntax.Decl) bool {
		twin := program.Lookup(nil, d.Name)
		return d.Parent.Parent != nil || twin != nil && twin.Span.Compact() == d.Span.Compact()
	}
	shared := map[*syntax.Decl]bool{}
	for _, d := range candidates {
		shared[d] = !slices.ContainsFunc(d.Span.Program.Reach(d), func(used *syntax.Decl) bool { return !isTwin(used) })
	}
	return shared
}

// withNames returns a declaration's text, in which the given declarations have their new names.
// The constructor of a record is renamed with its type.
func withNames(d *syntax.Decl, renamed map[*syntax.Decl]string) string {
	program := d.Span.Program
	at := map[int]string{}
	for _, scope := range append([]*syntax.Decl{d}, d.Members...) {
		for _, use := range program.DeclUses(scope) {
			name := renamed[use.Decl]
			if name != "" && program.At(use.At).Text == use.Decl.Name {
				at[use.At] = name
			}
		}
	}
	if renamed[d] != "" {
		at[d.NameAt] = renamed[d]
		for _, variant := range d.Variants {
			if variant.Name == d.Name {
				at[variant.NameAt] = renamed[d]
			}
		}
	}
	var edits []syntax.Edit
	for index, name := range at {
		edits = append(edits, replace(program.TokenSpan(index), name))
	}
	return edited(d.Span, edits)
}
