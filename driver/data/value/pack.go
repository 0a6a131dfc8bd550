package value

import (
	"encoding/binary"

	"xcheck/numeric"
)

// The bits that say which fields of a packed Value follow.
const (
	hasTag = 1 << iota
	hasSmallInt
	hasLargeInt
	hasText
	hasItems
)

// Pack appends values in a form that takes a few bytes each, for those that are kept long and
// seldom read. It never leaves the process.
func Pack(packed []byte, values []Value) []byte {
	packed = binary.AppendUvarint(packed, uint64(len(values)))
	for i := range values {
		v, fields := &values[i], len(packed)
		packed = append(packed, 0)
		if v.Tag != 0 {
			packed[fields] |= hasTag
			packed = binary.AppendVarint(packed, int64(v.Tag))
		}
		small, isSmall := v.Int.Int64()
		if !isSmall {
			packed[fields] |= hasLargeInt
			packed = packText(packed, v.Int.String())
		} else if small != 0 {
			packed[fields] |= hasSmallInt
			packed = binary.AppendVarint(packed, small)
		}
		if v.Text != "" {
			packed[fields] |= hasText
			packed = packText(packed, v.Text)
		}
		if len(v.Items) > 0 {
			packed[fields] |= hasItems
			packed = Pack(packed, v.Items)
		}
	}
	return packed
}

func packText(packed []byte, text string) []byte {
	return append(binary.AppendUvarint(packed, uint64(len(text))), text...)
}

// Unpack reads what one call of Pack wrote, and returns what follows it.
func Unpack(packed []byte) (values []Value, rest []byte) {
	unsigned := func() int {
		n, size := binary.Uvarint(packed)
		packed = packed[size:]
		return int(n)
	}
	signed := func() int64 {
		n, size := binary.Varint(packed)
		packed = packed[size:]
		return n
	}
	text := func() string {
		length := unsigned()
		read := string(packed[:length])
		packed = packed[length:]
		return read
	}
	values = make([]Value, unsigned())
	for i := range values {
		v, fields := &values[i], unsigned()
		if fields&hasTag != 0 {
			v.Tag = int(signed())
		}
		if fields&hasLargeInt != 0 {
			v.Int, _ = numeric.ParseInt(text())
		}
		if fields&hasSmallInt != 0 {
			v.Int = numeric.IntOf(signed())
		}
		if fields&hasText != 0 {
			v.Text = text()
		}
		if fields&hasItems != 0 {
			v.Items, packed = Unpack(packed)
		}
	}
	return values, packed
}
