package builder_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/workflow/builder"
	"xcheck/codegen/workflow/generate"
	"xcheck/driver/data/report"
	"xcheck/driver/host/stored"
)

const (
	source = "export const not = (b) => !b;\nexport const same = (b) => b;\n"
	model  = "predicate not(b: bool) { !b }\npredicate same(b: bool) { b }\n"
)

var (
	quick = builder.Options{NoVerify: true}
	check = builder.Options{Check: true, NoVerify: true}
)

func small(t *testing.T) project {
	p := newProject(t, "")
	p.write("logic.ts", source)
	p.write("spec.dfy", model)
	p.wantStatus(p.build(builder.Options{Model: "spec.dfy", NoVerify: true}, "logic.ts"), builder.Built)
	return p
}

func TestOutputIsReproducibleAndHoldsNoAbsolutePath(t *testing.T) {
	first, second := small(t), small(t)
	if diff := cmp.Diff(first.files(), second.files()); diff != "" {
		t.Error(diff)
	}
}

func TestSavingFilesDifferentlyChangesNothing(t *testing.T) {
	p := small(t)
	for _, name := range []string{"logic.ts", "spec.dfy", "xcheck-harness/logic/manifest.json", "xcheck-harness/logic/model/model.go"} {
		p.write(name, "\uFEFF"+strings.ReplaceAll(p.read(name), "\n", "\r\n"))
	}
	p.wantStatus(p.build(quick), builder.Unchanged)
	if differences := p.build(check).Differences; differences != nil {
		t.Errorf("differences: %v", differences)
	}
}

func TestCheckNamesWhatABuildMends(t *testing.T) {
	p := small(t)
	p.write("logic.ts", "export const not = (b) => !b;\n")
	p.must(os.Remove(p.path("xcheck-harness/logic/logic__not/main.go")))
	p.write("xcheck-harness/logic/notes.txt", "mine")
	before := p.files()
	want := []builder.Difference{
		{Path: "logic/functions.go", Change: builder.Drifted},
		{Path: "logic/logic__not/main.go", Change: builder.Missing},
		{Path: "logic/logic__same/main.go", Change: builder.Leftover},
		{Path: "logic/manifest.json", Change: builder.Drifted},
		{Path: "logic/model/model.go", Change: builder.Drifted},
	}
	if diff := cmp.Diff(want, p.build(check).Differences) + cmp.Diff(before, p.files()); diff != "" {
		t.Error(diff)
	}
	p.wantStatus(p.build(quick), builder.Built)
	if differences := p.build(check).Differences; differences != nil || p.exists("xcheck-harness/logic/logic__same") {
		t.Errorf("the build left %v", differences)
	}

	p.must(os.Remove(p.path("logic.ts")))
	if removed := p.build(quick).Removed; !cmp.Equal(removed, []string{"logic"}) || len(p.files()) != 4 || !p.exists("xcheck-harness/logic/notes.txt") {
		t.Errorf("removed %v, and left %v", removed, p.files())
	}
}

func TestEditedFilesAreWrittenAgain(t *testing.T) {
	p := small(t)
	want := p.files()
	for name, edit := range map[string][2]string{
		"logic/model/model.go":    {"!b", "b"},
		"logic/manifest.json":     {`"exported":true`, `"exported":false`},
		"logic/verification.json": {"{", ""},
	} {
		p.write("xcheck-harness/"+name, strings.Replace(strings.ReplaceAll(want[name], `": `, `":`), edit[0], edit[1], 1))
		p.wantStatus(p.build(quick), builder.Built)
		if diff := cmp.Diff(want, p.files()); diff != "" {
			t.Error(name, diff)
		}
	}
}

func TestManifestCannotLeadOutOfItsFolder(t *testing.T) {
	p := small(t)
	p.edit("xcheck-harness/logic/manifest.json", `"bindings.go"`, `"../../spec.dfy"`)
	p.build(builder.Options{Model: "spec.dfy", NoVerify: true}, "logic.ts")
	if p.read("spec.dfy") != model {
		t.Error("the model was changed")
	}
}

func TestForeignGoModuleIsRefused(t *testing.T) {
	p := small(t)
	p.write("xcheck-harness/go.mod", "module example.com/app\n")
	if _, err := p.try(quick); err == nil || !strings.Contains(err.Error(), "go.mod, which xcheck did not write") {
		t.Errorf("got %v", err)
	}
}

func TestFailedProofStopsOnlyWhatRestsOnIt(t *testing.T) {
	p := small(t)
	p.write("spec.dfy", "lemma Wrong() ensures false {}\npredicate not(b: bool) { Wrong(); !b }\npredicate same(b: bool) { b }\n")
	targets := p.build(builder.Options{}).Sources[0].Targets
	if o := targets[0].Obstacle; o == nil || o.ReasonCode != report.VerificationFailed || !strings.Contains(o.Reason, "Wrong: spec.dfy(1,") {
		t.Errorf("not: %+v", o)
	}
	if targets[1].Obstacle != nil {
		t.Errorf("same: %+v", targets[1].Obstacle)
	}
	p.wantStatus(p.build(builder.Options{}), builder.Unchanged)
}

