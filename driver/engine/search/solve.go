package search

import (
	"slices"

	"xcheck/driver/data/value"
	"xcheck/driver/engine/space"
	"xcheck/numeric"
)

const (
	// solveRuns is how often one solving may run the model, and solveUnknowns how many of the
	// input's numbers it moves.
	solveRuns     = 64
	solveUnknowns = 12
	secantSteps   = 10
	restSteps     = 200
)

// point is the values of the unknowns, with the tests that the model made on that input.
type point struct {
	numbers []value.Value
	tests   []test
}

// direction holds how far each unknown moves in one step.
type direction [solveUnknowns]numeric.Real

// gradient is a direction with how much one step changes a gap.
type gradient struct {
	direction
	slope numeric.Real
}

// solver moves the numbers of an input until one test of the model has a wanted sign, while the
// tests that lead to it keep theirs:
//
//  1. It steps along each number alone, to see whether the test's gap depends on it.
//  2. Where it does, the secant method closes the gap as far as that number can.
//  3. Where two numbers each break the same earlier equality, a mix of both that keeps the
//     equality is one more direction to try.
//  4. A rest that is smaller than one step is made up from whole steps in two directions.
type solver struct {
	*Search
	of        Function
	precision space.Precision
	withCall  bool // whether the function runs, and not only its requires
	// observeElsewhere, if set, gives the tests of an input in place of the model.
	observeElsewhere func(args []value.Value) []test

	// input is a copy in which the unknowns move. A large one would cost more to copy than to run.
	input      []value.Value
	unknowns   []space.Place
	at         point
	goal       comparisonID
	occurrence int // of the goal among the tests
	sign       int
	runs       int
	gradients  []gradient
	slopes     []gradient // every gradient that was measured
}

// newSolver returns a solver, which takes over the memory of the last one's points.
func (s *Search) newSolver(of Function, withCall bool, precision space.Precision) solver {
	s.tests = s.tests[:0]
	return solver{Search: s, of: of, withCall: withCall, precision: precision}
}

// observe returns the tests of an input. It ends the life of the model's earlier values.
func (s *solver) observe(args []value.Value) []test {
	s.runs++
	if s.observeElsewhere != nil {
		return s.observeElsewhere(value.CloneAll(args))
	}
	return s.watch(s.of, args, s.withCall, true)
}

// solve aims at one of the tests of an input. It returns the nearest input that it found, and reports
// whether that is any nearer.
func (s *solver) solve(args []value.Value, tests []test, index, sign int) ([]value.Value, bool) {
	s.start(args, tests)
	s.goal, s.sign = s.at.tests[index].comparisonID, sign
	for _, earlier := range s.at.tests[:index] {
		if earlier.comparisonID == s.goal {
			s.occurrence++
		}
	}
	type blocked struct {
		gradient
		by int
	}
	var blockedDirections []blocked
	start, _ := s.miss(s.at)
	left := start
	for queue := s.axes(); len(queue) > 0 && left.Sign() != 0 && s.runs < solveRuns; queue = queue[1:] {
		by, slope := s.explore(queue[0])
		if slope.Sign() != 0 {
			at := slices.IndexFunc(blockedDirections, func(wall blocked) bool { return wall.by == by })
			if at >= 0 {
				queue = append(queue, mix(queue[0], slope, blockedDirections[at].direction, blockedDirections[at].slope))
			} else {
				blockedDirections = append(blockedDirections, blocked{gradient{queue[0], slope}, by})
			}
		}
		left, _ = s.miss(s.at)
		if left.Sign() != 0 && len(s.gradients) > 1 {
			s.closeRemainder(left, s.gradients[0], s.gradients[len(s.gradients)-1])
			left, _ = s.miss(s.at)
			s.gradients = s.gradients[:1]
		}
	}
	return s.inputAt(s.at.numbers), !left.Equal(start)
}

