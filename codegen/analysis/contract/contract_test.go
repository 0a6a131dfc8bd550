package contract

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"xcheck/codegen/source/lsc"
	"xcheck/codegen/source/lsc/lsctest"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/jsvalue"
	"xcheck/js/bundle"
)

const fixture = "../../../testdata/lsc/fixtures/clauses.ts"

func load(t *testing.T) (*lsc.Metadata, *typescript.File) {
	t.Helper()
	lsctest.Use(t)
	t.Setenv("XCHECK_CACHE", t.TempDir())
	file, err := typescript.Open(t.Context(), fixture)
	if err != nil {
		t.Fatal(err)
	}
	metadata, err := lsc.Load(t.Context(), file, 0)
	if err != nil {
		t.Fatal(err)
	}
	return metadata, file
}

// call gives a target's arguments and result in JavaScript. want has a letter for each requires,
// a slash, and one for each ensures: T for true, F for false and ? for unknown.
type call struct{ target, params, result, want string }

func evaluate(t *testing.T, contracts Contracts, calls []call) {
	t.Helper()
	source, err := bundle.Build(fixture, bundle.Options{Expose: true, Bindings: contracts.Bindings})
	if err != nil {
		t.Fatal(err)
	}
	clauses, err := filepath.Abs("../../../js/worker/clauses.mjs")
	if err != nil {
		t.Fatal(err)
	}
	script := `import { loadContract } from ` + jsvalue.Quote(clauses) + `;
		import { __xcheck } from "./source.mjs";
		const scope = { binding: (name) => __xcheck[name], ask: (name, [list]) => ({ onlyInDafny: list.length })[name] };
		async function show(target, params, result) {
			const { requires, ensures } = await loadContract(new URL("contracts.mjs", import.meta.url).href, target, scope);
			const letter = (clause) => { try { return clause(params, result) ? "T" : "F"; } catch { return "?"; } };
			console.log(requires.map(letter).join("") + "/" + ensures.map(letter).join(""));
		}`
	for _, c := range calls {
		script += fmt.Sprintf("\nawait show(%q, [%s], %s);", c.target, c.params, c.result)
	}
	dir := t.TempDir()
	for name, content := range map[string][]byte{"contracts.mjs": contracts.Code, "source.mjs": source.Code, "main.mjs": []byte(script)} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	out, err := exec.Command("node", filepath.Join(dir, "main.mjs")).CombinedOutput()
	lines := strings.Fields(string(out))
	if err != nil || len(lines) != len(calls) {
		t.Fatalf("%v: %s", err, out)
	}
	for i, c := range calls {
		if lines[i] != c.want {
			t.Errorf("%s(%s) = %s: got %s, want %s", c.target, c.params, c.result, lines[i], c.want)
		}
	}
	if t.Failed() {
		t.Log(string(contracts.Code))
	}
}

