package typemap

import (
	"cmp"
	"fmt"
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
)

// spellings lists, for each kind of the model, the kinds of TypeScript type that can write it.
var spellings = map[value.Kind][]typescript.TypeKind{
	value.Bool:     {typescript.Boolean},
	value.Int:      {typescript.Number, typescript.BigInt},
	value.Real:     {typescript.Number},
	value.Char:     {typescript.String},
	value.String:   {typescript.String},
	value.Seq:      {typescript.Array, typescript.Tuple},
	value.Tuple:    {typescript.Array, typescript.Tuple},
	value.Set:      {typescript.Set},
	value.Map:      {typescript.Map, typescript.Object},
	value.Function: {typescript.Func},
}

func isDate(t *typescript.Type) bool { return t.Kind == typescript.Other && t.Name == "Date" }

// maxTime is the most milliseconds that a Date can lie from 1970.
const maxTime = 8_640_000_000_000_000

// widened returns the kind of a type, or for a literal the kind of its value.
func widened(t *typescript.Type) typescript.TypeKind {
	switch t.Value.(type) {
	case bool:
		return typescript.Boolean
	case float64:
		return typescript.Number
	case string:
		return typescript.String
	}
	return t.Kind
}

// spell reports whether some member of the hints can write a kind of the model.
func (all hints) spell(kind value.Kind) bool {
	return len(all.keep(func(member *typescript.Type) bool { return slices.Contains(spellings[kind], widened(member)) })) > 0
}

// spelledAs narrows the hints to the members that can write a kind of the model. It fails where the
// source states a type that cannot.
func (b *Builder) spelledAs(kind value.Kind, t *syntax.Type, spelled hints) (hints, error) {
	fitting := spelled.keep(func(member *typescript.Type) bool {
		return slices.Contains(spellings[kind], widened(member)) || kind == value.Int && b.lsc == nil && isDate(member)
	})
	if len(fitting) == 0 {
		return nil, b.mismatch(spelled, "the model's "+written(t))
	}
	return fitting, nil
}

// mismatch is the obstacle for a type of the source that does not fit something of the model. It is
// nil where the type binds nobody: lsc made its model from that very type, and a result type that
// is only inferred follows the code even when the code is wrong.
func (b *Builder) mismatch(spelled hints, what string) error {
	_, present := spelled.optional()
	if len(present) == 0 || b.lsc != nil || b.inferred && present.first().Kind != typescript.Other {
		return nil
	}
	if present.first().Kind == typescript.Named {
		return unresolved(cmp.Or(present.first().Name, "a part of its type"))
	}
	return &report.Obstacle{
		ReasonCode: report.UnsupportedType,
		Reason:     syntax.Restore(fmt.Sprintf("the source's type %s is no spelling of %s", present[0].Text, what)),
		NextStep:   "Make the two types agree as docs/models.md describes, or check a function that converts between them.",
	}
}

func unresolved(what string) *report.Obstacle {
	return &report.Obstacle{
		ReasonCode: report.UnsupportedType,
		Reason:     "TypeScript cannot find " + what,
		NextStep: "Install the package that declares it, such as @types/node, or correct its import. " +
			"Or write the types out in the source.",
	}
}
