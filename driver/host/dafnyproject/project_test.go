package dafnyproject

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func write(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestTheFilesOfAProject(t *testing.T) {
	for settings, want := range map[string]string{
		``:                               "[x].dfy a.dfy src/b.dfy src/deep/c.dfy",
		"\uFEFFincludes = ['*.dfy']\r\n": "[x].dfy a.dfy",
		`includes = ["[x]*"]`:            "[x].dfy",
		`includes = ["src/"]`:            "src/b.dfy src/deep/c.dfy",
		`includes = ["src/**.dfy", "./a.dfy", "no"]`:      "a.dfy src/b.dfy src/deep/c.dfy",
		`includes = ["*/*.dfy"]`:                          "node_modules/d.dfy src/b.dfy",
		`excludes = ["**/deep", "*.dfy"]`:                 "src/b.dfy",
		`base = "src/base.toml"`:                          "src/b.dfy",
		"base = 'src/base.toml'\nincludes=['src/deep/*']": "src/b.dfy src/deep/c.dfy",
	} {
		root := write(t, map[string]string{
			FileName: settings, "a.dfy": "", "[x].dfy": "", "src/b.dfy": "", "src/deep/c.dfy": "", "node_modules/d.dfy": "",
			"src/base.toml": "includes = ['**/*.dfy']\nexcludes = ['deep/*']",
		})
		model, err := Open(filepath.Join(root, FileName))
		var got []string
		for _, file := range model.Files {
			got = append(got, strings.TrimPrefix(file.Path, root+"/"))
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%q: got %v and %v, want %s", settings, got, err, want)
		}
	}
}

func TestTheNearestProjectThatIncludesAFileApplies(t *testing.T) {
	root := write(t, map[string]string{
		FileName: "[options]\nunicode-char = false", "inner/" + FileName: `includes = ["b.dfy"]`, "inner/a.dfy": "", "inner/b.dfy": "",
	})
	for name, want := range map[string][]string{"a.dfy": {"--unicode-char:false"}, "b.dfy": nil} {
		model, err := Open(filepath.Join(root, "inner", name))
		if err != nil || !slices.Equal(model.Options.Flags(), want) || len(model.Settings) != 1 {
			t.Errorf("%s: got %+v and %v, want the flags %v", name, model, err, want)
		}
	}
}

func TestFaultyProjects(t *testing.T) {
	for settings, want := range map[string]string{
		`base = "dfyconfig.toml"`: "is its own base",
		`includes = []`:           "includes no Dafny file",
		`includes = "a.dfy"`:      "cannot be read",
		`[option]`:                "has the key option",
	} {
		_, err := Open(filepath.Join(write(t, map[string]string{FileName: settings, "a.dfy": ""}), FileName))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", settings, err, want)
		}
	}
}
