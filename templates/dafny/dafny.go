// Package dafny holds the Dafny bodies that xcheck supplies for functions which lsc only declares.
package dafny

import _ "embed"

// StringSplit is the body of StringSplit(s, d).
//
//go:embed string_split.dfy.tmpl
var StringSplit string
