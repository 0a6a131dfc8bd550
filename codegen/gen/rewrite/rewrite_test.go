package rewrite_test

import (
	"fmt"
	"os"
	"testing"

	"xcheck/codegen/dafny/tool"
	"xcheck/codegen/gen/golden"
	"xcheck/codegen/gen/names"
	"xcheck/codegen/gen/rewrite"
)

func TestRewriteOfEachRole(t *testing.T) {
	text, err := os.ReadFile("testdata/model.dfy")
	if err != nil {
		t.Fatal(err)
	}
	translation, err := tool.TranslateGo(t.Context(), string(text), "translated")
	if err != nil || translation.Errors != nil {
		t.Fatal(translation, err)
	}
	input := rewrite.Input{
		Files: map[string][]byte{}, Module: "translated", Path: "example/model", Header: "Generated.", Wrappers: []string{"Wrapper"},
		Functions: map[string]rewrite.Function{
			names.Key("", "", "Total"):   {Role: rewrite.Own, Name: "total"},
			names.Key("", "", "Floor"):   {Role: rewrite.Operator, Name: "Floor"},
			names.Key("", "", "Missing"): {Role: rewrite.NoBody, Name: "Missing"},
		},
	}
	for name, content := range translation.Files {
		input.Files[name] = []byte(content)
	}
	model, err := rewrite.Rewrite(input)
	if err != nil {
		t.Fatal(err)
	}
	model.Files["summary"] = fmt.Appendf(nil, "reaches %q\nprobes %v\n", model.Wrappers["Wrapper"].Reaches, model.Probes)
	golden.Compare(t, "testdata/rewritten.txtar", model.Files)
}
