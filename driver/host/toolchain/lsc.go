package toolchain

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"slices"
)

var lscRequirement = requirement{
	name: "lsc", variable: "XCHECK_LSC", versionArgs: []string{"version"},
	wanted: "0.6", accepts: func(major, minor int) bool { return major == 0 && minor == 6 },
	remedy: "Run `npm install --save-dev lemmascript@0.6` in the project, or set LEMMASCRIPT to a checkout of it.",
}

// Lsc finds LemmaScript's compiler for the sources in dir: in the checkout that LEMMASCRIPT names,
// else in a node_modules/.bin at or above dir, else on PATH. It runs from any working directory.
func Lsc(ctx context.Context, dir string) (*Tool, error) {
	root := os.Getenv("LEMMASCRIPT")
	if root != "" && os.Getenv(lscRequirement.variable) == "" {
		return once(ctx, "lsc", func() (*Tool, error) { return lscCheckout(ctx, root) })
	}
	program := projectLsc(dir)
	return once(ctx, "lsc "+program, func() (*Tool, error) {
		return lscRequirement.first([]string{program}, func(path string) (*Tool, error) {
			entry := resolved(path)
			if !slices.Contains([]string{".js", ".mjs", ".cjs"}, filepath.Ext(entry)) {
				return lscRequirement.check(ctx, &Tool{Path: path}, "")
			}
			return lscUnderNode(ctx, entry)
		})
	})
}

func projectLsc(dir string) string {
	dir, err := filepath.Abs(dir)
	for err == nil {
		path, err := executable(filepath.Join(dir, "node_modules", ".bin", "lsc"))
		if err == nil {
			return path
		}
		if dir == filepath.Dir(dir) {
			break
		}
		dir = filepath.Dir(dir)
	}
	return "lsc"
}

func lscCheckout(ctx context.Context, root string) (*Tool, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	entry := filepath.Join(root, "tools", "src", "lsc.ts")
	if stamp(entry) == "" {
		return nil, lscRequirement.unavailable("LEMMASCRIPT names %s, which has no tools/src/lsc.ts.", root)
	}
	for _, dir := range []string{"tools", "."} {
		loader := filepath.Join(root, dir, "node_modules", "tsx", "dist", "loader.mjs")
		if stamp(loader) != "" {
			return lscUnderNode(ctx, entry, "--import", (&url.URL{Scheme: "file", Path: loader}).String())
		}
	}
	uninstalled := lscRequirement
	uninstalled.remedy = "Run `npm ci` in " + filepath.Join(root, "tools") + "."
	return nil, uninstalled.unavailable("lsc cannot run from %s, where tsx is not installed.", root)
}

func lscUnderNode(ctx context.Context, entry string, nodeArgs ...string) (*Tool, error) {
	node, err := Node(ctx)
	if err != nil {
		return nil, err
	}
	// lsc states the version in the package.json two folders above its own.
	identity := stamp(filepath.Join(entry, "..", "..", "..", "package.json"))
	if identity != "" {
		identity += stamp(entry)
	}
	return lscRequirement.check(ctx, &Tool{Path: node.Path, Args: append(nodeArgs, entry), Entry: entry}, identity)
}
