package space

import (
	"testing"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/numeric"
)

const (
	boolean value.ID = iota
	number
	digit
	bigint
	numbers
	flags
	digitSet
	maybe
	table
	shape
	list
	endless
	word
	tally
)

func integer(n int64) *numeric.Int { return new(numeric.IntOf(n)) }

var types = value.Table{
	boolean:  {Kind: value.Bool},
	number:   {Kind: value.Int},
	digit:    {Kind: value.Int, Min: integer(0), Max: integer(2)},
	bigint:   {Kind: value.Int, BigInt: true},
	numbers:  {Kind: value.Seq, Elem: number},
	flags:    {Kind: value.Seq, Elem: boolean},
	digitSet: {Kind: value.Set, Elem: digit},
	maybe:    {Kind: value.Optional, Elem: boolean, Absent: []value.Spelling{value.Undefined, value.Null}},
	table:    {Kind: value.Map, Key: boolean, Elem: digit, Container: value.MapContainer},
	shape: {Kind: value.Data, Form: value.Tagged, TagField: "kind", Variants: []value.Variant{
		{Name: "dot", Tag: "dot"}, {Name: "bar", Tag: "bar", Fields: []value.Field{{Name: "size", Type: number}}},
	}},
	list: {Kind: value.Data, Form: value.Tagged, TagField: "kind", Variants: []value.Variant{
		{Name: "more", Tag: "more", Fields: []value.Field{{Name: "rest", Type: list}}}, {Name: "end", Tag: "end"},
	}},
	endless: {Kind: value.Data, Form: value.Record, Variants: []value.Variant{{Name: "E", Fields: []value.Field{{Name: "rest", Type: endless}}}}},
	word:    {Kind: value.String},
	tally:   {Kind: value.Data, Form: value.Record, Variants: []value.Variant{{Name: "T", Fields: []value.Field{{Name: "count", Type: number}, {Name: "items", Type: numbers}}}}},
}

func spaceOf(domain Domain, facts []manifest.Fact, params ...value.ID) *Space {
	var signature manifest.Signature
	for _, id := range params {
		signature.Params = append(signature.Params, manifest.Param{Type: id})
	}
	return New(types, signature, facts, domain)
}

func between(low, high int64, param int, steps ...manifest.Step) []manifest.Fact {
	path := manifest.Path{Param: param, Steps: steps}
	return []manifest.Fact{
		{Subject: path, Relation: manifest.AtLeast, Offset: numeric.IntOf(low)},
		{Subject: path, Relation: manifest.AtMost, Offset: numeric.IntOf(high)},
	}
}

func show(s *Space, args []value.Value) (shown string) {
	for i, param := range s.Root.Parts[0] {
		shown += types.Display(param.ID, args[i]) + ";"
	}
	return shown
}

var length, each = manifest.Step{Move: manifest.Length}, manifest.Step{Move: manifest.Each}

func TestListingHoldsEachInputOnce(t *testing.T) {
	for name, c := range map[string]struct {
		space *Space
		count int
	}{
		"no parameters":          {spaceOf(Domain{}, nil), 1},
		"a product":              {spaceOf(Domain{}, between(-2, 4, 1), boolean, number), 14},
		"each spelling":          {spaceOf(Domain{}, nil, maybe), 4},
		"each order of a set":    {spaceOf(Domain{}, nil, digitSet), 1 + 3 + 6 + 6},
		"each order of a map":    {spaceOf(Domain{}, nil, table), 1 + 2*3 + 2*9},
		"bounded lengths":        {spaceOf(Domain{}, between(1, 3, 0, length), flags), 2 + 4 + 8},
		"bounded elements":       {spaceOf(Domain{}, append(between(2, 2, 0, length), between(5, 7, 0, each)...), numbers), 9},
		"a field of one variant": {spaceOf(Domain{}, between(1, 5, 0, manifest.Step{Move: manifest.Field, Variant: 1}), shape), 6},
		"a narrowed domain":      {spaceOf(Domain{MaxInt: integer(3)}, nil, number), 7},
	} {
		t.Run(name, func(t *testing.T) {
			listing, ok := c.space.List(1000)
			if !ok || listing.Count() != c.count {
				t.Fatalf("listed %v with %d inputs, want %d", ok, listing.Count(), c.count)
			}
			seen := map[string]bool{}
			for index := range c.count {
				args := listing.At(index, nil)
				seen[show(c.space, args)] = true
				if c.space.Conform(args, Doubles) {
					t.Errorf("input %d is outside the space", index)
				}
			}
			if len(seen) != c.count {
				t.Errorf("%d different inputs, want %d: %v", len(seen), c.count, seen)
			}
		})
	}
}

