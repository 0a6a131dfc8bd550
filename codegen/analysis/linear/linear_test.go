package linear_test

import (
	"math/rand/v2"
	"testing"

	"xcheck/codegen/analysis/linear"
	"xcheck/numeric"
)

// The unknowns are positions in a point.
type (
	sum   = linear.Sum[int]
	point [3]int64
)

var keys = []string{"x", "y", "z"}

func small(random *rand.Rand) int64 { return random.Int64N(7) - 3 }

func draw(random *rand.Rand) sum {
	drawn := sum{Constant: numeric.IntOf(small(random))}
	for i, key := range keys {
		drawn = drawn.Plus(linear.Of(key, i, false).Scaled(numeric.IntOf(small(random) / 2 * (1 + random.Int64N(2)))))
	}
	return drawn
}

func at(s sum, p point) int64 {
	total := s.Constant
	for _, t := range s.Terms {
		total = total.Add(t.Factor.Mul(numeric.IntOf(p[t.Unknown])))
	}
	value, _ := total.Int64()
	return value
}

func TestAgreesWithArithmetic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	bounds, proofs := 0, 0
	for range 5000 {
		a, b, goal := draw(random), draw(random), draw(random)
		p := point{small(random), small(random), small(random)}
		x, y := at(a, p), at(b, p)
		for operator, truth := range map[string]bool{"<": x < y, "<=": x <= y, ">": x > y, ">=": x >= y} {
			if at(linear.Slack(a, operator, b, truth), p) < 0 || at(linear.Slack(a, operator, b, !truth), p) >= 0 {
				t.Fatalf("the slack of %d %s %d is wrong", x, operator, y)
			}
		}
		for _, side := range []linear.Side{linear.Lower, linear.Upper} {
			numerator, divisor, ok := a.Bound("x", side)
			if !ok {
				continue
			}
			bounds++
			d, _ := divisor.Int64()
			within := int64(side)*(at(numerator, p)-d*p[0]) >= 0
			if within != (x >= 0) {
				t.Fatalf("%v has the wrong bound on side %d", a, side)
			}
		}
		if x >= 0 && y >= 0 && linear.Follows(goal, []sum{a, b}) {
			proofs++
			if at(goal, p) < 0 {
				t.Fatalf("%v does not follow from %v and %v", goal, a, b)
			}
		}
	}
	if bounds < 100 || proofs < 20 {
		t.Errorf("only %d bounds and %d proofs were tested", bounds, proofs)
	}
}
