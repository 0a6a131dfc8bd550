package stored

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// lineWidth is the most that a list or object may take to be kept on one line.
const lineWidth = 140

// spacedKeys hold what different branches may change. Git merges two changes only if an unchanged
// line lies between them, so blank lines separate the members of these.
var spacedKeys = strings.Fields(`"targets" "declarations" "helpers" "functions" "callees" "methods" "types" "inputs" "files" "parts" "paragraphs"`)

// compact writes JSON of types that cannot fail to encode.
func compact(document any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(document)
	return strings.TrimSpace(text.String())
}

// compactText takes the layout out of JSON, and returns "" for anything else.
func compactText(text []byte) string {
	var out bytes.Buffer
	_ = json.Compact(&out, text)
	return out.String()
}

// layOut indents valid, compact JSON for review, with short values on one line each.
func layOut(compact string) []byte {
	var out bytes.Buffer
	layOutValue(&out, []byte(compact), "\n", false)
	return append(out.Bytes(), '\n')
}

func layOutValue(out *bytes.Buffer, compact []byte, newline string, spaced bool) {
	opener, closer := compact[0], compact[len(compact)-1]
	holdsSpaced := slices.ContainsFunc(spacedKeys, func(key string) bool { return bytes.Contains(compact, []byte(key+":")) })
	// An anchor's digits are not counted, so that the source's layout cannot change this one.
	isShort := len(withoutDistances(string(compact))) <= lineWidth && !holdsSpaced && (!spaced || len(compact) == len("[]"))
	if isShort || opener != '{' && opener != '[' {
		out.Write(compact)
		return
	}
	decoder := json.NewDecoder(bytes.NewReader(compact))
	_, _ = decoder.Token()
	for separator := opener; decoder.More(); separator = ',' {
		out.WriteByte(separator)
		if (spaced || holdsSpaced) && separator == ',' {
			out.WriteByte('\n')
		}
		out.WriteString(newline + "  ")
		key := ""
		if opener == '{' {
			from := decoder.InputOffset()
			_, _ = decoder.Token()
			key = strings.TrimPrefix(string(compact[from:decoder.InputOffset()]), ",")
			out.WriteString(key + ": ")
		}
		var member json.RawMessage
		_ = decoder.Decode(&member)
		layOutValue(out, member, newline+"  ", slices.Contains(spacedKeys, key))
	}
	out.WriteString(newline + string(closer))
}
