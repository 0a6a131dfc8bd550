package runner

import (
	"testing"

	"xcheck/driver/jsvalue"
	"xcheck/js/node"
)

// FuzzReadEvent takes each byte for a slot, since whole small numbers are what reach deep.
func FuzzReadEvent(f *testing.F) {
	d := newDrawer(0, 20)
	for _, slots := range [][]byte{
		{0, byte(Threw), 2, 0, 1, 0, 1, 1, 0},
		{0, byte(Returned | Mutated), 10, 0, 2, 5, 1, 3, 7, 6, 1, 9, 2, 1, 11, 1, 0, 0, 0, 0, 0},
		{0, byte(Returned), 7, 9, 2, 3, 4, 4, 2, 0, 0, 0, 0, 0},
		{0, byte(Returned), 12, 3, 0, 6, 1, 2, 1, 13, 1, 0, 0, 0, 0, 0},
		{0, byte(Returned), 6, 255},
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
