// Package js embeds the Node worker, and the source of its Go client, so that an installed xcheck
// needs no checkout.
package js

import "embed"

// Source holds the folders node and worker.
//
//go:embed node/*.go worker/*.mjs
var Source embed.FS

// Compiler holds the folder compiler: the scripts that read and transform sources with TypeScript.
//
//go:embed compiler/*.mjs
var Compiler embed.FS

// Lsc is the script that keeps lsc running.
//
//go:embed lsc/main.mjs
var Lsc []byte
