package cache

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// Limit is the size in bytes to which the cache is trimmed: about a thousand targets' binaries.
const Limit = 5 << 30

// trimEvery spares most commands a walk over the whole cache.
const trimEvery = 10 * time.Minute

// Hold keeps other commands from removing entries until release is called. The last command to
// release the cache trims it to Limit, unless that was done a short time ago.
func Hold(ctx context.Context) (release func(), err error) {
	lock, err := usage()
	if err != nil {
		return nil, err
	}
	if _, err := lock.TryRLockContext(ctx, lockPoll); err != nil {
		return nil, err
	}
	return func() {
		removeAbandonedScratch()
		_ = lock.Close()
		trimNowAndThen()
	}, nil
}

// trimNowAndThen passes over errors, since a cache that stays too large until next time spoils no result.
func trimNowAndThen() {
	stamp := store() + ".trimmed"
	info, err := os.Stat(stamp)
	if err == nil && time.Since(info.ModTime()).Abs() < trimEvery {
		return
	}
	_, err = Trim(Limit)
	if err == nil {
		_ = os.WriteFile(stamp, []byte(time.Now().String()), 0o666)
	}
}

// ErrBusy is why entries cannot be removed while a command holds the cache.
var ErrBusy = errors.New("another xcheck is using the cache; try again when it has finished")

// Clean removes every entry, and returns the bytes freed.
func Clean() (int64, error) { return Trim(-1) }

// Trim removes the entries that have gone unused longest until at most limit bytes are left, and
// returns the bytes freed.
func Trim(limit int64) (freed int64, err error) {
	lock, err := usage()
	if err != nil {
		return 0, err
	}
	if alone, err := lock.TryLock(); err != nil {
		return 0, err
	} else if !alone {
		return 0, ErrBusy
	}
	defer func() { _ = lock.Close() }()

	entries, total := list()
	slices.SortFunc(entries, func(a, b entry) int { return a.used.Compare(b.used) })
	for _, e := range entries {
		if total-freed <= limit {
			break
		}
		if err := os.RemoveAll(e.path); err != nil {
			return freed, err
		}
		freed += e.size
	}
	return freed, nil
}

// Size returns the bytes that the entries take.
func Size() int64 {
	_, total := list()
	return total
}

func usage() (*flock.Flock, error) {
	if err := os.MkdirAll(Root(), 0o777); err != nil {
		return nil, fmt.Errorf("cannot use the cache (XCHECK_CACHE moves it): %w", err)
	}
	return flock.New(store() + ".lock"), nil
}

type entry struct {
	path string
	size int64
	used time.Time
}

// list passes over what it cannot read, which it could not remove either.
func list() (entries []entry, total int64) {
	root := store()
	_ = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err != nil || path == root || filepath.Dir(path) == root {
			return nil
		}
		info, err := d.Info()
		if err != nil {
			return nil
		}
		if filepath.Dir(filepath.Dir(path)) == root {
			entries = append(entries, entry{path: path, used: info.ModTime()})
		}
		if !d.IsDir() {
			entries[len(entries)-1].size += info.Size()
			total += info.Size()
		}
		return nil
	})
	return entries, total
}
