//go:build long

package main

import (
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// A run fails unless every contender finds every target clean.
func TestContendersAgreeOnInputsOfOneSize(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), []string{"-runs", "1", "-cases", "10000"}, &out); err != nil {
		t.Fatal(err)
	}
	for _, target := range allTargets {
		row := regexp.MustCompile(`(?m)^` + target.kind + `(?: +\d+){2} +(\S+) +(\S+)$`).FindStringSubmatch(out.String())
		if row == nil {
			t.Fatalf("no row for %s in:\n%s", target.kind, &out)
		}
		own, _ := strconv.ParseFloat(row[1], 64)
		other, _ := strconv.ParseFloat(row[2], 64)
		if !(math.Abs(other/own-1) < 0.15) {
			t.Errorf("%s: fast-check has inputs of size %v, and xcheck of %v", target.kind, other, own)
		}
	}
}

func TestBadUsageIsRefused(t *testing.T) {
	for line, want := range map[string]string{
		"sprint":           "no command",
		"memory array":     "only flags",
		"build":            "one directory",
		"-profile cpu.out": "one target",
	} {
		if err := run(t.Context(), strings.Fields(line), io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}
