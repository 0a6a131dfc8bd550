package value

import (
	"flag"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"xcheck/driver/data/jsvalue"
	"xcheck/numeric"
)

// property checks with a fixed seed.
func property(t *testing.T, holds func(*rapid.T)) {
	t.Helper()
	for name, setting := range map[string]string{"rapid.seed": "17", "rapid.checks": "3000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, setting); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, holds)
}

const (
	void ID = iota
	boolean
	integer
	bigint
	nat
	fraction
	char
	text
	token
	colour
	list
	pair
	set
	nullable
	omissible
	user
	users
	prices
	byNumber
	byColour
	byPair
	tree
	oneOrMany
	counter
	callback
	corner
	size
)

var types = Table{
	void: {Kind: Void}, boolean: {Kind: Bool}, integer: {Kind: Int}, bigint: {Kind: Int, BigInt: true},
	nat: {Kind: Int, Name: "nat", Min: new(numeric.Int)}, fraction: {Kind: Real}, char: {Kind: Char}, text: {Kind: String},
	token:     {Kind: Token},
	colour:    {Kind: Data, Form: Enum, Variants: []Variant{{Name: "red", Tag: "red"}, {Name: "two", Tag: 2.0}}},
	list:      {Kind: Seq, Elem: integer},
	pair:      {Kind: Tuple, Items: []ID{fraction, char}},
	set:       {Kind: Set, Elem: list},
	nullable:  {Kind: Optional, Elem: text, Absent: []Spelling{Null}},
	omissible: {Kind: Optional, Elem: nat, Absent: []Spelling{Omitted, Undefined}},
	user:      {Kind: Data, Form: Record, Variants: []Variant{{Name: "User", Fields: []Field{{"name", nullable}, {"age", omissible}, {"ids", list}}}}},
	users:     {Kind: Map, Key: text, Elem: user, Container: ObjectContainer},
	prices:    {Kind: Map, Key: bigint, Elem: fraction, Container: MapContainer},
	byNumber:  {Kind: Map, Key: integer, Elem: set},
	byColour:  {Kind: Map, Key: colour, Elem: token, Container: ObjectContainer},
	byPair:    {Kind: Map, Key: pair, Elem: boolean},
	tree: {Kind: Data, Form: Tagged, TagField: "inner", Variants: []Variant{
		{Name: "Leaf", Tag: false}, {Name: "Node", Tag: true, Fields: []Field{{"left", tree}, {"n", integer}}},
	}},
	oneOrMany: {Kind: Data, Form: ArrayOrOther, Variants: []Variant{{Name: "Many", Fields: []Field{{"all", list}}}, {Name: "One", Fields: []Field{{"it", text}}}}},
	counter:   {Kind: Data, Form: Class, Name: "Counter", Variants: []Variant{{Name: "Counter", Fields: []Field{{"n", nat}}}}},
	callback:  {Kind: Function, Items: []ID{integer, set}, Elem: boolean},
	corner:    {Kind: Seq, Elem: nat, Length: 2},
	size:      {Kind: String, Name: "Size", Members: []string{"a", "😀", "1", "\x00"}},
}

var numbers = []numeric.Int{{}, numeric.IntOf(1), numeric.IntOf(3), numeric.IntOf(1<<53 + 1), numeric.Pow2(60), numeric.Pow2(80), numeric.IntOf(-1)}

// draw returns a value that fits, from so few that two draws are often equal.
func draw(t *rapid.T, id ID) (v Value) {
	below := func(n int) int { return rapid.IntRange(0, n-1).Draw(t, "choice") }
	count := 0
	switch typ := types[id]; typ.Kind {
	case Bool:
		return OfBool(below(2) == 1)
	case Int, Token:
		if id == nat {
			return OfInt(numbers[below(6)])
		}
		return OfInt(numbers[below(7)])
	case Real:
		return OfReal(numeric.RealOf(numbers[below(7)], numbers[1+below(6)]))
	case Char, String:
		return Value{Text: []string{"a", "😀", "1", "\x00"}[below(4)]}
	case Optional:
		if count = below(2); count == 0 {
			v.Tag = int(typ.Absent[0])
		}
	case Data:
		v.Tag = below(len(typ.Variants))
		count = len(typ.Variants[v.Tag].Fields)
	case Tuple:
		count = len(typ.Items)
	case Seq, Set:
		if count = typ.Length; count == 0 {
			count = below(4)
		}
	case Map:
		count = 2 * below(4)
	case Function:
		count = 1 + 2*below(3)
	}
	for i := range count {
		if child := types.Child(id, v, i); child != NoID {
			v.Items = append(v.Items, draw(t, child))
		} else {
			v.Items = append(v.Items, Value{Items: []Value{draw(t, integer), draw(t, set)}})
		}
	}
	types.Dedupe(id, &v)
	return v
}

func drawType(t *rapid.T) ID { return ID(rapid.IntRange(0, len(types)-1).Draw(t, "type")) }

func throughJSON(t rapid.TB, js jsvalue.Value) (again jsvalue.Value) {
	if err := again.UnmarshalJSON([]byte(jsvalue.Compact(js))); err != nil {
		t.Fatal(err)
	}
	return again.Items[0]
}

func TestBothFormsSurviveBeingSaved(t *testing.T) {
	property(t, func(t *rapid.T) {
		id := drawType(t)
		v := draw(t, id)
		saved, err := types.FromFormal(id, throughJSON(t, types.Formal(id, v)))
		if err != nil || !types.Fits(id, saved) || types.Display(id, saved) != types.Display(id, v) {
			t.Fatalf("%s came back as %+v: %v", types.Dafny(id, v), saved, err)
		}
		js := throughJSON(t, types.Runtime(id, v))
		read := types.FromRuntime(id, js)
		if types.Diff(id, v, read, Rules{SignedZero: true}, "") != nil || !jsvalue.Equal(types.Runtime(id, read), js) {
			t.Fatalf("%s came back as %s", types.Display(id, v), types.Display(id, read))
		}
	})
}

// sorted puts every set and map in the order of its text, so that equal values have equal text.
func sorted(id ID, v Value) Value {
	v = v.Clone()
	for range 3 { // once for each depth
		types.Walk(id, &v, "", func(id ID, v *Value, _ string) {
			if size := types[id].entrySize(); size > 0 {
				key := func(entry []Value) []byte { return []byte(types.Dafny(types.Child(id, *v, 0), entry[0])) }
				v.Items = slices.Concat(slices.SortedFunc(slices.Chunk(v.Items, size), func(a, b []Value) int { return slices.Compare(key(a), key(b)) })...)
			}
		})
	}
	return v
}

func TestEqualAndDiffAgreeWithSortedText(t *testing.T) {
	property(t, func(t *rapid.T) {
		id := drawType(t)
		a := draw(t, id)
		b := sorted(id, a)
		types.Walk(id, &b, "", func(id ID, part *Value, _ string) {
			if rapid.IntRange(0, 9).Draw(t, "change") == 5 {
				*part = draw(t, id)
			}
		})
		types.Dedupe(id, &b)
		want := types.Dafny(id, sorted(id, a)) == types.Dafny(id, sorted(id, b))
		difference := types.Diff(id, a, b, Rules{}, "r")
		if types.Equal(id, a, b) != want || types.Equal(id, b, a) != want || (difference == nil) != want {
			t.Fatalf("%s and %s: equal should be %v", types.Dafny(id, a), types.Dafny(id, b), want)
		}
		if want {
			return
		}
		found := false
		types.Walk(id, &a, "r", func(id ID, part *Value, path string) {
			found = found || path == difference.Path && id == difference.Type && types.Equal(id, *part, difference.Model)
		})
		if !found || types.Equal(difference.Type, difference.Model, difference.Runtime) {
			t.Fatalf("%s and %s do not differ at %+v", types.Dafny(id, a), types.Dafny(id, b), difference)
		}
	})
}

// FuzzReaders reads any encoded value as every type.
func FuzzReaders(f *testing.F) {
	for _, seed := range []string{
		`null`, `1.5`, `"\ud800"`, `[[1],"a"]`, `{"$":"float","value":"NaN"}`, `{"$":"sparse-array","length":2,"entries":[]}`,
		`{"$":"object","entries":[["inner",true],["01",2]]}`, `{"$":"function","default":true,"entries":[[[1],false]]}`,
		`{"$":"map","entries":[[1,2],[1,3]]}`, `{"$":"set","values":[[1],[1]]}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, encoded []byte) {
		var js jsvalue.Value
		if js.UnmarshalJSON(encoded) != nil {
			return
		}
		for id := range ID(len(types)) {
			read := types.FromRuntime(id, js)
			if !types.Equal(id, read, read.Clone()) || types.Dafny(id, read)+types.Display(id, read) == "" {
				t.Errorf("as type %d it is not itself: %+v", id, read)
			}
			if input, err := types.FromFormal(id, js); err == nil && !types.Fits(id, input) {
				t.Errorf("as type %d it does not fit: %+v", id, input)
			}
		}
	})
}

func TestEqualAllocatesNothing(t *testing.T) {
	a := types.FromRuntime(byNumber, object("1", js(jsvalue.Set, array(1, 2), array()), "2", js(jsvalue.Set)))
	b := types.FromRuntime(byNumber, object("2", js(jsvalue.Set), "1", js(jsvalue.Set, array(), array(1, 2))))
	if n := testing.AllocsPerRun(10, func() {
		if !types.Equal(byNumber, a, b) || !types.Fits(byNumber, a) || types.Diff(byNumber, a, b, Rules{SignedZero: true}, "r") != nil ||
			!types.Equal(integer, OfDouble(math.NaN()), OfDouble(-math.NaN())) {
			t.Error("they differ")
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
