package config

import (
	"fmt"
	"slices"
	"testing"

	"xcheck/driver/data/job"
	"xcheck/driver/data/report"
	"xcheck/driver/engine/policy"
)

const acceptAndWaive = `
[[accept]]
target = "*Accepting*"
category = "result-mismatch"
cause = "utf16-length"
reason = "Known."

[[waiver]]
target = "*Waived"
reason = "Later."
`

// TestEveryWayToAVerdict takes each combination of findings, endings of two lanes, staleness and
// exceptions from the lanes' results to the exit status.
func TestEveryWayToAVerdict(t *testing.T) {
	config := mustLoad(t, acceptAndWaive)
	known := report.Issue{Category: report.ResultMismatch, Cause: "utf16-length"}
	other := report.Issue{Category: report.ResultMismatch, Cause: "unexplained"}
	note := report.Issue{Category: report.InputDomain, Cause: "unrepresentable-input"}
	findings := [][]report.Issue{nil, {known}, {other}, {note}, {known, other}, {known, note}}
	const whole, silent, lost = "whole", "silent", "lost"
	endings := []string{whole, silent, lost, string(report.PatchedBuiltins), string(report.SearchStopped), string(report.Interrupted)}
	names := []string{"plain", "isAccepting", "isWaived", "isAcceptingAndWaived"}

	for index := range len(findings) * len(endings) * len(endings) * len(names) * 3 {
		digit := func(base int) int {
			d := index % base
			index /= base
			return d
		}
		issues, name, staleness := findings[digit(len(findings))], names[digit(len(names))], digit(3)
		ended := []string{endings[digit(len(endings))], endings[digit(len(endings))]}

		j := job.Job{Settings: job.Settings{Cases: 2_000_000, AllowStale: staleness == 2}, Accepted: config.Accepted("a.ts", name)}
		j.Target.Name, j.Target.Stale = name, staleness > 0
		if !j.Settings.AllowStale {
			j.ModelGap = j.Target.Staleness()
		}
		j.Target.Params = slices.Grow(j.Target.Params, 1)[:1]
		var lanes []job.LaneResult
		for number, ending := range ended {
			lane := job.LaneResult{Lane: number, Cases: 1, Checks: j.Checks()}
			for _, issue := range issues {
				standing := policy.GateOf(&j).Standing(policy.Finding{Category: issue.Category, Cause: issue.Cause})
				lane.Findings = append(lane.Findings, job.Finding{Issue: issue, Standing: standing})
			}
			switch ending {
			case lost:
				continue
			case whole:
				lane.Completed = j.Checks()
			case silent:
			default:
				lane.Obstacle = &report.Obstacle{ReasonCode: report.ReasonCode(ending)}
			}
			lanes = append(lanes, lane)
		}
		run := report.Run{Reports: []report.Report{{Source: "a.ts", Provenance: &report.Provenance{}, Targets: []report.Target{job.Conclude(&j, lanes)}}}}
		config.Apply(&run, false)

		has := func(wanted report.Issue) bool {
			return len(lanes) > 0 && slices.ContainsFunc(issues, func(issue report.Issue) bool { return issue.Cause == wanted.Cause })
		}
		checked := ended[0] == whole && ended[1] == whole && staleness != 1
		waived := (name == "isWaived" || name == "isAcceptingAndWaived") && !slices.Contains(ended, string(report.Interrupted))
		want := report.ExitClean
		switch {
		case has(other) || has(known) && len(j.Accepted) == 0:
			want = report.ExitIssue
		case !checked && !waived:
			want = report.ExitNotChecked
		}
		described := fmt.Sprintf("%s with %d findings, lanes %v and staleness %d", name, len(issues), ended, staleness)
		if run.ExitCode() != want {
			t.Fatalf("%s exits with %d, want %d", described, run.ExitCode(), want)
		}
		isClean := run.Reports[0].Targets[0].Conclusion == report.NoIssue
		if isClean != (checked && !has(known) && !has(other)) {
			t.Fatalf("%s: clean is %v", described, isClean)
		}
	}
}
