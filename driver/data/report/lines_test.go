package report

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestJoinedCoverageMissesOnlyWhatBothMiss(t *testing.T) {
	one := FileCoverage{File: "a.ts", Reached: []int{1, 2, 3, 4}, Unreached: []int{5, 6, 8}, Gaps: []Gap{{2, 5, 9}, {3, 5, 20}, {4, 1, 3}}}
	other := FileCoverage{File: "a.ts", Reached: []int{2, 3, 4, 5}, Unreached: []int{1, 6, 7}, Gaps: []Gap{{3, 10, 30}, {4, 3, 9}, {5, 2, 4}}}
	want := LineCoverage{Reached: 5, Total: 8, Files: []FileCoverage{
		{File: "a.ts", Reached: []int{1, 2, 3, 4, 5}, Unreached: []int{6, 7, 8}, Gaps: []Gap{{3, 10, 20}, {5, 2, 4}}},
	}}
	for _, files := range [][]FileCoverage{{one, other}, {other, one, other}} {
		var got LineCoverage
		for _, file := range files {
			got.Add(file)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
}
