package symbolic

import (
	"slices"

	"xcheck/codegen/proof/smt"
	"xcheck/driver/data/value"
)

// Table is a map or a set: an unknown Base, if it has one, and the changes that were made to that.
type Table struct {
	Base    Unknown
	Entries []Entry // the latest last
}

// Entry gives a key a value or, where it is not Present, takes the key out. A set's values are its keys.
type Entry struct {
	Key, Value Value
	Present    smt.Term
}

// With returns the table after one more change.
func (t Table) With(entry Entry) Table { return Table{t.Base, append(slices.Clip(t.Entries), entry)} }

// Put returns the table with a value for a key.
func (t Table) Put(key, v Value) Table { return t.With(Entry{key, v, smt.True}) }

// Remove returns the table without a key.
func (t Table) Remove(key Value) Table { return t.With(Entry{Key: key, Present: smt.False}) }

// HasBase reports whether the table may have keys that its Entries do not name.
func (t Table) HasBase() bool { return t.Base.Exists() && t.Base.Type.Key != Never }

// KeySet returns the set of a map's keys.
func (t Table) KeySet() (set Table) {
	if t.Base.Exists() {
		set.Base = Unknown{
			t.Base.Term, &Type{Kind: value.Set, Key: t.Base.Type.Key, Elem: t.Base.Type.Key}, t.Base.Held,
		}
	}
	for _, entry := range t.Entries {
		set.Entries = append(set.Entries, Entry{entry.Key, entry.Key, entry.Present})
	}
	return set
}

// keys returns the keys of an unknown table, in the order in which JavaScript goes through them.
func (u Unknown) keys() Part {
	return Part{Base: u.part(&Type{Kind: value.Seq, Elem: u.Type.Key}, "keys"), From: smt.Zero, To: u.length()}
}

// describeKeys assumes that the keys of a table within the bounds are distinct.
func (p *Path) describeKeys(u Unknown) {
	if !u.Type.Key.IsPrimitive() {
		panic(p.Stuck("a set or map whose keys are objects"))
	}
	var ids []smt.Term
	for i := range p.Size {
		id := p.ID(p.element(u.keys().Base, smt.Int(i)), u.Type.Key)
		for _, earlier := range ids {
			p.Assume(smt.Int(i).Less(u.length()).Implies(id.Equals(earlier).Not()))
		}
		ids = append(ids, id)
	}
}

func (p *Path) baseHas(u Unknown, key Value) smt.Term {
	id := p.ID(key, u.Type.Key)
	if p.IsBounded() {
		return p.Contains(Seq{[]Part{u.keys()}}, key, func(a, _ Value) smt.Term {
			return p.ID(a, u.Type.Key).Equals(id)
		})
	}
	has := smt.Apply("has", u.Term, id).Equals(smt.One)
	p.Assume(has.Implies(smt.Zero.Less(u.length())))
	return has
}

func (p *Path) baseValue(u Unknown, key Value) Value {
	if u.Type.Kind == value.Set {
		return key
	}
	id := p.ID(key, u.Type.Key)
	for i := 0; p.IsBounded() && !u.Type.Elem.IsPrimitive(); i++ { // so that each object has one name
		own := p.ID(p.element(u.keys().Base, smt.Int(i)), u.Type.Key)
		if i == p.Size-1 || p.Branch(id.Equals(own)) {
			id = own
			break
		}
	}
	return u.part(u.Type.Elem, "value", id)
}

// Has tells whether a table has a key.
func (p *Path) Has(t Table, key Value) smt.Term {
	has := smt.False
	if t.HasBase() {
		has = p.baseHas(t.Base, key)
	}
	for _, entry := range t.Entries {
		isSame := p.Equal(entry.Key, key)
		has = isSame.And(entry.Present).Or(isSame.Not().And(has))
	}
	return has
}

// Get returns the value of a key, and whether it has one.
func (p *Path) Get(t Table, key Value) (Value, bool) {
	for _, entry := range slices.Backward(t.Entries) {
		if p.Branch(p.Equal(entry.Key, key)) {
			return entry.Value, p.Branch(entry.Present)
		}
	}
	if t.HasBase() && p.Branch(p.baseHas(t.Base, key)) {
		return p.baseValue(t.Base, key), true
	}
	return nil, false
}

// Count returns the number of keys.
func (p *Path) Count(t Table) smt.Term {
	count := smt.Zero
	if t.HasBase() {
		count = t.Base.length()
	}
	for i, entry := range t.Entries {
		had := p.Has(Table{t.Base, t.Entries[:i]}, entry.Key)
		count = count.Add(smt.If(entry.Present, smt.One, smt.Zero)).Sub(smt.If(had, smt.One, smt.Zero))
	}
	return count
}

// Keys returns the keys in the order in which they came in, as a Map or a Set does.
func (p *Path) Keys(t Table) Seq {
	var keys Seq
	if t.HasBase() {
		keys.Parts = []Part{t.Base.keys()}
	}
	for i, entry := range t.Entries {
		had, has := p.Branch(p.Has(Table{t.Base, t.Entries[:i]}, entry.Key)), p.Branch(entry.Present)
		switch {
		case has && !had:
			keys = keys.Append(entry.Key)
		case had && !has:
			keys = SeqOf(slices.DeleteFunc(p.Items(keys), func(key Value) bool {
				return p.Branch(p.Equal(key, entry.Key))
			})...)
		}
	}
	return keys
}

// ValueOf returns the value of a key that the table is known to have.
func (p *Path) ValueOf(t Table, key Value) Value {
	p.Assume(p.Has(t, key))
	v, has := p.Get(t, key)
	if !has {
		panic(p.Impossible())
	}
	return v
}
