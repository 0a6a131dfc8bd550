package builder_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"xcheck/codegen/workflow/builder"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/host/config"
	"xcheck/driver/host/schedule"
)

// spell writes a type in brief, with a datatype's name alone after its first mention.
func spell(types value.Table, id value.ID, seen map[value.ID]bool) string {
	t := types[id]
	var parts []string
	add := func(present bool, part any) {
		if present {
			parts = append(parts, fmt.Sprint(part))
		}
	}
	if t.Kind == value.Data && seen[id] {
		return t.Name
	}
	seen[id] = true
	add(t.BigInt, "big")
	add(t.Generic, "generic")
	add(t.Min != nil && t.Max != nil, fmt.Sprint(t.Min, "..", t.Max))
	add(t.Members != nil, t.Members)
	add(t.Length > 0, t.Length)
	add(t.Container != "", t.Container)
	add(t.Absent != nil, t.Absent)
	add(t.Form != "", strings.TrimSpace(string(t.Form)+" "+t.TagField))
	for _, item := range t.Items {
		add(true, spell(types, item, seen))
	}
	if t.Kind == value.Map {
		add(true, spell(types, t.Key, seen))
	}
	if slices.Contains([]value.Kind{value.Seq, value.Set, value.Map, value.Optional, value.Function}, t.Kind) {
		add(true, spell(types, t.Elem, seen))
	}
	for _, variant := range t.Variants {
		add(variant.Tag != nil, fmt.Sprintf("%#v", variant.Tag))
		for _, field := range variant.Fields {
			add(true, field.Name+":"+spell(types, field.Type, seen))
		}
	}
	return strings.TrimSuffix(t.Kind.String()+"("+strings.Join(parts, " ")+")", "()")
}

// wantTypes checks the first parameter of each function, or its result after "->".
func (p project) wantTypes(m *manifest.Manifest, want map[string]string) {
	p.Helper()
	for key, spelling := range want {
		name, isResult := strings.CutSuffix(key, "->")
		if obstacle := p.target(m, name).Obstacle; obstacle != nil {
			p.Fatalf("%s: %s", name, obstacle.Reason)
		}
		id := p.target(m, name).Result
		if !isResult {
			id = p.target(m, name).Params[0].Type
		}
		if got := spell(m.Types, id, map[value.ID]bool{}); got != spelling {
			p.Errorf("%s\n got %s\nwant %s", key, got, spelling)
		}
	}
}

// wantClean compiles and runs some targets, and with them the Go of their whole source.
func (p project) wantClean(names ...string) {
	p.Helper()
	for _, name := range names {
		plan, err := schedule.Prepare(p.Context(), schedule.Options{Harness: p.harness(), Only: name, Flags: config.Options{Cases: 200, Domain: "safe", NoVerify: new(true)}})
		p.must(err)
		result, err := plan.Run(p.Context())
		p.must(err)
		if target := result.Reports[0].Targets[0]; target.Conclusion != report.NoIssue || target.Cases == 0 {
			p.Errorf("%s: %s after %d cases: %s %+v", name, target.Conclusion, target.Cases, target.Reason, target.Issues)
		}
	}
}

func TestTypesFollowTheirSpelling(t *testing.T) {
	p := newProject(t, "constructs")
	p.wantStatus(p.build(quick, "types.ts"), builder.Built)
	p.wantTypes(p.manifest("types"), map[string]string{
		"inStock":     "map(map string int(big))",
		"keepTables":  "seq(map(object string set(int)))",
		"ownerOf":     "data(record name:string alias:optional([omitted undefined] string) owner:optional([null] string) size:string([large small]))",
		"flip":        "seq(2 int)",
		"labelOf":     "tuple(int string)",
		"succeed->":   `data(tagged ok true value:data(enum "dark-red" "light") false error:string)`,
		"weigh":       `data(tagged kind "end" "link" weight:int(big) next:Chain)`,
		"isDark":      `data(enum "dark-red" "light")`,
		"keepMessage": "data(record body:data(arrayOrOther arr:seq(string) val:string))",
		"applyTwice":  "function(int(big) int(big))",
		"pick":        "int(generic)",
		"keepUnknown": "token",
	})
	p.wantClean("weigh", "applyTwice", "keepUnknown")
}

