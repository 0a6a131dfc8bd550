package toolchain

import (
	"context"
	"runtime"
)

var (
	goRequirement = requirement{
		name: "Go", variable: "XCHECK_GO", versionArgs: []string{"env", "GOVERSION"},
		// From 1.21 on, Go fetches the newer toolchain that a go.mod asks for.
		wanted: "1.21 or later", accepts: func(major, minor int) bool { return major > 1 || minor >= 21 },
		remedy: "Run `xcheck doctor --install`. Or install Go from https://go.dev/dl and put it on PATH, or name it in XCHECK_GO.",
	}
	nodeRequirement = requirement{
		name: "Node", variable: "XCHECK_NODE", versionArgs: []string{"--version"},
		wanted: "20 or later", accepts: func(major, _ int) bool { return major >= 20 },
		remedy: "Install Node 20 or later from https://nodejs.org and put it on PATH, or name it in XCHECK_NODE.",
	}
)

// Go finds the go command. Its environment is cleared of the user's build settings.
func Go(ctx context.Context) (*Tool, error) {
	return once(ctx, "go", func() (*Tool, error) {
		return goRequirement.first([]string{"go", installedGo()}, func(path string) (*Tool, error) {
			// An empty GOFLAGS would give way to what `go env -w` stored.
			env := []string{"GOFLAGS=-buildvcs=false", "GOWORK=off", "GO111MODULE=on", "CGO_ENABLED=0",
				"GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH}
			return goRequirement.check(ctx, &Tool{Path: path, Env: env}, "")
		})
	})
}

// Node finds Node.js.
func Node(ctx context.Context) (*Tool, error) {
	return once(ctx, "node", func() (*Tool, error) { return nodeRequirement.plain(ctx, "node") })
}
