package bundle

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"xcheck/driver/data/manifest"
)

func bundleOf(t *testing.T, path string, o Options) Bundle {
	t.Helper()
	built, err := Build(path, o)
	if err != nil {
		t.Fatal(err)
	}
	return built
}

// Each project exports what it has observed, and Node on the files themselves gives the right answer.
func TestABundleDoesWhatNodeDoes(t *testing.T) {
	const early = `const early = (read) => { try { return String(read()); } catch (error) { return error.name; } };`
	for name, files := range map[string]map[string]string{
		"sloppy CommonJS": {
			"a.mjs":                   `import p from "p"; import b from "./b.cjs"; export const seen = [p.self(), b];`,
			"b.cjs":                   `Object.freeze(exports).x = 1; undeclared = 2; module.exports = [undeclared, module.id.slice(-5)];`,
			"node_modules/p/index.js": `exports.self = () => (function () { return typeof this; })();`,
		},
		"syntax that only sloppy code has": {
			"a.mjs":                   `import p from "p"; export const seen = p;`,
			"node_modules/p/index.js": `with ({ n: 010 }) module.exports = n;`,
		},
		"export conditions": {
			"a.mjs":                       `import p from "p"; import b from "./b.cjs"; export const seen = [p, b];`,
			"b.cjs":                       `module.exports = require("p");`,
			"node_modules/p/package.json": `{"exports": {"module": "./m.mjs", "import": "./i.mjs", "default": "./d.js"}}`,
			"node_modules/p/m.mjs":        `export default "module";`,
			"node_modules/p/i.mjs":        `export default "import";`,
			"node_modules/p/d.js":         `module.exports = "default";`,
		},
		"order of loading": {
			"a.mjs":                   `import "./b.mjs"; import "p"; import "./c.mjs"; export const seen = order;`,
			"b.mjs":                   `globalThis.order = ["b"];`,
			"c.mjs":                   `order.push("c");`,
			"node_modules/p/index.js": `order.push("p");`,
		},
		"reads before initialisation": {
			"a.mjs": early + `import "./b.mjs";
				export const seen = [() => c, () => l, () => K, () => v, () => d, () => typeof f].map(early);
				const é = "😀", c = 1; let l; export class K {} var v = 1; var v; export const { d } = {}; function f() {}`,
			"b.mjs": `var v = 2; console.assert(v);`,
		},
		"text that looks like a declaration": {
			"a.mjs": "export const seen = `\nvar a ${1}\nvar b\nimport(c)`;",
		},
		"names": {
			"a.mjs": `import { K as L, f as g } from "./b.mjs"; import anonymous from "./b.mjs";
				class K { static self = () => K; } const f = () => {};
				export const seen = [K, L, f, g, anonymous].map((each) => each.name);`,
			"b.mjs": `export class K {} export function f() {} export default function () {}`,
		},
		"a class that names itself": {
			"a.mjs": `class Money { static zero() { return new Money(); } } export const seen = Money.zero().constructor.name;`,
		},
		"a module that is imported late": {
			"a.mjs": `const order = globalThis.order = ["a"]; const b = await import("./b.mjs");
				export const seen = [order, b.x, b.K.name, Object.keys(b)];`,
			"b.mjs": `order.push("b"); export const x = 1; export class K {}`,
		},
		"a module that makes its own require": {
			"a.mjs": `import { createRequire } from "node:module"; import { dirname } from "node:path"; import { fileURLToPath } from "node:url";
				const require = createRequire(import.meta.url), __dirname = dirname(fileURLToPath(import.meta.url)), module = 1;
				export const seen = [require("./b.cjs"), __dirname.slice(-4), module];`,
			"b.cjs": `module.exports = 2;`,
		},
		"a module that asks what kind it is": {
			"a.mjs": `export const seen = [typeof require, typeof module, typeof exports, typeof __dirname, typeof this];`,
		},
		"a package that requires from an ES module": {
			"a.mjs":                       `import { read } from "p"; export const seen = read();`,
			"node_modules/p/package.json": `{"type": "module", "exports": "./i.js"}`,
			"node_modules/p/i.js":         `export function read() { try { return typeof require("node:fs"); } catch { return "threw"; } }`,
		},
		"default imports of CommonJS": {
			"package.json": `{"type": "module"}`,
			"a.mjs":        `export { seen } from "./b.js";`,
			"b.js":         `import p from "./c.cjs"; import * as all from "./c.cjs"; export const seen = [p, all.default, all.n];`,
			"c.cjs":        `exports.__esModule = true; exports.default = 1; exports.n = 2;`,
		},
		"default imports in a package": {
			"a.mjs":                       `export { seen } from "p";`,
			"node_modules/p/package.json": `{"type": "module", "exports": "./i.js"}`,
			"node_modules/p/i.js":         `import c from "./c.cjs"; export const seen = c;`,
			"node_modules/p/c.cjs":        `exports.__esModule = true; exports.default = 1;`,
		},
		"all of CommonJS exported again": {
			"a.mjs": `import { n } from "./b.mjs"; export const seen = n;`,
			"b.mjs": `export * from "./c.cjs";`,
			"c.cjs": `exports.n = 2;`,
		},
		"a package's own names": {
			"package.json": `{"name": "me", "imports": {"#b": {"node": "./b.mjs"}}, "exports": {"./b": "./b.mjs"}}`,
			"a.mjs":        `import { b } from "#b"; import { b as c } from "me/b"; export const seen = [b, c];`,
			"b.mjs":        `export const b = 1;`,
		},
		"a package with TypeScript beside its JavaScript": {
			"a.mjs":                       `import p from "p"; export const seen = p;`,
			"node_modules/p/package.json": `{"main": "lib"}`,
			"node_modules/p/lib.ts":       `export default "ts";`,
			"node_modules/p/lib.js":       `module.exports = "js";`,
		},
		"JavaScript with a tsconfig": {
			"tsconfig.json": `{"compilerOptions": {"target": "es5", "useDefineForClassFields": false}}`,
			"a.mjs":         `class K { x; } export const seen = Object.keys(new K());`,
		},
		"a module with no imports or exports": {
			"package.json": `{"type": "module"}`,
			"a.mjs":        `import "./b.js"; export const seen = self;`,
			"b.js":         `globalThis.self = (function () { return typeof this; })();`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files["print.mjs"] = `import { seen } from "./a.mjs"; console.log(JSON.stringify(seen));`
			dir := project(t, files)
			want, err := exec.Command("node", filepath.Join(dir, "print.mjs")).Output()
			got := evaluate(t, bundleOf(t, filepath.Join(dir, "a.mjs"), Options{}), "JSON.stringify(m.seen)")
			if err != nil || got != strings.TrimSpace(string(want)) {
				t.Errorf("got %s, and Node gives %s (%v)", got, want, err)
			}
		})
	}
}

