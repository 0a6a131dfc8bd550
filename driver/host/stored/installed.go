package stored

// The declarations of an installed package are inputs only where that package is installed, since
// `xcheck run` may need none of it.

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"xcheck/driver/data/manifest"
)

// packageFolder matches the path of an installed file, up to the end of its package's name.
var packageFolder = regexp.MustCompile(`^(.*/)?node_modules/(@[^/]+/)?[^/]+`)

// installDepth is 0 for a file of the project, 1 for one that the source can import, and more for one
// that only another package can.
func installDepth(input string, m *manifest.Manifest) int {
	return strings.Count(input, "node_modules/") - strings.Count(m.Source, "node_modules/")
}

// isUninstalled reports whether an input belongs to a package that is absent as a whole. An upgrade
// moves the packages that only others import, so those count as long as any of the source's own is there.
func isUninstalled(harness, input string, inputs []checksums, m *manifest.Manifest) bool {
	isThere := func(path string) bool {
		_, err := os.Stat(Resolve(harness, packageFolder.FindString(path)))
		return err == nil
	}
	depth := installDepth(input, m)
	return depth > 0 && !isThere(input) && (depth == 1 || !slices.ContainsFunc(inputs, func(other checksums) bool {
		return installDepth(other.Path, m) == 1 && isThere(other.Path)
	}))
}
