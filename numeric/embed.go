package numeric

import "embed"

// Source is this package's Go source, with which an installed xcheck links a harness.
//
//go:embed *.go
var Source embed.FS
