package jsvalue

import (
	"fmt"
	"math"
	"strings"
)

// displayFunction writes a drawn function's table as a chain of conditionals.
func displayFunction(v Value) string {
	var params []string
	var body strings.Builder
	for _, row := range pairs(v.Items[1:]) {
		var tests []string
		for i, arg := range row[0].Items {
			if i == len(params) {
				params = append(params, fmt.Sprintf("x%d", i))
			}
			tests = append(tests, matches(params[i], arg, 0))
		}
		fmt.Fprintf(&body, "%s ? %s : ", allOf(tests), Display(row[1]))
	}
	result := body.String() + Display(v.Items[0])
	head := "(" + strings.Join(params, ", ") + ") => "
	if strings.Trim(v.Text, "0") != "" {
		const delayed = "((delays, calls = 0) => async %s{ for (let turns = delays[calls++ %% delays.length]; turns > 0; " +
			"turns--) await null; return %s; })([%s])"
		return fmt.Sprintf(delayed, head, result, strings.Join(strings.Split(v.Text, ""), ", "))
	}
	if strings.HasPrefix(result, "{") {
		result = "(" + result + ")"
	}
	if v.Text != "" {
		head = "async " + head
	}
	return head + result
}

func allOf(tests []string) string {
	if len(tests) == 0 {
		return "true"
	}
	return strings.Join(tests, " && ")
}

// matches returns a condition that holds when the subject has the contents of want. Depth keeps
// the names of nested callbacks apart.
func matches(subject string, want Value, depth int) string {
	member := fmt.Sprintf("e%d", depth)
	var tests []string
	some := func(item Value) {
		tests = append(tests, fmt.Sprintf("[...%s].some((%s) => %s)", subject, member, matches(member, item, depth+1)))
	}
	switch want.Kind {
	case Undefined, Null:
		return subject + " == null"
	case Token:
		return fmt.Sprintf("%s?.%s === %s", subject, TokenKey, want.Int)
	case Array:
		tests = append(tests, fmt.Sprintf("%s?.length === %d", subject, len(want.Items)))
		for i, item := range want.Items {
			tests = append(tests, matches(fmt.Sprintf("%s[%d]", subject, i), item, depth))
		}
	case Set:
		tests = append(tests, fmt.Sprintf("%s?.size === %d", subject, len(want.Items)))
		for _, item := range want.Items {
			some(item)
		}
	case Map:
		tests = append(tests, fmt.Sprintf("%s?.size === %d", subject, len(want.Items)/2))
		for _, entry := range pairs(want.Items) {
			some(Value{Kind: Array, Items: entry})
		}
	case Object:
		present := 0
		for _, entry := range pairs(want.Items) {
			if entry[1].Kind != Undefined && entry[1].Kind != Null {
				present++
			}
			tests = append(tests, matches(property(subject, entry[0].Text), entry[1], depth))
		}
		count := fmt.Sprintf("%s != null && Object.values(%[1]s).filter((v) => v != null).length === %d", subject, present)
		tests = append([]string{count}, tests...)
	case Function:
		return "typeof " + subject + ` === "function"`
	default:
		if want.Kind == Number && math.IsNaN(want.Number) {
			return "Number.isNaN(" + subject + ")"
		}
		return subject + " === " + Display(want)
	}
	return allOf(tests)
}

func property(subject, key string) string {
	if identifier.MatchString(key) {
		return subject + "." + key
	}
	return subject + "[" + Quote(key) + "]"
}
