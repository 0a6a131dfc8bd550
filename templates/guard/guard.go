// Package guard holds the TypeScript that every guarded module shares.
package guard

import _ "embed"

// RuntimeName is the file, at the top of the output folder, that guarded modules import.
const RuntimeName = "xcheck-guard.ts"

// Runtime is the first half of that file. The second is the worker's own code for clauses, which
// declares the names that this one lacks.
//
//go:embed runtime.ts
var Runtime string
