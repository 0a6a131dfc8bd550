// Package driver holds, in its subpackages, all that runs a check. It embeds their source so that
// an installed xcheck can link a harness without a checkout.
package driver

import "embed"

// Source is the Go source of the subpackages.
//
//go:embed harness/*.go rt/*.go data/*/*.go engine/*/*.go
var Source embed.FS
