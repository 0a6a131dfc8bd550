package typescript

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func expect(t *testing.T, got any, want string) {
	t.Helper()
	if diff := cmp.Diff(want, fmt.Sprint(got)); diff != "" {
		t.Error(diff)
	}
}

func TestScan(t *testing.T) {
	for source, want := range map[string]string{
		"a / b / 1e-3":            "a·/·b·/·1e-3",
		"x = /[/']\\//g // it's":  "x·=·/[/']\\//g·// it's",
		"`a${ {b: `c`} }d` + 'e'": "`a${·{·b·:·`c`·}·}d`·+·'e'",
		`"a\"" /* ' */ é$`:        `"a\""·/* ' */·é$`,
		"<p>x</p>/":               "<·p·>·x·<·/·p·>·/",
	} {
		var texts []string
		for _, token := range Scan(source) {
			texts = append(texts, token.Text)
		}
		expect(t, strings.Join(texts, "·"), want)
	}
	expect(t, Scan(`'\x41\u{42}\ud83d\ude00\t\''`)[0].Value(), "AB😀\t'")
}

// show writes a type's structure.
func show(t *Type) string {
	if t == nil {
		return "-"
	}
	var parts []string
	for _, part := range slices.Concat(t.Items, []*Type{t.Key, t.Elem}) {
		if part != nil {
			parts = append(parts, show(part))
		}
	}
	for _, property := range t.Properties {
		parts = append(parts, property.Name+map[bool]string{true: "?"}[property.Optional]+":"+show(property.Type))
	}
	head := []string{t.Name, fmt.Sprintf("%#v", t.Value), "array", "tuple", "or", "and", "object", "func", "other"}[t.Kind]
	return strings.TrimSuffix(head+"("+strings.Join(parts, " ")+")", "()")
}

func TestParseType(t *testing.T) {
	for text, want := range map[string]string{
		`| "a" | -1 | (true | null)`:                       `or("a" -1 true null)`,
		`readonly (A | B)[][]`:                             `array(array(or(A B)))`,
		`Promise<Map<string, ReadonlyArray<ns.T>>>`:        `Promise(Map(string array(ns.T)))`,
		`[from: number, to?: string]`:                      `tuple(number string)`,
		`{ readonly a?: 1; 'b c': T & U, get: 2 }`:         `object(a?:1 b c:and(T U) get:2)`,
		`{ [key: string]: number }`:                        `object(string number)`,
		`<T>(a: T, b) => a is string`:                      `func(T any boolean)`,
		`import("/a/b").Box | keyof T | T["a"] | typeof x`: `or(Box other other other)`,
		`T extends U ? 1 : 2`:                              `other`,
	} {
		parsed, err := ParseType(text)
		if err != nil {
			t.Error(err)
		}
		expect(t, show(parsed), want)
	}
	for _, text := range []string{"", "A |", "Map<A", "A B", strings.Repeat("(", 1e5) + "A" + strings.Repeat(")", 1e5)} {
		if _, err := ParseType(text); err == nil {
			t.Errorf("%.20q was accepted", text)
		}
	}
}

const declarations = `import first, { a as b, type T } from "./x"; import * as all from "./y"
export const table = new Map<string, number>(), { left, right: [inner] } = pair
const arrow = async <T,>({ low, high: top = 1 }: Range, by = f(1, 2), ...rest: T[]): Promise<T> => {
  //@ skip
  const hidden = "//@ skip"
}
export default function main(this: X, a?: number): { ok: boolean } { return { ok: true } }
let typed: (n: bigint) => string = (n) => ""
export { arrow as renamed, Counter }
class Counter extends Base { private count?: number = 0; constructor(readonly max: number) {}
  add(n: number): void {} }
export const enum Level { Low, High = 5, Higher, Named = "n", Computed = 1 << 2 }
declare function outside(): void
`

