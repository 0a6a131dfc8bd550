package search

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/space"
	"xcheck/driver/rt"
	"xcheck/numeric"
)

const (
	boolean value.ID = iota
	number
	list
	text
	lists
	counter
	ratio
	table
	maybe
	octet
	octets
	counters
)

var types = value.Table{
	boolean:  {Kind: value.Bool},
	number:   {Kind: value.Int},
	list:     {Kind: value.Seq, Elem: number},
	text:     {Kind: value.String},
	lists:    {Kind: value.Seq, Elem: list},
	counter:  {Kind: value.Data, Form: value.Record, Variants: []value.Variant{{Name: "C", Fields: []value.Field{{Name: "n", Type: number}}}}},
	ratio:    {Kind: value.Real},
	table:    {Kind: value.Map, Key: text, Elem: list},
	maybe:    {Kind: value.Optional, Elem: table, Absent: []value.Spelling{value.Null}},
	octet:    {Kind: value.Int, Min: new(numeric.IntOf(0)), Max: new(numeric.IntOf(255))},
	octets:   {Kind: value.Seq, Elem: octet},
	counters: {Kind: value.Seq, Elem: counter},
}

// The model's datatypes are tuples here.
var asTuple = model.Binding{
	Make:  func(_ int, fields []any) any { return rt.TupleOf(slices.Clone(fields)...) },
	Split: func(v any, fields []any) (int, []any) { return 0, append(fields, v.(rt.Tuple).Items()...) },
}

var bindings = map[int]model.Binding{int(counter): asTuple, int(maybe): asTuple}

type clause = func(args []any) bool

func function(f model.Function, result value.ID, domain space.Domain, params ...value.ID) Function {
	signature := manifest.Signature{Result: result}
	for _, id := range params {
		signature.Params = append(signature.Params, manifest.Param{Type: id})
	}
	if f.Call == nil {
		f.Call = func([]any) any { return false }
	}
	return Function{Space: space.New(types, signature, nil, domain), Machine: model.NewMachine(types, bindings, f, signature), Result: result}
}

func begin(seed uint64, target Function, producers ...Function) *Search {
	return New(Config{Target: target, Clauses: 2, Producers: producers, Random: numeric.NewRandom(seed, 0)})
}

// collect returns the cases of some attempts, as text.
func collect(s *Search, attempts int, visit func(Case)) (shown []string) {
	for range attempts {
		if found := s.Next(nil); found != nil {
			visit(*found)
			line := ""
			for i, param := range s.space.Root.Parts[0] {
				line += types.Display(param.ID, found.Args[i]) + ";"
			}
			shown = append(shown, line)
		}
	}
	return shown
}

// returnsTrue reports whether the model does so within the default budget.
func returnsTrue(s *Search) bool {
	for range 10_000 {
		if found := s.Next(nil); found != nil && found.Result.Tag == 1 {
			return true
		}
	}
	return false
}

func distinct(lines []string) int { return len(slices.Compact(slices.Sorted(slices.Values(lines)))) }

func is(n any, wanted int64) bool { return n.(rt.Int).Cmp(rt.IntOfInt64(wanted)) == 0 }

func sum(items []any) rt.Int {
	total := rt.Zero
	for _, item := range items {
		total = total.Plus(item.(rt.Int))
	}
	return total
}

