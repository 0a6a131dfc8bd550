package script

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/driver/data/value"
	"xcheck/driver/host/toolchain"
	"xcheck/js/tree"
	"xcheck/numeric"
)

const fixtures = "../../../testdata/proofs/"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// described is a value as answers.mjs writes it.
type described struct {
	Kind, Text string
	Items      []described
}

type nodeCall struct {
	Params []string
	Args   []described
	Result described
}

// mode is a way to give the interpreter its arguments.
type mode struct {
	name     string
	bounds   symbolic.Bounds
	isPinned bool // they are unknowns of which the solver is told the values
	isExact  bool // it must allow no other answer than Node's
	calls    int  // of one function
}

var modes = []mode{
	{"on constants", symbolic.Bounds{Size: 3, TextSize: 11}, false, true, 500},
	{"pinned, within bounds", symbolic.Bounds{Size: 3, TextSize: 11}, true, true, 8},
	{"pinned, without bounds", symbolic.Bounds{}, true, false, 8},
}

func TestTheInterpreterAgreesWithNode(t *testing.T) {
	var calls map[string][]nodeCall
	if err := json.Unmarshal(must(exec.Command("node", fixtures+"answers.mjs").Output()), &calls); err != nil {
		t.Fatal(err)
	}
	unused := watchBuiltins(t)
	solver := smt.New(t.Context(), must(toolchain.Z3(t.Context())))
	defer solver.Close()
	module, stop := Load(must(tree.Parse(must(os.ReadFile(fixtures+"language.mjs")))), false)
	if stop != nil {
		t.Fatal(stop)
	}
	random, total := rand.New(rand.NewPCG(17, 29)), map[string]int{}
	for _, name := range slices.Sorted(maps.Keys(calls)) {
		function, stop := module.Export(name, false)
		if stop != nil {
			t.Fatalf("%s: %v", name, stop)
		}
		for _, how := range modes {
			solver.Reset(1e6)
			all, understood := calls[name], 0
			random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
			how.isExact = how.isExact && !strings.HasPrefix(name, "vague")
			for _, call := range all[:min(len(all), how.calls)] {
				isUnderstood, problem := how.try(solver, module, function.(*Function), call)
				if problem != "" {
					t.Errorf("%s, %s: %s\n%+v", name, how.name, problem, call)
					break
				} else if isUnderstood {
					understood++
				}
			}
			total[how.name] += understood
			if !how.isPinned && (understood == 0) != strings.HasPrefix(name, "stuck") {
				t.Errorf("%s: the interpreter got through %d calls", name, understood)
			}
		}
	}
	for _, how := range modes {
		if t.Logf("%s, it got through %d calls", how.name, total[how.name]); total[how.name] < 2*len(calls) {
			t.Error("those are too few to show anything")
		}
	}
	delete(unused, "Array.prototype.sort") // which never returns
	if len(unused) > 0 {
		t.Errorf("language.mjs gets no result from %v", slices.Sorted(maps.Keys(unused)))
	}
}

// watchBuiltins returns the set of the built-ins that have not yet returned.
func watchBuiltins(t *testing.T) map[string]bool {
	unused, plain := map[string]bool{}, maps.Clone(builtins)
	t.Cleanup(func() { builtins = plain })
	for name, b := range plain {
		unused[name] = true
		builtins[name] = builtin{b.least, b.most, func(c call) Value {
			result := b.run(c)
			delete(unused, name)
			return result
		}}
	}
	return unused
}

// try runs one call. Node's answer must be among those that the interpreter allows.
func (m mode) try(solver *smt.Solver, module *Module, f *Function, call nodeCall) (isUnderstood bool, problem string) {
	isAllowed := false
	for path := range (&symbolic.Search{Solver: solver, Bounds: m.bounds}).Paths() {
		watch := &overflowWatch{}
		in := New(path, module, watch)
		watch.Interpreter, in.Fuel = in, 1000
		var isRight smt.Term
		stop := symbolic.Try(func() {
			var args []Value
			for i, arg := range call.Args {
				args = append(args, m.argument(in, i, call.Params[i], arg))
			}
			isRight = in.isLike(in.Run(f, nil, args), call.Result)
		})
		switch {
		case watch.hasOverflowed:
			isAllowed = true
		case stop != nil && stop.Kind == symbolic.Excluded || solver.Check(smt.True, nil) == smt.Impossible:
		case stop != nil && stop.Kind == symbolic.Stuck:
			isAllowed = true
		default:
			if stop != nil {
				isRight = smt.Bool(call.Result.Kind == "throws")
			}
			if m.isExact && solver.Check(isRight.Not(), nil) == smt.Possible {
				return false, fmt.Sprintf("it allows another answer than Node's (stop: %v)", stop)
			}
			isUnderstood, isAllowed = stop == nil, isAllowed || solver.Check(isRight, nil) != smt.Impossible
		}
	}
	if !isAllowed {
		return false, "it rules out Node's answer"
	}
	return isUnderstood, solverProblem(solver)
}

func solverProblem(solver *smt.Solver) string {
	if solver.Err() != nil {
		return solver.Err().Error()
	}
	return ""
}

