package calltext

import (
	"fmt"
	"slices"
	"strings"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
)

// Scenario writes a call of a function or method as statements. An argument gets a variable where the
// call changes it or passes it twice, and also, with keepsArguments, where the call could change it.
func Scenario(types value.Table, target *manifest.Target, args []value.Value, keepsArguments bool) *report.Scenario {
	s := &report.Scenario{}
	literal := func(param int) string { return types.DisplayInput(target.Params[param].Type, args[param]) }
	runtime := func(param int) jsvalue.Value { return types.Runtime(target.Params[param].Type, args[param]) }
	variables := map[int]string{}
	declare := func(param int) string {
		param = target.Passed(param, args)
		if variables[param] == "" {
			variables[param] = variableName(target, param)
			s.Setup = append(s.Setup, fmt.Sprintf("const %s = %s;", variables[param], literal(param)))
		}
		return variables[param]
	}

	callee := target.Name
	if target.Method != "" {
		callee, s.Changed = declare(0)+"."+target.Method, []string{declare(0)}
	}
	for _, param := range target.Modified {
		s.Changed = append(s.Changed, declare(param))
	}
	for param := range len(target.Params) - len(target.Aliases) {
		switch {
		case target.Passed(param, args) != param:
			declare(param)
		case keepsArguments && isMutable(runtime(param)) && !slices.Contains(s.Changed, variables[param]):
			s.Kept = append(s.Kept, report.Variable{Name: declare(param), Value: literal(param)})
		}
	}
	s.Call = callee + "(" + argumentText(target.Arguments, func(param int) string {
		if name := variables[target.Passed(param, args)]; name != "" {
			return name
		}
		return literal(param)
	}, func(param int) jsvalue.Value {
		if name := variables[target.Passed(param, args)]; name != "" {
			return jsvalue.Value{Kind: jsvalue.Other, Bool: true, Text: name}
		}
		return runtime(param)
	}) + ")"
	return s
}

func isMutable(v jsvalue.Value) bool {
	kinds := []jsvalue.Kind{jsvalue.Array, jsvalue.Sparse, jsvalue.Set, jsvalue.Map, jsvalue.Object}
	return slices.Contains(kinds, v.Kind)
}

// testNames are those that a test has other uses for.
var testNames = strings.Fields("assert expect jest t vi result printed spies earlier earlierAsItWas")

// variableName is the parameter's own name, where that is free.
func variableName(target *manifest.Target, param int) string {
	name := target.Params[param].Name
	switch {
	case param == 0 && target.Method != "":
		return "receiver"
	case !jsvalue.CanBind(name) || slices.Contains(slices.Concat(testNames, strings.Split(target.Name, ".")), name):
		return fmt.Sprint(ArgumentName, param+1)
	}
	return name
}