func TestDeclarations(t *testing.T) {
	f := Parse(declarations)
	expect(t, slices.Sorted(maps.Keys(f.Values)), "[Counter Level all arrow b first inner left main table typed]")
	var exported []string
	for _, name := range strings.Fields("table inner arrow main Counter typed") {
		exported = append(exported, f.ExportName(name))
	}
	expect(t, exported, "[table inner renamed default Counter ]")
	arrow := f.Functions["arrow"]
	expect(t, []any{arrow.Line, arrow.EndLine, arrow.Async, arrow.TypeParams, arrow.Params[0].Keys, arrow.Params[1].Default, arrow.Params[2].Rest, arrow.Result.Text},
		"[3 6 true [T] map[low:low top:high] f(1, 2) true Promise<T>]")
	for name, want := range map[string]string{"main": "func(number object(ok:boolean))", "typed": "func(bigint string)", "Counter.add": "func(number void)"} {
		expect(t, show(f.Functions[name].asType()), want)
	}
	expect(t, show(f.Types["Counter"].Type), "and(Base object(count?:number max:number constructor:func(number) add:func(number void)))")
	expect(t, f.Types["Level"].Members, "[{Low 0} {High 5} {Higher 6} {Named n} {Computed <nil>}]")
	expect(t, f.AnnotationLines("skip"), "[4]")
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{declarations, "`${", "enum E { A = ", "class A { [", "export default", "type T = <A", "'\\"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = ParseType(text)
		extended(text)
		end := 0
		for _, token := range Parse(text).Tokens {
			if token.Offset < end || token.Text == "" || !strings.HasPrefix(text[token.Offset:], token.Text) {
				t.Fatalf("misplaced token %+v", token)
			}
			end = token.Offset + len(token.Text)
			token.Value()
		}
	})
}

func tree(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "my café")
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir + "/"
}

func TestProject(t *testing.T) {
	dir := tree(t, map[string]string{
		"tsconfig.json":             "\uFEFF{ // comment\r\n\"extends\": [\"./base\"], }",
		"base.json":                 `{"compilerOptions": {"paths": {"@lib/*": ["./lib/*"]}}}`,
		"src/a.ts":                  `import type { User as U } from "@lib/types"; import { g as h } from "./util"; import * as c from "./c.js"; import "pkg"; import "./gone"`,
		"src/c.ts":                  `export default function k() {}; export * from "./c"`,
		"src/c.js":                  ``,
		"src/unused.ts":             ``,
		"src/util/index.ts":         `export * from "./more"`,
		"src/util/more.tsx":         `const f = () => 1; export { f as g }`,
		"lib/types.d.ts":            `interface Base { id?: string } export interface User extends Base { name: string | undefined; home: Home } type Home = Partial<{ a: 1 }> | { b?: 1 } | { b: 2 } | Home`,
		"node_modules/pkg/index.js": ``,
	})
	p, err := Open(dir + "src/a.ts")
	if err != nil {
		t.Fatal(err)
	}
	relative := func(v ...any) string { return strings.ReplaceAll(fmt.Sprintln(v...), dir, "") }
	expect(t, relative(p.Inputs), "[base.json lib/types.d.ts src/a.ts src/c.ts src/util/index.ts src/util/more.tsx tsconfig.json]\n")
	expect(t, relative(p.Origin("h")), "src/util/more.tsx f true\n")
	expect(t, relative(p.Origin("c.default")), "src/c.ts k true\n")
	expect(t, relative(p.Origin("c.absent")), "  false\n")
	expect(t, []bool{p.Optional("U", "id"), p.Optional("U", "name"), p.Optional("Home", "a"), p.Optional("Home", "b")}, "[true false true false]")
}

func TestDiscover(t *testing.T) {
	const annotated = "//@ verify\n"
	dir := tree(t, map[string]string{
		"a.ts": annotated, "b.tsx": "", "b.tsx.dfy": "", "c.mts": annotated,
		"plain.ts": "//@ts-ignore\nconst s = '//@ verify'", "types.d.ts": annotated,
		"node_modules/p/x.ts": annotated, ".hidden/x.ts": annotated,
		"out/go.mod": "module harness\r\n", "out/x.ts": annotated,
		"listed/" + ListName: "\uFEFFx.ts 90 --isolate-assertions\r\n\r\ny.ts --a --b\r\n", "listed/unlisted.ts": annotated,
	})
	if err := os.Symlink(dir, dir+"loop"); err != nil {
		t.Fatal(err)
	}
	sources, err := Discover([]string{dir, dir + "a.ts", dir + "plain.ts"})
	expect(t, strings.ReplaceAll(fmt.Sprint(sources, err), dir, ""),
		"[{a.ts 0 []} {b.tsx 0 []} {c.mts 0 []} {listed/x.ts 90 [--isolate-assertions]} {listed/y.ts 0 [--a --b]} {plain.ts 0 []}] <nil>")
	for _, name := range []string{"absent.ts", "b.tsx.dfy"} {
		if _, err := Discover([]string{dir + name}); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
