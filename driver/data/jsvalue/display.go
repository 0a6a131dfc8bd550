package jsvalue

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"xcheck/numeric"
)

const (
	// Between these bounds, an integral double is shown with its true digits. JavaScript's short
	// form pads with zeros there, and so names an integer that the double is not.
	trueDigitsFrom  = 1 << 53
	trueDigitsBelow = 1e25
	// maxHolesShown is the most holes that are written as commas.
	maxHolesShown = 16
	// TokenKey is the one property of the object that stands for a Token.
	TokenKey = "token"
)

var identifier = regexp.MustCompile(`^[A-Za-z_$][A-Za-z0-9_$]*$`)

// Display returns the value as a JavaScript expression on one line. Only Other, which no input
// holds, cannot be pasted: it is its description in angle brackets.
func Display(v Value) string {
	switch v.Kind {
	case Null:
		return "null"
	case Bool:
		return strconv.FormatBool(v.Bool)
	case Number:
		return displayNumber(v.Number)
	case BigInt:
		return v.Int.String() + "n"
	case Rational:
		return strings.TrimSuffix(v.Real.Num().String()+" / "+v.Real.Den().String(), " / 1")
	case String:
		return Quote(v.Text)
	case Array:
		return ofClass(v.Text, "["+DisplayList(v.Items)+"]")
	case Sparse:
		return displaySparse(v)
	case Set:
		return construct("Set", DisplayList(v.Items))
	case Map:
		return construct("Map", joinEach(pairs(v.Items), ", ", func(entry []Value) string { return "[" + DisplayList(entry) + "]" }))
	case Object:
		milliseconds, isDate := v.Time()
		if isDate {
			return displayDate(milliseconds)
		}
		if identifier.MatchString(v.Text) && v.Bool {
			return fmt.Sprintf("Object.assign(new %s(), %s)", v.Text, displayProperties(v.Items))
		}
		if identifier.MatchString(v.Text) {
			return fmt.Sprintf("Object.assign(Object.create(%s.prototype), %s)", v.Text, displayProperties(v.Items))
		}
		return displayProperties(v.Items)
	case Token:
		return fmt.Sprintf("{ %s: %s }", TokenKey, v.Int)
	case Function:
		return displayFunction(v)
	case Other:
		if v.Bool {
			return v.Text
		}
		return "<" + Printable(v.Text) + ">"
	}
	return "undefined"
}

// displayDate writes a time as toISOString does, where its year has four digits.
func displayDate(milliseconds Value) string {
	whole := int64(milliseconds.Number)
	date := time.UnixMilli(whole).UTC()
	if milliseconds.Kind != Number || float64(whole) != milliseconds.Number || date.Year() < 0 || date.Year() > 9999 {
		return "new Date(" + Display(milliseconds) + ")"
	}
	return `new Date("` + date.Format("2006-01-02T15:04:05.000Z") + `")`
}

// DisplayList returns the values as the arguments of a call, without the parentheses.
func DisplayList(values []Value) string { return joinEach(values, ", ", Display) }

func joinEach[T any](items []T, separator string, show func(T) string) string {
	shown := make([]string, len(items))
	for i, item := range items {
		shown[i] = show(item)
	}
	return strings.Join(shown, separator)
}

func displayNumber(number float64) string {
	name := specialFloatName(number)
	if name != "" {
		return strings.TrimPrefix(name, "+")
	}
	size := math.Abs(number)
	if size >= trueDigitsFrom && size < trueDigitsBelow {
		return strconv.FormatFloat(number, 'f', 0, 64)
	}
	return numeric.FormatDouble(number)
}

// ofClass turns an array literal into a typed array, if a class is named.
func ofClass(class, literal string) string {
	if !identifier.MatchString(class) {
		return literal
	}
	return class + ".from(" + literal + ")"
}

func construct(class, items string) string {
	if items == "" {
		return "new " + class + "()"
	}
	return "new " + class + "([" + items + "])"
}

func displayProperties(items []Value) string {
	if len(items) == 0 {
		return "{}"
	}
	return "{ " + joinEach(pairs(items), ", ", func(entry []Value) string {
		return displayKey(entry[0]) + ": " + Display(entry[1])
	}) + " }"
}

func displayKey(key Value) string {
	switch {
	case key.Text == "__proto__": // any other spelling would set the prototype
		return `["__proto__"]`
	case identifier.MatchString(key.Text):
		return key.Text
	}
	return Display(key)
}

func displaySparse(v Value) string {
	if v.Length-len(v.Items)/2 > maxHolesShown {
		return fmt.Sprintf("Object.assign(new Array(%d), %s)", v.Length, displayProperties(v.Items))
	}
	cells := make([]string, v.Length)
	for _, entry := range pairs(v.Items) {
		cells[int(entry[0].Number)] = Display(entry[1])
	}
	if v.Length > 0 && cells[v.Length-1] == "" {
		return "[" + strings.Join(cells, ", ") + ",]" // JavaScript drops one trailing comma
	}
	return "[" + strings.Join(cells, ", ") + "]"
}