func TestFindsNeedlesFromComparisons(t *testing.T) {
	needles := map[string]func(args []any) any{
		"a constant": func(args []any) any { return is(args[0], 918_273_645) },
		"a computed operand": func(args []any) any {
			return is(args[0].(rt.Int).Plus(args[1].(rt.Int)), 55_500_111) && rt.Branch(1) && is(args[1].(rt.Int).Minus(rt.One), 4242)
		},
		"two equations": func(args []any) any {
			a, b := args[0].(rt.Int), args[1].(rt.Int)
			return is(a.Times(rt.IntOf(7)).Plus(b.Times(rt.IntOf(3))), 7*123_457+3*90_001) && rt.Branch(1) && is(a.Minus(b.Times(rt.Two)), 123_457-2*90_001)
		},
		"a quotient and a remainder": func(args []any) any {
			a := args[0].(rt.Int)
			return is(a.DivBy(rt.IntOf(86_400)), 19_876) && rt.Branch(1) && is(a.Modulo(rt.IntOf(86_400)), 43_210)
		},
		"a square": func(args []any) any { return is(args[0].(rt.Int).Times(args[0].(rt.Int)), 4567*4567) },
		"a narrow window of a product": func(args []any) any {
			product := args[0].(rt.Int).Times(args[1].(rt.Int))
			return args[0].(rt.Int).Cmp(rt.IntOf(50)) > 0 && rt.Branch(1) && args[1].(rt.Int).Cmp(rt.IntOf(50)) > 0 && rt.Branch(2) &&
				product.Cmp(rt.IntOf(987_654_300)) > 0 && rt.Branch(3) && product.Cmp(rt.IntOf(987_655_000)) < 0
		},
		"a string, then a length": func(args []any) any {
			return rt.Companion_Sequence_.Equal(args[2].(rt.Sequence), rt.SeqOfText("open sesame")) && rt.Branch(1) &&
				is(rt.IntOfUint32(args[3].(rt.Sequence).Cardinality()), 137)
		},
		"a member": func(args []any) any {
			return rt.Companion_Sequence_.Contains(args[3].(rt.Sequence), rt.IntOfInt64(70_707_070))
		},
	}
	for name, needle := range needles {
		for seed := range uint64(10) {
			if !returnsTrue(begin(seed, function(model.Function{Call: needle}, boolean, space.Domain{}, number, number, text, list))) {
				t.Errorf("%s was not found on seed %d", name, seed)
			}
		}
	}
}

func TestReachesLongLimits(t *testing.T) {
	length := func(arg any) rt.Int { return rt.IntOfUint32(arg.(rt.Sequence).Cardinality()) }
	needles := map[string]func(args []any) any{
		"a long array": func(args []any) any { return length(args[1]).Cmp(rt.IntOf(5000)) >= 0 },
		"a computed length": func(args []any) any {
			return is(length(args[1]).Times(rt.IntOf(4)).Plus(rt.IntOf(16)), 4096)
		},
		"a string at its limit, with an emoji": func(args []any) any {
			shown, _ := model.TextOf(args[0])
			return is(length(args[0]), 1600) && strings.Contains(shown, "😀")
		},
	}
	for name, needle := range needles {
		for seed := range uint64(10) {
			if !returnsTrue(begin(seed, function(model.Function{Call: needle}, boolean, space.Domain{}, text, list))) {
				t.Errorf("%s was not found on seed %d", name, seed)
			}
		}
	}
}

func TestAnIndexIsNoLimit(t *testing.T) {
	within := func(args []any) any {
		return args[1].(rt.Int).Cmp(rt.IntOfUint32(args[0].(rt.Sequence).Cardinality())) < 0
	}
	collect(begin(1, function(model.Function{Call: within}, boolean, space.Domain{}, list, number)), 20_000, func(c Case) {
		size := len(c.Args[0].Items)
		if size > 2*longestHinted {
			t.Fatalf("an array grew to %d elements", size)
		}
	})
}

func TestPlantsLettersThatChangeCaseIntoASCII(t *testing.T) {
	for seed := range uint64(10) {
		found := false
		isWord := func(args []any) any {
			return rt.Companion_Sequence_.Equal(args[0].(rt.Sequence), rt.SeqOfText("kiosk"))
		}
		collect(begin(seed, function(model.Function{Call: isWord}, boolean, space.Domain{}, text)), 10_000, func(c Case) {
			found = found || c.Args[0].Text == "\u212aiosk"
		})
		if !found {
			t.Errorf("no Kelvin sign on seed %d", seed)
		}
	}
}

func TestPlantsStringsThatDifferOnlyInTheCaseOfAnAccentedLetter(t *testing.T) {
	for seed := range uint64(10) {
		found := false
		areEqual := func(args []any) any {
			return rt.Companion_Sequence_.Equal(args[0].(rt.Sequence), args[1].(rt.Sequence))
		}
		collect(begin(seed, function(model.Function{Call: areEqual}, boolean, space.Domain{}, text, text)), 10_000, func(c Case) {
			a, isUpper := strings.CutSuffix(c.Args[0].Text, "É")
			b, isLower := strings.CutSuffix(c.Args[1].Text, "é")
			found = found || isUpper && isLower && a == b
		})
		if !found {
			t.Errorf("no such pair on seed %d", seed)
		}
	}
}

