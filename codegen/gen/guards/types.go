package guards

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"xcheck/codegen/gen/names"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/value"
)

// checks writes one function for each type, which returns what is wrong with a value or undefined.
type checks struct {
	types value.Table
	pool  names.Pool
	named map[value.ID]string
	code  []string
}

// of returns the name of a type's function.
func (c *checks) of(id value.ID) string {
	if name, written := c.named[id]; written {
		return name
	}
	t := c.types[id]
	name := "$" + c.pool.Take("check", cmp.Or(t.Model, t.Name, t.Kind.String()))
	c.named[id] = name
	body, params := strings.Join(c.body(t), "\n  "), "value: any, depth: number"
	if !strings.Contains(body, "depth") {
		params = "value: any, _depth: number"
	}
	if !strings.Contains(body, "value") {
		params = "_" + params
	}
	c.code = append(c.code, fmt.Sprintf("function %s(%s): $guard.Problem | undefined {\n  %s\n}\n", name, params, body))
	return name
}

// part checks a part of the value at hand, which a key leads to.
func (c *checks) part(id value.ID, key, expression string) string {
	return fmt.Sprintf("$guard.at(%s, %s(%s, depth + 1))", key, c.of(id), expression)
}

// element checks one element of an array. A hole reads as undefined, but the methods of arrays skip it.
func (c *checks) element(id value.ID, index string) string {
	check := c.part(id, index, "value["+index+"]")
	if c.types[id].Kind != value.Optional {
		return check
	}
	return fmt.Sprintf(`(%s in value ? %s : $guard.at(%[1]s, $guard.expected("an element, not a hole")))`, index, check)
}

func unless(test, what string) string {
	return fmt.Sprintf("if (!(%s)) return $guard.expected(%s);", test, jsvalue.Quote(what))
}

func only(test, what string) []string {
	return []string{fmt.Sprintf("return %s ? undefined : $guard.expected(%s);", test, jsvalue.Quote(what))}
}

func firstOf(problems ...string) string { return "return " + strings.Join(problems, "\n    ?? ") + ";" }

// each checks the parts of a collection of some size in a loop.
func each(size, loop string, problems ...string) []string {
	return []string{
		fmt.Sprintf("let problem = $guard.tooLarge(%s, depth);", size),
		fmt.Sprintf("for (%s) {\n    if (problem) break;\n    problem = %s;\n  }", loop, strings.Join(problems, " ?? ")),
		"return problem;",
	}
}

func (c *checks) body(t value.Type) []string {
	//exhaustive:enforce
	switch t.Kind {
	case value.Void, value.Token:
	case value.Bool:
		return only(`typeof value === "boolean"`, "a boolean")
	case value.Int:
		if !t.Generic {
			return only(integerTest(t))
		}
	case value.Real:
		return only("Number.isFinite(value)", "a finite number")
	case value.Char, value.String:
		return only(textTest(t))
	case value.Function:
		return only(`typeof value === "function"`, "a function")
	case value.Optional:
		return []string{fmt.Sprintf("return %s ? undefined : %s(value, depth);", absenceTest(t), c.of(t.Elem))}
	case value.Seq:
		return c.sequence(t)
	case value.Tuple:
		problems := []string{"$guard.tooLarge(1, depth)"}
		for i, item := range t.Items {
			problems = append(problems, c.element(item, fmt.Sprint(i)))
		}
		return []string{unless(fmt.Sprint("Array.isArray(value) && value.length === ", len(t.Items)), fmt.Sprint("an array of length ", len(t.Items))), firstOf(problems...)}
	case value.Set:
		return append([]string{unless("value instanceof Set", "a Set")}, each("value.size", "const item of value", c.part(t.Elem, `"(an element)"`, "item"))...)
	case value.Map:
		return c.mapping(t)
	case value.Data:
		return c.data(t)
	}
	return []string{"return undefined; // the model makes no use of what it is"}
}

func integerTest(t value.Type) (test, what string) {
	test, what, number, suffix := "Number.isSafeInteger(value)", "a safe integer", "value", ""
	switch {
	case t.BigInt:
		test, what, suffix = `typeof value === "bigint"`, "a bigint", "n"
	case t.Date:
		test, what, number = "value instanceof Date && !Number.isNaN(value.getTime())", "a valid Date", "value.getTime()"
	}
	if t.Min != nil {
		test, what = fmt.Sprintf("%s && %s >= %v%s", test, number, t.Min, suffix), fmt.Sprint(what, ", at least ", t.Min)
	}
	if t.Max != nil {
		test, what = fmt.Sprintf("%s && %s <= %v%s", test, number, t.Max, suffix), fmt.Sprint(what, ", at most ", t.Max)
	}
	return test, what
}

func textTest(t value.Type) (test, what string) {
	switch {
	case t.Members != nil:
		var members []any
		for _, member := range t.Members {
			members = append(members, member)
		}
		return oneOf("value", members)
	case t.UTF16 && t.Kind == value.Char:
		return `typeof value === "string" && value.length === 1`, "a string of one code unit"
	case t.UTF16:
		return `typeof value === "string"`, "a string"
	case t.Kind == value.Char:
		return "$guard.isWellFormed(value) && value.length <= 2 && [...value].length === 1", "a string of one character"
	}
	return "$guard.isWellFormed(value)", "a well-formed string"
}

func literal(tag any) string {
	text, isText := tag.(string)
	if isText {
		return jsvalue.Quote(text)
	}
	encoded, _ := json.Marshal(tag) // a boolean or a finite number
	return string(encoded)
}

