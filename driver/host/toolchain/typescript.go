package toolchain

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"

	"xcheck/driver/host/cache"
)

// The release of TypeScript that reads sources, and npm's hash of its archive. One release is
// pinned because what it resolves goes into harnesses, which must not depend on the machine.
const (
	TypeScriptVersion   = "6.0.3"
	typeScriptIntegrity = "sha512-y2TvuxSZPDyQakkFRPZHKFm+KKVqIisdg9/CZwm9ftvKXLP8NRWj38/ODjNbr43SsoXqNuAisEf1GdCxqWcdBw=="
)

var typeScriptRequirement = requirement{
	name: "TypeScript", variable: "XCHECK_TYPESCRIPT",
	remedy: "Let npm reach its registry once, or name the folder of the package typescript@" + TypeScriptVersion + " in XCHECK_TYPESCRIPT.",
}

// TypeScript finds the pinned package: in the folder that XCHECK_TYPESCRIPT names, else where
// `make tools` installs it, else in the user cache, into which npm fetches it on first use. The
// tool is Node, and its Entry is the compiler's library.
func TypeScript(ctx context.Context) (*Tool, error) {
	return once(ctx, "typescript", func() (*Tool, error) {
		node, err := Node(ctx)
		if err != nil {
			return nil, err
		}
		dir, err := typeScriptPackage(ctx)
		if err != nil {
			return nil, err
		}
		return &Tool{Name: "TypeScript", Version: TypeScriptVersion, Path: node.Path, Entry: typeScriptLibrary(dir)}, nil
	})
}

func typeScriptPackage(ctx context.Context) (string, error) {
	r := typeScriptRequirement
	if dir := os.Getenv(r.variable); dir != "" {
		switch version := typeScriptVersionIn(dir); version {
		case TypeScriptVersion:
			return filepath.Abs(dir)
		case "":
			return "", r.unavailable("TypeScript was not found at %s, which %s names.", dir, r.variable)
		default:
			return "", r.unavailable("TypeScript at %s is version %s, and xcheck needs %s.", dir, version, TypeScriptVersion)
		}
	}
	if dir := inTools("../js/node_modules/typescript"); dir != "" && typeScriptVersionIn(dir) == TypeScriptVersion {
		return dir, nil
	}
	entry, err := cache.Path("typescript", cache.Key(typeScriptIntegrity))
	if err != nil {
		return "", err
	}
	unlock, err := cache.Lock(ctx, entry)
	if err != nil {
		return "", err
	}
	defer unlock()
	dir := filepath.Join(entry, "package")
	if typeScriptVersionIn(dir) == TypeScriptVersion {
		return dir, nil
	}
	return dir, fetchTypeScript(ctx, entry)
}

func typeScriptLibrary(dir string) string { return filepath.Join(dir, "lib", "typescript.js") }

// typeScriptVersionIn returns the version of the package in a folder, or "" if there is none.
func typeScriptVersionIn(dir string) string {
	var described struct{ Version string }
	content, _ := os.ReadFile(filepath.Join(dir, "package.json"))
	if json.Unmarshal(content, &described) != nil || stamp(typeScriptLibrary(dir)) == "" {
		return ""
	}
	return described.Version
}

// fetchTypeScript leaves the package in entry/package, whole or not at all. npm runs in the working
// directory, so that the project's registry, proxy and credentials apply.
func fetchTypeScript(ctx context.Context, entry string) error {
	r := typeScriptRequirement
	scratch := filepath.Join(entry, "download")
	if err := errors.Join(os.RemoveAll(entry), os.MkdirAll(scratch, 0o777)); err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	npm := Supervise(ctx, "npm", "pack", "typescript@"+TypeScriptVersion, "--pack-destination", scratch,
		"--ignore-scripts", "--workspaces=false", "--loglevel=error")
	if out, err := npm.CombinedOutput(); err != nil {
		return r.unavailable("npm could not fetch TypeScript %s (%v): %s", TypeScriptVersion, err, firstLine(string(out)))
	}
	archive, err := os.ReadFile(filepath.Join(scratch, "typescript-"+TypeScriptVersion+".tgz"))
	if err != nil {
		return err
	}
	sum := sha512.Sum512(archive)
	if "sha512-"+base64.StdEncoding.EncodeToString(sum[:]) != typeScriptIntegrity {
		return r.unavailable("The TypeScript %s that npm fetched does not have the hash of the published package.", TypeScriptVersion)
	}
	if err := unpack(archive, scratch); err != nil {
		return err
	}
	return os.Rename(filepath.Join(scratch, "package"), filepath.Join(entry, "package"))
}

// unpack writes the files of a trusted .tgz below dir.
func unpack(archive []byte, dir string) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return err
	}
	for files := tar.NewReader(unzipped); ; {
		header, err := files.Next()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		content, err := io.ReadAll(files)
		path := filepath.Join(dir, header.Name)
		if err := errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, content, 0o666)); err != nil {
			return err
		}
	}
}