func TestDrawsBytesThatAreText(t *testing.T) {
	for seed := range uint64(10) {
		found := false
		collect(begin(seed, function(model.Function{}, boolean, space.Domain{}, octets)), 10_000, func(c Case) {
			found = found || strings.HasPrefix(types.Display(octets, c.Args[0]), "[239, 187, 191")
		})
		if !found {
			t.Errorf("no byte order mark on seed %d", seed)
		}
	}
}

func TestPlantsStringsThatUTF16OrdersDifferently(t *testing.T) {
	for seed := range uint64(20) {
		found := false
		collect(begin(seed, function(model.Function{}, boolean, space.Domain{}, text, text)), 1000, func(c Case) {
			a, b := c.Args[0].Text, c.Args[1].Text
			found = found || strings.Compare(a, b) != slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b)))
		})
		if !found {
			t.Errorf("no such pair on seed %d", seed)
		}
	}
}

func TestSteersIntoAnInvariant(t *testing.T) {
	// Each row has the stated length and sums to its own total: nothing that a fact describes.
	invariant := func(args []any) bool {
		rows, totals := args[0].(rt.Sequence).Items(), args[1].(rt.Sequence).Items()
		if rt.IntOf(len(rows)).Cmp(rt.Two) < 0 || rt.IntOf(len(rows)).Cmp(rt.IntOf(len(totals))) != 0 {
			return false
		}
		for i, row := range rows {
			items := row.(rt.Sequence).Items()
			if rt.IntOf(len(items)).Cmp(args[2].(rt.Int)) != 0 || sum(items).Cmp(totals[i].(rt.Int)) != 0 {
				return false
			}
		}
		return true
	}
	wide := func(args []any) bool { return args[2].(rt.Int).Cmp(rt.Two) >= 0 }
	s := begin(1, function(model.Function{Requires: []clause{wide, invariant}}, boolean, space.Domain{}, lists, list, number))
	var cases []string
	for len(cases) < 10_000 && s.Work() < 6*model.MaxFuel {
		cases = append(cases, collect(s, 100, func(Case) {})...)
	}
	got := distinct(cases)
	if got < 1000 {
		t.Errorf("%d distinct accepted inputs, want 1000", got)
	}
	if s.Rejected[2] <= s.Rejected[1]/4 {
		t.Errorf("rejections by clause are %v", s.Rejected)
	}
}

func TestSolvesAWeightedSumInRequires(t *testing.T) {
	weighted := func(args []any) bool {
		return args[0].(rt.Int).Times(rt.IntOf(25)).Plus(args[1].(rt.Int).Times(rt.IntOf(7))).Cmp(args[2].(rt.Int).Times(rt.IntOf(3)).Plus(rt.IntOf(1_000_001))) == 0
	}
	s := begin(1, function(model.Function{Requires: []clause{weighted}}, boolean, space.Domain{}, number, number, number))
	got := distinct(collect(s, 5000, func(Case) {}))
	if got < 1000 {
		t.Errorf("%d distinct accepted inputs, want 1000", got)
	}
}

func TestReachesStatesThroughProducers(t *testing.T) {
	// Only repeated steps from zero lead here, and the test for it logs no comparison.
	step := func(n int64) int64 { return (n*48271 + 11) % 2147483647 }
	count := func(state any) int64 { n, _ := state.(rt.Tuple).Items()[0].(rt.Int).Exact().Int64(); return n }
	start := function(model.Function{Call: func([]any) any { return rt.TupleOf(rt.Zero) }}, counter, space.Domain{})
	next := function(model.Function{Call: func(args []any) any { return rt.TupleOf(rt.IntOfInt64(step(count(args[0])))) }}, counter, space.Domain{}, counter)
	deep := model.Function{Call: func(args []any) any { return count(args[0]) == step(step(step(step(0)))) }}
	if !returnsTrue(begin(1, function(deep, boolean, space.Domain{}, counter), start, next)) {
		t.Error("the state four steps from the start was not reached")
	}
}

