package guards

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/value"
	"xcheck/js/bundle"
	"xcheck/testdata/conformance"
)

// A clause only ever compares values that have passed the check of their type.
func TestClausesKeepToTheTableOfEquality(t *testing.T) {
	types := checks{types: conformance.Types, named: map[value.ID]string{}}
	shapes := map[value.ID]string{conformance.Point: `"Point"`, conformance.Points: `["Point"]`}
	var script strings.Builder
	for _, row := range conformance.Rows {
		model := jsvalue.Display(conformance.Types.Runtime(row.Type, row.Model(t)))
		spelled := conformance.Types[row.Type]
		if spelled.IsUntagged() || spelled.TellsNull() || spelled.View {
			fmt.Fprintf(&script, "for (const v of [%s]) if (!passes(%s, v)) console.log(v, 'is refused');\n",
				strings.Join(row.Equal, ", "), types.of(row.Type))
			fmt.Fprintf(&script, "if (passes(%s, () => 0)) console.log(%q);\n", types.of(row.Type), "a function is like "+model)
		}
		if spelled.TellsNull() || spelled.View { // a clause tells null by ===, and lsc has no views
			continue
		}
		for _, expression := range row.Equal {
			fmt.Fprintf(&script, "if (!$.same(%s, %s, %s)) console.log(%q);\n", expression, model, shapes[row.Type], expression+" is not "+model)
		}
		for _, expression := range row.Differ {
			fmt.Fprintf(&script, "if (passes(%s, %s) && $.same(%[2]s, %s, %s)) console.log(%q);\n",
				types.of(row.Type), expression, model, shapes[row.Type], expression+" is "+model)
		}
	}
	dir := t.TempDir()
	put := func(name string, content []byte) string {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o666); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(dir, name)
	}
	put("runtime.ts", Runtime())
	built, err := bundle.Build(put("main.ts", []byte(`import * as $guard from "./runtime.ts";
		const $ = $guard.support({ Point: { x: null } }, true);
		const passes = (check, value) =>
			!$guard.schema({ arguments: [], params: (x) => [x], types: [["x", check]], requires: [] })["~standard"].validate([value]).issues;
		console.log(passes(() => undefined, 0));
		`+strings.Join(types.code, "")+script.String())), bundle.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if output, err := exec.Command("node", put("main.mjs", built.Code)).CombinedOutput(); string(output) != "true\n" {
		t.Errorf("%v\n%s", err, output)
	}
}
