// Package node starts the Node worker and exchanges frames with it.
//
// A frame is two little-endian uint32 counts, then that many float64 slots, then that many UTF-16
// code units. Slots and units are two streams, each read in order: a string is a slot with its
// length, and its units in the text. So the worker decodes all the text of a batch in one call, and
// keeps lone surrogates.
package node

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"unsafe"
)

// maxFrameBytes is far above any batch; a larger count means a broken stream.
const maxFrameBytes = 1 << 30

const headerBytes = 8

// ErrBrokenFrame reports a frame that ends too early or holds an impossible count.
var ErrBrokenFrame = errors.New("the worker sent a broken frame")

// Frame is one message.
type Frame struct {
	Slots []float64
	Text  []uint16
}

// Reset empties the frame and keeps its memory.
func (f *Frame) Reset() { f.Slots, f.Text = f.Slots[:0], f.Text[:0] }

// Add appends a slot.
func (f *Frame) Add(slot float64) { f.Slots = append(f.Slots, slot) }

// Append appends the frame's bytes to buffer.
func (f *Frame) Append(buffer []byte) []byte {
	buffer = slices.Grow(buffer, headerBytes+8*len(f.Slots)+2*len(f.Text))
	buffer = binary.LittleEndian.AppendUint32(buffer, uint32(len(f.Slots)))
	buffer = binary.LittleEndian.AppendUint32(buffer, uint32(len(f.Text)))
	return append(append(buffer, bytesOf(f.Slots)...), bytesOf(f.Text)...)
}

// bytesOf returns the memory of some numbers. Every machine that xcheck is built for is little-endian.
func bytesOf[T float64 | uint16](numbers []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(numbers))), len(numbers)*int(unsafe.Sizeof(T(0))))
}

// ReadFrame reads one frame.
func ReadFrame(from io.Reader) (Frame, error) {
	var counts [2]uint32
	if err := binary.Read(from, binary.LittleEndian, counts[:]); err != nil {
		return Frame{}, err
	}
	size := 8*int64(counts[0]) + 2*int64(counts[1])
	if size > maxFrameBytes {
		return Frame{}, fmt.Errorf("%w of %d bytes", ErrBrokenFrame, size)
	}
	frame := Frame{Slots: make([]float64, counts[0]), Text: make([]uint16, counts[1])}
	for _, part := range [][]byte{bytesOf(frame.Slots), bytesOf(frame.Text)} {
		if _, err := io.ReadFull(from, part); err != nil {
			return Frame{}, err
		}
	}
	return frame, nil
}

// Reader takes a frame apart. After the first fault it gives zeros, and Err reports it.
type Reader struct {
	rest Frame
	err  error
}

// Reader returns a reader at the start of the frame.
func (f Frame) Reader() *Reader { return &Reader{rest: f} }

// Err returns the first fault.
func (r *Reader) Err() error { return r.err }

// Fail records that the frame makes no sense.
func (r *Reader) Fail() { r.rest, r.err = Frame{}, ErrBrokenFrame }

// More reports whether slots are left.
func (r *Reader) More() bool { return len(r.rest.Slots) > 0 }

// Left returns how many slots and units are left.
func (r *Reader) Left() int { return len(r.rest.Slots) + len(r.rest.Text) }

// Number reads a slot.
func (r *Reader) Number() float64 {
	if !r.More() {
		r.Fail()
		return 0
	}
	slot := r.rest.Slots[0]
	r.rest.Slots = r.rest.Slots[1:]
	return slot
}

// Count reads how many items follow, each of at least one slot.
func (r *Reader) Count() int { return r.upTo(len(r.rest.Slots) - 1) }

// Units reads a string.
func (r *Reader) Units() []uint16 {
	length := r.upTo(len(r.rest.Text))
	units := r.rest.Text[:length]
	r.rest.Text = r.rest.Text[length:]
	return units
}

func (r *Reader) upTo(limit int) int {
	count := r.Number()
	if count >= 0 && count <= float64(limit) {
		return int(count)
	}
	r.Fail()
	return 0
}
