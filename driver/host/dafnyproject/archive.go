package dafnyproject

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"xcheck/driver/data/manifest"
)

const archiveEnding = ".doo"

// maxEntry bounds what is unpacked of an entry. The parser refuses a model long before that.
const maxEntry = 64 << 20

// Archive is a .doo: a program that Dafny has packed, with the options under which it did.
type Archive struct {
	Program, Manifest string
	Options           Options
}

// IsVerified reports whether Dafny verified the program first. `dafny verify` does not ask that of a library.
func (a *Archive) IsVerified() bool {
	return a.Options["no-verify"] == false && a.Options["hidden-no-verify"] != true
}

// IsArchive reports whether Dafny takes a file for an Archive.
func IsArchive(path string) bool { return strings.EqualFold(filepath.Ext(path), archiveEnding) }

// Unpack reads the content of a .doo.
func Unpack(path string, content []byte) (*Archive, error) {
	files, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	read := func(name string) string {
		if err != nil {
			return ""
		}
		var entry io.ReadCloser
		if entry, err = files.Open(name); err != nil {
			return ""
		}
		text, readErr := io.ReadAll(io.LimitReader(entry, maxEntry))
		err = errors.Join(readErr, entry.Close())
		return string(manifest.Normalize(text))
	}
	archive := &Archive{Program: read("program"), Manifest: read("manifest.toml")}
	var described struct{ Options Options }
	if err == nil {
		err = toml.Unmarshal([]byte(archive.Manifest), &described)
	}
	if err != nil {
		return nil, &Error{Path: path, Problem: "is not a library that Dafny built: " + err.Error()}
	}
	archive.Options = described.Options
	return archive, nil
}