type overflowWatch struct {
	loader
	hasOverflowed bool
}

func (w *overflowWatch) Computes(_ *tree.Node, result smt.Term) {
	w.hasOverflowed = w.hasOverflowed || w.Solver.Check(symbolic.Safe.Holds(result), nil) == smt.Impossible
}

var parameterTypes = map[string]*symbolic.Type{
	"n": symbolic.Number, "i": symbolic.Number, "big": symbolic.BigInt, "flag": symbolic.Boolean,
	"s": symbolic.String, "key": symbolic.String,
	"xs":     {Kind: value.Seq, Elem: symbolic.Number},
	"words":  {Kind: value.Seq, Elem: symbolic.String},
	"set":    {Kind: value.Set, Key: symbolic.Number, Elem: symbolic.Number},
	"map":    {Kind: value.Map, Key: symbolic.String, Elem: symbolic.Number, Container: value.MapContainer},
	"record": {Kind: value.Map, Key: symbolic.String, Elem: symbolic.Number, Container: value.ObjectContainer},
}

func (m mode) argument(in *Interpreter, position int, param string, d described) Value {
	if !m.isPinned {
		return in.constant(d)
	}
	u := symbolic.Unknown{Term: smt.Apply("input", smt.Int(position)), Type: parameterTypes[param], Held: true}
	in.pin(u, d)
	return in.Spell(in.Own(u, nil))
}

var objectKinds = map[string]objectKind{"array": arrayObject, "map": mapObject, "set": setObject, "object": plainObject}

// entries returns the keys and values of a table, or of an array by their positions.
func (d described) entries() (keys, values []described) {
	if d.Kind == "array" || d.Kind == "set" {
		return d.Items, d.Items
	}
	for pair := range slices.Chunk(d.Items, 2) {
		keys, values = append(keys, pair[0]), append(values, pair[1])
	}
	return keys, values
}

func (in *Interpreter) constant(d described) Value {
	switch d.Kind {
	case "number":
		return double(must(strconv.ParseFloat(d.Text, 64)))
	case "bigint":
		n, _ := numeric.ParseInt(d.Text)
		return BigInt{smt.Big(n)}
	case "boolean":
		return boolean(d.Text == "true")
	case "string":
		return in.Text(d.Text)
	case "null":
		return Null{}
	case "undefined":
		return Undefined{}
	}
	var items symbolic.Seq
	var table symbolic.Table
	keys, values := d.entries()
	for i, key := range keys {
		items, table = items.Append(in.constant(key)), table.Put(in.constant(key), in.constant(values[i]))
	}
	if d.Kind == "array" {
		return in.array(items)
	}
	return in.newObject(objectKinds[d.Kind], table)
}

// pin tells the solver the value of an unknown.
func (in *Interpreter) pin(v Value, d described) {
	keys, values := d.entries()
	items, _ := in.Open(v).(symbolic.Seq)
	table, isTable := in.Open(v).(symbolic.Table)
	switch {
	case d.Kind == "string":
		chars := in.Text(d.Text)
		in.Assume(in.Len(items).Equals(in.Len(chars)).And(in.Equal(items, chars)))
		for i, char := range chars.Parts {
			in.Assume(in.Code(in.Item(items, smt.Int(i))).Equals(in.Code(char.Item)))
		}
		return
	case objectKinds[d.Kind] == "":
		in.Assume(in.strictlyEqual(in.Spell(v), in.constant(d)))
		return
	case isTable:
		items = in.Keys(table)
	}
	in.Assume(in.Len(items).Equals(smt.Int(len(keys))))
	for i, key := range keys {
		if in.pin(in.Item(items, smt.Int(i)), key); isTable {
			in.pin(in.ValueOf(table, in.constant(key)), values[i])
		}
	}
}

// isLike returns the claim that a value is the one that Node has described.
func (in *Interpreter) isLike(v Value, d described) smt.Term {
	v = in.Spell(v)
	o, isObject := v.(*Object)
	_, isOpaque := v.(Opaque)
	switch f, isDouble := v.(Double); {
	case isOpaque:
		panic(in.Stuck("%s", v))
	case isDouble:
		return smt.Bool(d.Kind == "number" && d.Text == numeric.FormatDouble(float64(f)))
	case !isObject && in.typeOf(v) == d.Kind && isPrimitive(d.Kind):
		return in.strictlyEqual(v, in.constant(d))
	case !isObject || o.kind != objectKinds[d.Kind]:
		return smt.False
	}
	keys, values := d.entries()
	var items symbolic.Seq
	if o.kind == arrayObject {
		items = in.items(o)
	} else {
		items = in.keys(o)
	}
	if !in.Branch(in.Len(items).Equals(smt.Int(len(keys)))) {
		return smt.False
	}
	isLike := smt.True
	for i, key := range keys {
		item := in.Item(items, smt.Int(i))
		if isLike = isLike.And(in.isLike(item, key)); o.kind != arrayObject {
			isLike = isLike.And(in.isLike(in.ValueOf(in.table(o), in.Spell(item)), values[i]))
		}
	}
	return isLike
}