func TestClausesInNode(t *testing.T) {
	evaluate(t, Generate(load(t)), []call{
		{"equality", `{x: 1}, [5], 1`, `[{x: 1, label: null, undeclared: 2}]`, "TTT/TTT"},
		{"equality", `{x: 1}, [], NaN`, `[{x: 1, label: ""}]`, "FFF/FFF"},
		{"equality", `{x: 1}, [], 0`, `[]`, "TTT/FF?"},
		{"containers", `{a: 1}, new Set(["a"]), [7], "a"`, `new Map([["a", 1]])`, "/TTTTTTT"},
		{"containers", `{}, new Set(), [0, 1], "constructor"`, `new Map()`, "/TTTFFFT"},
		{"containers", `{a: 1}, new Set(), [7], "b"`, `new Map([["a", 1], ["b", 1]])`, "/FFFTTTF"},
		{"quantifiers", `[2, 1, 2], 5, {8: 0}`, `[1, 2, 2]`, "/TTTTTTT??"},
		{"quantifiers", `[2, 1, 2], 1, {9: 0}`, `[2, 1, 1]`, "/FFFTFTTF?"},
		{"quantifiers", `[], 10.5, {}`, `[3]`, "/TFFFTFT??"},
		{"quantifiers", `[], Infinity, {}`, `[]`, "/TT?FTTT??"},
		{"helpers", `[3, 1], undefined`, `9`, "/TTTT"},
		{"helpers", `[4], ""`, `9`, "/FFFF"},
		{"bigints", `-7n`, `-2n`, "/TTTT"},
		{"bigints", `2n ** 60n + 2n`, `0n`, "/FTFF"},
		{"narrowing", `{kind: "ring", radius: 2}, 2, [{x: 1}]`, `2`, "/TTTT"},
		{"narrowing", `{kind: "ring", radius: 1}, 1, []`, `2`, "/FFTF"},
		{"narrowing", `{kind: "dot"}, null, ""`, `2`, "/TTFT"},
		{"Tally.bump", `{count: 1}, 2`, `[3, {count: 3}]`, "T/T"},
		{"Tally.bump", `{count: 9}, 2`, `[9, {count: 11}]`, "F/F"},
		{"searches", `[40, 1e9], [{id: "zed", scores: [77]}]`, `[1e9, 40]`, "/TTTT????"},
		{"searches", `[40], [{id: "", scores: [-77]}]`, `[40, 55]`, "/FFFF????"},
		{"width", `1, 2`, `1`, "/"},
	})
}

// lsc's clause parser has no syntax for these kinds, which its typed trees still allow.
func TestKindsThatOnlyTreesHave(t *testing.T) {
	metadata, file := load(t)
	name := func(name string) *lsc.Expr { return &lsc.Expr{Kind: "var", Name: name} }
	one := &lsc.Expr{Kind: "num", Value: "1"}
	isOne := func(e *lsc.Expr) *lsc.Expr { return &lsc.Expr{Kind: "binop", Op: "===", Left: e, Right: one} }
	lambda := &lsc.Expr{Kind: "lambda", Params: []lsc.Param{{Name: "new"}}, Body: lsc.Body{Stmts: []lsc.Stmt{
		{Kind: "let", Name: "$", Init: name("new")},
		{Kind: "if", Cond: isOne(name("$")), Then: []lsc.Stmt{{Kind: "return", Value: one}}},
	}}}
	metadata.Info.Function("helpers").Ensures = []*lsc.Expr{
		isOne(&lsc.Expr{Kind: "nullish", Right: one, Left: &lsc.Expr{Kind: "optChain", Obj: name("text"), Chain: []*lsc.Expr{{Kind: "field", Name: "length"}}}}),
		{Kind: "call", Fn: &lsc.Expr{Kind: "field", Obj: name("list"), Field: "every"}, Args: []*lsc.Expr{lambda}},
		isOne(&lsc.Expr{Kind: "field", Field: "x", Obj: &lsc.Expr{Kind: "record", Spread: name(lsc.ResultName)}}),
		{Kind: "havoc"},
	}
	evaluate(t, Generate(metadata, file), []call{
		{"helpers", `[1], null`, `{x: 1}`, "/TTT?"},
		{"helpers", `[1, 2], "ab"`, `{x: 2}`, "/FFF?"},
	})
}

