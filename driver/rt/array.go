package rt

import "fmt"

// Array is a Dafny array of any rank. It is equal only to itself, and nil is null.
type Array = *array

type array struct {
	items   []any // row by row
	lengths []int
}

// NewArray returns an array whose items the model sets before it reads them.
func NewArray(lengths ...Int) Array { return NewArrayWithValue(nil, lengths...) }

// NewArrayFromExample is NewArrayWithValue. Dafny's own uses the example to pick a layout.
func NewArrayFromExample(_, initial any, lengths ...Int) Array {
	return NewArrayWithValue(initial, lengths...)
}

// NewArrayWithValue returns an array filled with initial.
func NewArrayWithValue(initial any, lengths ...Int) Array {
	a, size := &array{lengths: make([]int, len(lengths))}, 1
	for i, length := range lengths {
		a.lengths[i] = length.count()
		size = IntOf(size * a.lengths[i]).count()
	}
	chargeItems(size)
	a.items = make([]any, size)
	for i := range a.items {
		a.items[i] = initial
	}
	return a
}

// ArrayOwning returns an array of items, row by row, which the model may then change.
func ArrayOwning(items []any, lengths ...int) Array { return &array{items, lengths} }

// Items returns the items of a, row by row.
func (a *array) Items() []any { return a.items }

// ArrayCastTo returns x as an array, or null.
func ArrayCastTo(x any) Array {
	a, _ := x.(Array)
	return a
}

// ArrayLen returns the length of a dimension.
func ArrayLen(a Array, dimension int) Int { return IntOf(a.lengths[dimension]) }

// ArrayLenInt returns the length of a dimension.
func ArrayLenInt(a Array, dimension int) int { return a.lengths[dimension] }

// ArrayGet returns a[indices].
func ArrayGet(a Array, indices ...int) any { return a.items[a.offset(indices)] }

// ArraySet assigns to a[indices].
func ArraySet(a Array, item any, indices ...int) { a.items[a.offset(indices)] = item }

func (a *array) offset(indices []int) int {
	offset := 0
	for i, length := range a.lengths {
		if indices[i] < 0 || indices[i] >= length {
			panic(fmt.Sprintf("index out of range [%d] with length %d", indices[i], length))
		}
		offset = offset*length + indices[i]
	}
	return offset
}

// ArrayRangeToSeq returns a[lo..hi]. Either bound may be NilInt.
func ArrayRangeToSeq(a Array, lo, hi Int) Sequence {
	items := a.items
	if hi != NilInt {
		items = items[:hi.Int()]
	}
	if lo != NilInt {
		items = items[lo.Int():]
	}
	return Sequence{duplicate(items)}
}

// ArrayGet1 returns a[index].
func (a *array) ArrayGet1(index int) any { return a.items[index] }

// ArraySet1 assigns to a[index].
func (a *array) ArraySet1(item any, index int) { a.items[index] = item }

// ArrayGet1Byte returns a[index].
func (a *array) ArrayGet1Byte(index int) byte { return a.items[index].(byte) }

// ArraySet1Byte assigns to a[index].
func (a *array) ArraySet1Byte(item byte, index int) { a.items[index] = item }

// ArrayGet1CodePoint returns a[index].
func (a *array) ArrayGet1CodePoint(index int) CodePoint { return a.items[index].(CodePoint) }

// ArraySet1CodePoint assigns to a[index].
func (a *array) ArraySet1CodePoint(item CodePoint, index int) { a.items[index] = item }

// ArrayGet1Char returns a[index].
func (a *array) ArrayGet1Char(index int) Char { return a.items[index].(Char) }

// ArraySet1Char assigns to a[index].
func (a *array) ArraySet1Char(item Char, index int) { a.items[index] = item }

// EqualsGeneric reports whether other is the same array.
func (a *array) EqualsGeneric(other any) bool { return other == any(a) }
