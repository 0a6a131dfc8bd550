package typemap

import (
	"slices"

	"xcheck/codegen/analysis/facts"
	"xcheck/codegen/dafny/syntax"
	"xcheck/driver/data/value"
	"xcheck/numeric"
)

// refined returns the ID of a subset type or newtype: its base type, under a constraint.
func (b *Builder) refined(t *syntax.Type, decl *syntax.Decl, spelled hints) (value.ID, error) {
	base := &syntax.Type{Name: "int"}
	if decl.Type != nil {
		base = b.closed(decl.Type, decl, t.Args)
	}
	id, err := b.of(base, spelled)
	if err != nil {
		return 0, err
	}
	if b.open[id] || slices.ContainsFunc(t.Args, func(argument *syntax.Type) bool { return written(argument) != "int" }) {
		return 0, unsupported("the constraint of %s is on a recursive or generic type", written(t))
	}
	shape, model := b.Table[id], b.Models[id]
	if decl.Constraint != nil {
		model.Refinements = append(slices.Clone(model.Refinements), Refinement{decl, written(base)})
		var low, high *numeric.Int
		if shape.Kind == value.Int {
			low, high = facts.Bounds(b.program, decl)
			narrow(&shape, low, high)
		}
		shape.Constrained = shape.Constrained || !isRange(decl.Constraint, low, high)
	}
	if shape.Kind != value.Data {
		shape.Name = syntax.Restore(decl.Name)
	}
	model.Type, model.Converted = written(t), model.Converted || decl.Kind == syntax.Newtype
	return b.intern(shape, model)
}

// isRange reports whether a constraint says no more than its bounds do: it is a conjunction, with
// one comparison for each of them.
func isRange(constraint *syntax.Node, bounds ...*numeric.Int) bool {
	comparisons := 0
	for _, token := range constraint.Span.Tokens() {
		switch token.Text {
		case "<", "<=", ">", ">=":
			comparisons++
		case "||", "==>", "<==", "<==>", "==", "!=", "!", "%", "if", "in":
			return false
		}
	}
	hasCall := false
	for n := range syntax.All(constraint) {
		hasCall = hasCall || n.Form == syntax.Call
	}
	found := len(slices.DeleteFunc(bounds, func(bound *numeric.Int) bool { return bound == nil }))
	return found > 0 && comparisons == found && !hasCall
}

// narrow keeps an integer type within bounds, so that drawing need not stumble on its range.
func narrow(shape *value.Type, low, high *numeric.Int) {
	if low != nil && (shape.Min == nil || shape.Min.Cmp(*low) < 0) {
		shape.Min = low
	}
	if high != nil && (shape.Max == nil || shape.Max.Cmp(*high) > 0) {
		shape.Max = high
	}
}