// finishRest follows solve. Where one number moves the gap in large steps and a bounded one in small
// steps, as the parts of a packed key do, it fits the large steps first and leaves the rest to the small.
func (s *solver) finishRest() {
	if len(s.slopes) < 2 || s.solved() {
		return
	}
	bySlope := func(a, b gradient) int { return abs(a.slope).Cmp(abs(b.slope)) }
	fine, coarse := slices.MinFunc(s.slopes, bySlope), slices.MaxFunc(s.slopes, bySlope)
	rest, _ := s.miss(s.at)
	steps, from := numeric.RealOfInt(rest.Div(coarse.slope).Neg().Floor()), s.at
	for _, coarseSteps := range []numeric.Real{steps, steps.Add(whole(1))} {
		fineSteps := rest.Add(coarse.slope.Mul(coarseSteps)).Div(fine.slope).Neg()
		if !s.solved() {
			s.at = from
			s.tryMix(coarse.direction, coarseSteps, fine.direction, fineSteps)
		}
	}
}

func (s *solver) solved() bool {
	left, _ := s.miss(s.at)
	return left.Sign() == 0
}

// start picks the unknowns among the numbers of an input.
func (s *solver) start(args []value.Value, tests []test) {
	s.input, s.unknowns = s.arena.Copy(args), make([]space.Place, 0, solveUnknowns+1)
	s.places = s.of.Space.Places(s.input, s.places[:0])
	count := 0
	for _, p := range s.places {
		if isNumber(p) && !p.Generic {
			count++
			if at := s.Below(count); at < solveUnknowns {
				s.unknowns = slices.Insert(s.unknowns, at, p)[:min(count, solveUnknowns)]
			}
		}
	}
	s.at = point{s.arena.Take(len(s.unknowns)), tests}
	for i, p := range s.unknowns {
		s.at.numbers[i] = *p.Value
	}
}

// axes returns a direction for each unknown.
func (s *solver) axes() []direction {
	axes := make([]direction, len(s.unknowns))
	for i := range axes {
		axes[i][i] = whole(1)
	}
	return axes
}

// inputAt returns the input whose unknowns have the given values. The next call may change it.
func (s *solver) inputAt(numbers []value.Value) []value.Value {
	for i, p := range s.unknowns {
		*p.Value = numbers[i]
	}
	if !s.of.Space.HasKeys() && s.object == nil {
		return s.input
	}
	// Conform drops a member of a set that has become equal to another, and the model drops the calls of a
	// sequence that it rejects. Either would move the unknowns.
	args := s.arena.Copy(s.input)
	s.of.Space.Conform(args, s.precision)
	return args
}

func whole(n int64) numeric.Real { return numeric.RealOfInt(numeric.IntOf(n)) }

// mix returns the shortest whole steps along a and b whose slopes cancel.
func mix(a direction, slopeA numeric.Real, b direction, slopeB numeric.Real) (mixed direction) {
	ratio := slopeA.Div(slopeB)
	for i := range mixed {
		mixed[i] = a[i].Mul(numeric.RealOfInt(ratio.Den())).Sub(b[i].Mul(numeric.RealOfInt(ratio.Num())))
	}
	return mixed
}

// miss says how far the goal's gap is from having its sign, and whether the run came to the goal.
func (s *solver) miss(p point) (numeric.Real, bool) {
	var gap numeric.Real
	seen := 0
	for i := 0; i < len(p.tests) && seen <= s.occurrence; i++ {
		t := &p.tests[i]
		if t.comparisonID == s.goal {
			gap = t.gap
			seen++
		}
	}
	if seen == 0 || gap.Sign() == s.sign {
		return numeric.Real{}, seen > 0
	}
	return gap.Sub(whole(int64(s.sign))), true
}

