package value

import (
	"encoding/binary"
	"math"
	"math/big"
	"slices"
	"strings"

	"xcheck/driver/data/jsvalue"
)

func (r reader) view(id ID, js jsvalue.Value) Value {
	if js.Kind != jsvalue.Array || js.Text == "" || js.Text == "Float16Array" {
		return foreign(js)
	}
	return r.collection(id, bytesOf(js))
}

// bytesOf returns a typed array as the bytes that it is a view of, in the order of the machines that Node runs on.
func bytesOf(view jsvalue.Value) jsvalue.Value {
	var content []byte
	for _, item := range view.Items {
		bits := uint64(int64(item.Number))
		switch view.Text {
		case "Float32Array":
			bits = uint64(math.Float32bits(float32(item.Number)))
		case "Float64Array":
			bits = math.Float64bits(item.Number)
		case "BigInt64Array", "BigUint64Array":
			bits = new(big.Int).And(item.Int.Big(), new(big.Int).SetUint64(math.MaxUint64)).Uint64()
		}
		width := slices.IndexFunc([]string{"16", "32", "64"}, func(digits string) bool { return strings.Contains(view.Text, digits) })
		content = append(content, binary.LittleEndian.AppendUint64(nil, bits)[:1<<(width+1)]...)
	}
	bytes := jsvalue.Value{Kind: jsvalue.Array, Text: "Uint8Array"}
	for _, b := range content {
		bytes.Items = append(bytes.Items, jsNumber(float64(b)))
	}
	return bytes
}
