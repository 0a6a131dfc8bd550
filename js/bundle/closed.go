package bundle

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// computingGlobals lead to no file, variable of the environment, clock or network.
var computingGlobals = strings.Fields(`undefined NaN Infinity arguments Object Array String Number Boolean BigInt Symbol Map Set WeakMap
	WeakSet Promise Proxy Reflect RegExp Math JSON Error TypeError RangeError SyntaxError ReferenceError URIError AggregateError
	ArrayBuffer DataView Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array Float32Array
	Float64Array BigInt64Array BigUint64Array Buffer TextEncoder TextDecoder URL URLSearchParams atob btoa parseInt parseFloat
	isNaN isFinite encodeURI decodeURI encodeURIComponent decodeURIComponent escape unescape structuredClone queueMicrotask console`)

// wayOut matches what no global name shows: an import, the locale, and the constructor that compiles text.
var wayOut = regexp.MustCompile(`\bimport\s*[(.]|\.(toLocale\w+|localeCompare)\b|\.constructor\s*\(\s*["'` + "`]")

// IsClosed reports whether bundled code behaves the same wherever and whenever it runs: it imports
// nothing, and names only globals that compute.
func IsClosed(code []byte) bool {
	if _, afterBanner, hasBanner := bytes.Cut(code, []byte(endOfBanner)); hasBanner {
		code = afterBanner
	}
	tree, err := js.Parse(parse.NewInputBytes(code), js.Options{})
	if err != nil || wayOut.Match(code) {
		return false
	}
	for _, statement := range tree.List {
		export, isExport := statement.(*js.ExportStmt)
		if _, isImport := statement.(*js.ImportStmt); isImport || isExport && export.Module != nil {
			return false
		}
	}
	return !slices.ContainsFunc(tree.Undeclared, func(global *js.Var) bool {
		name := string(global.Name())
		return global.Uses > 0 && !slices.Contains(computingGlobals, name) && !strings.HasPrefix(name, "__xcheck")
	})
}
