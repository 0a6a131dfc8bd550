package rt

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"xcheck/numeric"
)

const plenty = 100_000

func panicOf(options Options, action func()) (thrown any) {
	defer func() { thrown = recover() }()
	Begin(options)
	action()
	return nil
}

func ints(numbers ...int) (items []any) {
	for _, n := range numbers {
		items = append(items, IntOf(n))
	}
	return items
}

func TestBrokenPreconditionsPanic(t *testing.T) {
	s := SeqOf(ints(1, 2, 3)...)
	for name, action := range map[string]func(){
		"index":                 func() { s.Select(3) },
		"negative index":        func() { IntOf(-1).Uint32() },
		"take from the parent":  func() { s.Take(1).Take(2) },
		"take from spare room":  func() { Companion_Sequence_.Concatenate(s, s).Take(7) },
		"drop":                  func() { s.Take(1).Drop(2) },
		"update":                func() { Companion_Sequence_.Update(s, 3, One) },
		"absent key":            func() { EmptyMap.Get(One) },
		"int8":                  func() { IntOf(128).Int8() },
		"int64":                 func() { IntOfUint64(1 << 63).Int64() },
		"uint64":                func() { IntOf(-1).Uint64() },
		"division":              func() { One.DivBy(Zero) },
		"column":                func() { ArrayGet(NewArray(Two, Two), 0, 2) },
		"negative multiplicity": func() { EmptyMultiSet.Update(One, IntOf(-1)) },
	} {
		if thrown := panicOf(Options{Fuel: plenty}, action); thrown == nil || thrown == (OutOfFuel{}) {
			t.Errorf("%s: panicked with %#v", name, thrown)
		}
	}
}

func grow[T any](seed T, step func(T) T) func() {
	return func() {
		for range 60 {
			seed = step(seed)
		}
	}
}

func TestRunawayWorkEndsForLackOfFuel(t *testing.T) {
	huge := IntOfInt64(1 << 53)
	nested := func() any {
		s := EmptySeq
		for range 60 {
			s = SeqOf(s, s)
		}
		return s
	}
	always := func(any) bool { return true }
	for name, action := range map[string]func(){
		"squaring":       grow(Two, func(n Int) Int { return n.Times(n) }),
		"squaring reals": grow(RealOfString("2/3"), func(r Real) Real { return r.Times(r) }),
		"doubling":       grow(SeqOf(One), func(s Sequence) Sequence { return Companion_Sequence_.Concatenate(s, s) }),
		"shift":          func() { One.Lsh(IntOf(1 << 30)) },
		"long sequence":  func() { SeqCreate(1<<31, nil) },
		"vast sequence":  func() { SeqCreate(huge.Uint32(), nil) },
		"array":          func() { NewArray(IntOf(1<<30), IntOf(1<<30)) },
		"range":          func() { Quantifier(IntegerRange(Zero, huge), true, always) },
		"indices":        func() { Quantifier(Between(Zero, huge), true, func(Int) bool { return true }) },
		"open range":     func() { Quantifier(IntegerRange(NilInt, NilInt), true, always) },
		"subsets":        func() { Quantifier(SetOf(drain(IntegerRange(Zero, IntOf(70)))...).AllSubsets(), true, always) },
		"deep equality":  func() { AreEqual(nested(), nested()) },
		"deep printing":  func() { String(nested()) },
	} {
		if thrown := panicOf(Options{Fuel: plenty}, action); thrown != (OutOfFuel{}) {
			t.Errorf("%s: ended with %#v", name, thrown)
		}
	}
}

func TestAppendingRarelyCopies(t *testing.T) {
	const length = 2000
	s, more := EmptySeq, SeqOf(One)
	copies := testing.AllocsPerRun(1, func() {
		Begin(Options{Fuel: plenty})
		for s = EmptySeq; s.Cardinality() < length; {
			s = Companion_Sequence_.Concatenate(s, more)
		}
	})
	if copies > length/50 {
		t.Errorf("%v copies for %d items", copies, length)
	}
}

func TestSmallIntegersAllocateNothing(t *testing.T) {
	Begin(Options{Fuel: plenty})
	var boxed any
	if n := testing.AllocsPerRun(10, func() { boxed = BoxInt(IntOf(40).Times(Two).Minus(One).Modulo(IntOf(1 << 30)).Exact()) }); n != 0 {
		t.Errorf("%v allocations for %v", n, boxed)
	}
}