func (s *solver) step(from point, along *direction, distance numeric.Real) point {
	numbers := s.arena.Copy(from.numbers)
	for i, unknown := range s.unknowns {
		if along[i].Sign() != 0 {
			moved := space.Place{Node: unknown.Node, Value: &numbers[i]}
			setNumber(moved, numbers[i].AsReal().Add(along[i].Mul(distance)))
			s.of.Space.ConformPlace(moved, s.precision)
		}
	}
	return point{numbers, s.observe(s.inputAt(numbers))}
}

// explore goes as near to the goal as one direction leads. If an earlier equality bars the way,
// it returns that test's position and the slope of its gap.
func (s *solver) explore(along direction) (barredBy int, slope numeric.Real) {
	here, _ := s.miss(s.at)
	// The long steps are for gaps that move in jumps, as after a division.
	for _, distance := range []int64{1, -1, 1 << 10, 1 << 24} {
		near := s.step(s.at, &along, whole(distance))
		there, reached := s.miss(near)
		switch {
		case reached && !there.Equal(here):
			s.gradients = append(s.gradients, gradient{along, there.Sub(here).Div(whole(distance))})
			s.slopes = append(s.slopes, s.gradients[len(s.gradients)-1])
			s.descend(along, whole(distance), near)
			return 0, numeric.Real{}
		case reached:
		case distance > 1:
			return 0, numeric.Real{}
		default:
			for i, t := range near.tests[:min(len(near.tests), len(s.at.tests))] {
				was := s.at.tests[i]
				if was.comparisonID == t.comparisonID && was.gap.Sign() == 0 && t.gap.Sign() != 0 {
					barredBy, slope = i, t.gap.Div(whole(distance))
				}
			}
		}
		if distance == -1 && slope.Sign() != 0 {
			break
		}
	}
	return barredBy, slope
}

// descend is the secant method, from the point at hand and one that is a distance from it.
func (s *solver) descend(along direction, distance numeric.Real, next point) {
	origin := s.at
	var before numeric.Real
	missBefore, _ := s.miss(origin)
	for range secantSteps {
		miss, reached := s.miss(next)
		if !reached {
			// The step was too long for an earlier test.
			distance = numeric.RealOfInt(distance.Add(before).Floor().Div(numeric.IntOf(2)))
		} else {
			best, _ := s.miss(s.at)
			if abs(miss).Cmp(abs(best)) < 0 {
				s.at = next
			}
			if miss.Sign() == 0 || miss.Equal(missBefore) {
				return
			}
			root := distance.Sub(miss.Mul(distance.Sub(before)).Div(miss.Sub(missBefore)))
			before, missBefore, distance = distance, miss, root
			if miss.IsInt() {
				distance = numeric.RealOfInt(root.Add(whole(1).Div(whole(2))).Floor())
			}
		}
		if distance.Equal(before) || s.runs >= solveRuns || distance.Num().BitLen() > longestGap {
			return
		}
		next = s.step(origin, &along, distance)
	}
}

func (s *solver) closeRemainder(rest numeric.Real, a, b gradient) {
	for i := range int64(restSteps) {
		stepsB := whole((i/2 + 1) * (1 - 2*(i%2)))
		stepsA := rest.Add(b.slope.Mul(stepsB)).Div(a.slope).Neg()
		if stepsA.IsInt() {
			s.tryMix(a.direction, stepsA, b.direction, stepsB)
			return
		}
	}
}

// tryMix steps in two directions at once, and stays there if that solves the goal or comes nearer.
func (s *solver) tryMix(a direction, stepsA numeric.Real, b direction, stepsB numeric.Real) {
	var both direction
	for k := range both {
		both[k] = a[k].Mul(stepsA).Add(b[k].Mul(stepsB))
	}
	rest, _ := s.miss(s.at)
	next := s.step(s.at, &both, whole(1))
	miss, reached := s.miss(next)
	if reached && abs(miss).Cmp(abs(rest)) < 0 {
		s.at = next
	}
}

func abs(x numeric.Real) numeric.Real {
	if x.Sign() < 0 {
		return x.Neg()
	}
	return x
}
