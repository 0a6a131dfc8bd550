package manifest

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Normalize returns text with CRLF as LF and no byte-order mark.
func Normalize(text []byte) []byte {
	return bytes.ReplaceAll(bytes.TrimPrefix(text, []byte("\uFEFF")), []byte("\r\n"), []byte("\n"))
}

// Hash returns the hash that a File records for the content.
func Hash(content []byte) string {
	sum := sha256.Sum256(Normalize(content))
	return hex.EncodeToString(sum[:])
}

// HashFile returns the hash that a File records for the path: empty when no file is there.
func HashFile(path string) (string, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.EISDIR) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	return Hash(content), nil
}

// Changed returns the paths, as recorded, of the files under base that differ from their record
// or cannot be read.
func Changed(base string, files []File) []string {
	var changed []string
	for _, file := range files {
		hash, err := HashFile(filepath.Join(base, filepath.FromSlash(file.Path)))
		if err != nil || hash != file.SHA256 {
			changed = append(changed, file.Path)
		}
	}
	return changed
}
