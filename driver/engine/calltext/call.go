// Package calltext writes the calls of a case as JavaScript.
package calltext

import (
	"fmt"
	"slices"
	"strings"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
)

// Of writes a call as an expression. For a class or reducer that gives the outcome of the last call.
func Of(types value.Table, target *manifest.Target, args []value.Value) string {
	if target.Object != nil {
		p := Program{Types: types, Target: target, Args: args}
		return p.AsExpression(len(p.Calls()) - 1)
	}
	literal := func(param int) string { return types.DisplayInput(target.Params[param].Type, args[param]) }
	var shared []int // the arrays that are passed twice, and so need a name
	for _, alias := range target.Aliases {
		passed := target.Passed(alias.Param, args)
		if passed != alias.Param && !slices.Contains(shared, passed) {
			shared = append(shared, passed)
		}
	}
	show := func(param int) string {
		at := slices.Index(shared, target.Passed(param, args))
		if at < 0 {
			return literal(param)
		}
		return sharedName(at)
	}
	runtime := func(param int) jsvalue.Value { return types.Runtime(target.Params[param].Type, args[param]) }
	callee := target.Name
	if target.Method != "" {
		callee = show(0) + "." + target.Method
	}
	text := callee + "(" + argumentText(target.Arguments, show, runtime) + ")"
	for i, param := range shared {
		text = fmt.Sprintf("(%s => %s)(%s)", sharedName(i), text, literal(param))
	}
	return text
}

// longestBrief is in characters.
const longestBrief = 300

// Brief is Of for a sentence, in which a long call is cut short.
func Brief(types value.Table, target *manifest.Target, args []value.Value) string {
	text := []rune(Of(types, target, args))
	if len(text) <= longestBrief {
		return string(text)
	}
	return fmt.Sprintf("%s… (%d more characters)", string(text[:longestBrief]), len(text)-longestBrief)
}

// argumentText arranges parameters, which it can ask for by position as text or as values.
func argumentText(arguments []manifest.Argument, literal func(int) string, runtime func(int) jsvalue.Value) string {
	var shown []string
	for _, argument := range arguments {
		switch {
		case argument.Keys != nil || len(argument.Params) == 0:
			object := jsvalue.Value{Kind: jsvalue.Object}
			for k, param := range argument.Params {
				key := jsvalue.Value{Kind: jsvalue.String, Text: argument.Keys[k]}
				object.Items = append(object.Items, key, runtime(param))
			}
			shown = append(shown, jsvalue.Display(object))
		case argument.Rest:
			shown = append(shown, "..."+literal(argument.Params[0]))
		default:
			shown = append(shown, literal(argument.Params[0]))
		}
	}
	return strings.Join(shown, ", ")
}

func sharedName(index int) string { return "shared" + strings.Repeat("Too", index) }
