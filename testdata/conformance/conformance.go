// Package conformance is the one table to which the tests hold every comparer of values.
package conformance

import (
	"encoding/json"
	"errors"
	"testing"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/value"
)

// The places in Types.
const (
	Int value.ID = iota
	bigInt
	fraction
	text
	boolean
	list
	set
	mapping
	recordMap
	optional
	Point
	Points
	pair
	date
	maybe
	nullish
	jsonValue
	jsonList
	jsonObject
	pile
	view
)

// Types holds the types of the Rows.
var Types = value.Table{
	Int: {Kind: value.Int}, bigInt: {Kind: value.Int, BigInt: true}, fraction: {Kind: value.Real},
	text: {Kind: value.String}, boolean: {Kind: value.Bool},
	list: {Kind: value.Seq, Elem: Int}, set: {Kind: value.Set, Elem: Int},
	mapping:   {Kind: value.Map, Key: text, Elem: Int, Container: value.MapContainer},
	recordMap: {Kind: value.Map, Key: text, Elem: Int, Container: value.ObjectContainer},
	optional:  {Kind: value.Optional, Elem: Int},
	Point:     {Kind: value.Data, Form: value.Record, Variants: []value.Variant{{Name: "Point", Fields: []value.Field{{Name: "x", Type: Int}}}}},
	Points:    {Kind: value.Set, Elem: Point},
	pair:      {Kind: value.Tuple, Items: []value.ID{Int, optional}},
	date:      {Kind: value.Int, Date: true},
	maybe:     {Kind: value.Optional, Elem: Int, Constructors: []string{"Nothing", "Just"}},
	nullish:   {Kind: value.Optional, Elem: Int, Absent: []value.Spelling{value.Undefined, value.Null}, Constructors: []string{"Undefined", "Value", "Null"}},
	jsonValue: {Kind: value.Data, Form: value.Untagged, Variants: []value.Variant{
		{Name: "Nil", Shape: value.NullShape}, {Name: "Yes", Shape: value.ConstantShape, Tag: true},
		{Name: "Number", Shape: value.NumberShape, Fields: []value.Field{{Type: Int}}},
		{Name: "Text", Shape: value.StringShape, Fields: []value.Field{{Type: text}}},
		{Name: "List", Shape: value.ArrayShape, Fields: []value.Field{{Type: jsonList}}},
		{Name: "Object", Shape: value.ObjectShape, Fields: []value.Field{{Type: jsonObject}}},
	}},
	jsonList:   {Kind: value.Seq, Elem: jsonValue},
	jsonObject: {Kind: value.Map, Key: text, Elem: jsonValue, Container: value.ObjectContainer},
	pile:       {Kind: value.Data, Form: value.Untagged, Variants: []value.Variant{{Name: "Pile", Fields: []value.Field{{Type: list}}}}},
	view:       {Kind: value.Seq, Elem: Int, Array: "Uint8Array", View: true},
}

// Row is a model's value, as a saved case writes it, with JavaScript expressions that equal it and others that do not.
type Row struct {
	Type          value.ID
	Formal        string
	Equal, Differ []string
}

// Model returns the row's value.
func (r Row) Model(t *testing.T) value.Value {
	t.Helper()
	var written jsvalue.Value
	err := json.Unmarshal([]byte(r.Formal), &written)
	model, readErr := Types.FromFormal(r.Type, written)
	if err = errors.Join(err, readErr); err != nil {
		t.Fatal(err)
	}
	return model
}

