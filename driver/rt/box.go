package rt

import (
	"unsafe"

	"xcheck/numeric"
)

// Every case puts its arguments into interfaces and slices. Cutting those from larger blocks spares
// the allocator a call for each. Nothing is reused: the collector frees a block with its last part.
const blockSize = 256

// boxes puts values of T, which must be larger than a pointer, into interfaces.
type boxes[T any] struct {
	free []T
	zero any // lends its type word
}

func newBoxes[T any]() boxes[T] { return boxes[T]{zero: *new(T)} }

// emptyInterface is Go's layout of an any.
type emptyInterface struct{ kind, data unsafe.Pointer }

func (b *boxes[T]) box(v T) any {
	if len(b.free) == 0 {
		b.free = make([]T, blockSize)
	}
	last := len(b.free) - 1
	b.free[last] = v
	boxed := b.zero
	(*emptyInterface)(unsafe.Pointer(&boxed)).data = unsafe.Pointer(&b.free[last])
	b.free = b.free[:last]
	return boxed
}

var (
	intBoxes      = newBoxes[Int]()
	realBoxes     = newBoxes[Real]()
	sequenceBoxes = newBoxes[Sequence]()
	freeItems     []any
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
	if uint64(small-leastShared) < uint64(len(sharedInts)) {
		return sharedInts[small-leastShared]
	}
	return intBoxes.box(Int{n})
}

// BoxReal returns r as a Real in an interface.
func BoxReal(r numeric.Real) any { return realBoxes.box(Real{r}) }

// BoxSequence returns s in an interface.
func BoxSequence(s Sequence) any { return sequenceBoxes.box(s) }

// Box returns v in an interface, from a block where its type has one.
func Box[T any](v T) any {
	switch typed := any(v).(type) {
	case Int:
		return BoxInt(typed.n)
	case Real:
		return BoxReal(typed.r)
	case Sequence:
		return BoxSequence(typed)
	}
	return v
}

// NewItems returns count nil items, with no spare capacity.
func NewItems(count int) []any {
	if count > blockSize/8 {
		return make([]any, count)
	}
	if count > len(freeItems) {
		freeItems = make([]any, blockSize)
	}
	rest := len(freeItems) - count
	items := freeItems[rest:len(freeItems):len(freeItems)]
	freeItems = freeItems[:rest]
	return items
}