// wrapper compares itself as a generated datatype does.
type wrapper struct{ n Int }

func (w wrapper) EqualsGeneric(other any) bool { return w.n.Cmp(other.(wrapper).n) == 0 }

func TestOnlyTheModelsComparisonsAreLogged(t *testing.T) {
	Begin(Options{Fuel: plenty, Watch: true})
	s, set, m := SeqOf(ints(1, 2)...), SetOf(wrapper{One}, wrapper{Two}), EmptyMap.Update(One, Two)
	Two.Sign()
	RealOfString("5/10").Cmp(ZeroReal)
	Companion_Sequence_.IsProperPrefixOf(s, s)
	Companion_Sequence_.Contains(s, Two)
	set.Contains(wrapper{Zero})
	m.Contains(Two)
	m.Get(One)
	AreEqual(s, EmptySeq)
	AreEqual(wrapper{One}, wrapper{Two})
	TupleOf(One).Equals(TupleOf(Two))
	drain(IntegerRange(Zero, Two))
	SortDefault(s)
	was := Mute()
	One.Cmp(One)
	Unmute(was)

	log, count := Comparisons()
	want := []Comparison{
		{0, Two, Zero, false}, {0, "0.5", "0.0", false}, {0, s, s, false}, {0, Two, s, true}, {0, wrapper{Zero}, set, true},
		{0, Two, m, true}, {0, s, EmptySeq, false}, {0, One, Two, false}, {0, "(1)", "(2)", false},
	}
	if fmt.Sprint(log) != fmt.Sprint(want) || count != len(want) {
		t.Errorf("logged %d: %v\nwant %v", count, log, want)
	}
}

func TestAnUncoveredRunHasSitesButNoHits(t *testing.T) {
	for _, uncovered := range []bool{true, false} {
		Begin(Options{Fuel: plenty, Watch: true, Uncovered: uncovered})
		Branch(7)
		One.Cmp(Two)
		if log, _ := Comparisons(); log[0].Site != 7 || slices.Contains(Touched(), 7) == uncovered {
			t.Errorf("uncovered %v: logged %v and touched %v", uncovered, log, Touched())
		}
	}
}

func TestTraceKeepsTheFirstStepPastEachLimit(t *testing.T) {
	show := func(step *Operation) string {
		if step == nil {
			return ""
		}
		return fmt.Sprint(step.Left, " ", step.Operator, " ", step.Right)
	}
	Begin(Options{Fuel: plenty})
	IntOf(math.MinInt32 + 1).Minus(One)
	was := Mute()
	IntOfInt64(1 << 62).Plus(One)
	Unmute(was)
	if got := Traced(); got != (Trace{Bits: 32}) {
		t.Errorf("traced %+v", got)
	}
	IntOf(65536).Times(IntOf(32768))
	IntOfInt64(1<<53 - 1).Plus(One).Plus(One).Times(Two)
	got := Traced()
	if steps := []string{show(got.Wide), show(got.Unsafe), show(got.Inexact)}; got.Bits != 55 ||
		!slices.Equal(steps, []string{"65536.0 * 32768.0", "9007199254740991.0 + 1.0", "9007199254740992.0 + 1.0"}) {
		t.Errorf("traced %q and %d bits", steps, got.Bits)
	}
	Begin(Options{Fuel: plenty})
	RealOfString("1").DivBy(RealOfString("4")).DivBy(RealOfString("3"))
	if step := show(Traced().Inexact); step != "0.25 / 3.0" {
		t.Errorf("traced %s", step)
	}
	if step := show(got.Inexact); step != "9007199254740992.0 + 1.0" {
		t.Errorf("a later run changed the earlier trace to %s", step)
	}
}