// Rows is the table.
var Rows = []Row{
	{Int, `0`, []string{"0", "-0", "0n"}, []string{"NaN", "false", "''", "null", "'0'", "[0]", "new Number(0)", "1e-300"}},
	{Int, `{"$":"bigint","value":"9007199254740993"}`, []string{"9007199254740993n"}, []string{"9007199254740993"}},
	{bigInt, `7`, []string{"7n", "7"}, []string{"8n", "'7'"}},
	{fraction, `0.5`, []string{"0.5"}, []string{"0.5000000000000001", "Infinity"}},
	{text, `"é😀"`, []string{`"\u00e9\ud83d\ude00"`}, []string{`"e\u0301😀"`, `"é\ud83d"`, `["é😀"]`}},
	{boolean, `false`, []string{"false"}, []string{"0", "undefined"}},
	{list, `[1,2]`, []string{"[1, 2]", "Object.freeze([1, 2])"}, []string{"[2, 1]", "[1, 2, undefined]", "[1, , ]", "new Set([1, 2])", "({ 0: 1, 1: 2, length: 2 })"}},
	{set, `[1,2]`, []string{"new Set([2, 1])"}, []string{"[1, 2]", "new Set([1])", "new Set([1, 2, 3])", "new Set([1, '2'])"}},
	{mapping, `{"$":"object","entries":[["a",1],["b",2]]}`, []string{"new Map([['b', 2], ['a', 1]])"}, []string{"({ a: 1, b: 2 })", "new Map([['a', 2], ['b', 1]])"}},
	{recordMap, `{"$":"object","entries":[["a",1]]}`, []string{"({ a: 1 })", "({ __proto__: null, a: 1 })"},
		[]string{"new Map([['a', 1]])", "({ a: 1, b: 2 })", "({ a: 1, b: undefined })", "({ __proto__: { a: 1 } })"}},
	{recordMap, `{"$":"object","entries":[["__proto__",1]]}`, []string{"({ ['__proto__']: 1 })"}, []string{"({})"}},
	{optional, `null`, []string{"null", "undefined"}, []string{"0", "NaN", "false"}},
	{Point, `{"$":"object","entries":[["x",1]]}`, []string{"({ x: 1, extra: 2 })", "new (class { get x() { return 1; } })()"}, []string{"({})", "({ x: 2 })", "null", "[1]"}},
	{Points, `[{"$":"object","entries":[["x",1]]},{"$":"object","entries":[["x",2]]}]`, []string{"new Set([{ x: 2 }, { x: 1 }])"}, []string{"new Set([{ x: 1 }, { x: 1 }])"}},
	{pair, `[1,null]`, []string{"[1, undefined]", "[1, null]"}, []string{"[1]", "[1, , ]"}},
	{date, `5`, []string{"new Date(5)"}, []string{"new Date(6)", "new Date(NaN)"}},
	{maybe, `null`, []string{"null", "undefined"}, []string{"0", "({ kind: 'Nothing' })"}},
	{nullish, `null`, []string{"null"}, []string{"undefined", "0"}},
	{nullish, `{"$":"undefined"}`, []string{"undefined"}, []string{"null"}},
	{nullish, `0`, []string{"0"}, []string{"null", "undefined", "({ value: 0 })"}},
	{jsonValue, `[null,true,1,"Nil"]`, []string{"[null, true, 1, 'Nil']"},
		[]string{"[undefined, true, 1, 'Nil']", "[null, 1, 1, 'Nil']", "[null, true, '1', 'Nil']", "[null, true, 1, null]"}},
	{jsonValue, `{"$":"object","entries":[["a",[]]]}`, []string{"({ a: [] })"}, []string{"({ a: {} })", "new Map([['a', []]])", "[[]]"}},
	{pile, `[1]`, []string{"[1]"}, []string{"({ contents: [1] })", "[[1]]", "1"}},
	{view, `[1,2]`, []string{"Uint8Array.of(1, 2)", "Buffer.from([1, 2])", "Uint16Array.of(513)", "new DataView(Uint8Array.of(0, 1, 2).buffer, 1)"},
		[]string{"Uint8Array.of(1)", "new DataView(Uint8Array.of(1, 2).buffer, 1)", "Uint8Array.of(1, 2).buffer", "'ab'"}},
}
