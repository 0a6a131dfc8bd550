package search

import (
	"strings"
	"testing"

	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/space"
	"xcheck/driver/rt"
	"xcheck/numeric"
)

// reachesOnSeeds fails unless the model returns true on each of a few seeds.
func reachesOnSeeds(t *testing.T, call func(args []any) any, params ...value.ID) {
	t.Helper()
	for seed := range uint64(5) {
		if !returnsTrue(begin(seed, function(model.Function{Call: call}, boolean, space.Domain{}, params...))) {
			t.Errorf("not reached on seed %d", seed)
		}
	}
}

func TestGrowsATextThatTheBodyParses(t *testing.T) {
	reachesOnSeeds(t, func(args []any) any {
		rest := args[0].(rt.Sequence).Items()
		eat := func(low, high rt.CodePoint) bool {
			fits := len(rest) > 0 && rt.CompareChars(low, rest[0].(rt.CodePoint)) <= 0 &&
				rt.CompareChars(rest[0].(rt.CodePoint), high) <= 0
			if fits {
				rest = rest[1:]
			}
			return fits
		}
		pair := func() bool { return eat('<', '<') && eat('a', 'z') && eat('=', '=') && eat('0', '9') && eat('>', '>') }
		return eat('[', '[') && pair() && eat(';', ';') && pair() && eat(']', ']') && len(rest) == 0
	}, text)
}

func TestGrowsPastWhiteSpaceThatMayStandAnywhere(t *testing.T) {
	reachesOnSeeds(t, func(args []any) any {
		rest := args[0].(rt.Sequence).Items()
		take := func(wanted rt.CodePoint) bool {
			fits := len(rest) > 0 && rt.CompareChars(rest[0].(rt.CodePoint), wanted) == 0
			if fits {
				rest = rest[1:]
			}
			return fits
		}
		for _, token := range "{k:[v,v];k:v}" {
			for take(' ') || take('\t') || take('\n') || take('\r') || take('\f') || take('\v') {
			}
			if !take(rt.CodePoint(token)) {
				return false
			}
		}
		return true
	}, text)
}

func TestAdvancesPastTheChecksOfASplitText(t *testing.T) {
	reachesOnSeeds(t, func(args []any) any {
		text, fields := args[0].(rt.Sequence), []rt.Sequence{}
		start := uint32(0)
		for at := range text.Cardinality() + 1 {
			if at == text.Cardinality() || rt.CompareChars(text.Select(at).(rt.CodePoint), ';') == 0 {
				fields, start = append(fields, text.Subsequence(start, at)), at+1
			}
		}
		if !is(rt.IntOf(len(fields)), 5) || !rt.Branch(1) {
			return false
		}
		for _, field := range fields {
			if !is(rt.IntOfUint32(field.Cardinality()), 3) || !rt.Branch(2) {
				return false
			}
			for at := range uint32(3) {
				if rt.CompareChars(field.Select(at).(rt.CodePoint), 'P'+rt.CodePoint(at)) != 0 {
					return false
				}
			}
		}
		return true
	}, text)
}

func TestPutsTwoEdgesTogetherOnARareBranch(t *testing.T) {
	// The test of the two numbers logs no comparison.
	reachesOnSeeds(t, func(args []any) any {
		items := args[1].(rt.Sequence).Items()
		if !is(args[0], 77) || len(items) < 2 || !rt.Branch(1) {
			return false
		}
		return items[0].(rt.Int).String() == "128" && items[1].(rt.Int).String() == "255"
	}, number, octets)
}

func TestDrawsManyShortRangesThatLieApart(t *testing.T) {
	s, most := begin(1, function(model.Function{}, boolean, space.Domain{}, lists)), 0
	collect(s, 10_000, func(c Case) {
		starts := map[string]bool{}
		for _, r := range c.Args[0].Items {
			if len(r.Items) < 2 {
				continue
			}
			if width := r.Items[1].Int.Sub(r.Items[0].Int); width.Sign() >= 0 && width.Less(numeric.IntOf(3)) {
				starts[r.Items[0].Int.Div(numeric.IntOf(8)).String()] = true
			}
		}
		most = max(most, len(starts))
	})
	if most < 6 {
		t.Errorf("no input has over %d such ranges", most)
	}
}

func TestEditsTheTextThatAProducerWrites(t *testing.T) {
	const written = "k3y=Zq9/w;"
	writer := function(model.Function{Call: func([]any) any { return rt.SeqOfText(written) }}, text, space.Domain{})
	whole, edited := false, false
	collect(begin(1, function(model.Function{}, boolean, space.Domain{}, text), writer), 2000, func(c Case) {
		whole = whole || c.Args[0].Text == written
		edited = edited || c.Args[0].Text != written && strings.HasPrefix(c.Args[0].Text, written[:6])
	})
	if !whole || !edited {
		t.Errorf("the text came whole: %v, and edited: %v", whole, edited)
	}
}
