package typescript

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"xcheck/driver/data/report"
)

func expect(t *testing.T, got any, want string) {
	t.Helper()
	if diff := cmp.Diff(want, fmt.Sprint(got)); diff != "" {
		t.Error(diff)
	}
}

func tree(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "my café")
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return dir + "/"
}

// open reads a source with all its types.
func open(t *testing.T, path string) *File {
	t.Helper()
	file, err := Open(t.Context(), path)
	if err == nil {
		err = file.ReadTypes(t.Context(), slices.Collect(maps.Keys(file.Functions)), nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// show writes a type's structure, to a depth.
func show(t *Type, depth int) string {
	if depth == 0 {
		return "…"
	}
	var parts []string
	for _, part := range slices.Concat(t.Items, []*Type{t.Key, t.Elem}) {
		if part != nil {
			parts = append(parts, show(part, depth-1))
		}
	}
	for _, property := range t.Properties {
		parts = append(parts, property.Name+map[bool]string{true: "?"}[property.Optional]+":"+show(property.Type, depth-1))
	}
	if t.Kind == Union {
		slices.Sort(parts)
	}
	head := strings.TrimSuffix(string(t.Kind)+"/"+t.Name, "/")
	if t.Kind == Literal {
		head = strings.TrimPrefix(fmt.Sprintf("%s=%#v", t.Name, t.Value), "=")
	}
	return strings.TrimSuffix(head+"("+strings.Join(parts, " ")+")", "()")
}

func TestTypesAreResolved(t *testing.T) {
	const declarations = `import type { Gone } from "absent";
		const SIZES = ["s", "m"] as const; interface Account { cents: bigint; note?: string | null; close(): void }
		enum Flag { A = 1 << 1, B = A | 1 } type List<T> = { head: T; tail?: List<T> }; type Grows<T> = { next: Grows<T[]> }
		class Point { x = 0; norm() { return 1 } }`
	types := map[string]string{
		`(typeof SIZES)[number]`:           `union("m" "s")`,
		`Account["cents"]`:                 `bigint`,
		`keyof Omit<Account, "close">`:     `union("cents" "note")`,
		`Readonly<Omit<Account, "close">>`: `object(cents:bigint note?:union(null string undefined))`,
		`bigint & { unit: "cents" }`:       `bigint`,
		`Flag`:                             `union(A=2 B=3)`,
		`List<bigint>`:                     `object(head:bigint tail?:union(object(head:… tail?:…) undefined))`,
		`Grows<1>`:                         `object(next:object(next:object(next:…)))`,
		`Record<string, Set<number>>`:      `object(string set(number))`,
		`ReadonlyMap<string, [1, true]>`:   `map(string tuple(1 true))`,
		`(a: Point) => Promise<void>`:      `function(object/Point(x:number) undefined)`,
		`Buffer`:                           `array/Buffer`,
		`BigInt64Array`:                    `array/BigInt64Array`,
		`Date`:                             `other/Date`,
		`[number, ...string[]]`:            `other`,
		"`id-${number}`":                   `other`,
		`Gone`:                             `named/Gone`,
		`Gone | null`:                      `named`,
		`any`:                              `unknown`,
	}
	texts := slices.Sorted(maps.Keys(types))
	source := declarations
	for i, text := range texts {
		source += fmt.Sprintf("\nexport function f%d(x: %s) {}", i, text)
	}
	file := open(t, tree(t, map[string]string{"a.ts": source})+"a.ts")
	for i, text := range texts {
		if got := show(file.Functions[fmt.Sprint("f", i)].Params[0].Type, 3); got != types[text] {
			t.Errorf("%s is %s, not %s", text, got, types[text])
		}
	}
}

func TestParseTypes(t *testing.T) {
	types := map[string]string{
		`readonly (A | "b")[][]`:                    `array(array(union("b" named/A)))`,
		`Promise<Map<string, ReadonlyArray<ns.T>>>`: `map(string array(named/ns.T))`,
		`Record<number, { a?: null }>`:              `object(number object(a?:null))`,
		`(a: bigint) => [x: void]`:                  `function(bigint tuple(undefined))`,
		`keyof T`:                                   `unknown`,
	}
	parsed, err := ParseTypes(t.Context(), slices.Collect(maps.Keys(types)))
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range types {
		expect(t, show(parsed[text], 5), want)
	}
}

func functionsOf(file *File) string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(file.Functions)) {
		f := file.Functions[name]
		line := fmt.Sprintf("%s %d-%d export=%s", name, f.Line, f.EndLine, f.Export)
		for _, s := range append([]Signature{f.Signature}, f.Overloads...) {
			line += " ("
			for _, param := range s.Params {
				line += show(param.Type, 1) + ","
			}
			line += ")" + show(s.Result, 1)
		}
		for i, is := range []bool{!f.Bound, f.Method, f.OwnProperty, f.Private, f.Async} {
			if is {
				line += " " + []string{"unbound", "method", "own", "private", "async"}[i]
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func TestFunctions(t *testing.T) {
	dir := tree(t, map[string]string{
		"a.tsx": strings.ReplaceAll("\uFEFF"+`const Hint = () => <p>Don't //@ skip</p>;
export function over(a: bigint): bigint;
export function over(a: any): any {
  //@ skip
  return 1e21; //@ assume x
}
const typed: (n: string) => Promise<boolean> = async (n) => true; export { typed as renamed };
export namespace Geo { export const area = ((r: number) => r) satisfies Function }
export @sealed class Box { static make(): number { return 1 } grow = (by: number) => by; private hide() {} }
export default function ({ low, high: top = 1 }: { low: 1, high?: 2 }, ...rest: number[]) {}
export { helper } from "./b.js";
declare function sealed(c: unknown): void;`, "\n", "\r\n"),
		"b.mts": "", "b.js": "/** @param {bigint} n @returns {string} */ export function helper(n) { return `${n}` }",
		"c.cjs": "function one() { return 1 }\nmodule.exports = { one, two: () => 2n };",
	})
	file := open(t, dir+"a.tsx")
	expect(t, functionsOf(file), `Box.grow 9-9 export=Box (number,)number method own
Box.hide 9-9 export=Box ()undefined method private
Box.make 9-9 export=Box ()number
Geo.area 8-8 export=Geo (number,)number
Hint 1-1 export= ()named
default 10-10 export=default (object(low:… high?:…),array(…),)undefined unbound
helper 0-0 export=helper (bigint,)string unbound
over 3-6 export=over (unknown,)unknown (bigint,)bigint
typed 7-7 export=renamed (string,)boolean async`)
	expect(t, []any{file.Functions["default"].Params[0].Keys, file.Functions["default"].Params[1].Rest, file.Annotations, file.ExponentLines},
		"[map[low:low top:high] true map[assume:[5] skip:[4]] [5]]")
	expect(t, slices.Sorted(maps.Keys(file.Values)), "[Box Geo Hint over typed]")
	expect(t, functionsOf(open(t, dir+"c.cjs")), "one 1-1 export=one ()number\ntwo 2-2 export=two ()bigint unbound")
}

func TestInputs(t *testing.T) {
	dir := tree(t, map[string]string{
		"tsconfig.json": "\uFEFF{ // comment\r\n\"extends\": [\"./base\"], }",
		"base.json":     `{"compilerOptions": {"paths": {"@lib/*": ["./lib/*"]}}}`,
		"src/a.ts": `import type { User } from "@lib/types"; import { g as h } from "./util"; import * as c from "./c.js";
			import { tax } from "@shop/money"; import "pkg"; import "./gone"; export const é: Level = Limit.Max + Limit["Low"];`,
		"src/c.ts": `export default function k() {}`, "src/c.js": ``, "src/unused.ts": `export {}`,
		"src/util/index.ts": `export * from "./more"`, "src/util/more.tsx": `const f = () => 1; export { f as g }`,
		"lib/types.d.ts":   `export interface User {}`,
		"src/level.ts":     `export {}; declare global { type Level = Deeper }`,
		"src/deeper.d.ts":  `type Deeper = number; declare const enum Limit { Max = 10, Low = -1 }`,
		"src/unknown.d.ts": `type Unmentioned = 1`,
		"money/index.ts":   `export function tax() {}`, "money/package.json": `{"exports": "./index.ts"}`,
		"node_modules/pkg/index.d.ts": ``, "node_modules/@shop/.keep": ``,
	})
	if err := os.Symlink("../../money", dir+"node_modules/@shop/money"); err != nil {
		t.Fatal(err)
	}
	file := open(t, dir+"src/a.ts")
	relative := func(v any) string { return strings.ReplaceAll(fmt.Sprint(v), dir, "") }
	expect(t, relative(file.Inputs),
		"[base.json lib/types.d.ts money/index.ts src/a.ts src/c.ts src/deeper.d.ts src/level.ts src/util/index.ts src/util/more.tsx tsconfig.json]")
	expect(t, relative(file.Origins), "map[c.default:{src/c.ts k} h:{src/util/more.tsx f} tax:{money/index.ts tax}]")
	expect(t, slices.Contains(file.Supporting, dir+"node_modules/pkg/index.d.ts"), "true")
	var inlined []string
	for _, edit := range file.Inlined {
		inlined = append(inlined, file.Text[edit.Start:edit.End]+"="+edit.Text)
	}
	expect(t, inlined, `[Limit.Max=10 Limit["Low"]=(-1)]`)
}

func TestUnreadableSources(t *testing.T) {
	dir := tree(t, map[string]string{
		"broken.ts": "\nexport function f( {", "notes.txt": "", "two\nlines.ts": "",
		"deep.ts": "export const x = " + strings.Repeat("(", 1e5) + "1" + strings.Repeat(")", 1e5),
	})
	for name, want := range map[string]string{"broken.ts": "import-failed 2", "notes.txt": "import-failed 0", "two\nlines.ts": "import-failed 0", "deep.ts": "limit-exceeded 0"} {
		_, err := Open(t.Context(), dir+name)
		obstacle, ok := errors.AsType[*report.Obstacle](err)
		if !ok {
			t.Fatalf("%s: got %v", name, err)
		}
		expect(t, fmt.Sprint(obstacle.ReasonCode, " ", obstacle.Location.Line), want)
	}
}

func TestTypesThatThePlatformDeclares(t *testing.T) {
	dir := tree(t, map[string]string{
		"a.ts": `export const encoded = (text: string) => new TextEncoder().encode(text);
			export const now = () => process.hrtime.bigint();`,
		"node_modules/@types/node/index.d.ts": `declare var process: { hrtime: { bigint(): bigint } };`,
	})
	file := open(t, dir+"a.ts")
	expect(t, file.Functions["encoded"].Result.Name, "Uint8Array")
	expect(t, file.Functions["now"].Result.Kind, "bigint")
	expect(t, file.Compilation.Ambient, "[TextEncoder]")
}
