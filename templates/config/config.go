// Package config holds the xcheck.toml that `xcheck init` writes.
package config

import _ "embed"

// Starter has both checks on, and fails a run only on severe findings.
//
//go:embed xcheck.toml
var Starter []byte
