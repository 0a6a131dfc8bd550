package value

import "strings"

// Arena hands out the Items of short-lived values, so that a case allocates nothing. A nil Arena
// uses the heap. A value that must outlive Reset is cloned.
type Arena struct {
	slab []Value // zero from used on
	used int
	// texts is only ever appended to, so its strings outlive Reset.
	texts strings.Builder
}

const (
	firstSlab = 1024
	textSlab  = 1024
)

// Take returns n zero values.
func (a *Arena) Take(n int) []Value {
	if a == nil {
		return make([]Value, n)
	}
	if a.used+n > len(a.slab) {
		a.slab, a.used = make([]Value, max(2*len(a.slab), n, firstSlab)), 0
	}
	a.used += n
	return a.slab[a.used-n : a.used : a.used]
}

// Text returns the bytes as a string. Short ones share an allocation.
func (a *Arena) Text(bytes []byte) string {
	if a == nil {
		return string(bytes)
	}
	if a.texts.Len()+len(bytes) > a.texts.Cap() {
		a.texts.Reset()
		a.texts.Grow(max(len(bytes), textSlab))
	}
	a.texts.Write(bytes)
	return a.texts.String()[a.texts.Len()-len(bytes):]
}

// Copy returns a deep copy of the values.
func (a *Arena) Copy(values []Value) []Value {
	if len(values) == 0 {
		return nil
	}
	copied := a.Take(len(values))
	copy(copied, values)
	for i := range copied {
		if len(copied[i].Items) > 0 {
			copied[i].Items = a.Copy(copied[i].Items)
		}
	}
	return copied
}

// Reset takes everything back.
func (a *Arena) Reset() {
	clear(a.slab[:a.used])
	a.used = 0
}

// Parts counts the values and all that is inside them, a string by its bytes.
func Parts(values []Value) int {
	count := len(values)
	for i := range values {
		count += len(values[i].Text)
		if len(values[i].Items) > 0 {
			count += Parts(values[i].Items)
		}
	}
	return count
}

// Hash mixes all that the values hold into a hash. It tells large integers apart only by their sign.
func Hash(hash uint64, values []Value) uint64 {
	const multiplier = 0x9e3779b97f4a7c15
	for i := range values {
		v := &values[i]
		small, _ := v.Int.Int64()
		hash = (hash ^ hash>>29 ^ uint64(small) ^ uint64(v.Tag)<<56 ^ uint64(len(v.Items)+len(v.Text))<<48) * multiplier
		for k := range len(v.Text) {
			hash = (hash ^ uint64(v.Text[k])) * multiplier
		}
		if len(v.Items) > 0 {
			hash = Hash(hash, v.Items)
		}
	}
	return hash + 1
}

// CloneAll returns a deep copy of the values on the heap.
func CloneAll(values []Value) []Value { return (*Arena)(nil).Copy(values) }
