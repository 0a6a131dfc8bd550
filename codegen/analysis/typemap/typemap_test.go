package typemap

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"testing"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/gen/golden"
	"xcheck/codegen/source/typescript"
)

func TestSpellingsOfAModel(t *testing.T) {
	program, err := syntax.Load("testdata/spec.dfy")
	if err != nil {
		t.Fatal(err)
	}
	source, err := typescript.Open(t.Context(), "testdata/impl.ts")
	if err == nil {
		err = source.ReadTypes(t.Context(), slices.Collect(maps.Keys(source.Functions)), nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	files := map[string][]byte{}
	write := func(file string, label, content any) {
		encoded, err := json.Marshal(content)
		if err != nil {
			t.Fatal(err)
		}
		files[file] = fmt.Appendf(files[file], "%v %s\n", label, encoded)
	}
	builder := New(program, nil, source)
	for _, decl := range program.Decls {
		if !decl.IsFunction() {
			continue
		}
		signature, err := builder.Signature(Callable{Name: decl.Name, Decl: decl, Annotated: source.Functions[decl.Name]})
		if err != nil {
			write("refusals", decl.Name, err)
		} else {
			write("signatures", decl.Name, signature)
		}
	}
	for id, mapped := range builder.Table {
		write("types", id, mapped)
	}
	golden.Compare(t, "testdata/mapped.txtar", files)
}
