package runner

import (
	"slices"
	"testing"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/js/node"
)

func TestImpossibleRepliesAreBroken(t *testing.T) {
	returned := func(value ...float64) []float64 {
		return slices.Concat([]float64{0, float64(Returned)}, value, []float64{0, 0, 0, 0, 0})
	}
	sparse := func(length, index float64) []float64 { return returned(7, length, 2, 3, index, 1) }
	unmet := func(clause float64) []float64 { return []float64{0, 0, 0, 0, 0, 0, 1, clause, 0} }
	clauses := &manifest.Contract{Requires: make([]manifest.Clause, 1), Ensures: make([]manifest.Clause, 2)}
	for name, test := range map[string]struct {
		event  []float64
		broken bool
	}{
		"last index":            {sparse(3, 2), false},
		"negative length":       {returned(7, -21, 0), true},
		"length past the limit": {returned(7, 1<<32, 0), true},
		"index past the length": {sparse(3, 3), true},
		"negative index":        {sparse(3, -1), true},
		"fractional index":      {sparse(3, 0.5), true},
		"empty bigint":          {returned(4, 0), true},
		"last ensures":          {unmet(2), false},
		"last requires":         {unmet(-1), false},
		"no such ensures":       {unmet(3), true},
		"no such requires":      {unmet(-2), true},
		"clause zero":           {unmet(0), true},
	} {
		reader := node.Frame{Slots: append([]float64{1, 0, 0}, test.event...)}.Reader()
		if readReply(reader, 0, 1, clauses); (reader.Err() != nil) != test.broken {
			t.Errorf("%s: the error is %v", name, reader.Err())
		}
	}
}

// FuzzReadEvent takes each byte for a slot, since whole small numbers are what reach deep.
func FuzzReadEvent(f *testing.F) {
	d := newDrawer(0, 20)
	for _, slots := range [][]byte{
		{0, byte(Threw), 2, 0, 1, 0, 1, 1, 0},
		{0, byte(Returned | Mutated), 10, 0, 2, 5, 1, 3, 7, 6, 1, 9, 2, 1, 11, 1, 0, 0, 0, 0, 0},
		{0, byte(Returned), 7, 9, 2, 3, 4, 4, 2, 0, 0, 0, 0, 0},
		{0, byte(Returned), 12, 3, 0, 6, 1, 2, 1, 13, 1, 0, 0, 0, 0, 0},
		{0, byte(Returned), 6, 255},
		{0, byte(Returned), 7, 235, 0, 0, 0, 0, 0, 0},
	} {
		f.Add(slots, "12\nab")
	}
	f.Fuzz(func(t *testing.T, slots []byte, text string) {
		var frame node.Frame
		for _, slot := range slots {
			frame.Add(float64(int8(slot)))
		}
		for _, unit := range []byte(text) {
			frame.Text = append(frame.Text, uint16(unit)*(uint16(unit/128)*256+1))
		}
		reader := frame.Reader()
		event := readEvent(reader)
		if reader.Err() != nil {
			return
		}
		if event.size+reader.Left() != len(frame.Slots)+len(frame.Text) {
			t.Errorf("an event of size %d leaves %d", event.size, reader.Left())
		}
		// All that is read must be fit to show, and to compare under any type.
		if jsvalue.Display(event.Result) == "" && event.Result.Kind != jsvalue.Other || !jsvalue.Equal(event.Result, event.Result) {
			t.Errorf("%+v cannot be shown", event.Result)
		}
		for id := range d.last() {
			d.types.FromRuntime(id, event.Result)
		}
	})
}
