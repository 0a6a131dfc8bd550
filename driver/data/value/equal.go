package value

import (
	"math"
	"slices"

	"xcheck/numeric"
)

// Equal is the model's equality: sets and maps have no order, the spellings of an absent value are
// alike unless the type TellsNull, and −0 is 0. Otherwise a value outside the model equals only its like.
func (t Table) Equal(id ID, a, b Value) bool { return (&equality{Table: t}).same(id, &a, &b) }

type equality struct {
	Table
	Rules
}

// Rules say how closely numbers must agree.
type Rules struct {
	SignedZero bool // −0 differs from 0
	// Tolerance is how many units in the last place of a double two reals may lie apart.
	Tolerance int64
}

// near reports whether two reals lie within the tolerance.
func (r Rules) near(a, b numeric.Real) bool {
	if a.Equal(b) || r.Tolerance == 0 {
		return a.Equal(b)
	}
	x, _ := a.Double()
	y, _ := b.Double()
	size := max(math.Abs(x), math.Abs(y))
	unit, finite := numeric.RealOfDouble(math.Nextafter(size, math.Inf(1)) - size)
	if !finite {
		return false
	}
	limit := unit.Mul(numeric.RealOfInt(numeric.IntOf(r.Tolerance)))
	return a.Sub(b).Cmp(limit) <= 0 && b.Sub(a).Cmp(limit) <= 0
}

func (e *equality) same(id ID, a, b *Value) bool {
	if a.Tag == Foreign || b.Tag == Foreign {
		return a.Tag == b.Tag && a.Text == b.Text
	}
	if a.Tag == Double || b.Tag == Double {
		return a.Tag == b.Tag && a.Int == b.Int || !e.SignedZero && isZero(a) && isZero(b)
	}
	//exhaustive:enforce
	switch e.Table[id].Kind {
	case Void:
		return true
	case Bool:
		return a.Tag == b.Tag
	case Int, Token:
		return a.Int.Equal(b.Int)
	case Real:
		return e.near(a.AsReal(), b.AsReal())
	case Char, String:
		return a.Text == b.Text
	case Data:
		if a.Tag != b.Tag {
			return false
		}
	case Optional:
		if e.Table[id].TellsNull() && (a.Tag == int(Null)) != (b.Tag == int(Null)) {
			return false
		}
	case Seq, Tuple, Set, Map, Function:
	}
	if len(a.Items) != len(b.Items) {
		return false
	}
	for i := range a.Items {
		if !e.sameItem(id, a, i, b, i) {
			// A JavaScript Set can hold equal objects twice, so one inclusion is not enough.
			return e.Table[id].entrySize() > 0 && e.includes(id, a, b) && e.includes(id, b, a)
		}
	}
	return true
}

// isZero reports whether a number is 0 or −0.
func isZero(v *Value) bool {
	if v.Tag == Double {
		return v.AsDouble() == 0
	}
	return v.AsReal().Sign() == 0
}

// sameItem compares a.Items[i] with b.Items[j].
func (e *equality) sameItem(id ID, a *Value, i int, b *Value, j int) bool {
	child := e.Table[id].Part(a.Tag, i)
	if child != NoID {
		return e.same(child, &a.Items[i], &b.Items[j])
	}
	for k, param := range e.Table[id].Items {
		if !e.same(param, &a.Items[i].Items[k], &b.Items[j].Items[k]) {
			return false
		}
	}
	return true
}

// entrySize returns how many items make one entry of an unordered collection, or 0 for other types.
func (typ *Type) entrySize() int {
	switch typ.Kind {
	case Set:
		return 1
	case Map:
		return 2
	}
	return 0
}

// includes reports whether each entry of a Set or Map is in another.
func (e *equality) includes(id ID, whole, part *Value) bool {
	size := e.Table[id].entrySize()
	for i := 0; i < len(part.Items); i += size {
		at := e.position(id, whole, part, i)
		if at < 0 || size == 2 && !e.sameItem(id, whole, at+1, part, i+1) {
			return false
		}
	}
	return true
}

// position returns where a Set or Map holds the element or key from.Items[i], or −1.
func (e *equality) position(id ID, in, from *Value, i int) int {
	for at, size := 0, e.Table[id].entrySize(); at < len(in.Items); at += size {
		if e.sameItem(id, in, at, from, i) {
			return at
		}
	}
	return -1
}

// Dedupe drops, at every depth and in place, each set element, map key and row of a function that
// repeats an earlier one.
func (t Table) Dedupe(id ID, v *Value) {
	t.everyPart(id, *v, func(t Table, id ID, part *Value) bool {
		t.Dedupe(id, part)
		return true
	})
	first, size := 0, t[id].entrySize()
	if t[id].Kind == Function {
		first, size = 1, 2
	}
	for i := first + size; size > 0 && i < len(v.Items); i += size {
		for earlier := first; earlier < i; earlier += size {
			if (&equality{Table: t}).sameItem(id, v, earlier, v, i) {
				v.Items = slices.Delete(v.Items, i, i+size)
				i -= size
				break
			}
		}
	}
}
