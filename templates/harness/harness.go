// Package harness holds the module files of a generated harness.
package harness

import _ "embed"

// GoMod and GoSum are checked in with the harness. They name no dependency of xcheck, so they stay
// the same from one release to the next.
var (
	//go:embed go.mod.tmpl
	GoMod string
	// GoSum is empty, since a replaced module has no sum.
	GoSum string
)

// Requirements and Sums list the modules that a target's binary links.
var (
	//go:embed requirements.tmpl
	Requirements string
	//go:embed sums.tmpl
	Sums string
)

// GitAttributes tells review tools that all of a harness is generated, so that they fold it.
const GitAttributes = "* linguist-generated=true gitlab-generated=true\n"
