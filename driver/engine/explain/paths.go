package explain

import (
	"fmt"
	"strings"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/value"
)

// rooting is how a path names a parameter.
type rooting bool

const (
	named      rooting = false
	positional rooting = true
)

// pathOf returns the path of one value inside the arguments.
func (w writer) pathOf(args []value.Value, wanted *value.Value, by rooting) (found string) {
	for i, param := range w.target.Params {
		root := param.Name
		if by == positional {
			root = fmt.Sprint("arg", i)
		}
		w.types.Walk(param.Type, &args[i], root, func(_ value.ID, v *value.Value, path string) {
			if v == wanted {
				found = path
			}
		})
	}
	return found
}

// resultParts names what the call returns, and all that it may change.
func (w writer) resultParts() []string {
	names := []string{"result"}
	if w.target.Method != "" {
		names = append(names, "this")
	}
	for _, position := range w.target.Modified {
		names = append(names, w.target.Params[position].Name)
	}
	return names
}

// outcomeText shows each part of a result that holds modified arguments. It is empty for any other.
func (w writer) outcomeText(result value.Value) string {
	if len(w.target.Modified) == 0 || len(result.Items) == 0 {
		return ""
	}
	var parts []string
	for i, name := range w.resultParts() {
		id := w.types[w.target.Result].Items[i]
		if w.types[id].Kind != value.Void {
			parts = append(parts, name+" = "+w.contentsText(id, result.Items[i]))
		}
	}
	return strings.Join(parts, ", ")
}

// contentsText shows a value, and an object without the long way in which it is made.
func (w writer) contentsText(id value.ID, v value.Value) string {
	if w.types[id].Form != value.Class || v.Tag == value.Foreign {
		return w.types.Display(id, v)
	}
	object := w.types.Runtime(id, v)
	object.Text = ""
	return jsvalue.Display(object)
}

// resultPath rewrites a path in such a result as its author would.
func (w writer) resultPath(path string) string {
	names := w.resultParts()
	for i, name := range names {
		rest, ok := strings.CutPrefix(path, fmt.Sprintf("result[%d]", i))
		if ok && len(names) > 1 {
			return name + rest
		}
	}
	return path
}
