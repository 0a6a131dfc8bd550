package typescript

import (
	"slices"
	"testing"
)

// yarnRuntime stands in for the .pnp.cjs that Yarn writes, with the folders of its packages unpacked.
const yarnRuntime = `
const folders = {
  money: "/money/",
  bytes: "/.yarn/unplugged/bytes/node_modules/bytes/",
  "@types/flags": "/.yarn/unplugged/flags/node_modules/@types/flags/",
};
const api = {
  resolveToUnqualified(request) {
    if (!folders[request.slice(0, -1)]) throw new Error("no dependency");
    return __dirname + folders[request.slice(0, -1)];
  },
  resolveVirtual: () => null,
  findPackageLocator: (path) => (path.startsWith(__dirname) ? {} : null),
  getPackageInformation: () => ({ packageDependencies: new Map(Object.entries(folders)) }),
};
exports.setup = () => { require("node:module").findPnpApi = () => api; };`

func TestTypesOfPackagesThatYarnKeepsOutOfNodeModules(t *testing.T) {
	dir := tree(t, map[string]string{
		".pnp.cjs":          yarnRuntime,
		"app/tsconfig.json": `{"compilerOptions": {"types": ["flags"]}}`,
		"app/a.ts": `import type { Cents } from "money"; import type { Size } from "bytes/size";
			export function f(a: Cents, b: Size, c: Flag) {}`,
		"money/package.json": `{"exports": "./index.ts"}`,
		"money/index.ts":     `export type Cents = bigint;`,
		".yarn/unplugged/bytes/node_modules/bytes/package.json":      `{"exports": {"./size": {"types": "./s.d.ts"}}}`,
		".yarn/unplugged/bytes/node_modules/bytes/s.d.ts":            `export type Size = number;`,
		".yarn/unplugged/flags/node_modules/@types/flags/index.d.ts": `type Flag = string;`,
	})
	file := open(t, dir+"app/a.ts")
	var kinds []TypeKind
	for _, param := range file.Functions["f"].Params {
		kinds = append(kinds, param.Type.Kind)
	}
	if want := []TypeKind{BigInt, Number, String}; !slices.Equal(kinds, want) {
		t.Errorf("got %v, want %v", kinds, want)
	}
	if !slices.Contains(file.Inputs, dir+"money/index.ts") {
		t.Errorf("the workspace is not among the inputs %v", file.Inputs)
	}
	expect(t, file.Dependencies.Installed, "[{"+dir[:len(dir)-1]+" yarn.lock}]")
}