func oneOf(subject string, members []any) (test, what string) {
	var tests, shown []string
	for _, member := range members {
		tests, shown = append(tests, subject+" === "+literal(member)), append(shown, literal(member))
	}
	return strings.Join(tests, " || "), "one of " + strings.Join(shown, ", ")
}

func absenceTest(t value.Type) string {
	switch admitsNull := slices.Contains(t.Absent, value.Null); {
	case admitsNull && len(t.Absent) > 1:
		return "value === null || value === undefined"
	case admitsNull:
		return "value === null"
	}
	return "value === undefined"
}

func (c *checks) sequence(t value.Type) []string {
	test, what := "Array.isArray(value)", "an array"
	if t.Array != "" {
		class := strings.Replace(t.Array, "Buffer", "Uint8Array", 1) // which is all that other platforms have
		test, what = "value instanceof "+class, "a "+class
	}
	var start []string
	if t.View {
		start = []string{
			unless("ArrayBuffer.isView(value)", "a view of a buffer"),
			"value = new Uint8Array(value.buffer, value.byteOffset, value.byteLength);",
		}
	}
	if t.Length > 0 {
		test, what = fmt.Sprint(test, " && value.length === ", t.Length), fmt.Sprint(what, " of length ", t.Length)
	}
	problems := []string{c.element(t.Elem, "i")}
	if t.Collection == value.Array2 {
		problems = append(problems, `(value[i].length === value[0].length ? undefined : $guard.expected("made of rows of one length"))`)
	}
	return slices.Concat(start, []string{unless(test, what)}, each("value.length", "let i = 0; i < value.length; i++", problems...))
}

func (c *checks) mapping(t value.Type) []string {
	if t.Container == value.MapContainer {
		return append([]string{unless("value instanceof Map", "a Map")},
			each("value.size", "const [key, item] of value", c.part(t.Key, `"(a key)"`, "key"), c.part(t.Elem, "String(key)", "item"))...)
	}
	key, keyType := "key", c.types[t.Key]
	if keyType.Kind == value.Int || keyType.Form == value.Enum && reflect.TypeOf(keyType.Variants[0].Tag) == reflect.TypeFor[float64]() {
		key = "$guard.numberKey(key)"
	}
	return append([]string{unless("$guard.isPlainObject(value)", "a plain object"), "const keys = Object.keys(value);"},
		each("keys.length", "const key of keys", c.part(t.Key, `"(a key)"`, key), c.part(t.Elem, "key", "value[key]"))...)
}

func (c *checks) data(t value.Type) []string {
	var tags []any
	for _, variant := range t.Variants {
		tags = append(tags, variant.Tag)
	}
	switch t.Form {
	case value.Enum:
		return only(oneOf("value", tags))
	case value.Untagged, value.ArrayOrOther:
		return c.untagged(t)
	case value.Tagged:
		lines := []string{unless("$guard.isObject(value)", "an object")}
		for _, variant := range t.Variants {
			fields := strings.ReplaceAll(c.fields(variant), "\n", "\n  ")
			lines = append(lines, fmt.Sprintf("if (value%s === %s) {\n    %s\n  }", member(t.TagField), literal(variant.Tag), fields))
		}
		_, what := oneOf("", tags)
		return append(lines, fmt.Sprintf("return $guard.at(%s, $guard.expected(%s));", jsvalue.Quote(t.TagField), jsvalue.Quote(what)))
	case value.Record, value.Class:
	}
	return []string{unless("$guard.isObject(value)", "an object"), c.fields(t.Variants[0])}
}

// shapeTests holds those that are not a test of `typeof`.
var shapeTests = map[value.Shape]string{
	value.NullShape: "value === null", value.UndefinedShape: "value === undefined",
	value.ArrayShape: "Array.isArray(value) || ArrayBuffer.isView(value)",
	value.SetShape:   "value instanceof Set", value.MapShape: "value instanceof Map",
	value.ObjectShape: "$guard.isObject(value) && !(value instanceof Set || value instanceof Map || ArrayBuffer.isView(value))",
}

func (c *checks) untagged(t value.Type) (lines []string) {
	var shapes []string
	otherwise := ""
	for i, variant := range t.Variants {
		shape, problem := t.ShapeOf(i), "undefined"
		if variant.Fields != nil {
			problem = c.of(variant.Fields[0].Type) + "(value, depth)"
		}
		test, what := cmp.Or(shapeTests[shape], fmt.Sprintf("typeof value === %q", shape)), string(shape)
		switch shape {
		case value.AnyShape:
			otherwise = problem
			continue
		case value.ConstantShape:
			test, what = "value === "+literal(variant.Tag), literal(variant.Tag)
		}
		lines, shapes = append(lines, fmt.Sprintf("if (%s) return %s;", test, problem)), append(shapes, what)
	}
	refusal := fmt.Sprintf("$guard.expected(%s)", jsvalue.Quote("one of "+strings.Join(shapes, ", ")))
	return append(lines, "return "+cmp.Or(otherwise, refusal)+";")
}

func (c *checks) fields(variant value.Variant) string {
	problems := []string{"$guard.tooLarge(1, depth)"}
	for _, field := range variant.Fields {
		problems = append(problems, c.part(field.Type, jsvalue.Quote(field.Name), "value"+member(field.Name)))
	}
	return firstOf(problems...)
}

var plainName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func member(name string) string {
	if plainName.MatchString(name) {
		return "." + name
	}
	return "[" + jsvalue.Quote(name) + "]"
}
