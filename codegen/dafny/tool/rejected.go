package tool

// Dafny verifies nothing of a program in which one name does not resolve. So the declaration that
// holds such an error is taken out, with all that mention it, and Dafny is started again.

import (
	"slices"

	"xcheck/codegen/dafny/syntax"
)

// maxStarts bounds the starts of Dafny, in which an error of an early phase hides those of later ones.
const maxStarts = 10

// reject records the errors of a start on the edited program. It reports false if one of them
// belongs to no declaration that could be taken out.
func (a *account) reject(edited *syntax.Program, errors []Diagnostic) bool {
	for _, diagnostic := range errors {
		holder := edited.DeclAt(diagnostic.Line, diagnostic.Column)
		if holder == nil || holder.Kind == syntax.Module || holder.Kind == syntax.Import {
			return false
		}
		at := slices.IndexFunc(a.program.Decls, func(d *syntax.Decl) bool { return d.FullName() == holder.FullName() })
		if at < 0 {
			return false
		}
		d := a.program.Decls[at]
		if a.rejected[d] == nil {
			a.rejected[d] = &diagnostic
		}
	}
	for _, d := range a.program.Decls {
		reached := a.program.Reach(d)
		at := slices.IndexFunc(reached, func(r *syntax.Decl) bool { return a.rejected[r] != nil })
		if at >= 0 {
			a.rejected[d] = a.rejected[reached[at]]
		}
	}
	return true
}

// isTakenOut reports whether d, which may be nil, or something around it has been rejected.
func (a *account) isTakenOut(d *syntax.Decl) bool {
	return d != nil && (a.rejected[d] != nil || a.isTakenOut(d.Parent))
}
