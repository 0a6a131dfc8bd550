// Package names chooses names that TypeScript, Dafny, Go and case-blind file systems all accept.
package names

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// maxSlug keeps a target's folder, which joins two slugs, far below any file system's limit.
const maxSlug = 56

var (
	// plain matches the paths that slug spells without loss.
	plain     = regexp.MustCompile(`^[a-z][a-zA-Z0-9]*(/[a-z][a-zA-Z0-9]*)*$`)
	capital   = regexp.MustCompile(`[A-Z]`)
	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	unusual   = regexp.MustCompile(`[^a-z0-9]+`)
	device    = regexp.MustCompile(`^(con|prn|aux|nul|com[0-9]|lpt[0-9])$`)
)

// reservedFolders mean something to Go, or stand in common .gitignore files.
var reservedFolders = []string{
	"vendor", "internal", "testdata", "node_modules", "bower_components", "jspm_packages", "web_modules",
	"bin", "build", "cache", "core", "coverage", "debug", "dist", "env", "gen", "generated", "lib", "log", "logs",
	"obj", "out", "output", "pids", "pkg", "public", "release", "tags", "target", "temp", "tmp", "typings", "var", "venv",
}

// SourceFolder names the folder of a source from its path relative to the harness. Two paths never
// share a name, even when case is ignored, and a name depends on no other source.
func SourceFolder(source string) string {
	below, besideHarness := strings.CutPrefix(source, "../")
	stem, isTypeScript := strings.CutSuffix(below, ".ts")
	name, exact := slug(stem)
	if exact && besideHarness && isTypeScript && !device.MatchString(name) && !slices.Contains(reservedFolders, name) {
		return name
	}
	return withHash(name, source)
}

// TargetFolder names the folder of a target's program, uniquely over the harness.
func TargetFolder(sourceFolder, target string) string {
	name, exact := slug(target)
	if !exact {
		name = withHash(name, target)
	}
	return sourceFolder + "__" + name
}

// ModuleFolder names the folder of the Go package that Dafny made of a module.
func ModuleFolder(goPackage string) string {
	name, _ := slug(strings.ReplaceAll(goPackage, "_", "/"))
	return withHash(name, goPackage)
}

// slug spells a path in lower case, and reports whether no other path has the same spelling.
func slug(path string) (name string, exact bool) {
	if plain.MatchString(path) {
		name = strings.ToLower(capital.ReplaceAllString(strings.ReplaceAll(path, "/", "_"), "-$0"))
		if len(name) <= maxSlug {
			return name, true
		}
	}
	var segments []string
	for segment := range strings.SplitSeq(path, "/") {
		words := strings.ToLower(wordStart.ReplaceAllString(segment, "$1-$2"))
		words = strings.Trim(unusual.ReplaceAllString(words, "-"), "-")
		if words != "" {
			segments = append(segments, words)
		}
	}
	for len(segments) > 1 && len(strings.Join(segments, "_")) > maxSlug {
		segments = segments[1:]
	}
	name = strings.Join(segments, "_")
	if name == "" {
		return "x", false
	}
	return strings.TrimRight(name[:min(len(name), maxSlug)], "-"), false
}

// withHash adds a suffix that slug never produces.
func withHash(name, original string) string {
	sum := sha256.Sum256([]byte(original))
	return fmt.Sprintf("%s--%x", name, sum[:4])
}
