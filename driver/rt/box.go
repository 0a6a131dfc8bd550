package rt

import (
	"unicode/utf8"
	"unsafe"

	"xcheck/numeric"
)

// boxes puts values of T, which must be larger than a pointer, into interfaces.
type boxes[T any] struct {
	pool Pool[T]
	zero any // lends its type word
}

func newBoxes[T any]() boxes[T] { return boxes[T]{zero: *new(T)} }

// emptyInterface is Go's layout of an any.
type emptyInterface struct{ kind, data unsafe.Pointer }

// holding returns an interface that holds the value at an address, which nothing may change afterwards.
func (b *boxes[T]) holding(v *T) any {
	boxed := b.zero
	(*emptyInterface)(unsafe.Pointer(&boxed)).data = unsafe.Pointer(v)
	return boxed
}

var (
	intBoxes      = newBoxes[Int]()
	realBoxes     = newBoxes[Real]()
	sequenceBoxes = newBoxes[Sequence]()
	setBoxes      = newBoxes[Set]()
	mapBoxes      = newBoxes[Map]()
	itemPool      Pool[any]
)

const leastShared = -256

var sharedInts = func() (shared [2048]any) {
	for i := range shared {
		shared[i] = IntOf(leastShared + i)
	}
	return shared
}()

// BoxInt returns n as an Int in an interface.
func BoxInt(n numeric.Int) any {
	small, _ := n.Int64()
	// A pool is quicker than a test whose outcome varies.
	if !isRecycling && uint64(small-leastShared) < uint64(len(sharedInts)) {
		return sharedInts[small-leastShared]
	}
	return intBoxes.holding(intBoxes.pool.New(Int{n}))
}

// BoxReal returns r as a Real in an interface.
func BoxReal(r numeric.Real) any { return realBoxes.holding(realBoxes.pool.New(Real{r})) }

// BoxSequence returns s in an interface.
func BoxSequence(s Sequence) any { return sequenceBoxes.holding(sequenceBoxes.pool.New(s)) }

// Box returns v in an interface, from a pool where its type has one.
func Box[T any](v T) any {
	switch typed := any(&v).(type) {
	case *Int:
		return BoxInt(typed.n)
	case *Real:
		return BoxReal(typed.r)
	case *Sequence:
		return BoxSequence(*typed)
	case *Set:
		return setBoxes.holding(setBoxes.pool.New(*typed))
	case *Map:
		return mapBoxes.holding(mapBoxes.pool.New(*typed))
	}
	return v
}

// NewItems returns room for count items, with no spare capacity. The caller must set each one.
func NewItems(count int) []any { return itemPool.take(count) }

// copyItems returns a copy with no spare capacity.
func copyItems(items []any) []any {
	copied := NewItems(len(items))
	copy(copied, items)
	return copied
}

var asciiCodePoints = func() (boxed [utf8.RuneSelf]any) {
	for i := range boxed {
		boxed[i] = CodePoint(i)
	}
	return boxed
}()

// recentCodePoints holds others that were boxed lately, each in the slot that its number picks.
var recentCodePoints [509]any

// boxCodePoint takes a scalar outside ASCII.
func boxCodePoint(scalar rune) any {
	slot := &recentCodePoints[uint(scalar)%uint(len(recentCodePoints))]
	known, _ := (*slot).(CodePoint)
	if known != CodePoint(scalar) {
		*slot = CodePoint(scalar)
	}
	return *slot
}
