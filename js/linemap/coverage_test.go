package linemap_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"xcheck/driver/data/offsets"
	"xcheck/js/bundle"
	"xcheck/js/linemap"
)

func write(t *testing.T, path, content string) {
	t.Helper()
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	if err == nil {
		err = os.WriteFile(path, []byte(content), 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// withoutToken returns the coverage of a deployed module in which all has run but for one token.
func withoutToken(t *testing.T, main, token string) string {
	t.Helper()
	main, _ = filepath.Abs(main)
	built, err := bundle.Build(main, bundle.Options{OwnLines: true})
	if err != nil {
		t.Fatal(err)
	}
	write(t, "bundle.mjs", string(built.Code))
	opened, err := linemap.Open("bundle.mjs", main, true)
	if err != nil {
		t.Fatal(err)
	}
	at, all := strings.Index(string(built.Code), token), offsets.Set{0, math.MaxInt}
	var files []string
	for _, file := range opened.Lines(all, all.Without(offsets.Set{at, at + len(token)})) {
		files = append(files, fmt.Sprint(file.File, file.Reached, file.Unreached, file.Gaps))
	}
	return strings.Join(files, " ")
}

func TestADeployedMapIsFollowedOnlyToFilesAsTheyAre(t *testing.T) {
	const source = "export function f(x: number) {\n  return x > 0\n    ? import.meta.url\n    : 777;\n}\n"
	const itself = "dist/a.mjs[1] [] [{1 42 61}]"
	for name, test := range map[string]struct {
		change func()
		want   string
	}{
		"a current map":    {func() {}, "src/a.ts[1 2 3] [4] []"},
		"saved on Windows": {func() { write(t, "src/a.ts", "\uFEFF"+strings.ReplaceAll(source, "\n", "\r\n")) }, "src/a.ts[1 2 3] [4] []"},
		"an edited source": {func() { write(t, "src/a.ts", "\n"+source) }, itself},
		"no source":        {func() { _ = os.Remove("src/a.ts") }, itself},
		"no map":           {func() { _ = os.Remove("dist/a.mjs.map") }, itself},
		"a map cut short":  {func() { write(t, "dist/a.mjs.map", `{"sources": [`) }, itself},
		"broken mappings":  {func() { write(t, "dist/a.mjs.map", `{"sources": ["../src/a.ts"], "mappings": "ACAA,!"}`) }, itself},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			write(t, "src/a.ts", source)
			dir, _ := os.Getwd()
			api.Build(api.BuildOptions{
				AbsWorkingDir: dir, EntryPoints: []string{"src/a.ts"}, Outfile: "dist/a.mjs", Format: api.FormatESModule,
				Write: true, Sourcemap: api.SourceMapLinked, MinifyWhitespace: true, MinifyIdentifiers: true,
			})
			test.change()
			if got := withoutToken(t, "dist/a.mjs", "777"); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestOnlyThePackageOfTheModuleCounts(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "main.mjs", "import { f } from '@a/b';\nexport const g = f;")
	write(t, "node_modules/@a/b/index.js", "#!/usr/bin/env node\nimport { n } from 'c';\nexport const f = n ?? 777;")
	write(t, "node_modules/c/index.js", "export const n = Math.random();")
	for main, want := range map[string]string{"main.mjs": "main.mjs[2] [] []", "node_modules/@a/b/index.js": "node_modules/@a/b/index.js[3] [] [{3 23 27}]"} {
		if got := withoutToken(t, main, "777"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestCodeMovesOnlyWithItsWholeStatement(t *testing.T) {
	const own, other = "function f() {\n  return `\nx`;\n}\n", "function g() {\n  return 1;\n}\n"
	from := "// a.ts\n" + own + other
	code := offsets.Set{strings.Index(from, "return"), strings.Index(from, ";")}
	to := "// a.ts\n" + other + own
	moved, found := linemap.Move(code, from, to)
	if !found || to[moved[0]:moved[1]] != from[code[0]:code[1]] {
		t.Errorf("%v moved to %v", code, moved)
	}
	for _, to := range []string{strings.Replace(from, "f()", "f(a)", 1), from + own, ""} {
		if _, found := linemap.Move(code, from, to); found {
			t.Errorf("it was found in %q", to)
		}
	}
}
