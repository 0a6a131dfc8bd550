package typescript

import (
	"context"
	"slices"

	"xcheck/driver/host/toolchain"
)

// Declaration is a statement of the top level, or a method, that `//@ skip` can leave out of a model.
type Declaration struct {
	// Functions and Constants name what lsc models of it. A function that lacks the `//@ verify`
	// that others have is in neither.
	Functions, Constants []string

	Start         int // the offset in File.Text, after any comment
	Line, EndLine int
	Needs         []int // the positions, in the same list, of the declarations that it mentions
}

// Names lists its functions and constants.
func (d Declaration) Names() []string { return slices.Concat(d.Functions, d.Constants) }

// Declarations lists those of a source in their order, but for the ones that are skipped or extern.
func (f *File) Declarations(ctx context.Context) (all []Declaration, err error) {
	err = toolchain.AskTypeScript(ctx, "declarations", f.Path, &all)
	return all, err
}
