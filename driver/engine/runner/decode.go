package runner

import (
	"math"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/value"
	"xcheck/driver/data/wtf8"
	"xcheck/numeric"
)

// Case reads back what Add was given, so that a caller need not keep it. The expected result is nil
// where the batch holds none.
func (b *Batch) Case(index int) (args []value.Value, expected *value.Value) {
	d := decoder{Batch: b, position: b.starts[index]}
	callee, _ := b.Company(index)
	isCompany := d.next() < 0
	if isCompany {
		d.slot += 2
	}
	args = make([]value.Value, len(b.paramsOf(callee)))
	for i, param := range b.paramsOf(callee) {
		args[i] = d.value(param.Type)
	}
	if !isCompany && d.count() == 1 {
		expected = new(d.value(b.signature.Result))
	}
	return args, expected
}

// Company reads back the rest of what AddCompany was given. Both are 0 for any other call.
func (b *Batch) Company(index int) (callee, overlap int) {
	slots := b.frame.Slots[b.starts[index].slot:]
	if slots[0] > 0 {
		return 0, 0
	}
	return int(slots[1]), int(slots[2])
}

// decoder is the reverse of Batch.write.
type decoder struct {
	*Batch
	position
}

func (d *decoder) next() float64 {
	d.slot++
	return d.frame.Slots[d.slot-1]
}

func (d *decoder) count() int { return int(d.next()) }

func (d *decoder) isAtText() bool { return math.Float64bits(d.frame.Slots[d.slot])>>32 == stringMark }

func (d *decoder) text() string {
	first := d.unit
	d.unit += int(uint32(math.Float64bits(d.next())))
	return wtf8.FromUTF16(d.frame.Text[first:d.unit])
}

func (d *decoder) value(id value.ID) (v value.Value) {
	t, parts := &d.types[id], 0
	//exhaustive:enforce
	switch t.Kind {
	case value.Bool:
		v.Tag = d.count()
	case value.Int, value.Token, value.Real:
		if d.isAtText() {
			v.Int, _ = numeric.ParseInt(d.text())
			return v
		}
		return value.ReadNumber(t.Kind, jsvalue.Value{Kind: jsvalue.Number, Number: d.next()})
	case value.Char, value.String:
		v.Text = d.text()
	case value.Seq, value.Set:
		parts = d.count()
	case value.Map:
		parts = 2 * d.count()
	case value.Tuple:
		parts = len(t.Items)
	case value.Optional:
		v.Tag = d.count()
		if v.Tag == present {
			v.Tag, parts = 0, 1
		}
	case value.Data:
		if len(t.Variants) > 1 {
			v.Tag = d.count()
		}
		parts = len(t.Variants[v.Tag].Fields)
	case value.Function:
		if t.Promises {
			v.SetDelays(d.text())
		}
		parts = 1 + 2*d.count()
	case value.Void:
	}
	if parts > 0 {
		v.Items = make([]value.Value, parts)
	}
	for i := range v.Items {
		part := t.Part(v.Tag, i)
		if part != value.NoID {
			v.Items[i] = d.value(part)
			continue
		}
		for _, param := range t.Items { // of a function
			v.Items[i].Items = append(v.Items[i].Items, d.value(param))
		}
	}
	return v
}
