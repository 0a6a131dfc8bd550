package campaign

import "math"

// distinctLimit is where the count of different inputs stops, so that memory does not grow.
const distinctLimit = 1 << 15

// waitingHashes are looked up together, since the processor can then fetch their parts of the table at once.
const waitingHashes = 256

// distinctSet counts different inputs by their hashes.
type distinctSet struct {
	marks   []uint32 // an open table
	waiting []uint64
	known   int
}

func (d *distinctSet) isFull() bool { return d.known == distinctLimit }

func (d *distinctSet) add(slots []float64, units []uint16) {
	const multiplier = 0x9e3779b97f4a7c15
	hash := uint64(multiplier)
	for _, slot := range slots {
		hash = (hash ^ math.Float64bits(slot)) * multiplier
		hash ^= hash >> 29
	}
	for _, unit := range units {
		hash = (hash ^ uint64(unit)) * multiplier
	}
	d.waiting = append(d.waiting, (hash^hash>>32)*multiplier)
	if len(d.waiting) == waitingHashes {
		d.count()
	}
}

func (d *distinctSet) count() int {
	if d.marks == nil {
		d.marks = make([]uint32, 2*distinctLimit)
	}
	for _, hash := range d.waiting {
		mark := uint32(hash>>16) | 1
		for at := hash >> 48; d.known < distinctLimit && d.marks[at%(2*distinctLimit)] != mark; at++ {
			slot := &d.marks[at%(2*distinctLimit)]
			if *slot == 0 {
				*slot = mark
				d.known++
				break
			}
		}
	}
	d.waiting = d.waiting[:0]
	return d.known
}
