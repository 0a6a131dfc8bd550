// Package runner runs batches of cases in the Node worker, and names the case when it hangs or dies.
//
// A batch is a header, then for each case its length in slots, its arguments, and a
// slot that says whether the model's result follows. Values are written by their types:
//
//	boolean, number, token  one slot
//	bigint                  one slot, or a decimal string
//	string                  a slot that is marked as one, and its units
//	array, Set, Map         a count and the parts
//	optional                a value.Spelling, or 3 and the value
//	datatype                the variant, unless there is only one, and the fields
//	function                any delays, a count, the default result, and each argument list with its result
//
// A call that only keeps the target's company has its length negated, then its callee and its overlap as
// subject.Step has them, and then its arguments.
//
// The worker compares with those slots itself, and answers only for the cases that differ.
package runner

import (
	"math"
	"slices"

	"xcheck/driver/data/job"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/driver/data/wtf8"
	"xcheck/js/node"
)

// Batch is a list of encoded cases.
type Batch struct {
	types     value.Table
	signature *manifest.Signature
	siblings  []job.Sibling
	frame     node.Frame
	starts    []position
	inexact   bool
}

type position struct{ slot, unit int }

// NewBatch returns an empty batch.
func NewBatch(types value.Table, signature *manifest.Signature, siblings ...job.Sibling) *Batch {
	b := &Batch{types: types, signature: signature, siblings: siblings}
	b.Reset()
	return b
}

// Reset empties the batch.
func (b *Batch) Reset() {
	b.frame.Reset()
	b.frame.Slots, b.starts = append(b.frame.Slots, make([]float64, headerSlots)...), b.starts[:0]
}

// Clone returns a batch of the same cases, in memory of its own.
func (b *Batch) Clone() *Batch {
	frame := node.Frame{Slots: slices.Clone(b.frame.Slots), Text: slices.Clone(b.frame.Text)}
	clone := *b
	clone.frame, clone.starts = frame, slices.Clone(b.starts)
	return &clone
}

// HoldsLastResult reports whether the case that was added last has its expected result with it.
func (b *Batch) HoldsLastResult() bool { return !b.inexact }

// Len returns the number of cases.
func (b *Batch) Len() int { return len(b.starts) }

// Size returns the number of slots and units.
func (b *Batch) Size() int { return len(b.frame.Slots) + len(b.frame.Text) }

func (b *Batch) end() position { return position{len(b.frame.Slots), len(b.frame.Text)} }

// Add appends a case, and returns how many slots and units its arguments take. They must have an exact
// JavaScript form. Without an expected result that has one, the worker always reports what it got.
func (b *Batch) Add(args []value.Value, expected *value.Value) (slots, units int) {
	start := b.end()
	b.starts = append(b.starts, start)
	b.frame.Add(0)
	for i := range args {
		id, arg := b.signature.Params[i].Type, &args[i]
		if b.types[id].Kind == value.Int && isSafe(arg) {
			b.frame.Add(safeSlot(arg))
		} else {
			b.write(id, arg)
		}
	}
	result := b.end()
	b.frame.Add(1)
	b.inexact = expected == nil || expected.Tag == value.Foreign
	if !b.inexact {
		b.write(b.signature.Result, expected)
	}
	if b.inexact {
		b.frame.Slots, b.frame.Text = append(b.frame.Slots[:result.slot], 0), b.frame.Text[:result.unit]
	}
	b.frame.Slots[start.slot] = float64(len(b.frame.Slots) - start.slot)
	return result.slot - start.slot - 1, result.unit - start.unit
}

// AddCompany appends a call that is not judged.
func (b *Batch) AddCompany(callee, overlap int, args []value.Value) {
	start := b.end()
	b.starts = append(b.starts, start)
	b.frame.Slots = append(b.frame.Slots, 0, float64(callee), float64(overlap))
	for i, param := range b.paramsOf(callee) {
		b.write(param.Type, &args[i])
	}
	b.frame.Slots[start.slot] = float64(start.slot - len(b.frame.Slots))
}

func (b *Batch) paramsOf(callee int) []manifest.Param {
	if callee == 0 {
		return b.signature.Params
	}
	return b.siblings[callee-1].Target.Params
}

// LastArguments returns the encoded arguments of the case that was added last, given what Add returned.
func (b *Batch) LastArguments(slots, units int) ([]float64, []uint16) {
	start := b.starts[len(b.starts)-1]
	return b.frame.Slots[start.slot+1:][:slots], b.frame.Text[start.unit:][:units]
}