func TestOpenSpacesAreNotListed(t *testing.T) {
	for name, s := range map[string]*Space{
		"a string":                    spaceOf(Domain{}, nil, word),
		"a recursive type":            spaceOf(Domain{}, nil, list),
		"a bigint under --max-int":    spaceOf(Domain{MaxInt: integer(3)}, nil, bigint),
		"a twin of a bounded number":  spaceOf(Domain{}, between(0, 1, 0), number, number),
		"numbers past the safe range": spaceOf(Domain{}, between(numeric.MaxSafe, numeric.MaxSafe+4, 0), number),
	} {
		if listing, ok := s.List(1_000_000); ok {
			t.Errorf("%s was listed with %d inputs", name, listing.Count())
		}
	}
}

func TestRecursiveTypesEnd(t *testing.T) {
	s := spaceOf(Domain{}, nil, list)
	got := show(s, s.Root.Simplest().Items)
	if !s.Inhabited() || got != types.Display(list, value.Value{Tag: 1})+";" {
		t.Errorf("the simplest list is %s", got)
	}
	if spaceOf(Domain{}, nil, endless).Inhabited() {
		t.Error("a type without end has a value")
	}
}

func ints(ns ...int64) value.Value {
	var v value.Value
	for _, n := range ns {
		v.Items = append(v.Items, value.OfInt(numeric.IntOf(n)))
	}
	return v
}

func TestConform(t *testing.T) {
	const inexact = 1<<53 + 1
	for _, c := range []struct {
		domain    Domain
		precision Precision
		want      string
	}{
		{Domain{}, Doubles, "9007199254740992;9007199254740993n;new Set([2, 0]);"},
		{Domain{}, Exact, "9007199254740993;9007199254740993n;new Set([2, 0]);"},
		{Domain{Safe: true}, Exact, "9007199254740991;9007199254740993n;new Set([2, 0]);"},
	} {
		s, args := spaceOf(c.domain, nil, number, bigint, digitSet), append(ints(inexact, inexact).Items, ints(7, 0, 2))
		if !s.Conform(args, c.precision) || show(s, args) != c.want {
			t.Errorf("got %s, want %s", show(s, args), c.want)
		}
	}
}

type leastChange struct{}

func (leastChange) Number(was numeric.Int, within Range) numeric.Int { return within.Clamp(was) }
func (leastChange) Below(n int) int                                  { return n - 1 }
func (leastChange) Fill(n *Node, into *value.Value)                  { *into = n.Simplest() }

func TestRelate(t *testing.T) {
	first, second, third := manifest.Path{}, manifest.Path{Param: 1}, manifest.Path{Param: 2}
	size, elements := manifest.Path{Steps: []manifest.Step{length}}, manifest.Path{Steps: []manifest.Step{each}}
	for want, fact := range map[string]manifest.Fact{
		"[5, 5, 1];2;1000;":             {Subject: second, Relation: manifest.AtMost, Terms: []manifest.Path{size}, Offset: numeric.IntOf(-1)},
		"[5, 5, 1];7;10;":               {Subject: third, Relation: manifest.Equal, Terms: []manifest.Path{second, size}},
		"[5, 5, 1, 0, 0, 0, 0];7;1000;": {Subject: size, Relation: manifest.Equal, Terms: []manifest.Path{second}},
		"[5, 5, 1];7;3;":                {Subject: size, Relation: manifest.Equal, Terms: []manifest.Path{third}},
		"[1, 5, 6];7;1000;":             {Subject: elements, Relation: manifest.Ascending, Strict: true},
		"[5, 0, 1];7;1000;":             {Subject: elements, Relation: manifest.Distinct},
		"[5, 5, 1];1;1000;":             {Subject: second, Relation: manifest.Member, Terms: []manifest.Path{first}},
		"[7, 7, 7];7;1000;":             {Subject: elements, Relation: manifest.AtLeast, Terms: []manifest.Path{second}},
	} {
		s := spaceOf(Domain{}, []manifest.Fact{fact}, numbers, number, number)
		args := append([]value.Value{ints(5, 5, 1)}, ints(7, 1000).Items...)
		s.Relate(args, nil, leastChange{})
		if show(s, args) != want {
			t.Errorf("%+v gave %s, want %s", fact, show(s, args), want)
		}
	}
}

