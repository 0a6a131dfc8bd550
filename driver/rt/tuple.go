package rt

// Tuple is a Dafny tuple. The zero value is ().
type Tuple struct{ items []any }

// TupleOf returns a tuple of the given items.
func TupleOf(items ...any) Tuple { return Tuple{copyItems(items)} }

// Items returns the items of t, which must not be changed.
func (t Tuple) Items() []any { return t.items }

// IndexInt returns the address of an item, which the compiler only reads.
func (t Tuple) IndexInt(index int) *any { return &t.items[index] }

// Equals returns t == u.
func (t Tuple) Equals(u Tuple) bool {
	if watching {
		logComparison(t, u, false)
	}
	return t.equal(u)
}

func (t Tuple) equal(u Tuple) bool { return equalItems(t.items, u.items) }
