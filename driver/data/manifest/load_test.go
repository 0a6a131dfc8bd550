package manifest

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func save(t *testing.T, dir, name, content string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
		t.Fatal(err)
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
