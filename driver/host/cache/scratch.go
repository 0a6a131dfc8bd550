package cache

import (
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	scratchPattern = "xcheck-scratch-*"
	// scratchGrace covers the moment between the making of a folder and its locking.
	scratchGrace = 2 * time.Second
)

// Scratch makes a temporary folder, which stays locked until remove is called or this process dies.
func Scratch() (dir string, remove func(), err error) {
	dir, err = os.MkdirTemp("", scratchPattern)
	if err != nil {
		return "", nil, err
	}
	lock := folderLock(dir)
	remove = func() {
		_ = os.RemoveAll(dir) // what stays is left to the next command
		_ = lock.Close()
	}
	err = lock.Lock()
	if err != nil {
		remove()
	}
	return dir, remove, err
}

// removeAbandonedScratch removes the temporary folders of commands that were killed.
func removeAbandonedScratch() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		matches, _ := filepath.Match(scratchPattern, entry.Name())
		if !matches || !entry.IsDir() {
			continue
		}
		info, err := entry.Info()
		if err != nil || time.Since(info.ModTime()) < scratchGrace {
			continue
		}
		lock := folderLock(filepath.Join(os.TempDir(), entry.Name()))
		abandoned, _ := lock.TryLock()
		if abandoned {
			_ = os.RemoveAll(lock.Path())
		}
		_ = lock.Close()
	}
}

func folderLock(dir string) *flock.Flock { return flock.New(dir, flock.SetFlag(os.O_RDONLY)) }
