package cache

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func must[T any](t *testing.T) func(T, error) T {
	return func(v T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestRootFollowsTheVariables(t *testing.T) {
	for _, name := range []string{"XCHECK_CACHE", "LEMMASCRIPT_CROSSCHECK_BUILD_CACHE", "XDG_CACHE_HOME"} {
		t.Setenv(name, "")
	}
	for _, step := range []struct{ name, value, root string }{
		{"HOME", "/h", "/h/.cache/xcheck"},
		{"XDG_CACHE_HOME", "/x", "/x/xcheck"},
		{"LEMMASCRIPT_CROSSCHECK_BUILD_CACHE", "/b", "/b/xcheck"},
		{"XCHECK_CACHE", "/own", "/own"},
	} {
		t.Setenv(step.name, step.value)
		if Root() != step.root {
			t.Errorf("with %s: got %s, want %s", step.name, Root(), step.root)
		}
	}
}

func TestKeyKeepsPartsApart(t *testing.T) {
	if Key("ab", "c") == Key("a", "bc") {
		t.Error("different parts have one key")
	}
}

func TestMemoRecomputesOnlyADamagedEntry(t *testing.T) {
	t.Setenv("XCHECK_CACHE", t.TempDir())
	computed := 0
	memo := func() {
		t.Helper()
		got, err := Memo("kind", "key", func() ([]byte, error) { computed++; return []byte("answer"), nil })
		if err != nil || string(got) != "answer" {
			t.Fatalf("got %q, %v", got, err)
		}
	}
	memo()
	memo()
	path := must[string](t)(Path("kind", "key"))
	for _, size := range []int64{35, 3} {
		check(t, os.Truncate(path, size))
		memo()
	}
	if computed != 3 {
		t.Errorf("computed %d times, want 3", computed)
	}
}

func TestUnpackMendsAFile(t *testing.T) {
	t.Setenv("XCHECK_CACHE", t.TempDir())
	files := map[string][]byte{"a/b.txt": []byte("text")}
	path := filepath.Join(must[string](t)(Unpack("kind", files, 0o666)), "a", "b.txt")
	check(t, os.WriteFile(path, []byte("tExt"), 0o666))
	must[string](t)(Unpack("kind", files, 0o666))
	if got, _ := os.ReadFile(path); string(got) != "text" {
		t.Errorf("got %q", got)
	}
}

func TestTrimRemovesTheLeastRecentlyUsed(t *testing.T) {
	t.Setenv("XCHECK_CACHE", t.TempDir())
	for i, key := range []string{"read again", "old", "new"} {
		check(t, Put("kind", key, make([]byte, 968)))
		check(t, os.Chtimes(must[string](t)(Path("kind", key)), time.Time{}, time.Unix(int64(i+1), 0)))
	}
	Get("kind", "read again")
	if freed := must[int64](t)(Trim(2000)); freed != 1000 {
		t.Errorf("freed %d bytes, want 1000", freed)
	}
	for key, want := range map[string]bool{"read again": true, "old": false, "new": true} {
		if _, kept := Get("kind", key); kept != want {
			t.Errorf("%s: kept is %v", key, kept)
		}
	}
}

func TestCleanSparesOtherFilesAndAHeldCache(t *testing.T) {
	t.Setenv("XCHECK_CACHE", t.TempDir())
	theirs := filepath.Join(Root(), "notes.txt")
	check(t, os.WriteFile(theirs, nil, 0o666))
	check(t, Put("kind", "key", []byte("data")))
	release := must[func()](t)(Hold(t.Context()))
	if _, err := Clean(); !errors.Is(err, ErrBusy) {
		t.Errorf("cleaning a held cache: %v", err)
	}
	release()
	must[int64](t)(Clean())
	if _, err := os.Stat(theirs); err != nil || Size() != 0 {
		t.Errorf("%d bytes are left, and the other file: %v", Size(), err)
	}
}

func TestLockExcludes(t *testing.T) {
	t.Setenv("XCHECK_CACHE", t.TempDir())
	unlock := must[func()](t)(Lock(t.Context(), "name"))
	ctx, cancel := context.WithTimeout(t.Context(), 3*lockPoll)
	defer cancel()
	if _, err := Lock(ctx, "name"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a second lock: %v", err)
	}
	unlock()
	must[func()](t)(Lock(t.Context(), "name"))()
}
