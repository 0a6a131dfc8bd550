package bundle

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func project(t *testing.T, files map[string]string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	dir = filepath.Join(dir, "my café")
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// evaluate returns what Node prints for an expression over the bundle m, whose __xcheck is x.
func evaluate(t *testing.T, built Bundle, expression string) string {
	t.Helper()
	dir := project(t, map[string]string{
		"bundle.mjs": string(built.Code),
		"main.mjs": `import * as m from "./bundle.mjs"; const x = m.__xcheck;
			const caught = (f) => { try { f(); } catch (e) { return e; } };
			console.log([` + expression + `].map(String).join(" "));`,
	})
	out, err := exec.Command("node", "--enable-source-maps", filepath.Join(dir, "main.mjs")).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return strings.TrimSpace(string(out))
}

func TestSource(t *testing.T) {
	for _, test := range []struct {
		name, entry, bindings, expression, want string
		files                                   map[string]string
	}{
		{
			name: "private names and no globals", entry: "a.ts", bindings: "twice LIMIT escape process nothing class a-b Object",
			files:      map[string]string{"a.ts": "\uFEFFconst LIMIT = 3;\r\nfunction twice(n: number) { return 2 * n }\r\nconst escape = () => 1, Object = 5; export default twice // end"},
			expression: "x.twice(x.LIMIT), x.escape(), x.process, x.nothing, x.class, x.Object, m.default(1)",
			want:       "6 1 undefined undefined undefined 5 2",
		},
		{
			name: "imports as TypeScript resolves them", entry: "src/a.mts", bindings: "sum b Color",
			files: map[string]string{
				"tsconfig.json":  `{"extends": "./base.json"}`,
				"base.json":      `{"compilerOptions": {"paths": {"@lib/*": ["./lib/*"]}}}`,
				"lib/c.tsx":      "import './c.css'; export const c = 2; export const View = () => <p>it's</p>;",
				"lib/c.css":      "p {}",
				"src/b.ts":       "export const b = 1;",
				"src/d/index.ts": "export const d = 4;",
				"src/a.mts":      `import {b} from "./b.js"; import {c} from "@lib/c"; import {d} from "./d"; enum Color {Red, Blue} const sum = b + c + d;`,
			},
			expression: "x.sum, x.b, x.Color.Blue", want: "7 1 1",
		},
		{
			name: "a source that is also a script", entry: "a.ts", bindings: "one two",
			files: map[string]string{
				"a.ts":  "import { two } from './b.cjs'; export const one = 1; if (require.main === module) process.exit(3);",
				"b.cjs": "module.exports = { two: 2 };",
			},
			expression: "x.one, x.two", want: "1 2",
		},
		{
			name: "each file knows its place", entry: "a.ts", bindings: "here there url viaPackage",
			files: map[string]string{
				"node_modules/p/index.js": `try { require("optional") } catch { module.exports = require("path").basename(__dirname) }`,
				"sub/b.ts":                "#!/usr/bin/env node\nexport const there = __dirname;",
				"a.ts":                    `import {there} from "./sub/b"; import viaPackage from "p"; const here = __filename, url = import.meta.url;`,
			},
			expression: `x.here.endsWith("my café/a.ts"), x.there.endsWith("/sub"), x.url.endsWith("my%20caf%C3%A9/a.ts"), x.viaPackage`,
			want:       "true true true p",
		},
		{
			name: "missing packages fail only when used", entry: "a.mts", bindings: "fine named whole",
			files:      map[string]string{"a.mts": `import {f} from "one"; import g from "@two/x"; const fine = () => 1, named = () => f(), whole = () => g();`},
			expression: "x.fine(), globalThis.__xcheckMissing, caught(x.named).message, caught(x.whole).name, globalThis.__xcheckMissing[1]",
			want:       "1 undefined it needs the package one, which is not installed Error the package @two/x, which is not installed",
		},
		{
			name: "stack traces name the source", entry: "a.ts", bindings: "fail",
			files:      map[string]string{"a.ts": "type T = 1;\n\nfunction fail(): T {\n  throw new Error();\n}"},
			expression: `decodeURI(caught(x.fail).stack).includes("/my café/a.ts:4:9")`, want: "true",
		},
		{
			name: "CommonJS", entry: "a.js", bindings: "f",
			files:      map[string]string{"a.js": "function f() { return 1 }\nmodule.exports = { g: f };"},
			expression: "x.f(), m.default.g()", want: "1 1",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			built, err := Build(filepath.Join(project(t, test.files), test.entry), Options{Expose: true, Bindings: strings.Fields(test.bindings)})
			if err != nil {
				t.Fatal(err)
			}
			if got := evaluate(t, built, test.expression); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestInputsAreTheProjectFiles(t *testing.T) {
	dir := project(t, map[string]string{
		"a.mjs":                   `import "./b.cjs"; import "p"; import "absent"; export const one = 1;`,
		"b.cjs":                   `require("node:fs")`,
		"node_modules/p/index.js": "",
	})
	want := []string{filepath.Join(dir, "a.mjs"), filepath.Join(dir, "b.cjs")}
	listed, err := Inputs(want[0])
	if diff := cmp.Diff(want, listed); err != nil || diff != "" {
		t.Errorf("Inputs: %v %s", err, diff)
	}
	built, err := Build(want[0], Options{})
	if diff := cmp.Diff(want, built.Inputs); err != nil || diff != "" {
		t.Fatalf("Module: %v %s", err, diff)
	}
	if got := evaluate(t, built, "Object.keys(m)"); got != "one" {
		t.Errorf("exports %q", got)
	}
}

func TestErrorsNameThePlace(t *testing.T) {
	path := filepath.Join(project(t, map[string]string{"a.ts": "\nimport './gone';"}), "a.ts")
	if _, err := Build(path, Options{}); err == nil || !strings.HasPrefix(err.Error(), path+":2:8: ") {
		t.Errorf("got %v", err)
	}
}
