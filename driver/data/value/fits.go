package value

import (
	"slices"
	"unicode/utf8"

	"xcheck/driver/data/wtf8"
)

// AreAlike reports whether a value of one type has the form of a value of another, though it may not fit its bounds.
func (t Table) AreAlike(a, b ID) bool {
	return a == b || t[a].Kind == t[b].Kind && (t[a].Kind == Int || t[a].Kind == String)
}

// Fits reports whether v is an input that both the model's type and TypeScript's admit.
func (t Table) Fits(id ID, v Value) bool {
	return t[id].admits(&v) && t.everyPart(id, v, func(t Table, id ID, part *Value) bool { return t.Fits(id, *part) })
}

// admits judges v apart from its parts.
func (typ *Type) admits(v *Value) bool {
	if v.isOutside() {
		return false
	}
	//exhaustive:enforce
	switch typ.Kind {
	case Int:
		return (typ.Min == nil || v.Int.Cmp(*typ.Min) >= 0) && (typ.Max == nil || v.Int.Cmp(*typ.Max) <= 0)
	case Char:
		if typ.UTF16 {
			return len(wtf8.AppendUTF16(nil, v.Text)) == 1
		}
		return utf8.ValidString(v.Text) && utf8.RuneCountInString(v.Text) == 1
	case String:
		return (typ.UTF16 || utf8.ValidString(v.Text)) && (len(typ.Members) == 0 || slices.Contains(typ.Members, v.Text))
	case Seq:
		return typ.Length <= 0 || len(v.Items) == typ.Length
	case Tuple:
		return len(v.Items) == len(typ.Items)
	case Optional:
		return len(v.Items) > 0 || slices.Contains(typ.spellings(), Spelling(v.Tag))
	case Data:
		return v.Tag < len(typ.Variants) && len(v.Items) == len(typ.Variants[v.Tag].Fields)
	case Void, Bool, Real, Set, Map, Token, Function:
	}
	return true
}

var onlyUndefined = []Spelling{Undefined}

func (typ *Type) spellings() []Spelling {
	if len(typ.Absent) == 0 {
		return onlyUndefined
	}
	return typ.Absent
}

// AsModel returns a value that JavaScript gave as one of the model, if it is one. The model has no -0.
func (t Table) AsModel(id ID, runtime Value) (v Value, isValue bool) {
	v = runtime.Clone()
	t.Walk(id, &v, "", func(_ ID, part *Value, _ string) {
		if part.Tag == Double && part.AsDouble() == 0 {
			*part = Value{}
		}
	})
	return v, t.Fits(id, v)
}
