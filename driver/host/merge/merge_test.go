package merge

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"xcheck/driver/data/report"
)

var plan = []report.Unit{
	{Source: "a.ts", Target: "z"}, {Source: "a.ts", Target: "y"}, {Source: "b.ts", Target: "y"},
	{Source: "c.ts", Target: "f"}, {Source: "c.ts", Target: "g"}, {Source: "c.ts", Target: "h"}, {Source: "c.ts", Target: "i"},
}

func runShare(t *testing.T, share Share) *report.Run {
	t.Helper()
	shard, err := share.Stamp(plan, "harness", "flags")
	if err != nil {
		t.Fatal(err)
	}
	run := &report.Run{Schema: report.RunSchema, Shard: shard}
	for position, unit := range plan {
		if !share.Owns(position) {
			continue
		}
		if len(run.Reports) == 0 || run.Reports[len(run.Reports)-1].Source != unit.Source {
			run.Reports = append(run.Reports, report.Report{Schema: report.Schema, Source: unit.Source, Provenance: &report.Provenance{}})
		}
		r := &run.Reports[len(run.Reports)-1]
		r.Targets = append(r.Targets, report.Target{Target: unit.Target, Conclusion: report.NoIssue, Cases: position})
	}
	return run
}

func shards(t *testing.T, count int) (parts []Part) {
	for index := range count {
		parts = append(parts, Part{fmt.Sprintf("s%d.json", index), runShare(t, Share{index, count})})
	}
	return parts
}

func TestMergeGivesTheRunOfOneMachine(t *testing.T) {
	for count := 1; count <= len(plan)+2; count++ {
		parts := shards(t, count)
		slices.Reverse(parts)
		merged, err := Merge(parts)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(runShare(t, Share{}), merged); diff != "" {
			t.Errorf("%d shards:\n%s", count, diff)
		}
	}
}

func TestAnExceptionIsUnusedOnlyIfNoShardUsedIt(t *testing.T) {
	parts := shards(t, 2)
	parts[0].Run.Shard.UnusedExceptions = []string{"a", "b"}
	parts[1].Run.Shard.UnusedExceptions = []string{"b", "c"}
	if merged, err := Merge(parts); err != nil || !slices.Equal(merged.UnusedExceptions, []string{"b"}) {
		t.Errorf("got %+v, %v", merged, err)
	}
}

func TestASourceThatFailedOnOneMachineFailsTheGate(t *testing.T) {
	parts := shards(t, 2)
	parts[1].Run.Reports[1] = report.Report{Source: "c.ts", Targets: []report.Target{{Target: "c.ts", Conclusion: report.NotChecked}}}
	merged, err := Merge(parts)
	if err != nil || merged.ExitCode() != report.ExitNotChecked || len(merged.Reports[2].Targets) != 3 {
		t.Errorf("got %+v, %v", merged, err)
	}
}

func TestBadSetsOfShardsAreErrors(t *testing.T) {
	for want, spoil := range map[string]func(p []Part) []Part{
		"no report":               func([]Part) []Part { return nil },
		"missing: 1/3":            func(p []Part) []Part { return slices.Delete(p, 1, 2) },
		"shard 0/3 is repeated":   func(p []Part) []Part { return append(p, p[0]) },
		"s1.json is not a shard":  func(p []Part) []Part { p[1].Run.Shard = nil; return p },
		"no shard 3/3":            func(p []Part) []Part { p[1].Run.Shard.Index = 3; return p },
		"the other of 4":          func(p []Part) []Part { p[1].Run.Shard.Count = 4; return p },
		"harnesses differ":        func(p []Part) []Part { p[1].Run.Shard.Harness = "x"; return p },
		"flags":                   func(p []Part) []Part { p[1].Run.Shard.Flags = "x"; return p },
		"different targets":       func(p []Part) []Part { p[1].Run.Shard.Plan = plan[1:]; return p },
		"no verdict on y in a.ts": func(p []Part) []Part { p[1].Run.Reports = p[1].Run.Reports[1:]; return p },
		"another version of a.ts": func(p []Part) []Part { p[1].Run.Reports[0].Provenance.RuntimeSHA256 = "x"; return p },
		"not in its plan": func(p []Part) []Part {
			p[1].Run.Reports[0].Targets = append(p[1].Run.Reports[0].Targets, report.Target{Target: "extra"})
			return p
		},
	} {
		if _, err := Merge(spoil(shards(t, 3))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestShareText(t *testing.T) {
	var share Share
	if err := share.UnmarshalText([]byte("2/3")); err != nil || share != (Share{2, 3}) {
		t.Errorf("got %v, %v", share, err)
	}
	for _, text := range []string{"", "1", "/3", "3/3", "-1/3", "0/0", "0/100001", "1/2/3"} {
		if share.UnmarshalText([]byte(text)) == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestShardsMustHaveCoveredOneVersionOfAFile(t *testing.T) {
	parts := shards(t, 2)
	for _, part := range parts {
		part.Run.JavaScript = &report.LineCoverage{Files: []report.FileCoverage{{File: "lib.ts", SHA256: part.Name}}}
	}
	if _, err := Merge(parts); err == nil || !strings.Contains(err.Error(), "another version of lib.ts") {
		t.Errorf("got %v", err)
	}
}
