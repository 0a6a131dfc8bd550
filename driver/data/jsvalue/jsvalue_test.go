package jsvalue

import (
	"encoding/json"
	"math"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"xcheck/numeric"
)

func number(n float64) Value             { return Value{Kind: Number, Number: n} }
func text(s string) Value                { return Value{Kind: String, Text: s} }
func of(k Kind, items ...Value) Value    { return Value{Kind: k, Items: items} }
func integer(k Kind, n int64) Value      { return Value{Kind: k, Int: numeric.IntOf(n)} }
func sparse(n int, items ...Value) Value { return Value{Kind: Sparse, Length: n, Items: items} }

const loneHigh = "\xed\xa0\xbd"

var samples = []struct {
	value         Value
	json, display string
}{
	{Value{}, `{"$":"undefined"}`, "undefined"},
	{of(Null), "null", "null"},
	{number(math.Copysign(0, -1)), `{"$":"float","value":"-0"}`, "-0"},
	{number(math.Inf(1)), `{"$":"float","value":"+Infinity"}`, "Infinity"},
	{number(1 << 62), "4611686018427388000", "4611686018427387904"},
	{number(1e23), "1e+23", "99999999999999991611392"},
	{number(1e100), "1e+100", "1e+100"},
	{integer(BigInt, -7), `{"$":"bigint","value":"-7"}`, "-7n"},
	{Value{Kind: Rational, Real: numeric.RealOf(numeric.IntOf(1), numeric.IntOf(3))}, `{"$":"rational","numerator":"1","denominator":"3"}`, "1 / 3"},
	{text("<\u2028\x1b\u202e😀" + loneHigh), "\"<\u2028\\u001b\u202e😀\\ud83d\"", `"<\u2028\u001b\u202e😀\ud83d"`},
	{sparse(3, number(1), text("a")), `{"$":"sparse-array","length":3,"entries":[[1,"a"]]}`, `[, "a", ,]`},
	{sparse(1000, number(5), number(1)), `{"$":"sparse-array","length":1000,"entries":[[5,1]]}`, "Object.assign(new Array(1000), { 5: 1 })"},
	{of(Set), `{"$":"set","values":[]}`, "new Set()"},
	{of(Map, number(2), of(Null)), `{"$":"map","entries":[[2,null]]}`, "new Map([[2, null]])"},
	{
		of(Object, text("😀"), number(1), text("\uffff"), number(2), text("__proto__"), number(3)),
		"{\"$\":\"object\",\"entries\":[[\"__proto__\",3],[\"\uffff\",2],[\"😀\",1]]}", `{ "😀": 1, "\uffff": 2, ["__proto__"]: 3 }`,
	},
	{DateOf(Value{Kind: Number, Number: 951782400001}), `{"$":"object","entries":[["time",951782400001]],"class":"Date"}`, `new Date("2000-02-29T00:00:00.001Z")`},
	{DateOf(Value{Kind: Number, Number: 8.64e15}), `{"$":"object","entries":[["time",8640000000000000]],"class":"Date"}`, `new Date(8640000000000000)`},
	{Value{Kind: Object, Text: "Date"}, `{"$":"object","entries":[],"class":"Date"}`, "Object.assign(Object.create(Date.prototype), {})"},
	{integer(Token, 4), `{"$":"token","value":"4"}`, "{ token: 4 }"},
	{of(Function, number(0), of(Array, number(1)), number(5)), `{"$":"function","default":0,"entries":[[[1],5]]}`, "(x0) => x0 === 1 ? 5 : 0"},
	{Value{Kind: Other, Text: "a symbol"}, `{"$":"other","text":"a symbol"}`, "<a symbol>"},
}

func TestEachKind(t *testing.T) {
	for _, sample := range samples {
		if got := Compact(sample.value); got != "["+sample.json+"]" {
			t.Errorf("Compact gave %s, want [%s]", got, sample.json)
		}
		if got := Display(sample.value); got != sample.display {
			t.Errorf("Display gave %s, want %s", got, sample.display)
		}
		var read []Value
		if err := json.Unmarshal([]byte("["+sample.json+"]"), &read); err != nil || !Equal(read[0], sample.value) {
			t.Errorf("%s was read as %s, %v", sample.json, DisplayList(read), err)
		}
	}
}

func TestEscapedPairIsOneCharacter(t *testing.T) {
	var v Value
	if err := json.Unmarshal([]byte(`"\ud83d\ude00\/\ude00"`), &v); err != nil || v.Text != "😀/\xed\xb8\x80" {
		t.Errorf("got %q, %v", v.Text, err)
	}
}

func TestEqual(t *testing.T) {
	one, two := number(1), number(2)
	for _, c := range []struct {
		a, b Value
		want bool
	}{
		{number(math.NaN()), number(math.NaN()), true},
		{number(0), number(math.Copysign(0, -1)), false},
		{one, integer(BigInt, 1), false},
		{of(Set, one, two), of(Set, two, one), false},
		{of(Object, text("a"), one, text("b"), two), of(Object, text("b"), two, text("a"), one), true},
	} {
		if Equal(c.a, c.b) != c.want {
			t.Errorf("Equal(%s, %s) is not %v", Display(c.a), Display(c.b), c.want)
		}
	}
}

var malformed = []string{
	`{}`, `{"$":""}`, `{"$":"date"}`, `{"$":"bigint","value":1}`, `{"$":"bigint","value":"1.5"}`, `{"$":"float","value":"1"}`,
	`{"$":"rational","numerator":"1","denominator":"0"}`, `{"$":"map","entries":[[1]]}`, `{"$":"object","entries":[[1,2]]}`,
	`{"$":"sparse-array","length":1,"entries":[[1,0]]}`, `{"$":"sparse-array","length":-1,"entries":[]}`,
	`{"$":"function","entries":[]}`, `1e999`, `[1`,
}

