package runner

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"xcheck/driver/data/job"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
)

const (
	cInt value.ID = iota
	cBigInt
	cReal
	cString
	cBool
	cList
	cSet
	cMap
	cRecordMap
	cOptional
	cPoint
	cPoints
	cPair
)

var conformanceTypes = value.Table{
	cInt: {Kind: value.Int}, cBigInt: {Kind: value.Int, BigInt: true}, cReal: {Kind: value.Real},
	cString: {Kind: value.String}, cBool: {Kind: value.Bool},
	cList: {Kind: value.Seq, Elem: cInt}, cSet: {Kind: value.Set, Elem: cInt},
	cMap:       {Kind: value.Map, Key: cString, Elem: cInt, Container: value.MapContainer},
	cRecordMap: {Kind: value.Map, Key: cString, Elem: cInt, Container: value.ObjectContainer},
	cOptional:  {Kind: value.Optional, Elem: cInt},
	cPoint:     {Kind: value.Data, Form: value.Record, Variants: []value.Variant{{Name: "Point", Fields: []value.Field{{Name: "x", Type: cInt}}}}},
	cPoints:    {Kind: value.Set, Elem: cPoint},
	cPair:      {Kind: value.Tuple, Items: []value.ID{cInt, cOptional}},
}

// conformance lists a model's value, as a saved case writes it, with JavaScript expressions that
// equal it and others that do not.
var conformance = []struct {
	id            value.ID
	model         string
	equal, differ []string
}{
	{cInt, `0`, []string{"0", "-0", "0n"}, []string{"NaN", "false", "''", "null", "'0'", "[0]", "new Number(0)", "1e-300"}},
	{cInt, `{"$":"bigint","value":"9007199254740993"}`, []string{"9007199254740993n"}, []string{"9007199254740993"}},
	{cBigInt, `7`, []string{"7n", "7"}, []string{"8n", "'7'"}},
	{cReal, `0.5`, []string{"0.5"}, []string{"0.5000000000000001", "Infinity"}},
	{cString, `"é😀"`, []string{`"\u00e9\ud83d\ude00"`}, []string{`"e\u0301😀"`, `"é\ud83d"`, `["é😀"]`}},
	{cBool, `false`, []string{"false"}, []string{"0", "undefined"}},
	{cList, `[1,2]`, []string{"[1, 2]", "Object.freeze([1, 2])"}, []string{"[2, 1]", "[1, 2, undefined]", "[1, , ]", "new Set([1, 2])", "({ 0: 1, 1: 2, length: 2 })"}},
	{cSet, `[1,2]`, []string{"new Set([2, 1])"}, []string{"[1, 2]", "new Set([1])", "new Set([1, 2, 3])", "new Set([1, '2'])"}},
	{cMap, `{"$":"object","entries":[["a",1],["b",2]]}`, []string{"new Map([['b', 2], ['a', 1]])"}, []string{"({ a: 1, b: 2 })", "new Map([['a', 2], ['b', 1]])"}},
	{cRecordMap, `{"$":"object","entries":[["a",1]]}`, []string{"({ a: 1 })", "({ __proto__: null, a: 1 })"},
		[]string{"new Map([['a', 1]])", "({ a: 1, b: 2 })", "({ a: 1, b: undefined })", "({ __proto__: { a: 1 } })"}},
	{cRecordMap, `{"$":"object","entries":[["__proto__",1]]}`, []string{"({ ['__proto__']: 1 })"}, []string{"({})"}},
	{cOptional, `null`, []string{"null", "undefined"}, []string{"0", "NaN", "false"}},
	{cPoint, `{"$":"object","entries":[["x",1]]}`, []string{"({ x: 1, extra: 2 })", "new (class { get x() { return 1; } })()"}, []string{"({})", "({ x: 2 })", "null", "[1]"}},
	{cPoints, `[{"$":"object","entries":[["x",1]]},{"$":"object","entries":[["x",2]]}]`, []string{"new Set([{ x: 2 }, { x: 1 }])"}, []string{"new Set([{ x: 1 }, { x: 1 }])"}},
	{cPair, `[1,null]`, []string{"[1, undefined]", "[1, null]"}, []string{"[1]", "[1, , ]"}},
}

// TestGoAndTheWorkerAgreeOnEquality holds both comparers to one table.
func TestGoAndTheWorkerAgreeOnEquality(t *testing.T) {
	worker, err := filepath.Abs("../../../js/worker/main.mjs")
	must(t, err)
	for _, row := range conformance {
		var written jsvalue.Value
		must(t, json.Unmarshal([]byte(row.model), &written))
		model, err := conformanceTypes.FromFormal(row.id, written)
		must(t, err)
		expressions := append(row.equal, row.differ...)
		silent, returned := evaluate(t, worker, row.id, model, expressions)
		for i, expression := range expressions {
			equal := i < len(row.equal)
			inGo := conformanceTypes.Diff(row.id, model, conformanceTypes.FromRuntime(row.id, returned[i]), value.Rules{}, "result") == nil
			// The worker may ask Go about an equal value, but must never pass one that differs.
			if inGo != equal || silent[i] && !equal {
				t.Errorf("%s against %s: equal is %v in Go and %v in the worker", expression, row.model, inGo, silent[i])
			}
		}
	}
}

// evaluate says whether the worker passes each expression in silence, and how it describes it.
func evaluate(t *testing.T, worker string, id value.ID, model value.Value, expressions []string) (silent []bool, returned []jsvalue.Value) {
	module := filepath.Join(t.TempDir(), "row.mjs")
	must(t, os.WriteFile(module, []byte("export const f = (i) => ["+strings.Join(expressions, ", ")+"][i];"), 0o600))
	j := &job.Job{Types: conformanceTypes, Runtime: job.Runtime{Node: "node", Worker: worker, Module: module, Entry: "f"}}
	j.Target.Params, j.Target.Arguments, j.Target.Result = []manifest.Param{{Type: cInt}}, []manifest.Argument{{Params: []int{0}}}, id
	batch := NewBatch(j.Types, &j.Target.Signature)
	for i := range expressions {
		batch.Add([]value.Value{j.Types.FromRuntime(cInt, jsvalue.Value{Kind: jsvalue.Number, Number: float64(i)})}, &model)
		silent = append(silent, true)
	}
	w := &Worker{Job: j, Timeout: time.Minute}
	defer w.Stop()
	fast, err := w.Run(batch, 0)
	must(t, err)
	for _, event := range fast.Events {
		silent[event.Index] = false
	}
	slow, err := w.Run(batch, Detail)
	must(t, err)
	for _, event := range slow.Events {
		returned = append(returned, event.Result)
	}
	return silent, returned
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
