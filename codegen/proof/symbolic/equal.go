package symbolic

import (
	"slices"
	"strings"

	"xcheck/codegen/proof/smt"
	"xcheck/driver/data/value"
)

// ID returns an integer that is the same for equal values of a primitive type, and only for those. The
// value of an enumeration has the ID of its tag.
func (p *Path) ID(v Value, t *Type) smt.Term {
	if u, isUnknown := v.(Unknown); isUnknown && u.Type.IsEnum() && u.Type.Fits(t) {
		p.Describe(u)
		return u.Term
	}
	v = p.Open(v)
	if data, isData := v.(Data); isData && t.IsEnum() && data.Decl == t.Decl {
		return t.Variants[data.Variant].Code
	}
	if t.IsEnum() {
		t = t.Tag
	}
	switch v := v.(type) {
	case Int:
		if t.Kind == value.Int {
			return v.Term
		}
	case Char:
		if t.Kind == value.Char {
			return v.Term
		}
	case Bool:
		if t.Kind == value.Bool {
			return smt.If(v.Term, smt.One, smt.Zero)
		}
	case Seq:
		if t.Kind == value.String {
			return p.TextID(v)
		}
	}
	panic(p.Stuck("a search for a value that is an object, or has another type than the collection"))
}

// deepestEquality limits the nesting of unknown values that are compared part by part.
const deepestEquality = 6

// Equal is the model's ==. It does not branch.
func (p *Path) Equal(a, b Value) smt.Term { return p.equal(a, b, deepestEquality) }

func (p *Path) equal(a, b Value, depth int) smt.Term {
	x, isUnknown := a.(Unknown)
	if y, isAlso := b.(Unknown); isUnknown && isAlso && x.Term == y.Term && x.Type.Unsupported == "" {
		return smt.True
	}
	if x, y, areListed := listed(a, b); areListed {
		return p.equalItems(x, y, depth)
	}
	// What cannot be told is an unknown truth value, so that both answers are followed.
	return p.Fact(func() smt.Term {
		if depth == 0 || isReference(a) || isReference(b) {
			panic(p.Stuck("an equality of deep values, or of references"))
		}
		return p.equalOpened(p.Open(a), p.Open(b), depth-1)
	})
}

func isReference(v Value) bool {
	u, isUnknown := v.(Unknown)
	return isUnknown && (u.Type.IsArray || u.Type.Form == value.Class)
}

// listed takes the short way for the names of properties.
func listed(a, b Value) (x, y Seq, areListed bool) {
	x, isSeq := a.(Seq)
	y, isAlso := b.(Seq)
	return x, y, isSeq && isAlso && x.IsListed() && y.IsListed()
}

func (p *Path) equalItems(a, b Seq, depth int) smt.Term {
	equal := smt.Bool(len(a.Parts) == len(b.Parts))
	for i := 0; equal != smt.False && i < len(a.Parts); i++ {
		x, isChar := a.Parts[i].Item.(Char)
		if y, isAlso := b.Parts[i].Item.(Char); isChar && isAlso {
			equal = equal.And(x.Equals(y.Term))
		} else {
			equal = equal.And(p.equal(a.Parts[i].Item, b.Parts[i].Item, depth))
		}
	}
	return equal
}

func (p *Path) equalOpened(a, b Value, depth int) smt.Term {
	switch a := a.(type) {
	case Int:
		if other, isInt := b.(Int); isInt {
			return a.Equals(other.Term)
		} else if isWord(b) {
			return smt.False
		}
	case Char:
		if b, isChar := b.(Char); isChar {
			return a.Equals(b.Term)
		}
	case Bool:
		if b, isBool := b.(Bool); isBool {
			return a.Iff(b.Term)
		}
	case Real:
		if b, isReal := b.(Real); isReal {
			return a.Numerator.Mul(b.Denominator).Equals(b.Numerator.Mul(a.Denominator))
		}
	case Data:
		if b, isData := b.(Data); isData && a.Decl == b.Decl {
			return smt.Bool(a.Variant == b.Variant).And(p.equalItems(SeqOf(a.Fields...), SeqOf(b.Fields...), depth))
		}
	case Seq:
		if other, isSeq := b.(Seq); isSeq {
			return p.equalSeqs(a, other, depth)
		} else if _, isInt := b.(Int); isInt && isWord(a) {
			return smt.False
		}
	case Table:
		if b, isTable := b.(Table); isTable {
			return p.equalTables(a, b, depth)
		}
	}
	panic(p.Stuck("an equality of these values"))
}

// isWord reports whether a value is a known string that no number is taken for, even as the key of an object.
func isWord(v Value) bool {
	s, isSeq := v.(Seq)
	text, isKnown := s.Literal()
	return isSeq && isKnown && strings.Trim(text, "-0123456789") != ""
}

func (p *Path) equalSeqs(a, b Seq, depth int) smt.Term {
	switch {
	case (a.IsText() || b.IsText()) && (!p.IsBounded() || a.hasPlainID() && b.hasPlainID()):
		return p.TextID(a).Equals(p.TextID(b))
	case len(a.Parts) == 0 || len(b.Parts) == 0:
		return p.Len(a).Equals(p.Len(b))
	case !p.Branch(p.Len(a).Equals(p.Len(b))):
		return smt.False
	}
	return p.equalItems(SeqOf(p.Items(a)...), SeqOf(p.Items(b)...), depth)
}

func (p *Path) equalTables(a, b Table, depth int) smt.Term {
	if !p.Branch(p.Count(a).Equals(p.Count(b))) {
		return smt.False
	}
	if a.HasBase() {
		a, b = b, a
	}
	return smt.Bool(!slices.ContainsFunc(p.Items(p.Keys(a)), func(key Value) bool {
		other, has := p.Get(b, key)
		return !has || !p.Branch(p.equal(p.ValueOf(a, key), other, depth))
	}))
}

// Identical reports whether two values are made of the same terms, which is enough for them to be equal.
func Identical(a, b Value) bool {
	switch a := a.(type) {
	case Int, Bool, Char, Unknown:
		return a == b
	case Data:
		b, isData := b.(Data)
		return isData && a.Decl == b.Decl && a.Variant == b.Variant && slices.EqualFunc(a.Fields, b.Fields, Identical)
	case Seq:
		b, isSeq := b.(Seq)
		return isSeq && slices.EqualFunc(a.Parts, b.Parts, func(x, y Part) bool {
			return x.Base == y.Base && x.From == y.From && x.To == y.To && (x.isWindow() || Identical(x.Item, y.Item))
		})
	case Table:
		b, isTable := b.(Table)
		return isTable && a.Base == b.Base && slices.EqualFunc(a.Entries, b.Entries, func(x, y Entry) bool {
			return x.Present == y.Present && Identical(x.Key, y.Key) && (x.Value == nil || Identical(x.Value, y.Value))
		})
	}
	return false
}
