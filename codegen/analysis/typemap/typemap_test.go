package typemap

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"testing"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/gen/golden"
	"xcheck/codegen/source/lsc"
	"xcheck/codegen/source/lsc/lsctest"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/manifest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestSpellingsOfAHandWrittenModel(t *testing.T) {
	program, err := syntax.Load("testdata/spec.dfy")
	check(t, err)
	source, err := typescript.Open(t.Context(), "testdata/impl.ts")
	check(t, err)
	check(t, source.ReadTypes(t.Context(), slices.Collect(maps.Keys(source.Functions)), nil))
	var callables []Callable
	for _, decl := range program.Decls {
		if decl.IsFunction() {
			callables = append(callables, Callable{Name: decl.Name, Decl: decl, Annotated: source.Functions[decl.Name]})
		}
	}
	compareMapping(t, "testdata/mapped.txtar", New(program, nil, source), callables)
}

func TestSpellingsOfAGeneratedModel(t *testing.T) {
	lsctest.Use(t)
	source, err := typescript.Open(t.Context(), "../../../testdata/constructs/types.ts")
	check(t, err)
	metadata, err := lsc.Load(t.Context(), source, 0)
	check(t, err)
	program, err := syntax.Parse(metadata.Generated)
	check(t, err)
	var types []string
	for _, decl := range metadata.Info.TypeDecls {
		types = append(types, decl.Name)
	}
	check(t, source.ReadTypes(t.Context(), metadata.Info.Names(), types))
	var callables []Callable
	for _, function := range metadata.Info.Functions {
		name := function.Name
		decl := program.Lookup(nil, DafnyName(&metadata.Info, name))
		callables = append(callables, Callable{Name: name, Decl: decl, Raw: metadata.Extract.Function(name), Annotated: source.Functions[name]})
	}
	compareMapping(t, "testdata/generated.txtar", New(program, metadata, source), callables)
}

// compareMapping holds the signatures of some functions, and their types, to a golden file.
func compareMapping(t *testing.T, path string, builder *Builder, callables []Callable) {
	t.Helper()
	files := map[string][]byte{}
	write := func(file string, label, content any) {
		encoded, err := json.Marshal(content)
		check(t, err)
		files[file] = fmt.Appendf(files[file], "%v %s\n", label, encoded)
	}
	for _, callable := range callables {
		builder.Infer(callable)
	}
	for _, callable := range callables {
		signature, arguments, err := builder.Signature(callable)
		if err != nil {
			write("refusals", callable.Name, err)
		} else {
			write("signatures", callable.Name, signature)
		}
		if slices.ContainsFunc(arguments, func(a manifest.Argument) bool { return a.Rest }) {
			write("spread", callable.Name, arguments)
		}
	}
	for id, mapped := range builder.Table {
		write("types", id, mapped)
	}
	golden.Compare(t, path, files)
}
