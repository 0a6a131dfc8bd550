package node

import (
	"bytes"
	"errors"
	"math"
	"testing"
)

func FuzzReadFrame(f *testing.F) {
	whole := (&Frame{Slots: []float64{2, math.NaN(), math.Copysign(0, -1)}, Text: []uint16{'a', 0xD800}}).Append(nil)
	for _, seed := range [][]byte{nil, whole, whole[:5], whole[:len(whole)-1], make([]byte, headerBytes), bytes.Repeat([]byte{0xFF}, 9)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		from := bytes.NewReader(stream)
		frame, err := ReadFrame(from)
		if err != nil {
			return
		}
		if read := stream[:len(stream)-from.Len()]; !bytes.Equal(frame.Append(nil), read) {
			t.Errorf("%x was read as %v", read, frame)
		}
		for reader := frame.Reader(); reader.More(); {
			if left := reader.Left(); len(reader.Units()) >= left {
				t.Error("a string is longer than its frame")
			}
		}
	})
}

func TestReaderRefusesImpossibleCounts(t *testing.T) {
	for _, count := range []float64{-1, 2, math.NaN(), math.Inf(1)} {
		reader := Frame{Slots: []float64{count, 0}}.Reader()
		if reader.Count() != 0 || reader.More() || !errors.Is(reader.Err(), ErrBrokenFrame) {
			t.Errorf("the count %v was accepted", count)
		}
	}
}
