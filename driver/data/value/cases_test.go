package value

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"xcheck/driver/data/jsvalue"
	"xcheck/numeric"
)

var negativeZero = math.Copysign(0, -1)

func js(kind jsvalue.Kind, items ...any) jsvalue.Value {
	v := jsvalue.Value{Kind: kind}
	for _, item := range items {
		v.Items = append(v.Items, literal(item))
	}
	return v
}

func literal(item any) jsvalue.Value {
	switch item := item.(type) {
	case nil:
		return js(jsvalue.Null)
	case bool:
		return jsvalue.Value{Kind: jsvalue.Bool, Bool: item}
	case int:
		return jsNumber(float64(item))
	case int64:
		return jsvalue.Value{Kind: jsvalue.BigInt, Int: numeric.IntOf(item)}
	case float64:
		return jsNumber(item)
	case string:
		return jsString(item)
	}
	return item.(jsvalue.Value)
}

func array(items ...any) jsvalue.Value { return js(jsvalue.Array, items...) }

func object(items ...any) jsvalue.Value { return js(jsvalue.Object, items...) }

func TestWhatCountsAsEqual(t *testing.T) {
	person := func(ids ...any) jsvalue.Value { return object("name", nil, "ids", array(ids...)) }
	for _, c := range []struct {
		id             ID
		model, runtime any
		signedZero     bool
		want           string
	}{
		{integer, 0, negativeZero, false, ""},
		{fraction, 0, negativeZero, true, "r: 0.0, -0"},
		{integer, 7, int64(7), true, ""},
		{integer, int64(1<<53 + 1), 1 << 53, false, "r: 9007199254740993, 9007199254740992"},
		{integer, 0, 0.5, false, "r: 0, 0.5"},
		{integer, 0, math.NaN(), false, "r: 0, NaN"},
		{integer, 0, "0", false, `r: 0, "0"`},
		{text, "\uFFFD", "\xed\xa0\x80", false, "r: \"\uFFFD\", \"\\ud800\""},
		{void, 1, "anything", false, ""},
		{nullable, nil, js(jsvalue.Undefined), false, ""},
		{nullable, nil, "", false, `r: None, ""`},
		{list, array(1, 2, 3, 4), array(2, 3, 4, 5), false, "r[0]: 1, 2"},
		{list, array(1, 2), array(1), false, "r: [1, 2], [1]"},
		{list, array(0), jsvalue.Value{Kind: jsvalue.Sparse, Length: 1}, false, "r: [0], [,]"},
		{set, js(jsvalue.Set, array(1), array(2)), js(jsvalue.Set, array(1), array(1)), false, "r: {[1], [2]}, new Set([[1], [1]])"},
		{set, js(jsvalue.Set), array(), false, "r: {}, []"},
		{prices, js(jsvalue.Map), object(), false, "r: map[], {}"},
		{byNumber, object(), js(jsvalue.Map), false, ""},
		{byNumber, js(jsvalue.Map, 1<<60, js(jsvalue.Set)), object("1152921504606847000", js(jsvalue.Set)), false, ""},
		{byNumber, object("1", js(jsvalue.Set)), object("01", js(jsvalue.Set)), false, `r: map[1 := {}], { "01": new Set() }`},
		{user, person(), object("ids", array(), "age", nil, "extra", 1), false, ""},
		{user, person(), object(), false, "r.ids: [], undefined"},
		{users, object("a", person(), "b", person(1, 2, 3)), object("b", person(1, 5, 6), "a", person()), false, "r.value1.ids[1]: 2, 5"},
		{tree, object("inner", false), object("inner", 0), false, "r: Leaf, { inner: 0 }"},
		{oneOrMany, array(1), array(2), false, "r[0]: 1, 2"},
	} {
		got := ""
		if d := types.Diff(c.id, types.FromRuntime(c.id, literal(c.model)), types.FromRuntime(c.id, literal(c.runtime)), Rules{SignedZero: c.signedZero}, "r"); d != nil {
			got = fmt.Sprintf("%s: %s, %s", d.Path, types.Dafny(d.Type, d.Model), types.Display(d.Type, d.Runtime))
		}
		if got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestNotations(t *testing.T) {
	third := jsvalue.Value{Kind: jsvalue.Rational, Real: numeric.RealOf(numeric.IntOf(1), numeric.IntOf(3))}
	for _, c := range []struct {
		id                     ID
		input                  any
		dafny, display, formal string
	}{
		{integer, 3, "3", "3", `{"$":"bigint","value":"3"}`},
		{text, "\"\n\u202e", `"\"\n\U{202E}"`, `"\"\n\u202e"`, "\"\\\"\\n\u202e\""},
		{pair, array(third, "'"), `((1.0 / 3.0), '\'')`, `[1 / 3, "'"]`, `[{"$":"rational","numerator":"1","denominator":"3"},"'"]`},
		{
			prices, js(jsvalue.Map, 1, 0.5), "map[1 := 0.5]", "new Map([[1n, 0.5]])",
			`{"$":"map","entries":[[{"$":"bigint","value":"1"},{"$":"rational","numerator":"1","denominator":"2"}]]}`,
		},
		{
			users, object("a", object("name", "", "ids", array())), `map["a" := User(Some(""), None, [])]`, `{ a: { name: "", ids: [] } }`,
			`{"$":"map","entries":[["a",{"$":"object","entries":[["age",{"$":"undefined"}],["ids",[]],["name",""]]}]]}`,
		},
	} {
		v := types.FromRuntime(c.id, literal(c.input))
		got := []string{types.Dafny(c.id, v), types.Display(c.id, v), jsvalue.Compact(types.Formal(c.id, v))}
		if want := []string{c.dafny, c.display, "[" + c.formal + "]"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAHugeInputIsShortOnlyWhereThatIsExact(t *testing.T) {
	for _, c := range []struct {
		double float64
		plus   int64
		want   string
	}{
		{0x1p1023, 0, "8.98846567431158e+307"},
		{-0x1p70, 0, "-1180591620717411303424"},
		{0x1p100, 1, "1267650600228229401496703205377"},
	} {
		n, _ := numeric.IntOfDouble(c.double)
		if got := types.DisplayInput(integer, Value{Int: n.Add(numeric.IntOf(c.plus))}); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestAPartOfTheWrongShapeIsShownAsItIs(t *testing.T) {
	if got := types.Display(list, types.FromRuntime(list, array(1, "2"))); got != `[1, "2"]` {
		t.Error(got)
	}
}

func TestSavedInputsMustFit(t *testing.T) {
	for _, c := range []struct {
		id    ID
		input any
		want  string
	}{
		{corner, array(1, -1), "-1 at [1] does not fit the type nat"},
		{corner, array(1), "[1] does not fit the type seq"},
		{size, "b", `"b" does not fit the type Size`},
		{integer, negativeZero, "-0 does not fit the type int"},
		{text, "\xed\xa0\x80", `"\ud800" does not fit the type string`},
		{user, object(), "undefined at .ids does not fit the type seq"},
		{set, array(array(), array(true)), "true at {1}[0] does not fit the type int"},
	} {
		if _, err := types.FromFormal(c.id, literal(c.input)); err == nil || err.Error() != c.want {
			t.Errorf("got %v, want %s", err, c.want)
		}
		if types.Fits(c.id, types.FromRuntime(c.id, literal(c.input))) {
			t.Errorf("it fits, though %s", c.want)
		}
	}
}
