package shrink_test

import (
	"slices"
	"testing"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/search"
	"xcheck/driver/engine/shrink"
	"xcheck/driver/engine/space"
	"xcheck/numeric"
)

const (
	void value.ID = iota
	number
	list
	lists
	text
	set
	pair
)

var types = value.Table{
	void:   {Kind: value.Void},
	number: {Kind: value.Int},
	list:   {Kind: value.Seq, Elem: number},
	lists:  {Kind: value.Seq, Elem: list},
	text:   {Kind: value.String},
	set:    {Kind: value.Set, Elem: number},
	pair:   {Kind: value.Tuple, Items: []value.ID{number, number}},
}

func numbers(v value.Value) (ns []int) {
	for _, item := range v.Items {
		n, _ := item.Int.Int64()
		ns = append(ns, int(n))
	}
	return ns
}

// The first six are problems of the public shrinking-challenge.
var problems = []struct {
	name  string
	of    value.ID
	fails func(value.Value) bool
	want  string
}{
	{"no palindrome", list, func(v value.Value) bool {
		reversed := numbers(v)
		slices.Reverse(reversed)
		return !slices.Equal(numbers(v), reversed)
	}, "[0, 1]"},
	{"large maximum", list, func(v value.Value) bool {
		return len(v.Items) > 0 && slices.Max(numbers(v)) >= 900
	}, "[900]"},
	{"three distinct", list, func(v value.Value) bool {
		return len(slices.Compact(slices.Sorted(slices.Values(numbers(v))))) >= 3
	}, "[0, 1, -1]"},
	{"two equal", pair, func(v value.Value) bool {
		return numbers(v)[0] >= 10 && numbers(v)[0] == numbers(v)[1]
	}, "[10, 10]"},
	{"nested lists", lists, func(v value.Value) bool {
		total := 0
		for _, inner := range v.Items {
			total += len(inner.Items)
		}
		return total > 10
	}, "[[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]]"},
	{"coupled indices", list, func(v value.Value) bool {
		ns := numbers(v)
		if len(ns) == 0 || slices.Min(ns) < 0 || slices.Max(ns) >= len(ns) {
			return false
		}
		for i, j := range ns {
			if i != j && ns[j] == i {
				return true
			}
		}
		return false
	}, "[1, 0]"},
	{"a sum", pair, func(v value.Value) bool {
		return numbers(v)[0] > 0 && numbers(v)[0]+numbers(v)[1] > numeric.MaxSafe
	}, "[1, 9007199254740991]"},
	{"a difference", pair, func(v value.Value) bool {
		return numbers(v)[0] >= 10 && numbers(v)[1]-numbers(v)[0] == 1
	}, "[10, 11]"},
	{"a failure that comes and goes", list, func(v value.Value) bool {
		return slices.ContainsFunc(numbers(v), func(n int) bool { return n > 0 && n%97 == 23 })
	}, "[23]"},
	{"a set", set, func(v value.Value) bool { return len(v.Items) >= 2 }, "new Set([0, 1])"},
	{"an astral character", text, func(v value.Value) bool {
		return slices.ContainsFunc([]rune(v.Text), func(r rune) bool { return r > 0xffff })
	}, `"😀"`},
}

func TestEndsAtTheSameMinimumOnEverySeed(t *testing.T) {
	for _, problem := range problems {
		t.Run(problem.name, func(t *testing.T) {
			signature := manifest.Signature{Params: []manifest.Param{{Type: problem.of}}}
			inputs := space.New(types, signature, nil, space.Domain{Safe: true})
			machine := model.NewMachine(types, nil, model.Function{Call: func([]any) any { return nil }}, signature)
			for seed := range uint64(100) {
				cases := search.New(search.Config{Target: search.Function{Space: inputs, Machine: machine}, Random: numeric.NewRandom(seed, 0)})
				var failing []value.Value
				for tries := 0; failing == nil; tries++ {
					if found := cases.Next(nil); found != nil && problem.fails(found.Args[0]) {
						failing = found.Args
					} else if tries == 10_000 {
						t.Fatalf("seed %d found no failure", seed)
					}
				}
				smallest := shrink.Minimize(failing, shrink.Options{Space: inputs, Try: func(args []value.Value) shrink.Verdict {
					if problem.fails(args[0]) {
						return shrink.Fails
					}
					return shrink.Passes
				}})
				got := types.Display(problem.of, smallest[0])
				if got != problem.want {
					t.Fatalf("seed %d shrank %s to %s, want %s", seed, types.Display(problem.of, failing[0]), got, problem.want)
				}
			}
		})
	}
}

func TestTwoLargeNumbersThatFailNowAndThenBothBecomeSmall(t *testing.T) {
	const modulus = 251
	inputs := space.New(types, manifest.Signature{Params: []manifest.Param{{Type: pair}}}, nil, space.Domain{})
	large := func(rest int64) value.Value { return value.OfInt(numeric.IntOf(modulus*12_345_678_901_234 + rest)) }
	smallest := shrink.Minimize([]value.Value{{Items: []value.Value{large(5), large(7)}}}, shrink.Options{
		Space: inputs,
		Try: func(args []value.Value) shrink.Verdict {
			if ns := numbers(args[0]); ns[0]%modulus == 5 && ns[1]%modulus == 7 {
				return shrink.Fails
			}
			return shrink.Passes
		},
	})
	if got := numbers(smallest[0]); !slices.Equal(got, []int{5, 7}) {
		t.Errorf("got %v", got)
	}
}

func TestALongInputShrinksInFewTries(t *testing.T) {
	inputs := space.New(types, manifest.Signature{Params: []manifest.Param{{Type: list}}}, nil, space.Domain{})
	var long value.Value
	for i := range int64(4000) {
		long.Items = append(long.Items, value.OfInt(numeric.IntOf(i*i)))
	}
	tries := 0
	smallest := shrink.Minimize([]value.Value{long}, shrink.Options{Space: inputs, Try: func(args []value.Value) shrink.Verdict {
		tries++
		if len(args[0].Items) >= 3001 {
			return shrink.Fails
		}
		return shrink.Passes
	}})
	got := types.DisplayInput(list, smallest[0])
	if got != "[...Array.from({ length: 3001 }, () => (0))]" || tries > 100 {
		t.Errorf("got %.80s in %d tries", got, tries)
	}
}

func TestCoarseKeepsToRoundNumbers(t *testing.T) {
	inputs := space.New(types, manifest.Signature{Params: []manifest.Param{{Type: number}}}, nil, space.Domain{})
	for _, start := range []int64{61_234, 11_491, 20_000} {
		smallest := shrink.Minimize([]value.Value{value.OfInt(numeric.IntOf(start))}, shrink.Options{
			Space: inputs, Coarse: true,
			Try: func(args []value.Value) shrink.Verdict {
				if args[0].Int.Cmp(numeric.IntOf(11_111)) > 0 {
					return shrink.Fails
				}
				return shrink.Passes
			},
		})
		got := smallest[0].Int.String()
		if got != "20000" {
			t.Errorf("from %d: got %s, want 20000", start, got)
		}
	}
}
