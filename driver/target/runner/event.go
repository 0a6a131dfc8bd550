package runner

import (
	"strings"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/wtf8"
	"xcheck/js/node"
	"xcheck/numeric"
)

// The first slot of every frame. The worker has the same tables.
const (
	opReady = iota
	opBatch
	opPatched
	opAsk
	opImportFailed
	opMissingExport
)

// Mode says how to run a batch.
type Mode int

// The modes, which combine.
const (
	Contract Mode = 1 << iota // evaluate the clauses in place of comparing
	Detail                    // report every case, with stack traces
	Shared                    // pass equal arrays and records as one object
	Vouched                   // the model accepts these inputs, so go on past a requires that cannot be evaluated
	listen                    // look for output after each call, not only after the last
)

// Flags say what a call did.
type Flags int

// The flags, which combine.
const (
	Returned Flags = 1 << iota
	Threw
	TimedOut
	Mutated // perhaps: After tells
	UsedRandom
	UsedClock
	OpenedToken // it looked inside an opaque value
	Rejected    // by requires, as JavaScript evaluates it
	idle        // it timed out waiting for a promise
	Died        // it ended the process; Error says how
	Killed      // with Died: by a signal that anyone may have sent
	OutOfMemory // with Died
)

// Event is a case that the worker could not pass in silence.
type Event struct {
	Index int
	Flags
	Result  jsvalue.Value
	After   []jsvalue.Value // the parameters after the call, when Mutated
	Error   string
	Stack   string
	Console []string
	Missing string // a package that the code used and that is not installed
	Doubts  []Doubt

	size int // in slots and units
}

// Has reports whether any of the flags is set.
func (f Flags) Has(flags Flags) bool { return f&flags != 0 }

// Doubt is a clause that was not found true.
type Doubt struct {
	Clause int // from 1; negative for requires
	False  bool
}

// maxDepth is just past the depth at which the worker stops describing.
const maxDepth = 1100

func readEvent(r *node.Reader) Event {
	before := r.Left()
	e := Event{Index: int(r.Number()), Flags: Flags(r.Number())}
	if e.Has(Returned) {
		e.Result = readValue(r, 0)
	}
	if e.Has(Mutated) {
		e.After = readValue(r, 0).Items
	}
	e.Error, e.Stack = readText(r), readText(r)
	e.Console, e.Missing = readLines(r), readText(r)
	for range r.Count() {
		e.Doubts = append(e.Doubts, Doubt{Clause: int(r.Number()), False: r.Number() == 0})
	}
	e.size = before - r.Left()
	return e
}

func readLines(r *node.Reader) []string {
	if output := readText(r); output != "" {
		return strings.Split(strings.TrimSuffix(output, "\n"), "\n")
	}
	return nil
}

func readText(r *node.Reader) string { return wtf8.FromUTF16(r.Units()) }

func readValue(r *node.Reader, depth int) jsvalue.Value {
	v := jsvalue.Value{Kind: jsvalue.Kind(r.Number())}
	if depth > maxDepth {
		r.Fail()
	}
	switch v.Kind {
	case jsvalue.Undefined, jsvalue.Null:
		return v
	case jsvalue.Bool:
		v.Bool = r.Number() == 1
		return v
	case jsvalue.Number:
		v.Number = r.Number()
		return v
	case jsvalue.Token:
		v.Int = numeric.IntOf(int64(r.Number()))
		return v
	case jsvalue.BigInt:
		var ok bool
		if v.Int, ok = numeric.ParseInt(readText(r)); !ok {
			r.Fail()
		}
		return v
	case jsvalue.String, jsvalue.Other:
		v.Text = readText(r)
		return v
	case jsvalue.Sparse:
		length := r.Number()
		sparse, err := jsvalue.OfSparse(length, readItems(r, v.Kind, depth))
		if err != nil {
			r.Fail()
		}
		return sparse
	case jsvalue.Object:
		v.Text = readText(r)
	case jsvalue.Array, jsvalue.Set, jsvalue.Map, jsvalue.Function:
	default:
		r.Fail()
	}
	v.Items = readItems(r, v.Kind, depth)
	return v
}

func readItems(r *node.Reader, kind jsvalue.Kind, depth int) (items []jsvalue.Value) {
	for count := r.Count(); count > 0 && r.Err() == nil; count-- {
		items = append(items, readValue(r, depth+1))
	}
	if !wellFormed(kind, items) {
		r.Fail()
	}
	return items
}

// wellFormed reports whether a collection has the items that package jsvalue relies on.
func wellFormed(kind jsvalue.Kind, items []jsvalue.Value) bool {
	key := jsvalue.String
	switch kind {
	case jsvalue.Map:
		return len(items)%2 == 0
	case jsvalue.Function:
		return len(items)%2 == 1
	case jsvalue.Sparse:
		key = jsvalue.Number
	case jsvalue.Object:
	default:
		return true
	}
	for len(items) >= 2 && items[0].Kind == key {
		items = items[2:]
	}
	return len(items) == 0
}
