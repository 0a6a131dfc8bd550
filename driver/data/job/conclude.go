package job

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
)

// ContractAsked reports whether the user asked for the contract check.
func (j *Job) ContractAsked() bool { return slices.Contains(j.Settings.Checks, report.Contract) }

// Checks returns the checks that the target gets, in order.
func (j *Job) Checks() []report.Check {
	theorem := j.Target.ContractOnly == manifest.Theorem // whose JavaScript must still return true, and do nothing else
	differential := (j.Target.ContractOnly == "" || theorem) && (!j.ContractAsked() || slices.Contains(j.Settings.Checks, report.Differential))
	switch {
	case !differential:
		return []report.Check{report.Contract}
	case j.ContractAsked() || theorem:
		return []report.Check{report.Contract, report.Differential}
	}
	return []report.Check{report.Differential}
}

// MainCheck returns the check whose cases and evidence stand for the target.
func (j *Job) MainCheck() report.Check {
	if j.Target.ContractOnly != "" {
		return report.Contract
	}
	checks := j.Checks()
	return checks[len(checks)-1]
}

// Domain says in words which inputs are checked.
func (s Settings) Domain() string {
	switch {
	case s.MaxInt != nil && s.SafeDomain:
		return fmt.Sprintf("safe numbers within ±%v", s.MaxInt)
	case s.MaxInt != nil:
		return fmt.Sprintf("numbers within ±%v", s.MaxInt)
	case s.SafeDomain:
		return "safe numbers"
	}
	return "the whole verified domain"
}

var contractWarnings = map[manifest.ContractReason]string{
	manifest.Havoc:   "The model takes arbitrary values (havoc), so the contract was checked in place of a comparison.",
	manifest.Extern:  "The model calls a function without a body, so the contract was checked in place of a comparison.",
	manifest.Theorem: "The body only returns true, so its ensures clauses were evaluated on the JavaScript as well.",
}

// Conclude joins the results of all of a job's lanes, in any order, into the target's verdict.
func Conclude(j *Job, lanes []LaneResult) report.Target {
	lanes = slices.SortedFunc(slices.Values(lanes), func(a, b LaneResult) int { return a.Lane - b.Lane })
	t := report.Target{
		Target: j.Target.Name, Line: j.Target.Line, Seed: j.Settings.Seed, Issues: []report.Issue{},
		Domain: j.Settings.Domain(), Stale: j.Target.Stale,
		Assumptions: j.Target.Assumptions, Instantiations: j.Target.Instantiations,
	}
	if warning := contractWarnings[j.Target.ContractOnly]; warning != "" {
		t.Warnings = append(t.Warnings, warning)
	}
	obstacle := addCounts(&t, j, lanes)
	for _, finding := range distinctFindings(lanes) {
		if finding.Issue.Category == report.InputDomain && !j.Settings.Strict && j.Replay == nil {
			t.Notes = append(t.Notes, finding.Issue)
		} else {
			t.Issues = append(t.Issues, finding.Issue)
		}
	}
	if j.Target.Stale {
		t.Warnings = append(t.Warnings, "The .dfy is not what lsc generates from the source now, so this is a comparison with an older model.")
		if obstacle == nil && !j.Settings.AllowStale && !hasFailure(t.Issues) {
			obstacle = &report.Obstacle{
				ReasonCode: report.StaleModel,
				Reason:     "No difference was found, but the .dfy is behind the source, or comes from another version of lsc.",
				NextStep:   "Run `lsc regen` on the source and then `xcheck build`, or pass --allow-stale.",
			}
		}
	}
	switch {
	case obstacle != nil && !hasFailure(t.Issues):
		t.Conclusion, t.Evidence, t.Obstacle = report.NotChecked, report.ToolFailure, *obstacle
		t.Notes, t.Issues = append(t.Notes, t.Issues...), []report.Issue{}
	case len(t.Issues) > 0:
		t.Conclusion, t.Evidence, t.Issue = report.IssueFound, report.Counterexample, &t.Issues[0]
		if obstacle != nil && obstacle.ReasonCode != report.NoAcceptedInput {
			t.Warnings = append(t.Warnings, "The check is incomplete. "+obstacle.Reason)
		}
	case lanes[0].Exhaustive:
		t.Conclusion, t.Evidence, t.Cases = report.NoIssue, report.Exhaustive, lanes[0].Cases
	default:
		t.Conclusion, t.Evidence = report.NoIssue, report.Sampled
	}
	return t
}

// hasFailure reports whether an issue rests on a run of the JavaScript. An input-domain issue does
// not, so it must not hide that the check itself fell through.
func hasFailure(issues []report.Issue) bool {
	return slices.ContainsFunc(issues, func(issue report.Issue) bool { return issue.Category != report.InputDomain })
}

func addCounts(t *report.Target, j *Job, lanes []LaneResult) (obstacle *report.Obstacle) {
	rejected, reached := make([]int, len(j.Target.Requires)), map[int]bool{}
	for _, lane := range lanes {
		obstacle = cmp.Or(obstacle, lane.Obstacle)
		t.Checks = lane.Checks
		t.Cases += lane.Cases
		t.ContractCases += lane.ContractCases
		t.SavedCases += lane.SavedCases
		t.Skipped += lane.Skipped
		t.Distinct = max(t.Distinct, lane.Distinct)
		t.Seconds += lane.Seconds
		for clause, count := range lane.Rejected {
			rejected[clause] += count
			t.Rejected += count
		}
		for _, probe := range lane.Reached {
			reached[probe] = true
		}
		for _, warning := range lane.Warnings {
			if !slices.Contains(t.Warnings, warning) {
				t.Warnings = append(t.Warnings, warning)
			}
		}
	}
	if t.Rejected > 0 {
		t.RejectedBy = j.Target.RequiresText(slices.Index(rejected, slices.Max(rejected)))
	}
	// With arbitrary values in it, the model's path says nothing of JavaScript's.
	if only := j.Target.ContractOnly; j.Replay == nil && t.Cases > 0 && only != manifest.Havoc && only != manifest.Extern {
		t.Coverage = coverage(j.Target.Branches, reached)
	}
	return obstacle
}

func coverage(branches []manifest.Branch, reached map[int]bool) *report.Coverage {
	c := &report.Coverage{Total: len(branches)}
	for _, branch := range branches {
		if reached[branch.Probe] {
			c.Reached++
		} else if !slices.Contains(c.Unreached, branch.Function) {
			c.Unreached = append(c.Unreached, branch.Function)
		}
	}
	return c
}

// distinctFindings keeps the smallest witness of each category and cause, by precedence and then
// ordinary inputs before extreme ones.
func distinctFindings(lanes []LaneResult) (distinct []Finding) {
	var all []Finding
	for _, lane := range lanes {
		all = append(all, lane.Findings...)
	}
	extreme := map[bool]int{true: 1}
	slices.SortStableFunc(all, func(a, b Finding) int {
		return cmp.Or(
			slices.Index(report.Categories, a.Issue.Category)-slices.Index(report.Categories, b.Issue.Category),
			extreme[a.Issue.Extreme]-extreme[b.Issue.Extreme],
			a.Size-b.Size,
			len(a.Issue.Call)-len(b.Issue.Call),
			strings.Compare(a.Issue.Cause, b.Issue.Cause),
		)
	})
	for _, finding := range all {
		if !slices.ContainsFunc(distinct, func(f Finding) bool {
			return f.Issue.Category == finding.Issue.Category && f.Issue.Cause == finding.Issue.Cause
		}) {
			distinct = append(distinct, finding)
		}
	}
	return distinct
}