func TestMalformedValuesAreRefused(t *testing.T) {
	for _, encoded := range malformed {
		if err := new(Value).UnmarshalJSON([]byte(encoded)); err == nil {
			t.Errorf("%s was accepted", encoded)
		}
	}
}

func FuzzUnmarshal(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample.json)
	}
	for _, encoded := range malformed {
		f.Add(encoded)
	}
	f.Fuzz(func(t *testing.T, encoded string) {
		var v, again Value
		if v.UnmarshalJSON([]byte(encoded)) != nil {
			return
		}
		written, _ := v.MarshalJSON()
		if err := again.UnmarshalJSON(written); err != nil || !Equal(v, again) {
			t.Errorf("%s does not survive being written as %s: %v", encoded, written, err)
		}
		if shown := Display(v); strings.ContainsFunc(shown, unicode.IsControl) {
			t.Errorf("%q holds a control character", shown)
		}
	})
}

func anyValue(depth int) *rapid.Generator[Value] {
	texts := rapid.Map(rapid.SliceOfN(rapid.OneOf(rapid.StringN(0, 3, -1), rapid.SampledFrom(
		[]string{loneHigh, "\xed\xb8\x80", "__proto__", "\"\\", "\u2028", "\u202e", "\x7f", "7"})), 0, 2),
		func(parts []string) Value { return text(strings.Join(parts, "")) })
	leaves := rapid.OneOf(texts,
		rapid.Map(rapid.Float64(), number),
		rapid.Map(rapid.Uint64(), func(bits uint64) Value { return number(math.Float64frombits(bits)) }),
		rapid.Map(rapid.Int64(), func(n int64) Value { return integer(BigInt, n) }),
		rapid.SampledFrom([]Value{{}, of(Null), {Kind: Bool, Bool: true}, number(math.NaN()), number(math.Inf(-1))}))
	if depth == 0 {
		return leaves
	}
	inner := anyValue(depth - 1)
	return rapid.OneOf(leaves, rapid.Custom(func(t *rapid.T) Value {
		a, b, key := inner.Draw(t, "a"), inner.Draw(t, "b"), texts.Draw(t, "key")
		return rapid.SampledFrom([]Value{
			of(Array, a, b), of(Set, of(Array, a), key), of(Map, key, a, of(Array), b), of(Object, key, a, text("other key"), b),
			sparse(3, number(0), a), sparse(99, number(98), b),
		}).Draw(t, "container")
	}))
}

// inNode evaluates each line, and returns the encodings of the results.
func inNode(t *testing.T, lines []string) []string {
	t.Helper()
	node := exec.Command("node", "testdata/encode.mjs")
	node.Stdin = strings.NewReader(strings.Join(lines, "\n"))
	output, err := node.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return strings.Split(string(output), "\n")
}

func TestNodeEvaluatesDisplayAndStringifiesItAsCompact(t *testing.T) {
	var values []Value
	var displays []string
	for seed := range 3000 {
		values = append(values, anyValue(2).Example(seed))
		displays = append(displays, Display(values[seed]))
	}
	for i, encoded := range inNode(t, displays) {
		if want := Compact(values[i]); encoded != want {
			t.Fatalf("Node encodes %s as\n%s, Compact as\n%s", displays[i], encoded, want)
		}
		var read []Value
		if err := json.Unmarshal([]byte(encoded), &read); err != nil || !Equal(read[0], values[i]) {
			t.Fatalf("%s was read as %s, %v", encoded, DisplayList(read), err)
		}
	}
}

func TestLongRunsInAnInputAreCounted(t *testing.T) {
	long := strings.Repeat("a", 40)
	for want, v := range map[string]Value{
		`"aaa"`: text("aaa"),
		`"x" + "a".repeat(40) + "\"😀" + "a".repeat(40)`: text("x" + long + `"😀` + long),
		`["a".repeat(40), ...Array.from({ length: 32 }, () => ({})), 1]`: of(Array, slices.Concat(
			[]Value{text(long)}, slices.Repeat([]Value{of(Object)}, 32), []Value{number(1)})...),
	} {
		got := DisplayInput(v)
		if answers := inNode(t, []string{got, Display(v)}); got != want || answers[0] != answers[1] {
			t.Errorf("got %s, want %s; Node reads it as %s", got, want, answers[0])
		}
	}
}

func TestDisplayedFunctionsWorkInNode(t *testing.T) {
	keys := []Value{
		number(1), text("1"), integer(BigInt, 1), of(Null), integer(Token, 1), of(Array, number(1), of(Array)),
		of(Set, of(Array, number(1)), of(Array, number(2))), of(Map, text("k"), of(Set, number(1), number(2))),
		of(Object, text("a b"), number(1)), of(Object, text("a b"), number(1), text("c"), number(2)),
	}
	for _, key := range keys {
		function := of(Function, of(Object), of(Array, number(0), key), text("hit"))
		var calls []string
		for _, arg := range keys {
			calls = append(calls, "("+Display(function)+")(0, "+Display(arg)+")")
		}
		for i, answer := range inNode(t, calls) {
			if hit := answer == `["hit"]`; hit != Equal(key, keys[i]) {
				t.Errorf("%s gave %s", calls[i], answer)
			}
		}
	}
}

func TestPrintable(t *testing.T) {
	if got, want := Printable("é \"x\"\x1b[2J\u009b\u202e\r\n\xff"+loneHigh), `é "x"\u001b[2J\u009b\u202e\u000d\n`+"\ufffd"+`\ud83d`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
