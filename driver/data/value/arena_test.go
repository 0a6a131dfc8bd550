package value

import (
	"bytes"
	"testing"

	"xcheck/numeric"
)

func TestAnArenaGivesZeroValuesAndLeavesTakenOnesAlone(t *testing.T) {
	random := numeric.NewRandom(1, 0)
	var arena Arena
	for range 50 {
		var taken [][]Value
		for tag := range random.Below(100) {
			values := arena.Take(random.Below(200))
			for i, v := range values {
				if v.Tag != 0 || v.Text != "" {
					t.Fatalf("took %+v", v)
				}
				values[i] = Value{Tag: tag, Text: "used"}
			}
			taken = append(taken, values)
		}
		for tag, values := range taken {
			for _, v := range values {
				if v.Tag != tag || v.Text != "used" {
					t.Fatalf("the values tagged %d now hold %+v", tag, v)
				}
			}
		}
		arena.Reset()
	}
}

func TestTextsOutliveTheArenasReset(t *testing.T) {
	var arena Arena
	var texts []string
	for length := range 3 * textSlab {
		texts = append(texts, arena.Text(bytes.Repeat([]byte{byte(length)}, length)))
		arena.Reset()
	}
	for length, text := range texts {
		if text != string(bytes.Repeat([]byte{byte(length)}, length)) {
			t.Fatalf("the text of %d bytes became %.20q", length, text)
		}
	}
}