func TestCasesStayInTheDomainAndFollowTheSeed(t *testing.T) {
	limit := numeric.IntOf(1000)
	for _, domain := range []space.Domain{{}, {Safe: true}, {MaxInt: &limit}} {
		run := func(seed uint64) []string {
			compare := model.Function{Call: func(args []any) any { return is(args[0], 1<<60+1) }}
			target := function(compare, boolean, domain, number, ratio, text, maybe)
			return collect(begin(seed, target), 3000, func(c Case) {
				if target.Space.Conform(c.Args, space.Doubles) {
					t.Fatalf("%+v: a case lay outside the domain", domain)
				}
				for i, param := range target.Space.Root.Parts[0] {
					if !types.Fits(param.ID, c.Args[i]) {
						t.Fatalf("%s is no value of its type", types.Display(param.ID, c.Args[i]))
					}
				}
			})
		}
		first := run(5)
		if !slices.Equal(first, run(5)) || slices.Equal(first, run(6)) {
			t.Errorf("%+v: the cases are not a function of the seed", domain)
		}
	}
}

func TestHugeLoopBoundsDoNotUseUpTheRun(t *testing.T) {
	loop := model.Function{Call: func(args []any) any {
		for i := rt.Zero; i.Cmp(args[0].(rt.Int)) < 0; i = i.Plus(rt.One) {
			rt.Step()
		}
		return false
	}}
	s, longest := begin(1, function(loop, boolean, space.Domain{}, number)), numeric.Int{}
	cases := len(collect(s, 25_000, func(c Case) {
		if c.Args[0].Int.Cmp(longest) > 0 {
			longest = c.Args[0].Int
		}
	}))
	if cases < 9000 || s.Spent == 0 || s.Work() > 20*model.MaxFuel || longest.Cmp(numeric.IntOf(10_000)) < 0 {
		t.Errorf("%d cases, %d out of fuel, work %d, longest loop %v", cases, s.Spent, s.Work(), longest)
	}
}

func TestLearnsAFormatFromComparisonsOfCharacters(t *testing.T) {
	// Two capitals, a hash, and a number of four digits from 7300 to 7399.
	isCode := func(args []any) bool {
		chars := args[0].(rt.Sequence).Items()
		between := func(at int, low, high rt.CodePoint) bool {
			return rt.CompareChars(low, chars[at].(rt.CodePoint)) <= 0 && rt.CompareChars(chars[at].(rt.CodePoint), high) <= 0
		}
		if !is(rt.IntOf(len(chars)), 7) || !between(0, 'A', 'Z') || !between(1, 'A', 'Z') || !between(2, '#', '#') {
			return false
		}
		number := 0
		for at := 3; at < 7; at++ {
			if !between(at, '0', '9') {
				return false
			}
			number = 10*number + int(chars[at].(rt.CodePoint)-'0')
		}
		return rt.IntOf(number).Cmp(rt.IntOf(7300)) >= 0 && rt.IntOf(number).Cmp(rt.IntOf(7399)) <= 0
	}
	for seed := range uint64(3) {
		s := begin(seed, function(model.Function{Requires: []clause{isCode}}, boolean, space.Domain{}, text))
		found := distinct(collect(s, 4000, func(Case) {}))
		if found < 100 {
			t.Errorf("only %d different codes on seed %d", found, seed)
		}
	}
}

// A record of many strings costs much to draw and send, and the model reads none of it.
func TestLargeInputsGiveWayOnceNothingIsNew(t *testing.T) {
	s := begin(1, function(model.Function{}, boolean, space.Domain{}, table, table, lists))
	var sizes []int
	shown := collect(s, 10_000, func(c Case) { sizes = append(sizes, value.Parts(c.Args)) })
	mean := func(sizes []int) (sum int) {
		for _, size := range sizes {
			sum += size
		}
		return sum / len(sizes)
	}
	early, late := sizes[:500], sizes[5000:]
	if 4*mean(late) > 3*mean(early) || slices.Max(late) < 2*mean(early) || distinct(shown) < 7000 {
		t.Errorf("mean sizes %d then %d, largest late one %d, %d distinct", mean(early), mean(late), slices.Max(late), distinct(shown))
	}
}

