package numeric

import "math/bits"

// Random is a seeded source of numbers (wyrand). Reports must not change with Go's version,
// and the loop draws several numbers a case, so it is small enough to inline.
type Random struct{ state uint64 }

// NewRandom returns the source for one stream of a seed.
func NewRandom(seed, stream uint64) *Random {
	r := &Random{state: seed}
	r.state = r.Uint64() + stream
	r.state = r.Uint64()
	return r
}

// Uint64 returns 64 random bits.
func (r *Random) Uint64() uint64 {
	r.state += 0xa0761d6478bd642f
	high, low := bits.Mul64(r.state, r.state^0xe7037ed1a0b428db)
	return high ^ low
}

// Below returns a number from 0 to n-1.
func (r *Random) Below(n int) int {
	high, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(high)
}

// Between returns a number from low to high.
func (r *Random) Between(low, high int) int { return low + r.Below(high-low+1) }

// OneIn reports true once in n times.
func (r *Random) OneIn(n int) bool { return r.Below(n) == 0 }

// Magnitude returns a natural number of up to maxBits bits, each length as likely as another.
func (r *Random) Magnitude(maxBits int) Int {
	count := r.Between(0, maxBits)
	if count <= wordBits {
		return r.ofFewBits(count)
	}
	return r.ofBits(count)
}

// SignedMagnitude is Magnitude for at most 62 bits, negated once in four times. The test of the sign
// compiles to a conditional move, which no random outcome can mislead.
func (r *Random) SignedMagnitude(maxBits int) Int {
	n := r.ofFewBits(r.Between(0, maxBits)).small
	if r.OneIn(4) {
		n = -n
	}
	return IntOf(n)
}

// UpTo returns a number from 0 to limit, all about equally likely.
func (r *Random) UpTo(limit Int) Int {
	if limit.IsSafe() {
		return IntOf(int64(r.Below(int(limit.small) + 1)))
	}
	return r.ofBits(limit.BitLen() + 8).Mod(limit.Add(IntOf(1)))
}

const wordBits = 62

func (r *Random) ofFewBits(count int) Int {
	return IntOf(int64(r.Uint64() >> 1 >> ((63 - count) & 63)))
}

func (r *Random) ofBits(count int) Int {
	if count <= wordBits {
		return r.ofFewBits(count)
	}
	return r.ofBits(count - wordBits).Mul(Pow2(wordBits)).Add(r.ofFewBits(wordBits))
}

// Pick returns one of the items.
func Pick[T any](r *Random, items []T) T { return items[r.Below(len(items))] }
