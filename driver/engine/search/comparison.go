package search

import (
	"math"

	"xcheck/driver/data/comparison"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/engine/model"
	"xcheck/driver/rt"
	"xcheck/numeric"
)

const (
	// longestGap is the most bits in a number whose comparison is worth following.
	longestGap = 128
	// testsAtASite is how many comparisons after one probe are told apart.
	testsAtASite = 8
)

// origin is the code that made a comparison.
type origin uint8

const (
	inBody origin = iota
	inRequires
	inJavaScript
)

// comparisonID names a comparison. In the model it is the nth since the probe at the site.
type comparisonID struct {
	site   int32
	nth    uint8
	origin origin
}

// operands says what a test compared.
type operands uint8

const (
	others  operands = iota // such as two records
	numbers                 // left and gap
	chars                   // likewise, by their codes
	texts                   // subject and wanted
	numeral                 // left, and something that is no finite number
)

// test is one comparison, of the model or of the JavaScript.
type test struct {
	comparisonID
	operands operands
	relation comparison.Relation
	// outcome is the sign of the gap where the model compared numbers, since it does not log which relation it
	// asked for. Any other test holds or fails.
	outcome int8
	// collection is the size, plus one, of the collection in which the model looked for the left operand. The right
	// one is then some member of it.
	collection int32

	left, gap       numeric.Real // gap is left less right
	subject, wanted string
}

const holding, failing = 0, 1

func outcomeOf(holds bool) int8 {
	if holds {
		return holding
	}
	return failing
}

func (t *test) right() numeric.Real { return t.left.Sub(t.gap) }

// outcomes lists the ways in which the test can come out, as far as its operands can guide an edit.
func (t *test) outcomes() []int8 {
	all := []int8{-1, failing, holding}
	switch {
	case t.operands == others:
		return nil
	case t.operands == numbers && t.origin != inJavaScript && t.collection == 0:
		return all
	}
	return all[1:]
}

// signFor returns the sign of the gap that gives an outcome.
func (t *test) signFor(outcome int8) int {
	if t.relation == comparison.Less && outcome == holding {
		return -1
	}
	return int(outcome)
}

// distance says how far a test is from another outcome. It is coarse for numbers, so that creeping toward
// a bound that cannot be passed does not count as progress.
func (t *test) distance() int {
	switch {
	case t.operands == numeral:
		return math.MaxInt - 1
	case t.operands != texts:
		gap := abs(t.gap).Floor()
		if coarse := 4 + gap.BitLen()/4; !gap.Less(numeric.IntOf(int64(coarse))) {
			return coarse
		}
		return smallInt(gap)
	case t.relation != comparison.Equal || t.outcome == holding:
		return 1
	}
	shared := 0
	for shared < min(len(t.subject), len(t.wanted)) && t.subject[shared] == t.wanted[shared] {
		shared++
	}
	return 2*(len(t.wanted)-shared) + 1 - min(len(t.subject), 1) // some text to replace is nearer than none
}

func (t *test) setNumbers(left, right numeric.Real) {
	t.operands, t.left, t.gap = numbers, left, left.Sub(right)
	t.outcome = int8(t.gap.Sign())
}

// modelTests appends the comparisons of the model's latest run. Reading numbers alone is much quicker.
func (g *generator) modelTests(tests []test, from origin, onlyNumbers bool) []test {
	log, _ := rt.Comparisons()
	nth := uint8(0)
	for i := range log {
		if nth = min(nth+1, testsAtASite); i == 0 || log[i-1].Site != log[i].Site {
			nth = 0
		}
		id := comparisonID{int32(log[i].Site), nth, from}
		left, isNumber := model.NumberOf(log[i].Left)
		right, bothAre := model.NumberOf(log[i].Right)
		switch {
		case isNumber && bothAre && max(left.Num().BitLen(), right.Num().BitLen()) <= longestGap:
			tests = append(tests, test{})
			added := &tests[len(tests)-1] // set in place, to spare a copy of the struct
			added.comparisonID = id
			added.setNumbers(left, right)
		case !onlyNumbers:
			tests = append(tests, g.modelTest(log[i]))
			tests[len(tests)-1].comparisonID = id
		}
	}
	return tests
}

// modelTest reads one comparison, whose operands the model will recycle.
func (g *generator) modelTest(c rt.Comparison) (t test) {
	if c.Membership {
		members := model.MembersOf(c.Right)
		if c.Right, t.collection = c.Left, int32(len(members)+1); len(members) > 0 {
			c.Right = numeric.Pick(g.Random, members)
		}
	}
	left, isNumber := model.NumberOf(c.Left)
	right, bothNumbers := model.NumberOf(c.Right)
	char, isChar := c.Left.(rt.CodePoint)
	otherChar, bothChars := c.Right.(rt.CodePoint)
	subject, isText := model.TextOf(c.Left)
	wanted, bothTexts := model.TextOf(c.Right)
	switch {
	case isNumber && bothNumbers:
		t.setNumbers(left, right)
	case isChar && bothChars:
		t.setNumbers(whole(int64(char)), whole(int64(otherChar)))
		t.operands = chars
		g.marks.note(rune(otherChar))
	case isText && bothTexts:
		t.operands, t.subject, t.wanted = texts, subject, wanted
	}
	if t.operands != numbers || c.Membership {
		t.outcome = outcomeOf(t.gap.Sign() == 0 && t.subject == t.wanted)
	}
	return t
}

// scriptTests reads the comparisons of the instrumented copy.
func scriptTests(log []comparison.Comparison) []test {
	tests := make([]test, len(log))
	for i, c := range log {
		t := &tests[i]
		left, isLeftFinite := numeric.RealOfDouble(c.Left.Number)
		right, isRightFinite := numeric.RealOfDouble(c.Right.Number)
		switch {
		case c.Left.Kind != c.Right.Kind:
		case c.Left.Kind == jsvalue.String:
			t.operands, t.subject, t.wanted = texts, c.Left.Text, c.Right.Text
		case c.Left.Kind != jsvalue.Number:
		case max(math.Abs(c.Left.Number), math.Abs(c.Right.Number)) < math.Ldexp(1, longestGap):
			t.setNumbers(left, right)
		case isRightFinite:
			t.operands, t.left = numeral, right
		case isLeftFinite:
			t.operands, t.left = numeral, left
		}
		t.site, t.origin, t.relation, t.outcome = int32(c.Site), inJavaScript, c.Relation, outcomeOf(c.Holds)
	}
	return tests
}
