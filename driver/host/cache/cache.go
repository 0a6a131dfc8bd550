// Package cache is the user cache: results that xcheck can always make again, kept by content.
//
// An entry is a file or directory named by a kind, which is a plain word, and a Key.
package cache

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
)

const lockPoll = 20 * time.Millisecond

// Root returns the directory of the cache.
func Root() string {
	dir := os.Getenv("XCHECK_CACHE")
	if dir != "" {
		return absolute(dir)
	}
	if dir := os.Getenv("LEMMASCRIPT_CROSSCHECK_BUILD_CACHE"); dir != "" {
		return absolute(filepath.Join(dir, "xcheck"))
	}
	return filepath.Join(home(), "xcheck")
}

func home() string {
	dir := os.Getenv("XDG_CACHE_HOME")
	if dir != "" {
		return absolute(dir)
	}
	if dir, err := os.UserHomeDir(); err == nil {
		return filepath.Join(dir, ".cache")
	}
	return filepath.Join(os.TempDir(), fmt.Sprintf("xcheck-%d", os.Getuid()))
}

func absolute(path string) string {
	abs, err := filepath.Abs(path)
	if err == nil {
		return abs
	}
	return path
}

// store holds every entry, so that a Root shared with other files is safe to clean.
func store() string { return filepath.Join(Root(), "xcheck-store") }

// Holds reports whether an absolute path lies in the cache.
func Holds(path string) bool { return strings.HasPrefix(path, store()+string(filepath.Separator)) }

// Key hashes all that an entry depends on.
func Key(parts ...string) string {
	h := sha256.New()
	for _, part := range parts {
		_, _ = fmt.Fprintf(h, "%d:%s", len(part), part) // a hash never fails to write
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}

// Path returns the place of an entry, which need not exist, and marks the entry as used.
func Path(kind, key string) (string, error) {
	path := filepath.Join(store(), kind, key)
	if os.Chtimes(path, time.Time{}, time.Now()) == nil {
		return path, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", fmt.Errorf("cannot use the cache (XCHECK_CACHE moves it): %w", err)
	}
	return path, nil
}

// Dir returns an entry that is a directory, and creates it if need be.
func Dir(kind, key string) (string, error) {
	dir, err := Path(kind, key)
	if err != nil {
		return "", err
	}
	return dir, os.MkdirAll(dir, 0o777)
}

// Unpack returns a directory that holds the given files, named with forward slashes. It is keyed
// by their content, and a file that is missing or damaged is written again.
func Unpack(kind string, files map[string][]byte, mode os.FileMode) (string, error) {
	dir, err := Dir(kind, filesKey(files))
	if err != nil {
		return "", err
	}
	for name, content := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		old, err := os.ReadFile(path)
		if err == nil && bytes.Equal(old, content) {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return "", err
		}
		if err := write(path, content, mode); err != nil {
			return "", err
		}
	}
	return dir, nil
}

func filesKey(files map[string][]byte) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		parts = append(parts, name, string(files[name]))
	}
	return Key(parts...)
}

// Get returns what Put stored. A damaged entry counts as missing.
func Get(kind, key string) ([]byte, bool) {
	path, err := Path(kind, key)
	if err != nil {
		return nil, false
	}
	entry, err := os.ReadFile(path)
	if err != nil || len(entry) < sha256.Size {
		return nil, false
	}
	data := entry[sha256.Size:]
	if [sha256.Size]byte(entry) != sha256.Sum256(data) {
		return nil, false
	}
	return data, true
}

// Put stores data behind its checksum.
func Put(kind, key string, data []byte) error {
	path, err := Path(kind, key)
	if err != nil {
		return err
	}
	sum := sha256.Sum256(data)
	return write(path, append(sum[:], data...), 0o666)
}

// Memo returns the stored bytes, or else computes and stores them. Errors are not stored.
func Memo(kind, key string, compute func() ([]byte, error)) ([]byte, error) {
	if data, ok := Get(kind, key); ok {
		return data, nil
	}
	data, err := compute()
	if err != nil {
		return nil, err
	}
	return data, Put(kind, key, data)
}

func write(path string, data []byte, mode os.FileMode) error {
	return renameio.WriteFile(path, data, mode, renameio.WithTempDir(filepath.Dir(path)))
}

// Lock waits until no other goroutine or process holds the name, which may be any text, such as
// the absolute path of a harness.
func Lock(ctx context.Context, name string) (unlock func(), err error) {
	path, err := Path("locks", Key(name))
	if err != nil {
		return nil, err
	}
	lock := flock.New(path)
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}
