package generate

import (
	"bytes"
	"encoding/json"
)

// lineWidth is the most that a list or object may take to be kept on one line.
const lineWidth = 140

// JSON writes a file of the harness for review: indented, with short values on one line each.
func JSON(document any) ([]byte, error) {
	var compact bytes.Buffer
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(document); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err := layOut(&out, bytes.TrimSpace(compact.Bytes()), "\n")
	return append(out.Bytes(), '\n'), err
}

func layOut(out *bytes.Buffer, compact []byte, newline string) error {
	opener, closer := compact[0], compact[len(compact)-1]
	if len(compact) <= lineWidth || opener != '{' && opener != '[' {
		out.Write(compact)
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(compact))
	if _, err := decoder.Token(); err != nil {
		return err
	}
	for separator := opener; decoder.More(); separator = ',' {
		out.WriteString(string(separator) + newline + "  ")
		if opener == '{' {
			from := decoder.InputOffset()
			if _, err := decoder.Token(); err != nil {
				return err
			}
			out.Write(bytes.TrimPrefix(compact[from:decoder.InputOffset()], []byte(",")))
			out.WriteString(": ")
		}
		var member json.RawMessage
		if err := decoder.Decode(&member); err != nil {
			return err
		}
		if err := layOut(out, member, newline+"  "); err != nil {
			return err
		}
	}
	out.WriteString(newline + string(closer))
	return nil
}