func TestAnEarlyReadInACycle(t *testing.T) {
	dir := project(t, map[string]string{
		"a.ts": `import "./b"; export const A = 1;`,
		"b.ts": `import { A } from "./a"; export const ALL = [A];`,
	})
	node := exec.Command("node", "--input-type=module")
	node.Stdin = strings.NewReader(string(bundleOf(t, filepath.Join(dir, "a.ts"), Options{}).Code))
	if out, _ := node.CombinedOutput(); !strings.Contains(string(out), "Cannot access 'A' before initialization") {
		t.Errorf("got %s", out)
	}
	commonJS := Options{Compilation: manifest.Compilation{Module: manifest.ModuleCommonJS}}
	if got := evaluate(t, bundleOf(t, filepath.Join(dir, "a.ts"), commonJS), "m.A"); got != "1" {
		t.Errorf("as CommonJS it loads, but got %s", got)
	}
}

func TestWhatNodeLoadsIsStillListedAndHashed(t *testing.T) {
	dir := project(t, map[string]string{
		"a.ts":                    `export { b } from "./b.cjs";`,
		"b.cjs":                   `exports.b = require("./c.json").c + require("p");`,
		"c.json":                  `{"c": 41}`,
		"node_modules/p/index.js": `module.exports = 1000;`,
	})
	built := bundleOf(t, filepath.Join(dir, "a.ts"), Options{})
	if !built.ReadsInputs || !slices.Contains(built.Inputs, filepath.Join(dir, "c.json")) {
		t.Errorf("reads: %v, inputs: %v", built.ReadsInputs, built.Inputs)
	}
	if IsClosed(built.Code) || !strings.Contains(string(built.Flat), "1e3") || evaluate(t, built, "m.b") != "1041" {
		t.Errorf("code:\n%s\nflat:\n%s", built.Code, built.Flat)
	}
}