func TestUncompilableCodeStopsOnlyWhatReachesIt(t *testing.T) {
	p := small(t)
	p.write("spec.dfy", "predicate same(b: bool) { b }\n\npredicate not(b: bool)\n{\n  b + 1\n}\n")
	targets := p.build(quick).Sources[0].Targets
	if o := targets[1].Obstacle; o == nil || o.ReasonCode != report.CompilationFailed || !strings.Contains(o.Reason, "spec.dfy(5,") {
		t.Errorf("not: %+v", o)
	}
	if targets[0].Obstacle != nil {
		t.Errorf("same: %+v", targets[0].Obstacle)
	}
}

func TestFailuresAreRecorded(t *testing.T) {
	p := small(t)
	p.write("spec.dfy", "predicate not(b: bool) {\n")
	p.write("lean.ts", "//@ backend lean\nexport function f(): boolean { return true; }\n")
	p.wantStatus(p.build(quick, "."), builder.Failed)
	for folder, want := range map[string]report.ReasonCode{"logic": report.CompilationFailed, "lean": report.LeanOnly} {
		m, err := new(stored.Reader).Load(p.path("xcheck-harness/" + folder))
		p.must(err)
		if m.Failure == nil || m.Failure.ReasonCode != want {
			t.Errorf("%s: %+v", folder, m.Failure)
		}
	}
}

func TestUnknownNamesAreRefused(t *testing.T) {
	p := small(t)
	if _, err := p.try(builder.Options{NoVerify: true, Only: "absent"}); err == nil {
		t.Error("--only of an unknown function gave no error")
	}
	summary := p.build(builder.Options{Model: "spec.dfy", Entries: map[string]string{"absent": "not"}}, "logic.ts")
	if o := summary.Sources[0].Obstacle; o == nil || o.ReasonCode != report.NoTarget {
		t.Errorf("--entry of an unknown function: %+v", o)
	}
}

func TestImportedFunctionIsLinkedToItsModel(t *testing.T) {
	p := newProject(t, "examples")
	p.wantStatus(p.build(quick, "src/shop/order.ts"), builder.Built)
	m := p.manifest("src_shop_order")
	restock := p.target(m, "restock")
	if restock.ContractOnly != "" || !cmp.Equal(restock.Assumptions, []string{"clamp is linked to the model of bounds.ts"}) {
		t.Errorf("restock: %+v", restock)
	}
	if m.Artifact != "src_shop_order/generated.dfy" || p.exists("src/shop/order.dfy") {
		t.Errorf("the generated model is at %s", m.Artifact)
	}
	p.edit("src/lib/bounds.dfy", "function clamp", "const edited := 1\nfunction clamp")
	p.wantStatus(p.build(quick), builder.Built)

	// Dafny believes a promise that is added to the import, so no proof may.
	generated := p.read("xcheck-harness/" + m.Artifact)
	p.write("src/shop/order.dfy", strings.Replace(generated, "\n  ensures", "\n  ensures false\n  ensures", 1))
	p.wantStatus(p.build(quick, "src/shop/order.ts"), builder.Built)
	linked, err := generate.Linked(t.Context(), p.path("xcheck-harness/src_shop_order"), p.manifest("src_shop_order"))
	p.must(err)
	assumptions := p.target(p.manifest("src_shop_order"), "restock").Assumptions
	if !linked.Lookup(nil, "clamp").HasAttribute(syntax.Unproved) || !strings.Contains(assumptions[0], "does not prove") {
		t.Errorf("with a promise that nothing proves: %q", assumptions)
	}
}

func TestALineDeletedFromTheSourceIsStale(t *testing.T) {
	p := newProject(t, "constructs")
	p.edit("signatures.dfy", "{\n  !(flag)", "  requires flag\n{\n  !(flag)")
	p.write("signatures.dfy.gen", p.read("signatures.dfy"))
	p.build(quick, "signatures.ts")
	m := p.manifest("signatures")
	if hidden := p.target(m, "hidden"); !hidden.Stale || p.target(m, "area").Stale || !strings.Contains(strings.Join(hidden.Assumptions, ""), "1 more requires") {
		t.Errorf("%+v", hidden)
	}
}

func TestStalenessIsJudgedByTarget(t *testing.T) {
	p := newProject(t, "constructs")
	p.edit("signatures.dfy", "  !(flag)", "  flag")
	p.edit("signatures.dfy", "function padded", "function padding")
	p.build(quick, "signatures.ts")
	m := p.manifest("signatures")
	var stale []string
	for _, target := range m.Targets {
		if target.Stale {
			stale = append(stale, target.Name)
		}
	}
	if diff := cmp.Diff([]string{"hidden", "byDefault", "padded"}, stale); diff != "" {
		t.Error(diff)
	}
	if o := p.target(m, "padded").Obstacle; o == nil || o.ReasonCode != report.StaleModel {
		t.Errorf("padded: %+v", o)
	}
}