func TestSignatures(t *testing.T) {
	p := newProject(t, "constructs")
	p.wantStatus(p.build(quick, "signatures.ts"), builder.Built)
	m := p.manifest("signatures")
	for name, want := range map[string][]manifest.Argument{
		"area":      {{Params: []int{0, 1}, Keys: []string{"width", "height"}}, {Params: []int{2}}},
		"countAll":  {{Params: []int{0}}, {Params: []int{1}, Rest: true}},
		"Tally.add": {{Params: []int{1}}},
	} {
		if diff := cmp.Diff(want, p.target(m, name).Arguments); diff != "" {
			t.Error(name, diff)
		}
	}
	for name, want := range map[string]string{"hidden": "", "byDefault": "default", "arrow": "renamed", "Tally.add": "Tally"} {
		if target := p.target(m, name); target.Export != want || target.Stale {
			t.Errorf("%s: %+v", name, target)
		}
	}
	p.wantTypes(m, map[string]string{"later->": "bool", "nothing->": "void", "Tally.add->": "tuple(int(big) data(class count:int(big)))"})
	p.wantClean("Tally.add")
	p.wantClean("Tally") // from the constructor that lsc does not model
}

func TestClashingNames(t *testing.T) {
	p := newProject(t, "constructs")
	p.wantStatus(p.build(quick, "names.ts"), builder.Built)
	m := p.manifest("names")
	for _, target := range m.Targets {
		if target.Obstacle != nil {
			t.Errorf("%s: %s", target.Name, target.Obstacle.Reason)
		}
	}
	var functions []string
	for _, branch := range p.target(m, "Foo").Branches {
		functions = append(functions, branch.Function)
	}
	if diff := cmp.Diff([]string{"Foo", "foo"}, functions); diff != "" {
		t.Error(diff)
	}
	p.wantClean("unbox", "$")
}

func TestWhatTheModelLeavesOpen(t *testing.T) {
	p := newProject(t, "constructs")
	p.wantStatus(p.build(quick, "trust.ts"), builder.Built)
	m := p.manifest("trust")
	for name, want := range map[string]string{
		"viaExtern":             "extern [lookUp is an axiom]",
		"viaHavoc":              "havoc []",
		"squaresAreNotNegative": "theorem []",
		"viaAssume":             " [viaAssume has an assume at generated.dfy:",
		"fields":                " [StringSplit is an axiom, with a body supplied by xcheck]",
	} {
		if target := p.target(m, name); !strings.HasPrefix(fmt.Sprint(target.ContractOnly, " ", target.Assumptions), want) {
			t.Errorf("%s: %q %q", name, target.ContractOnly, target.Assumptions)
		}
	}
	if o := p.target(m, "unboundedRequires").Obstacle; o == nil || o.ReasonCode != report.UnsupportedClause {
		t.Errorf("unboundedRequires: %+v", o)
	}
	if ensures := p.target(m, "unboundedEnsures").Ensures; len(ensures) != 2 || ensures[0].Skipped == "" || ensures[1].Skipped != "" {
		t.Errorf("unboundedEnsures: %+v", ensures)
	}
	p.wantClean("fields", "ascending")
}

func TestStandardLibraryIsPruned(t *testing.T) {
	p := newProject(t, "constructs")
	p.wantStatus(p.build(quick, "library.ts"), builder.Built)
	lines := 0
	for name, text := range p.files() {
		if strings.HasPrefix(name, "library/model/") {
			lines += strings.Count(text, "\n")
		}
	}
	if lines > 200 {
		t.Errorf("the model has %d lines", lines)
	}
	p.wantClean("positives")
}

func TestHandWrittenModel(t *testing.T) {
	p := newProject(t, "constructs")
	options := builder.Options{Model: "plain/spec.dfy", Entries: map[string]string{"Invert": "invert"}, NoVerify: true}
	p.wantStatus(p.build(options, "plain/impl.ts"), builder.Built)
	m := p.manifest("plain_impl")
	p.wantTypes(m, map[string]string{
		"half":     "int(big)",
		"twice":    "int(big)",
		"sideOf":   `data(tagged type "dot" "square" side:int(0..255) colour:data(enum 0 1))`,
		"sideOf->": "optional([null] int(0..255))",
		"isPriced": "map(object string int(0..255))",
		"split->":  "tuple(int(0..255) int(0..255))",
	})
	if o := p.target(m, "fill").Obstacle; o == nil || o.ReasonCode != report.UnsupportedType {
		t.Errorf("fill: %+v", o)
	}
	p.wantClean("Invert", "least", "Lamp.toggle")
	p.edit("plain/units.dfy", "x % 2", "x % 4")
	p.wantStatus(p.build(quick), builder.Built)
}
