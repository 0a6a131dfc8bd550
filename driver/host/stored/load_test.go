package stored

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
)

func save(t *testing.T, dir, name, content string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func TestLoadRefusesWithTheCause(t *testing.T) {
	for text, want := range map[string]string{
		`{"format":1,"source":"../a.ts"`: "unexpected end",
		`{"format":99,"source":{}}`:      "format 99",
		`{"source":"../a.ts"}`:           "no format",
		`{"format":2,"source":"a.ts","targets":[{"result":"int ~00000000"}]}`: "does not define the type",
		`{"format":1}`: "no source",
		`{"format":1,"source":"a.ts","files":[{"path":"../../x"}]}`:                                "outside its folder",
		`{"format":1,"source":"a.ts","files":[{"path":"/x"}]}`:                                     "outside its folder",
		`{"format":1,"source":"a.ts","targets":[{"name":"f","folder":".."}]}`:                      "not a plain name",
		`{"format":1,"source":"a.ts","targets":[{"name":"f","folder":"f","params":[{"type":7}]}]}`: "has no type",
	} {
		dir := t.TempDir()
		save(t, dir, manifest.FileName, text)
		_, err := new(Reader).Load(dir)
		if o, ok := errors.AsType[*report.Obstacle](err); !ok || !strings.Contains(o.Reason, want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestLoadReadsAFileAsWindowsSavesIt(t *testing.T) {
	dir := t.TempDir()
	save(t, dir, manifest.FileName, "\uFEFF{\"format\": 1,\r\n\"source\": \"../a.ts\"}\r\n")
	if m, err := new(Reader).Load(dir); err != nil || m.Source != "../a.ts" {
		t.Errorf("got %+v, %v", m, err)
	}
}

func TestFoldersKeepsOneThatLostItsManifest(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a/" + manifest.FileName, "b/" + manifest.VerificationName, "corpus/case.json", "go.mod"} {
		save(t, dir, name, "")
	}
	if got, err := Folders(dir); err != nil || !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("got %v, %v", got, err)
	}
}
