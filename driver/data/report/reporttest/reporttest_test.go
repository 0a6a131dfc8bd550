package reporttest

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/host/casefile"
)

func TestSchemasHaveExactlyTheKeysThatXcheckWrites(t *testing.T) {
	for kind, written := range map[string]any{"batch": report.Run{}, "case": casefile.Case{}} {
		schema, err := compile(kind)
		if err != nil {
			t.Fatal(err)
		}
		compareKeys(t, schema, reflect.TypeOf(written))
	}
}

func compareKeys(t *testing.T, schema *jsonschema.Schema, written reflect.Type) {
	schema = cmp.Or(schema.Ref, schema)
	switch {
	case written.Kind() == reflect.Pointer:
		compareKeys(t, schema, written.Elem())
	case written.Kind() == reflect.Slice:
		compareKeys(t, schema.Items2020, written.Elem())
	case written.Kind() == reflect.Struct && written != reflect.TypeFor[jsvalue.Value]():
		left := maps.Clone(schema.Properties)
		for _, field := range slices.DeleteFunc(reflect.VisibleFields(written), func(f reflect.StructField) bool { return f.Anonymous }) {
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if left[key] != nil {
				compareKeys(t, left[key], field.Type)
			} else if key != "-" {
				t.Errorf("the schema of %s lacks %q", written, key)
			}
			delete(left, key)
		}
		for key := range left {
			t.Errorf("%s never writes %q", written, key)
		}
	}
}

func TestValidate(t *testing.T) {
	const clean = `{"schema":"lemmascript-crosscheck.report/v1","targets":[
		{"target":"f","runtimeTarget":"f","conclusion":"no-issue","evidence":"sampled","cases":1,"seed":-1}]}`
	if err := Validate([]byte(clean)); err != nil {
		t.Error(err)
	}
	for from, to := range map[string]string{"no-issue": "issue", "sampled": "tool-failure", `"cases":1,`: "", "report/v1": "report/v2"} {
		if Validate([]byte(strings.Replace(clean, from, to, 1))) == nil {
			t.Errorf("a report with %s in place of %s is valid", to, from)
		}
	}
}
