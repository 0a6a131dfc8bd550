// Package lsctest gives tests a stand-in for lsc, which replays what the real one said of the
// same source text. See testdata/lsc/README.md.
package lsctest

import (
	"os"
	"strings"
	"testing"

	"xcheck/internal/checkout"
)

// Dir returns the directory that holds the stand-in, under the name lsc.
func Dir() string { return checkout.Path("testdata/lsc/bin") }

// Env lists the NAME=value settings under which xcheck finds the stand-in.
func Env() []string {
	return []string{
		"PATH=" + Dir() + string(os.PathListSeparator) + os.Getenv("PATH"),
		"LEMMASCRIPT=",
		"XCHECK_LSC=",
		"XCHECK_RECORD=" + os.Getenv("XCHECK_RECORD"),
	}
}

// Use applies Env for the length of a test.
func Use(t testing.TB) {
	for _, setting := range Env() {
		name, value, _ := strings.Cut(setting, "=")
		t.Setenv(name, value)
	}
}
