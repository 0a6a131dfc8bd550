package job

import (
	"reflect"
	"testing"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
)

func TestUnreachedBranchesOfCalleesAreCountedApart(t *testing.T) {
	target := &manifest.Target{
		Signature: manifest.Signature{Name: "total"},
		Calls:     []string{"total", "clamp"},
		Branches: []manifest.Branch{
			{Probe: 1, Function: "total"}, {Probe: 2, Function: "total"},
			{Probe: 3, Function: "clamp"}, {Probe: 4, Function: "clamp"}, {Probe: 5, Function: "clamp"},
		},
	}
	got := coverage(target, map[int]bool{1: true, 3: true})
	want := &report.Coverage{Reached: 2, Total: 5, Unreached: []string{"total", "clamp"}, InCallees: 2}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