func TestTheKindOfModuleThatTscWritesChoosesTheExport(t *testing.T) {
	for _, test := range []struct{ module, packageType, want string }{
		{"", "commonjs", "import"},
		{manifest.ModuleCommonJS, "commonjs", "require"},
		{manifest.ModuleNode, "commonjs", "require"},
		{manifest.ModuleNode, "module", "import"},
	} {
		dir := project(t, map[string]string{
			"package.json":                `{"type": "` + test.packageType + `"}`,
			"a.ts":                        `export { kind } from "p";`,
			"node_modules/p/package.json": `{"exports": {"import": "./i.mjs", "require": "./r.cjs"}}`,
			"node_modules/p/i.mjs":        `export const kind = "import";`,
			"node_modules/p/r.cjs":        `exports.kind = "require";`,
		})
		options := Options{Compilation: manifest.Compilation{Module: test.module}}
		if got := evaluate(t, bundleOf(t, filepath.Join(dir, "a.ts"), options), "m.kind"); got != test.want {
			t.Errorf("%v: got %s", test, got)
		}
	}
}

func TestWhatOnlyABundlerHas(t *testing.T) {
	t.Setenv("VITE_SHELL", "shell")
	dir := project(t, map[string]string{
		"vite.config.ts":  "",
		".env":            "VITE_A=plain\nVITE_B=plain\nVITE_SHELL=file\nSECRET=hunter2\n",
		".env.production": "VITE_B='for production' # a comment\n",
		"src/a.ts": `import text from "./b.cjs?raw"; import logo from "./logo.svg"; import "./plain.css"; import old from "old";
			import icon from "/icon.svg"; import { one } from "/src/one.ts";
			import styles from "./a.module.css"; import Thread from "./b.cjs?worker";
			const { DEV, VITE_A, VITE_B, VITE_SHELL } = import.meta.env;
			export const seen = [text, logo, icon, one, old, DEV, VITE_A, VITE_B, VITE_SHELL].join();
			export const lacking = [() => styles.on, () => new Thread(), () => import.meta.glob("./*")];
			export const computed = (name) => import(name);`,
		"public/icon.svg": "<svg/>", "src/one.ts": "export const one = 1;",
		"src/b.cjs": "1+1", "src/logo.svg": "<svg/>", "src/plain.css": "@import 'nowhere';", "src/a.module.css": ".on {}",
		"node_modules/old/index.js": `require("./old.css"); module.exports = "old";`, "node_modules/old/old.css": "p {}",
	})
	built := bundleOf(t, filepath.Join(dir, "src/a.ts"), Options{})
	got := evaluate(t, built, `m.seen, m.lacking.map(caught).length, await m.computed("./b.cjs").catch(() => 0),
		globalThis.__xcheckMissing.map((thing) => thing.split(",")[0])`)
	want := "1+1,/src/logo.svg,/icon.svg,1,old,false,plain,for production,shell 3 0 ./a.module.css,./b.cjs?worker,import.meta.glob,./b.cjs"
	if got != want || strings.Contains(string(built.Code), "hunter2") {
		t.Errorf("got %q, want %q", got, want)
	}
	if !slices.Contains(built.Inputs, filepath.Join(dir, "src/b.cjs")) {
		t.Errorf("inputs: %v", built.Inputs)
	}
}

func TestCodeThatCanDoWithoutVitesEnvironmentHasNone(t *testing.T) {
	dir := project(t, map[string]string{"a.ts": `export const mode = import.meta.env?.MODE ?? "node";`})
	if got := evaluate(t, bundleOf(t, filepath.Join(dir, "a.ts"), Options{}), "m.mode"); got != "node" {
		t.Errorf("got %s", got)
	}
}