func (b *Batch) write(id value.ID, v *value.Value) {
	t := &b.types[id]
	if t.Kind == value.Int && isSafe(v) {
		b.frame.Add(safeSlot(v))
		return
	}
	//exhaustive:enforce
	switch t.Kind {
	case value.Bool:
		b.frame.Add(float64(v.Tag))
	case value.Int, value.Token, value.Real:
		b.number(t, v)
	case value.Char, value.String:
		addText(&b.frame, v.Text)
	case value.Seq, value.Set:
		b.frame.Add(float64(len(v.Items)))
		b.writeElements(t.Elem, v.Items)
	case value.Map:
		b.frame.Add(float64(len(v.Items) / 2))
		for i := 0; i < len(v.Items); i += 2 {
			b.write(t.Key, &v.Items[i])
			b.write(t.Elem, &v.Items[i+1])
		}
	case value.Tuple:
		b.writeAll(t.Items, v.Items)
	case value.Optional:
		if len(v.Items) == 0 {
			b.frame.Add(float64(v.Tag))
		} else {
			b.frame.Add(present)
			b.write(t.Elem, &v.Items[0])
		}
	case value.Data:
		if len(t.Variants) > 1 {
			b.frame.Add(float64(v.Tag))
		}
		b.writeFields(t.Variants[v.Tag].Fields, v.Items)
	case value.Function:
		if t.Promises {
			addText(&b.frame, v.Delays())
		}
		b.frame.Add(float64(len(v.Items) / 2))
		b.write(t.Elem, &v.Items[0])
		for i := 1; i < len(v.Items); i += 2 {
			b.writeAll(t.Items, v.Items[i].Items)
			b.write(t.Elem, &v.Items[i+1])
		}
	case value.Void:
	}
}

// writeElements spares a call for the commonest elements: integers, and the variants of a union.
func (b *Batch) writeElements(id value.ID, items []value.Value) {
	t := &b.types[id]
	isInteger, isUnion := t.Kind == value.Int, t.Kind == value.Data && len(t.Variants) > 1
	for i := range items {
		item := &items[i]
		switch {
		case isInteger && isSafe(item):
			b.frame.Add(safeSlot(item))
		case isUnion:
			b.frame.Add(float64(item.Tag))
			if len(item.Items) > 0 {
				b.writeFields(t.Variants[item.Tag].Fields, item.Items)
			}
		default:
			b.write(id, item)
		}
	}
}

func (b *Batch) writeFields(fields []value.Field, items []value.Value) {
	for i := range fields {
		id, item := fields[i].Type, &items[i]
		if b.types[id].Kind == value.Int && isSafe(item) {
			b.frame.Add(safeSlot(item))
		} else {
			b.write(id, item)
		}
	}
}

// isSafe reports whether an Int is a safe integer. Most values are, so they get a path with no call.
func isSafe(v *value.Value) bool { return v.Tag != value.Double && v.Int.IsSafe() }

func safeSlot(v *value.Value) float64 {
	small, _ := v.Int.Int64()
	return float64(small)
}

func (b *Batch) writeAll(ids []value.ID, items []value.Value) {
	for i, id := range ids {
		b.write(id, &items[i])
	}
}

func (b *Batch) number(t *value.Type, v *value.Value) {
	var f float64
	exact := true
	switch {
	case v.Tag == value.Double:
		f = v.AsDouble()
	case t.Kind == value.Real:
		f, exact = v.AsReal().Double()
	case t.BigInt && !v.Int.IsSafe():
		addText(&b.frame, v.Int.String())
		return
	default:
		f, exact = v.Int.Double()
	}
	b.frame.Add(f)
	b.inexact = b.inexact || !exact
}

func addText(frame *node.Frame, text string) {
	before := len(frame.Text)
	frame.Text = wtf8.AppendUTF16(frame.Text, text)
	frame.Add(math.Float64frombits(stringMark<<32 | uint64(len(frame.Text)-before)))
}

// frameFor returns the frame that runs count cases from first.
func (b *Batch) frameFor(op float64, first, count int, mode Mode, timeout int64) *node.Frame {
	frame := &b.frame
	if count < b.Len() {
		from, to := b.starts[first], b.end()
		if first+count < b.Len() {
			to = b.starts[first+count]
		}
		slots := append(make([]float64, headerSlots), b.frame.Slots[from.slot:to.slot]...)
		frame = &node.Frame{Slots: slots, Text: b.frame.Text[from.unit:to.unit]}
	}
	header := [headerSlots]float64{headerOperation: op, headerCount: float64(count), headerMode: float64(mode), headerTimeout: float64(timeout)}
	copy(frame.Slots, header[:])
	return frame
}