// copyingRecursion goes as deep as its first argument. As it comes back up, it copies ever more.
func copyingRecursion(itemsPerFuel int64) model.Function {
	var build func(n int64)
	build = func(n int64) {
		rt.Enter()
		defer rt.Leave()
		if n > 0 {
			build(n - 1)
			rt.Charge(int(n / itemsPerFuel))
		}
	}
	return model.Function{Call: func(args []any) any {
		n, _ := args[0].(rt.Int).Exact().Int64()
		build(n)
		return false
	}}
}

func TestDeepensARecursionUntilItFillsTheStack(t *testing.T) {
	// Only a narrow range of depths has fuel enough.
	for seed := range uint64(5) {
		deepest := int64(0)
		s := begin(seed, function(copyingRecursion(64), boolean, space.Domain{}, number, table))
		collect(s, 500, func(c Case) {
			n, _ := c.Args[0].Int.Int64()
			deepest = max(deepest, n)
		})
		if deepest < stackFillingDepth {
			t.Errorf("seed %d: the deepest case is %d", seed, deepest)
		}
	}
}

func TestATrialSparesADeepRunThatWouldRunOutOfFuel(t *testing.T) {
	s := begin(1, function(copyingRecursion(2), boolean, space.Domain{}, number))
	s.Try([]value.Value{value.OfInt(numeric.IntOf(100))}, nil)
	if s.deepening.base == nil {
		t.Fatal("a recursion of 100 calls is not deepened")
	}
	if found := s.deepening.Attempt(s); found != nil || s.Work() > model.MaxFuel/8 || !s.deepening.isOver {
		t.Errorf("deepening gave %v for %d work", found, s.Work())
	}
}

func TestOverflowsARunningSumWhoseLengthAndTotalAreFixed(t *testing.T) {
	for seed := range uint64(5) {
		s := begin(seed, function(model.Function{
			Requires: []clause{func(args []any) bool {
				items := args[0].(rt.Sequence).Items()
				return is(rt.IntOf(len(items)), 4) && is(sum(items), 100)
			}},
			Call: func(args []any) any {
				sum(args[0].(rt.Sequence).Items())
				return rt.Traced().Inexact != nil
			},
		}, boolean, space.Domain{Safe: true}, list))
		if !returnsTrue(s) {
			t.Errorf("seed %d: no sum overflowed", seed)
		}
	}
}

func TestDrawsMapsOfManyEntries(t *testing.T) {
	s := begin(1, function(model.Function{Call: func(args []any) any { return len(args[0].(rt.Map).Pairs()) > 2*15 }}, boolean, space.Domain{}, table))
	if !returnsTrue(s) {
		t.Error("no map has over 15 entries")
	}
}

// An edit may copy a value that an earlier edit of the same case drew, and a later one shortened.
func TestEditsKeepEveryRecordWhole(t *testing.T) {
	s := begin(1, function(model.Function{}, boolean, space.Domain{}, counters))
	s.arena = new(value.Arena)
	for range 20_000 {
		s.arena.Reset()
		s.begin(profile{tiny, 2, 10})
		args := s.open([]value.Value{{}})
		for range 6 {
			s.editOnce(s.space.Places(args, nil))
			if slices.ContainsFunc(args[0].Items, func(record value.Value) bool { return len(record.Items) != 1 }) {
				t.Fatalf("a record has lost its field in %v", args[0])
			}
		}
	}
}

func TestHalfOfAPairStandsForItsCharacter(t *testing.T) {
	s := begin(1, function(model.Function{}, boolean, space.Domain{}, text))
	for _, half := range []rune{0xd83d, 0xde00} {
		args := []value.Value{{Text: "a😀b"}}
		if !s.replaceChar(half, '☃', s.space.Places(args, nil)) || args[0].Text != "a☃b" {
			t.Errorf("replacing %x gave %q", half, args[0].Text)
		}
	}
}

func TestOverwritesAPieceWhoseCaseTheCodeHasChanged(t *testing.T) {
	s := begin(1, function(model.Function{}, boolean, space.Domain{}, text))
	for _, seen := range []string{"AZB", "azb"} {
		args := []value.Value{{Text: "ıé/aZb/a"}}
		if !s.overwrite(seen, "new", s.space.Places(args, nil)) || args[0].Text != "ıé/new/a" {
			t.Errorf("overwriting %s gave %q", seen, args[0].Text)
		}
	}
}
