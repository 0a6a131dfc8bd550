package regression

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"xcheck/driver/data/jsvalue"
)

// binding is one name that a file of tests imports.
type binding struct{ module, export, local string }

func named(module, name string) binding { return binding{module, name, name} }

// importStatements writes the bindings, in one statement for each module as far as the syntax allows.
func importStatements(bindings []binding, isCommonJS bool) (lines []string) {
	statement, renamed := "import %s from %s;", "%s as %s"
	if isCommonJS {
		statement, renamed = "const %s = require(%s);", "%s: %s"
	}
	// Packages come before the project's own files.
	bindings = slices.SortedFunc(slices.Values(bindings), func(a, b binding) int {
		return cmp.Or(cmp.Compare(b.module, a.module), cmp.Compare(a.export, b.export))
	})
	var members []string
	for i, b := range bindings {
		switch {
		case b.export == "default" && isCommonJS && strings.HasPrefix(b.module, "."):
			// A compiler puts the default export of an ES module there.
			lines = append(lines, fmt.Sprintf("const %s = require(%s).default ?? require(%[2]s);", b.local, jsvalue.Quote(b.module)))
		case b.export == "default":
			lines = append(lines, fmt.Sprintf(statement, b.local, jsvalue.Quote(b.module)))
		case b.export == b.local:
			members = append(members, b.local)
		default:
			members = append(members, fmt.Sprintf(renamed, propertyName(b.export), b.local))
		}
		if members != nil && (i == len(bindings)-1 || bindings[i+1].module != b.module) {
			lines, members = append(lines, fmt.Sprintf(statement, "{ "+strings.Join(members, ", ")+" }", jsvalue.Quote(b.module))), nil
		}
	}
	return lines
}

func propertyName(name string) string {
	if jsvalue.CanBind(name + "_") {
		return name
	}
	return jsvalue.Quote(name)
}

// member writes the access to a property.
func member(object, name string) string {
	if propertyName(name) == name {
		return object + "." + name
	}
	return object + "[" + jsvalue.Quote(name) + "]"
}

// runnerNames are taken at the top of a file of tests.
var runnerNames = strings.Fields("test expect assert vi jest mock runInNewContext")

// reach makes the names of a scenario available to a test. A name that cannot be imported as it is
// spelled gets a variable of the test.
func (t *test) reach(imports map[string]string, module string) error {
	for _, name := range slices.Sorted(maps.Keys(imports)) {
		parts, path := strings.Split(name, "."), strings.Split(imports[name], ".")
		switch {
		case imports[name] == "":
			return fmt.Errorf("a test cannot import %s, which is not exported", name)
		case !jsvalue.CanBind(parts[0]) || slices.Contains(runnerNames, parts[0]):
			return fmt.Errorf("a test cannot call a function by the name %s", name)
		case slices.Equal(parts[1:], path[1:]):
			t.use(binding{module, path[0], parts[0]})
			continue
		}
		exported := path[0] + "Export"
		if !jsvalue.CanBind(exported) {
			exported = parts[0] + "Export"
		}
		t.use(binding{module, path[0], exported})
		holder := ""
		for _, part := range path[1:] {
			holder, exported = exported, member(exported, part)
		}
		if holder != "" && !t.namesClass(name) {
			exported += ".bind(" + holder + ")"
		}
		for _, part := range slices.Backward(parts[1:]) {
			exported = fmt.Sprintf("{ %s: %s }", propertyName(part), exported)
		}
		t.say("const %s = %s;", parts[0], exported)
	}
	return nil
}

// namesClass reports whether the scenario uses a name for more than calling it.
func (t *test) namesClass(name string) bool {
	code := strings.Join(t.issue.Scenario.Setup, " ") + " " + t.issue.Scenario.Call
	return strings.Contains(code, "new "+name+"(") || strings.Contains(code, name+".")
}
