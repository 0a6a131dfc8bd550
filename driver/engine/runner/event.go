package runner

import (
	"strings"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/wtf8"
	"xcheck/js/node"
	"xcheck/numeric"
)

// Event is a case that the worker could not pass in silence.
type Event struct {
	Index int
	Flags
	Result  jsvalue.Value
	After   []jsvalue.Value // the parameters after the call, when Mutated
	Later   jsvalue.Value   // the results of a sequence as they were at its end, with ChangedOwn
	Error   string
	Stack   string
	Console []string
	Missing string // what the code used and cannot have, such as a package that is not installed
	Unmet   []UnmetClause

	size int // in slots and units
}

// Exited reports whether the call ended by calling process.exit, which the worker survives.
func (e *Event) Exited() bool { return strings.HasPrefix(e.Error, "process.exit(") }

// SameAnswer reports whether two calls gave the same result or error, and both printed or neither did.
func (e *Event) SameAnswer(other *Event) bool {
	samePrinting := (len(e.Console) == 0) == (len(other.Console) == 0)
	return e.Error == other.Error && samePrinting && jsvalue.Equal(e.Result, other.Result)
}

// UnmetClause is a clause that was not found true.
type UnmetClause struct {
	Clause int // from 1; negative for requires
	False  bool
	// FilledStack says why it had no value, where that is the reason.
	FilledStack bool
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
	if e.Has(ChangedOwn) {
		e.Later = readValue(r, 0)
	}
	e.Error, e.Stack = readText(r), readText(r)
	e.Console, e.Missing = readLines(r), readText(r)
	for range r.Count() {
		clause, verdict := int(r.Number()), r.Number()
		e.Unmet = append(e.Unmet, UnmetClause{Clause: clause, False: verdict == 0, FilledStack: verdict == -2})
	}
	e.size = before - r.Left()
	return e
}

func readLines(r *node.Reader) []string {
	output := readText(r)
	if output != "" {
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
		v.Int, ok = numeric.ParseInt(readText(r))
		if !ok {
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
	case jsvalue.Object, jsvalue.Array, jsvalue.Function:
		v.Text = readText(r)
	case jsvalue.Set, jsvalue.Map:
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
