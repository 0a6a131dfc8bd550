package shrink

import (
	"math"
	"slices"

	"xcheck/driver/data/value"
	"xcheck/driver/engine/space"
	"xcheck/numeric"
)

const (
	// reach is how many places ahead the passes over pairs look.
	reach = 24
	// scanned is how many of the smallest numbers are tried one by one, for failures that come and
	// go as a number grows, as rounding does.
	scanned = 300
)

var one, two = numeric.IntOf(1), numeric.IntOf(2)

func isInteger(p space.Place) bool { return p.Kind == value.Int && p.Value.Tag != value.Double }

func origin(p space.Place) numeric.Int { return p.Range.Clamp(numeric.Int{}) }

func (s *shrinker) lowerNumber(place int) bool {
	p := s.places[place]
	switch {
	case p.Value.Tag == value.Double:
		f := p.Value.AsDouble()
		return slices.ContainsFunc(append(slices.Clone(simpleDoubles), math.Trunc(f/2)+0.5), func(simple float64) bool {
			return p.Kind == value.Int && simple != math.Trunc(simple) && !math.IsNaN(simple) && s.replace(place, value.OfDouble(simple))
		})
	case p.Kind == value.Real:
		return s.lowerReal(place)
	case p.Kind == value.Int:
		return s.lowerTogether([]int{place})
	}
	return false
}

func (s *shrinker) lowerReal(place int) bool {
	x := s.places[place].Value.AsReal()
	whole := numeric.RealOfInt(x.Floor())
	candidates := []numeric.Real{numeric.RealOfInt(one), whole, x.Neg(), x.Sub(whole), x.Sub(numeric.RealOfInt(x.Floor().Div(two)))}
	for _, denominator := range []int64{2, 3, 4, 10} {
		fraction := numeric.RealOf(one, numeric.IntOf(denominator))
		candidates = append(candidates, fraction, whole.Add(fraction))
	}
	return slices.ContainsFunc(candidates, func(simple numeric.Real) bool { return s.replace(place, value.OfReal(simple)) })
}

// lowerDuplicates shrinks equal values as one, since the failure may need them equal.
func (s *shrinker) lowerDuplicates(place int) bool {
	p := s.places[place]
	var twins []int
	for other, q := range s.places {
		if q.Kind == p.Kind && (p.Kind == value.Int || p.Kind == value.String) && q.Value.Tag == p.Value.Tag &&
			q.Value.Int.Equal(p.Value.Int) && q.Value.Text == p.Value.Text {
			twins = append(twins, other)
		}
	}
	switch {
	case len(twins) < 2 || twins[0] != place || p.Value.Tag == value.Double:
		return false
	case p.Kind == value.Int:
		return s.lowerTogether(twins)
	}
	for at := -1; at < p.Size(); at++ {
		if s.attempt(func(places []space.Place) {
			for _, twin := range twins {
				if at < 0 {
					places[twin].Value.Text = ""
				} else {
					remove(places[twin], at, at+1)
				}
			}
		}) {
			return true
		}
	}
	return false
}

// lowerTogether moves equal integers toward the origin of the first.
func (s *shrinker) lowerTogether(twins []int) bool {
	p := s.places[twins[0]]
	from, count := p.Value.Int, len(s.places)
	set := func(n numeric.Int) bool {
		return len(s.places) == count && s.attempt(func(places []space.Place) {
			for _, twin := range twins {
				*places[twin].Value = value.OfInt(n)
			}
		})
	}
	if set(origin(p)) || s.Coarse && slices.ContainsFunc(roundNumbers(from), set) {
		return true
	}
	if s.Coarse {
		return false
	}
	safest := numeric.IntOf(numeric.MaxSafe * int64(from.Sign()))
	landmarks := []numeric.Int{one, one.Neg(), two, from.Neg(), safest, safest.Sub(numeric.IntOf(int64(from.Sign())))}
	for _, power := range []int{30, 31, 32, 52, 53} {
		landmarks = append(landmarks, numeric.Pow2(power), numeric.Pow2(power).Add(one))
	}
	if slices.ContainsFunc(landmarks, set) {
		return true
	}
	if !bisect(origin(p), from, set) {
		return false
	}
	// One bisection finds a threshold. Where a second still gains, there is none, and more would only creep.
	if len(s.places) == count && bisect(origin(p), s.places[twins[0]].Value.Int, set) && len(s.places) == count {
		s.scanNumber(twins[0])
	}
	return true
}

// bisect looks for the failing number nearest to one that passes. It reports whether it found any.
func bisect(passing, failing numeric.Int, fails func(numeric.Int) bool) (improved bool) {
	for failing.Sub(passing).Abs().Cmp(one) > 0 {
		gap := failing.Sub(passing)
		middle := passing.Add(gap.Div(two))
		if gap.BitLen() > 64 {
			// Halving a thousand bits one at a time would use up the candidates.
			middle = passing.Add(gap.Div(numeric.Pow2((gap.BitLen() - 54) / 2)))
		}
		if fails(middle) {
			failing, improved = middle, true
			continue
		}
		if gap.BitLen() > 64 {
			break
		}
		passing = middle
	}
	return improved
}

