package stored

// A stored document is a Go value whose JSON is changed in two ways, so that edits to it merge: types
// have names in place of positions (types.go), and lines have anchors in place of numbers (anchors.go).
// The Go type says which members those are.

import (
	"bytes"
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// node is a JSON value whose members keep their order, and whose scalars keep their spelling.
type node struct {
	text  string   // of a scalar, or the bracket that opens any other value
	keys  []string // of an object
	items []*node
}

// compact writes JSON of types that cannot fail to encode.
func compact(v any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v)
	return strings.TrimSpace(text.String())
}

func treeOf(v any) *node {
	tree, _ := parse([]byte(compact(v))) // it has just been encoded
	return tree
}

func parse(text []byte) (*node, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var next func() (*node, error)
	next = func() (*node, error) {
		from := decoder.InputOffset()
		_, err := decoder.Token()
		n := &node{text: string(bytes.TrimLeft(text[from:decoder.InputOffset()], ",: \t\r\n"))}
		if err != nil || !n.isContainer() {
			return n, err
		}
		for decoder.More() {
			if n.text == "{" {
				key, err := decoder.Token()
				if err != nil {
					return nil, err
				}
				n.keys = append(n.keys, key.(string))
			}
			item, err := next()
			if err != nil {
				return nil, err
			}
			n.items = append(n.items, item)
		}
		_, err = decoder.Token()
		return n, err
	}
	return next()
}

func (n *node) isContainer() bool { return n.text == "{" || n.text == "[" }

// member returns nil for a key that n lacks.
func (n *node) member(key string) *node {
	if at := slices.Index(n.keys, key); at >= 0 {
		return n.items[at]
	}
	return nil
}

// asString returns "" for anything but a string, nil included.
func (n *node) asString() (text string) {
	if n != nil {
		_ = json.Unmarshal([]byte(n.text), &text)
	}
	return text
}

func (n *node) decode(into any) error { return json.Unmarshal([]byte(n.String()), into) }

// String returns compact JSON.
func (n *node) String() string {
	var out strings.Builder
	n.write(&out)
	return out.String()
}

func (n *node) write(out *strings.Builder) {
	out.WriteString(n.text)
	for i, item := range n.items {
		if i > 0 {
			out.WriteByte(',')
		}
		if n.text == "{" {
			out.WriteString(compact(n.keys[i]) + ":")
		}
		item.write(out)
	}
	out.WriteString(closers[n.text])
}

var closers = map[string]string{"{": "}", "[": "]"}

// untyped stands for the Go type of a document that another package declares, such as what lsc said.
var untyped = reflect.TypeFor[any]()

// walk visits n and each value inside it, with the Go type that it encodes and the key that it lies
// under. It does not look inside a type that encodes itself, since that holds the user's data.
func (n *node) walk(t reflect.Type, key string, visit func(n *node, t reflect.Type, key string)) {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	pointer := reflect.PointerTo(t)
	if pointer.Implements(reflect.TypeFor[json.Marshaler]()) || pointer.Implements(reflect.TypeFor[encoding.TextMarshaler]()) {
		return
	}
	visit(n, t, key)
	for i, item := range n.items {
		switch t.Kind() {
		case reflect.Struct, reflect.Interface:
			if n.keys != nil {
				key = n.keys[i]
			}
			if field := fieldType(t, key); field != nil {
				item.walk(field, key, visit)
			}
		case reflect.Slice, reflect.Array, reflect.Map:
			item.walk(t.Elem(), key, visit)
		}
	}
}

var fieldTypes sync.Map // of each struct, by key

// fieldType returns the Go type of a member, or nil if the type has none of that key.
func fieldType(t reflect.Type, key string) reflect.Type {
	if t.Kind() == reflect.Interface {
		return untyped
	}
	known, isKnown := fieldTypes.Load(t)
	if !isKnown {
		fields := map[string]reflect.Type{}
		for _, field := range reflect.VisibleFields(t) {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
				fields[name] = field.Type
			}
		}
		known, _ = fieldTypes.LoadOrStore(t, fields)
	}
	return known.(map[string]reflect.Type)[key]
}
