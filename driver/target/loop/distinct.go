package loop

import (
	"math"

	"xcheck/js/node"
)

// distinctLimit is where the count of different inputs stops, so that memory does not grow.
const distinctLimit = 1 << 15

// distinctSet counts different inputs by their hashes.
type distinctSet struct {
	hashes []uint32 // an open table, small enough to stay in the processor's cache
	count  int
}

func (d *distinctSet) add(input node.Frame) {
	if d.count == distinctLimit {
		return
	}
	const multiplier = 0x9e3779b97f4a7c15
	hash := uint64(multiplier)
	for _, slot := range input.Slots {
		hash = (hash ^ math.Float64bits(slot)) * multiplier
		hash ^= hash >> 29
	}
	for _, unit := range input.Text {
		hash = (hash ^ uint64(unit)) * multiplier
	}
	if d.hashes == nil {
		d.hashes = make([]uint32, 2*distinctLimit)
	}
	hash = (hash ^ hash>>32) * multiplier
	mark := uint32(hash>>16) | 1
	for at := hash >> 48; d.hashes[at%(2*distinctLimit)] != mark; at++ {
		slot := &d.hashes[at%(2*distinctLimit)]
		if *slot == 0 {
			*slot = mark
			d.count++
			return
		}
	}
}
