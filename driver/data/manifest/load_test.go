package manifest

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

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
		`{"format":1}`:                   "no source",
		`{"format":1,"source":"a.ts","files":[{"path":"../../x"}]}`:                                "outside its folder",
		`{"format":1,"source":"a.ts","files":[{"path":"/x"}]}`:                                     "outside its folder",
		`{"format":1,"source":"a.ts","targets":[{"name":"f","folder":".."}]}`:                      "not a plain name",
		`{"format":1,"source":"a.ts","targets":[{"name":"f","folder":"f","params":[{"type":7}]}]}`: "has no type",
	} {
		dir := t.TempDir()
		save(t, dir, FileName, text)
		_, err := Load(dir)
		if o, ok := errors.AsType[*report.Obstacle](err); !ok || !strings.Contains(o.Reason, want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestLoadReadsAFileAsWindowsSavesIt(t *testing.T) {
	dir := t.TempDir()
	save(t, dir, FileName, "\uFEFF{\"format\": 1,\r\n\"source\": \"../a.ts\"}\r\n")
	if m, err := Load(dir); err != nil || m.Source != "../a.ts" {
		t.Errorf("got %+v, %v", m, err)
	}
}

func TestChanged(t *testing.T) {
	dir := t.TempDir()
	hash := Hash([]byte("a\nb\n"))
	save(t, dir, "converted", "\uFEFFa\r\nb\r\n")
	save(t, dir, "edited", "a\nc\n")
	save(t, dir, "appeared", "")
	got := Changed(dir, []File{{"converted", hash}, {"edited", hash}, {"removed", hash}, {"appeared", ""}, {"absent", ""}})
	if want := []string{"edited", "removed", "appeared"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFoldersKeepsOneThatLostItsManifest(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a/" + FileName, "b/" + VerificationName, "corpus/case.json", "go.mod"} {
		save(t, dir, name, "")
	}
	if got, err := Folders(dir); err != nil || !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("got %v, %v", got, err)
	}
}
