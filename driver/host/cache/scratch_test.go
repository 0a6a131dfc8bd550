package cache

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestOnlyAbandonedScratchIsRemoved(t *testing.T) {
	t.Setenv("XCHECK_CACHE", t.TempDir())
	t.Setenv("TMPDIR", t.TempDir())
	inUse, remove, err := Scratch()
	if err != nil {
		t.Fatal(err)
	}
	defer remove()
	abandoned, foreign := filepath.Join(os.TempDir(), "xcheck-scratch-1"), filepath.Join(os.TempDir(), "xcheck-notes")
	stays := map[string]bool{inUse: true, abandoned: false, foreign: true}
	for dir := range stays {
		_ = os.MkdirAll(filepath.Join(dir, "inner"), 0o777)
		if err := os.Chtimes(dir, time.Time{}, time.Now().Add(-time.Minute)); err != nil {
			t.Fatal(err)
		}
	}
	release, err := Hold(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	release()
	for dir, want := range stays {
		if _, err := os.Stat(dir); (err == nil) != want {
			t.Errorf("%s: %v", dir, err)
		}
	}
}
