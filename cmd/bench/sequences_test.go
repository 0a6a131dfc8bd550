//go:build long

package main

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// A run fails unless both contenders find both classes clean.
func TestSequencesAreOfOneLength(t *testing.T) {
	var out strings.Builder
	err := run(t.Context(), []string{"sequences", "-runs", "1", "-cases", "2000"}, &out)
	if err != nil {
		t.Fatal(err)
	}
	for _, class := range sequenceClasses {
		rows := regexp.MustCompile(`(?m)^`+class+` .* (\S+) a sequence$`).FindAllStringSubmatch(out.String(), -1)
		if len(rows) != 3 {
			t.Fatalf("no three rows for %s in:\n%s", class, &out)
		}
		own, _ := strconv.ParseFloat(rows[byXcheck][1], 64)
		other, _ := strconv.ParseFloat(rows[byFastCheck][1], 64)
		if !(math.Abs(other/own-1) < 0.15) {
			t.Errorf("%s: xcheck makes %v calls a sequence, and fast-check %v", class, own, other)
		}
	}
}