// roundNumbers lists 1, 2, 5, 10, 20 and so on, below n in size and with its sign.
func roundNumbers(n numeric.Int) (round []numeric.Int) {
	for power := numeric.IntOf(int64(n.Sign())); power.Abs().Cmp(n.Abs()) < 0 && power.IsSafe(); power = power.Mul(numeric.IntOf(10)) {
		round = append(round, power, power.Mul(two), power.Mul(numeric.IntOf(5)))
	}
	return round
}

// roundUp moves each integer that is not round to the next one that is. A witness just past a
// threshold that varies, such as the depth of the stack, would not always fail again.
func (s *shrinker) roundUp() {
	for place := 0; place < len(s.places) && !s.stopped(); place++ {
		p := s.places[place]
		if !isInteger(p) || !p.Value.Int.IsSafe() {
			continue
		}
		n := p.Value.Int
		round := roundNumbers(n.Mul(numeric.IntOf(10)))
		next := slices.IndexFunc(round, func(r numeric.Int) bool { return r.Abs().Cmp(n.Abs()) >= 0 })
		if next < 0 || round[next].Equal(n) || !round[next].IsSafe() || !p.Range.Contains(round[next]) {
			continue
		}
		candidate := value.CloneAll(s.best)
		*s.Space.Places(candidate, nil)[place].Value = value.OfInt(round[next])
		s.Space.Conform(candidate, s.Precision)
		if s.Try(candidate) == Fails {
			s.adopt(candidate)
		}
	}
}

// moveValue lowers one integer while a later one rises or falls by as much, which keeps their sum
// or their difference.
func (s *shrinker) moveValue(place int) bool {
	p := s.places[place]
	if !isInteger(p) || p.Value.Int.Equal(origin(p)) {
		return false
	}
	from, count := p.Value.Int, len(s.places)
	for other := place + 1; other < min(count, place+reach); other++ {
		if !isInteger(s.places[other]) {
			continue
		}
		partner := s.places[other].Value.Int
		for _, follow := range []func(numeric.Int, numeric.Int) numeric.Int{numeric.Int.Sub, numeric.Int.Add} {
			set := func(n numeric.Int) bool {
				return len(s.places) == count && s.attempt(func(places []space.Place) {
					*places[place].Value = value.OfInt(n)
					*places[other].Value = value.OfInt(follow(partner, from.Sub(n)))
				})
			}
			step := numeric.IntOf(int64(from.Cmp(origin(p))))
			if set(origin(p)) || set(one) {
				return true
			}
			nearer := from.Sub(step)
			if set(nearer) {
				bisect(origin(p), nearer, set)
				return true
			}
		}
	}
	return false
}

func (s *shrinker) scanNumber(place int) bool {
	p := s.places[place]
	// So many tries are not worth a witness that an earlier number, which has had its own, keeps large.
	staysLarge := s.rank.magnitude != space.Ordinary && slices.ContainsFunc(s.places[:place], func(other space.Place) bool {
		return other.Magnitude() != space.Ordinary
	})
	if !isInteger(p) || staysLarge {
		return false
	}
	for offset := range int64(scanned) {
		up, down := origin(p).Add(numeric.IntOf(offset)), origin(p).Sub(numeric.IntOf(offset))
		if up.Abs().Cmp(p.Value.Int.Abs()) > 0 && down.Abs().Cmp(p.Value.Int.Abs()) > 0 {
			break
		}
		if s.replace(place, value.OfInt(up)) || offset < 16 && s.replace(place, value.OfInt(down)) {
			return true
		}
	}
	return false
}

// balanceFactors makes a large number ordinary while another grows by the same factor, which keeps
// their product. A witness of ordinary numbers is the more severe.
func (s *shrinker) balanceFactors(place int) bool {
	p := s.places[place]
	if !isInteger(p) || p.Magnitude() == space.Ordinary {
		return false
	}
	excess := p.Value.Int.BitLen() - numeric.IntOf(space.OrdinaryNumber).BitLen()
	for other := max(place-reach, 0); other < min(len(s.places), place+reach); other++ {
		if other == place || !isInteger(s.places[other]) {
			continue
		}
		for _, bits := range []int{excess + 1, excess + 2, excess + 16} {
			factor := numeric.Pow2(bits)
			// Each gets one more, since a product with a power of two is exact.
			balanced := s.attempt(func(places []space.Place) {
				*places[place].Value = value.OfInt(p.Value.Int.Div(factor.Mul(two)).Mul(two).Add(one))
				*places[other].Value = value.OfInt(places[other].Value.Int.Mul(factor).Add(one))
			})
			if balanced {
				return true
			}
		}
	}
	return false
}
