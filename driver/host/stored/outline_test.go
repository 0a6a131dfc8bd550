package stored

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"xcheck/driver/data/report"
)

func TestOnlyMeaningCounts(t *testing.T) {
	for _, test := range []struct {
		path, before, after string
		same                bool
	}{
		{"a.ts", "function f(a: number, b = [1, 2]) { return a+b.length; }", "/** Doc. */\nfunction f(\n  a: number, // first\n  b = [1, 2,],\n) {\n\n\treturn a + b\n    .length;\n}\n", true},
		{"a.ts", "const a = x / 2; // it's\nconst r = /['/]/g;", "const a = x/2; // it is\nconst r = /['/]/g; // \"", true},
		{"a.ts", "const t = `a ${`b`} // c`;", "const t = `a ${`b`} // d`;", false},
		{"a.ts", "const s = 'a  b';", "const s = 'a b';", false},
		{"a.ts", "function f() { return 1 }", "function f() { return\n1 }", false},
		{"a.ts", "function f() { return /*\n*/ 1 }", "function f() { return /* */ 1 }", false},
		{"a.ts", "let a = b\n++c", "let a = b++\nc", false},
		{"a.ts", "const a = [1,,]", "const a = [1,]", false},
		{"a.ts", "if (x) /a b/.test(y)", "if (x) /a  b/.test(y)", false},
		{"a.ts", "if (x) /[/*]/.test(y); z = 1 /* */", "if (x) /[/*]/.test(y); z = 2 /* */", false},
		{"a.ts", "f() // a\u2028g()", "f() // a\u2028h()", false},
		{"a.ts", "type A = 1", "type A = 2", false},
		{"a.ts", "function f() {\n//@ ensures x > 0\n}", "function f() {\n//@ ensures x > 1\n}", false},
		{"a.tsx", "const p = <p>a // b\n</p>", "const p = <p>a // c\n</p>", false},
		{"a.js", "/** @param {number} a */ function f(a) {}", "/** @param {bigint} a */ function f(a) {}", false},
		{"a.json", `{"a": [1]}`, "{ // why\n \"a\": [ 1, ],\n}", true},
		{"a.dfy", "function f(x': int): int { x' + 1 }", "/* a /* b */ c */\nfunction f(x' : int) : int\n{ // one\n x'+1 }", true},
		{"a.dfy", `const c := '"' const s := "a // 1"`, `const c := '"' const s := "a // 2"`, false},
		{"a.dfy", "const s := @\"a\\\" + \"// 1\"", "const s := @\"a\\\" + \"// 2\"", false},
		{"a.dfy", "const a := 1", "// lsc options: string-semantics=javascript-utf16\nconst a := 1", false},
	} {
		before, after := outlineOf(test.path, test.before, false).checksums(), outlineOf(test.path, test.after, false).checksums()
		if slices.Equal(before, after) != test.same {
			t.Errorf("%s: %q and %q give %v and %v", test.path, test.before, test.after, before, after)
		}
	}
}

func TestPartsAreDeclarations(t *testing.T) {
	for path, test := range map[string][2]string{
		"a.ts":  {"import a from 'a'\nconst x = 1\n//@ pure\nexport function f() { const y = 2 }\nclass C { n = 0; add(k) { if (k) {} } }\nfunction f() {}", " x f C add f#2"},
		"a.dfy": {"module M { datatype D = A | B ghost function {:opaque} f(): int { var y := 1; y } class C { method m() {} } }", " M D f C m"},
	} {
		var names []string
		for _, p := range outlineOf(path, test[0], false) {
			names = append(names, p.name)
		}
		if got := strings.Join(names, " "); got != test[1] {
			t.Errorf("%s: got %q, want %q", path, got, test[1])
		}
	}
}

func TestAnchorsFollowTheLayout(t *testing.T) {
	type note struct {
		Line     int             `json:"line"`
		Reason   string          `json:"reason"`
		Location report.Location `json:"location"`
		Text     string          `json:"text"`
		Data     map[string]int  `json:"data"`
	}
	at := func(source, model string) Lines {
		return Lines{"../a.ts", map[string]outline{"": outlineOf("a.ts", source, false), "a.dfy": outlineOf("a.dfy", model, false)}}
	}
	const ofTheUser = `a.dfy:2, "line":2 {{x+1}}`
	written := at("function f(a) {\n  return a;\n}", "lemma L() {\n assume true; }").
		Marshal(note{2, "assume at a.dfy:2", report.Location{File: "../a.dfy", Line: 1}, ofTheUser, map[string]int{"line": 2}})
	var got note
	err := at("// new\nfunction f(\n  a,\n) {\n  return a;\n}", "\n\nlemma L() {\n\n assume true; }").Unmarshal(written, &got)
	want := note{5, "assume at a.dfy:5", report.Location{File: "../a.dfy", Line: 3}, ofTheUser, map[string]int{"line": 2}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s was read as %+v: %v", written, got, err)
	}
}

func FuzzOutline(f *testing.F) {
	for _, seed := range []string{"class A { f() {} }", "`${", "/* /*", "'\\", "}}} const a", "module M { function {:a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, path := range []string{"a.ts", "a.dfy"} {
			o := outlineOf(path, text, true)
			if slices.Equal(o.checksums(), outlineOf(path, text+" ", true).checksums()) {
				t.Errorf("%s: an exact outline misses a change to %q", path, text)
			}
			if name, distance := o.place(1); o.line(name, distance) > strings.Count(text, "\n")+1 {
				t.Errorf("%s: a line lies past the end of %q", path, text)
			}
		}
	})
}
