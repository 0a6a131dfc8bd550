package shape

import (
	"math/big"
	"slices"
	"strings"

	"xcheck/codegen/dafny"
	"xcheck/driver/value"
	"xcheck/numeric"
)

// refined returns the ID of a subset type or newtype: its base type, under a constraint.
func (b *Builder) refined(t *dafny.Type, decl *dafny.Decl, spelled hints) (value.ID, error) {
	base := &dafny.Type{Name: "int"}
	if decl.Type != nil {
		base = b.closed(decl.Type, decl, t.Args)
	}
	id, err := b.of(base, spelled)
	if err != nil {
		return 0, err
	}
	if b.open[id] || slices.ContainsFunc(t.Args, func(argument *dafny.Type) bool { return written(argument) != "int" }) {
		return 0, unsupported("the constraint of %s is on a recursive or generic type", written(t))
	}
	shape, model := b.Table[id], b.Models[id]
	if !decl.Constraint.Empty() {
		model.Refinements = append(slices.Clone(model.Refinements), Refinement{decl, written(base)})
		if shape.Kind == value.Int {
			b.bound(&shape, decl)
		}
	}
	if shape.Kind != value.Data {
		shape.Name = dafny.Restore(decl.Name)
	}
	model.Type, model.Converted = written(t), model.Converted || decl.Kind == dafny.Newtype
	return b.intern(shape, model)
}

// bound narrows an integer type by the parts of its constraint that compare the variable with a
// constant, so that drawing need not stumble on the range.
func (b *Builder) bound(shape *value.Type, decl *dafny.Decl) {
	p, span := b.program, decl.Constraint
	if p.Find(span.Start, span.End, "||", "==>", "<==", "<==>", "if", "match", "var", "forall", "exists") < span.End {
		return
	}
	for start := span.Start; start < span.End; {
		end := p.Find(start, span.End, "&&")
		for left := start; left < end; {
			operator := p.Find(left, end, "<", "<=", ">", ">=")
			if operator == end {
				break
			}
			low := dafny.Span{Program: p, Start: left, End: operator}
			high := dafny.Span{Program: p, Start: operator + 1, End: p.Find(operator+1, end, "<", "<=", ">", ">=")}
			if p.At(operator).Text[0] == '>' {
				low, high = high, low
			}
			gap := numeric.IntOf(int64(2 - len(p.At(operator).Text)))
			if n, ok := b.constant(low, decl); ok && high.Text() == decl.Variable && (shape.Min == nil || shape.Min.Cmp(n.Add(gap)) < 0) {
				shape.Min = new(n.Add(gap))
			}
			if n, ok := b.constant(high, decl); ok && low.Text() == decl.Variable && (shape.Max == nil || shape.Max.Cmp(n.Sub(gap)) > 0) {
				shape.Max = new(n.Sub(gap))
			}
			left = operator + 1
		}
		start = end + 1
	}
}

// constant reads an integer literal, or the name of a const that is one.
func (b *Builder) constant(span dafny.Span, scope *dafny.Decl) (numeric.Int, bool) {
	text := span.Compact()
	if named := b.program.Lookup(scope, text); named != nil && named.Kind == dafny.Const && text != scope.Variable {
		text = named.Body.Compact()
	}
	return ParseLiteral(text)
}

// ParseLiteral reads a Dafny integer literal with an optional minus sign.
func ParseLiteral(text string) (numeric.Int, bool) {
	text, base := strings.NewReplacer("_", "", " ", "").Replace(text), 10
	if strings.Contains(text, "0x") {
		base = 0
	}
	n, ok := new(big.Int).SetString(text, base)
	if !ok {
		return numeric.Int{}, false
	}
	return numeric.IntOfBig(n), true
}