// forEachBoundary calls check with every range and number that lie beside a power of two at which a representation changes.
func forEachBoundary(check func(r Range, n numeric.Int)) {
	var points []numeric.Int
	for _, power := range []int{0, 2, 53, 60, 63, 64} {
		for _, offset := range []int64{-2, -1, 0, 1} {
			n := numeric.Pow2(power).Add(numeric.IntOf(offset))
			points = append(points, n, n.Neg())
		}
	}
	ends := []*numeric.Int{nil}
	for i := range points {
		ends = append(ends, &points[i])
	}
	for _, low := range ends {
		for _, high := range ends {
			for _, n := range points {
				check(Range{low, high}, n)
			}
		}
	}
}

func TestContainsAgreesWithBigAtEveryBoundary(t *testing.T) {
	forEachBoundary(func(r Range, n numeric.Int) {
		want := (r.Low == nil || r.Low.Big().Cmp(n.Big()) <= 0) && (r.High == nil || n.Big().Cmp(r.High.Big()) <= 0)
		if r.Contains(n) != want {
			t.Fatalf("%v is in %v to %v: want %v", n, r.Low, r.High, want)
		}
	})
}

func TestFoldingASmallNumberAgreesWithExactArithmetic(t *testing.T) {
	forEachBoundary(func(r Range, n numeric.Int) {
		got, fits := r.Fold(n)
		want, wantFits := r.foldLarge(n)
		if fits != wantFits || fits && !got.Equal(want) {
			t.Fatalf("%v folds into %v to %v as %v (%v), want %v (%v)", n, r.Low, r.High, got, fits, want, wantFits)
		}
	})
}

func TestRelateFollowsFieldsAndSaysWhetherToConform(t *testing.T) {
	field := func(index int, then ...manifest.Step) manifest.Path {
		return manifest.Path{Steps: append([]manifest.Step{{Move: manifest.Field, Index: index}}, then...)}
	}
	bar := manifest.Path{Param: 1, Steps: []manifest.Step{{Move: manifest.Field, Variant: 1}}}
	for _, test := range []struct {
		subject, term manifest.Path
		offset        int64
		want          string
		repair        Repair
	}{
		{field(0), field(1, length), 3, "{ count: 5, items: [1, 2] }", Unedited},
		{field(0), field(1, length), 0, "{ count: 2, items: [1, 2] }", Conforming},
		{field(0), field(1, length), 1<<53 - 1, "{ count: 9007199254740993, items: [1, 2] }", Edited},
		{field(1, each), field(0), 0, "{ count: 5, items: [5, 5] }", Edited},
		{field(0), bar, 0, "{ count: 5, items: [1, 2] }", Unedited},
	} {
		fact := manifest.Fact{Subject: test.subject, Relation: manifest.Equal, Terms: []manifest.Path{test.term}, Offset: numeric.IntOf(test.offset)}
		s := spaceOf(Domain{}, []manifest.Fact{fact}, tally, shape)
		args := []value.Value{{Items: []value.Value{value.OfInt(numeric.IntOf(5)), ints(1, 2)}}, {}}
		if repair := s.Relate(args, nil, leastChange{}); repair != test.repair || types.Display(tally, args[0]) != test.want {
			t.Errorf("%+v gave %s, and the repair %d", fact, show(s, args), repair)
		}
	}
}