func TestSumsAreTracedAsEveryStepWouldBe(t *testing.T) {
	random := numeric.NewRandom(1, 1)
	near := func() Int {
		limit := numeric.Pow2(numeric.Pick(random, []int{0, 30, 31, 32, 52, 53, 54, 61, 62}))
		n := limit.Add(numeric.IntOf(int64(random.Between(-2, 2))))
		return Int{numeric.Pick(random, []numeric.Int{n, n.Neg()})}
	}
	for range 5000 {
		terms, round := []Int{near(), near(), near(), near(), near(), near()}, random.OneIn(4)
		run := func(plus func(a, b Int) Int) string {
			Begin(Options{Fuel: plenty, Round: round})
			sums := []Int{plus(terms[0], terms[1]), plus(terms[2], terms[3]), plus(terms[4], terms[5])}
			trace := Traced()
			return fmt.Sprint(sums, trace.Bits, trace.Wide, trace.Unsafe, trace.Inexact)
		}
		if got, want := run(Int.Plus), run(func(a, b Int) Int { return Int{intStep(a.n, '+', b.n)} }); got != want {
			t.Fatalf("the sums of %v gave %s, want %s", terms, got, want)
		}
	}
}

func TestRoundingComputesAsBinary64Does(t *testing.T) {
	Begin(Options{Fuel: plenty, Round: true})
	tenth, fifth := 0.1, 0.2
	sum := RealOfString("1/10").Plus(RealOfString("2/10"))
	if f, exact := sum.Exact().Double(); !exact || f != tenth+fifth || sum.Cmp(RealOfString("3/10")) != 1 {
		t.Errorf("0.1 + 0.2 gave %v", sum)
	}
	if RealOfString("1/10").Plus(ZeroReal).Cmp(RealOfString("1/10")) != 0 {
		t.Error("0.1 + 0 differs from 0.1")
	}
	odd, even := IntOfInt64(1<<53+1), IntOfInt64(1<<53)
	if odd.Minus(even) != Zero || even.Plus(One) != even {
		t.Error("integers were not rounded")
	}
	defer Unmute(Mute())
	if odd.Minus(even) != One {
		t.Error("muted integers were rounded")
	}
}

// outcomes runs an action under every sequence of choices, starting with all zeros.
func outcomes(action func() any) (seen []string) {
	var explore func(prefix []int)
	explore = func(prefix []int) {
		var asked []int
		Begin(Options{Fuel: plenty, Choose: func(options int) int {
			if asked = append(asked, options); len(asked) <= len(prefix) {
				return prefix[len(asked)-1]
			}
			return 0
		}})
		outcome := fmt.Sprint(action())
		if len(asked) == len(prefix) {
			seen = append(seen, outcome)
			return
		}
		for answer := range asked[len(prefix)] {
			explore(append(slices.Clone(prefix), answer))
		}
	}
	explore(nil)
	return seen
}

func TestFreeChoicesStartWithJavaScriptsOrderAndReachTheRest(t *testing.T) {
	tens := func(x any) int { return x.(Int).Int() / 10 }
	sortBy := func(compare func(a, b int) int) func() any {
		return func() any {
			return SortBy(SeqOf(ints(21, 12, 30, 11, 21)...), func(a, b any) Int { return IntOf(compare(tens(a), tens(b))) })
		}
	}
	ties := []string{"[12, 11, 21, 21, 30]", "[11, 12, 21, 21, 30]"}
	for name, c := range map[string]struct {
		action func() any
		want   []string
	}{
		"set":      {func() any { return drain(Choose(SetOf(ints(3, 1, 2)...))) }, []string{"[3 1 2]", "[1 2 3]", "[2 3 1]"}},
		"range":    {func() any { return drain(Choose(IntegerRange(Zero, Two))) }, []string{"[0 1]", "[1 0]"}},
		"integers": {func() any { return SortDefault(SeqOf(ints(9, 10, 9)...)) }, []string{"[10, 9, 9]", "[9, 10, 9]", "[9, 9, 10]"}},
		"UTF-16": {
			func() any { return SortDefault(SeqOf(SeqOfText("～"), SeqOfText("😀"))) },
			[]string{"[['😀'], ['～']]", "[['～'], ['😀']]"},
		},
		"no text":        {func() any { return SortDefault(SeqOf(wrapper{Two}, wrapper{One})).Select(0).(wrapper).n }, []string{"2", "1"}},
		"difference":     {sortBy(func(a, b int) int { return a - b }), ties},
		"never negative": {sortBy(func(a, b int) int { return max(a-b, 0) }), ties},
		// Node reverses the ties of a comparator that never returns 0.
		"never zero": {sortBy(func(a, b int) int { return 2*(a-b) - 1 }), []string{ties[1], ties[0]}},
	} {
		if got := outcomes(c.action); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
