// Package guard holds the TypeScript that every guarded module shares.
package guard

import _ "embed"

// RuntimeName is the file, at the top of the output folder, that guarded modules import.
const RuntimeName = "xcheck-guard.ts"

// Runtime is the first half of that file. The second is the worker's own code for clauses, which
// takes the place of this one's imports.
//
//go:embed runtime.ts
var Runtime string