// The trees are those that later versions of lsc give, in which null and undefined differ.
func TestClausesThatTellNullFromUndefined(t *testing.T) {
	metadata, file := load(t)
	maybe := lsc.Ty{Kind: "optional", Inner: &lsc.Ty{Kind: "string"}, Nullish: "both"}
	text, result := &lsc.Expr{Kind: "var", Name: "text", Ty: maybe}, &lsc.Expr{Kind: "var", Name: lsc.ResultName, Ty: maybe}
	sentinel := func(name string) *lsc.Expr {
		return &lsc.Expr{Kind: "var", Name: name, Ty: lsc.Ty{Kind: "nullish", Nullish: name}}
	}
	metadata.Info.Function("helpers").Ensures = []*lsc.Expr{
		{Kind: "binop", Op: "===", Left: text, Right: sentinel("null")},
		{Kind: "binop", Op: "!==", Left: text, Right: sentinel("undefined")},
		{Kind: "binop", Op: "!=", Left: text, Right: sentinel("null")},
		{Kind: "binop", Op: "===", Left: result, Right: &lsc.Expr{Kind: "coerce", Expr: text, Ty: maybe}},
	}
	evaluate(t, Generate(metadata, file), []call{
		{"helpers", `[], null`, `undefined`, "/TTFF"},
		{"helpers", `[], undefined`, `undefined`, "/FFFT"},
		{"helpers", `[], ""`, `""`, "/FTTT"},
	})
}

// These trees are in the notation of the lsc that writes the datatype Nullish.
func TestClausesOverThreeStates(t *testing.T) {
	metadata, file := load(t)
	trees := strings.NewReplacer(
		"TEXT", `{"kind": "var", "name": "text", "ty": {"kind": "nullish", "inner": {"kind": "array", "elem": {"kind": "int"}}}}`,
		"RESULT", `{"kind": "var", "name": "\\result", "ty": {"kind": "optional", "absent": "null", "inner": LIST}}`,
	).Replace(`[
		{"kind": "binop", "op": "===", "left": TEXT, "right": {"kind": "var", "name": "null", "ty": {"kind": "null"}}},
		{"kind": "binop", "op": "===", "left": TEXT, "right": {"kind": "var", "name": "undefined", "ty": {"kind": "void"}}},
		{"kind": "binop", "op": "===", "left": RESULT, "right": TEXT},
		{"kind": "binop", "op": "||",
			"left": {"kind": "binop", "op": "==", "left": TEXT, "right": {"kind": "var", "name": "null", "ty": {"kind": "null"}}},
			"right": {"kind": "index", "obj": {"kind": "checkedUnwrap", "expr": TEXT, "ty": LIST}, "idx": {"kind": "num", "value": 0}}}
	]`)
	trees = strings.ReplaceAll(trees, "LIST", `{"kind": "array", "elem": {"kind": "int"}}`)
	var clauses []*lsc.Expr
	if err := json.Unmarshal([]byte(trees), &clauses); err != nil {
		t.Fatal(err)
	}
	metadata.Info.Function("helpers").Ensures = clauses
	evaluate(t, Generate(metadata, file), []call{
		{"helpers", `[], null`, `null`, "/TFTT"},
		{"helpers", `[], undefined`, `null`, "/FTFT"},
		{"helpers", `[], [true]`, `[true]`, "/FFTT"},
		{"helpers", `[], [false]`, `[true]`, "/FFFF"},
	})
}

func TestManifestEntries(t *testing.T) {
	contracts := Generate(load(t))
	var texts []string
	for _, clause := range contracts.Targets["equality"].Requires {
		texts = append(texts, clause.Text)
	}
	got := [][]string{texts, contracts.Bindings, contracts.Helpers, {contracts.Targets["quantifiers"].Ensures[8].Skipped}}
	want := [][]string{
		{"size >= 0", "list.length === size", "(size < 5 || size > 6)"},
		{"LIMIT", "contains", "hasId", "hasLength", "hasLetter", "hasNext", "hasScore", "isMissing", "least", "occursFrom", "startsOrIsZero", "width"},
		{"onlyInDafny"},
		{"nothing in it bounds p"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzConjuncts(f *testing.F) {
	for _, seed := range []string{`a && b ==> c`, `(a && "&&") && f(b && c)`, `a ? b && c : d`, `a <==> b && c`, `(()`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parts := conjuncts(text)
		if len(parts) == 0 || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) }) {
			t.Errorf("%q splits into %q", text, parts)
		}
	})
}
