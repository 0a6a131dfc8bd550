package rt

import "math"

// A search runs the model on thousands of inputs a second, and is done with all the values of one
// before it draws the next. While it recycles, those values come from pools that each case fills anew
// from the start. That spares the allocator and the collector, and the memory stays in the processor's cache.

const (
	// A pool's block doubles whenever one case fills it, within these sizes.
	leastBlock = 64
	mostBlock  = 1 << 14
	// noGeneration is one that no pool has.
	noGeneration = math.MaxUint64
)

var (
	isRecycling bool
	// generation counts the calls of StartRecycling and StopRecycling.
	generation uint64 = 1
)

// StartRecycling takes back all that the pools have handed out. The model's values come from them
// until StopRecycling, and must not be used after the next call of this function. So calls do not nest.
func StartRecycling() {
	isRecycling = true
	generation++
}

// StopRecycling makes the values that follow last as long as they are used.
func StopRecycling() {
	isRecycling = false
	generation++
}

// Recycle is StartRecycling where the pools are in use already, and otherwise does nothing.
func Recycle() { generation++ }

// lasting returns a value that is made outside the pools.
func lasting[T any](build func() T) T {
	was, at := isRecycling, generation
	isRecycling, generation = false, noGeneration
	defer func() { isRecycling, generation = was, at }()
	return build()
}

// Pool is where the model's values of one type come from. The zero value is ready for use.
type Pool[T any] struct {
	block      []T
	used       int
	generation uint64 // in which used was counted
}

// New returns the address of a copy of v.
func (p *Pool[T]) New(v T) (copied *T) {
	if at := p.used; p.generation == generation && uint(at) < uint(len(p.block)) {
		copied, p.used = &p.block[at], at+1
	} else {
		copied = &p.restart(1)[0]
	}
	*copied = v
	return copied
}

// take returns count values with no spare capacity. They may hold anything.
func (p *Pool[T]) take(count int) []T {
	end := p.used + count
	if p.generation != generation || end > len(p.block) {
		return p.restart(count)
	}
	p.used = end
	return p.block[end-count : end : end]
}

func (p *Pool[T]) restart(count int) []T {
	if !isRecycling || count > mostBlock/4 {
		return make([]T, count)
	}
	if p.generation == generation || count > len(p.block) {
		p.block = make([]T, min(max(2*len(p.block), 2*count, leastBlock), mostBlock))
	}
	p.generation, p.used = generation, count
	return p.block[:count:count]
}

// Held returns what New was given, or the zero value for nil.
func Held[T any](pointer *T) (v T) {
	if pointer != nil {
		v = *pointer
	}
	return v
}
