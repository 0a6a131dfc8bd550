package job

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
)

// ContractAsked reports whether the user asked for the contract check.
func (j *Job) ContractAsked() bool { return slices.Contains(j.Settings.Checks, report.Contract) }

// Checks returns the checks that the target gets, in order.
func (j *Job) Checks() []report.Check {
	theorem := j.Target.ContractOnly == manifest.Theorem // whose JavaScript must still return true, and do nothing else
	differential := (j.Target.ContractOnly == "" || theorem) && (!j.ContractAsked() || slices.Contains(j.Settings.Checks, report.Differential))
	switch {
	case j.Target.Object != nil: // the clauses of its methods speak of fields, which a sequence does not see
		return []report.Check{report.Differential}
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
func (j *Job) Domain() string {
	if !j.Target.IsNarrowed() {
		return j.Settings.numbers()
	}
	return fmt.Sprintf("%s, where %s holds", strings.Replace(j.Settings.numbers(), "whole ", "", 1), j.Target.InputNames.Where)
}

func (s Settings) numbers() string {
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
	manifest.Havoc:  "The model takes arbitrary values (havoc), so the contract was checked in place of a comparison.",
	manifest.Extern: "The model calls a function without a body, so the contract was checked in place of a comparison.",
}

// Conclude joins the results of all of a job's lanes, in any order, into the target's verdict. It is
// the one place that can call a target clean, and does so only on the word of every lane that each
// check ran to its end.
func Conclude(j *Job, lanes []LaneResult) report.Target {
	lanes = slices.SortedFunc(slices.Values(lanes), func(a, b LaneResult) int { return a.Lane - b.Lane })
	t := report.Target{
		Target: j.Target.Name, Line: j.Target.Line, Seed: j.Settings.Seed, Issues: []report.Issue{},
		Domain: j.Domain(), Stale: j.Target.Stale, FailOn: j.Settings.FailOn,
		Assumptions: j.Target.Assumptions, Instantiations: j.Target.Instantiations,
	}
	if warning := contractWarnings[j.Target.ContractOnly]; warning != "" {
		t.Warnings = append(t.Warnings, warning)
	}
	if j.Settings.Tolerance > 0 && j.Types.Holds(j.Target.Result, value.Real) {
		t.Tolerance = j.Settings.Tolerance
	}
	addCounts(&t, j, lanes)
	findings := distinctFindings(lanes)
	for _, finding := range findings {
		if finding.Standing == Note {
			t.Notes = append(t.Notes, finding.Issue)
		} else {
			t.Issues = append(t.Issues, finding.Issue)
		}
	}
	if j.Target.Stale {
		t.Warnings = append(t.Warnings, "The .dfy is not what lsc generates from the source now, so this is a comparison with an older model.")
	}
	if j.Target.Object != nil {
		for _, member := range j.Target.Object.LeftOut {
			t.Warnings = append(t.Warnings, fmt.Sprintf("No sequence calls %s.", member.Name))
		}
	}
	gap := j.gap(lanes)
	switch {
	case gap != nil && !slices.ContainsFunc(findings, outranksGap):
		t.Conclusion, t.Evidence, t.Obstacle = report.NotChecked, report.ToolFailure, *gap
		t.Notes, t.Issues = append(t.Notes, t.Issues...), []report.Issue{}
	case len(t.Issues) > 0:
		t.Conclusion, t.Evidence, t.Issue, t.Incomplete = report.IssueFound, report.Counterexample, &t.Issues[0], gap
		if gap != nil && gap.ReasonCode != report.NoAcceptedInput && gap.ReasonCode != report.StaleModel {
			t.Warnings = append(t.Warnings, "The check is incomplete. "+gap.Reason)
		}
	case lanes[0].Exhaustive:
		t.Conclusion, t.Evidence, t.Cases = report.NoIssue, report.Exhaustive, lanes[0].Cases
	default:
		t.Conclusion, t.Evidence = report.NoIssue, report.Sampled
	}
	return t
}

// gap returns why the lanes, which are in order, do not add up to a whole check of today's source.
func (j *Job) gap(lanes []LaneResult) *report.Obstacle {
	var first *report.Obstacle
	for _, lane := range lanes {
		// An interruption comes first, because no waiver covers it.
		if lane.Obstacle != nil && (first == nil || lane.Obstacle.ReasonCode == report.Interrupted) {
			first = lane.Obstacle
		}
	}
	switch {
	case first != nil && (first.ReasonCode == report.ModelFailed || first.ReasonCode == report.MostlySkipped) && j.Unverified:
		return cmp.Or(j.ModelGap, first) // an unproved model may well panic, or never end
	case first != nil:
		return first
	case !j.completed(lanes):
		return &report.Obstacle{
			ReasonCode: report.WorkerFailed,
			Reason:     "A part of the search did not report that it ran to its end.",
			NextStep:   "Run again. If this stays, it is a fault in xcheck.",
		}
	}
	return cmp.Or(j.ModelGap, j.leftOut())
}

// leftOut keeps a class from being clean while the model cannot tell when one of its members may be called.
func (j *Job) leftOut() *report.Obstacle {
	if j.Target.Object == nil || j.Replay != nil {
		return nil
	}
	for _, member := range j.Target.Object.LeftOut {
		if member.ReasonCode == report.UnsupportedClause && !member.Waived {
			return &report.Obstacle{
				ReasonCode: report.UnsupportedClause,
				Reason:     fmt.Sprintf("The sequences leave out %s, because the model cannot run it or tell when it may be called.", member.Name),
				NextStep:   "Restate its clauses so that they can run, or add a waiver to xcheck.toml.",
			}
		}
	}
	return nil
}

func (j *Job) completed(lanes []LaneResult) bool {
	wanted := j.Checks()
	if j.Replay != nil {
		wanted = []report.Check{j.Replay.Category.Check()}
	}
	for number, lane := range lanes {
		if lane.Lane != number || !slices.Equal(lane.Completed, wanted) {
			return false
		}
	}
	return len(lanes) == j.LaneCount()
}

// outranksGap reports whether an issue is the verdict even though the check was not whole. One that
// passes the gate is not, nor an input-domain issue, which rests on no run of the JavaScript.
func outranksGap(finding Finding) bool {
	return finding.Standing == Fails && finding.Issue.Category != report.InputDomain
}

// AnyFails reports whether some finding of the lanes fails the gate.
func AnyFails(lanes []LaneResult) bool {
	return slices.ContainsFunc(distinctFindings(lanes), func(f Finding) bool { return f.Standing == Fails })
}

func addCounts(t *report.Target, j *Job, lanes []LaneResult) {
	rejected, reached := make([]int, len(j.Target.Requires)), map[int]bool{}
	for _, lane := range lanes {
		t.Checks = lane.Checks
		t.Cases += lane.Cases
		t.Calls += lane.Calls
		t.ContractCases += lane.ContractCases
		t.UncountedCases += lane.UncountedCases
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
	only := j.Target.ContractOnly
	if j.Replay == nil && t.Cases > 0 && only != manifest.Havoc && only != manifest.Extern {
		t.Coverage = coverage(&j.Target, reached)
	}
}

func coverage(target *manifest.Target, reached map[int]bool) *report.Coverage {
	c := &report.Coverage{Total: len(target.Branches)}
	for _, branch := range target.Branches {
		if reached[branch.Probe] {
			c.Reached++
			continue
		}
		if !slices.Contains(c.Unreached, branch.Function) {
			c.Unreached = append(c.Unreached, branch.Function)
		}
		if slices.Contains(target.Calls, branch.Function) && branch.Function != target.Name {
			c.InCallees++
		}
	}
	return c
}

// MostUnexplained is how many unexplained findings of one category a target reports.
const MostUnexplained = 3

// distinctFindings keeps the smallest witness of each category, cause and signature, by precedence and
// then the most severe first.
func distinctFindings(lanes []LaneResult) (distinct []Finding) {
	var all []Finding
	for _, lane := range lanes {
		all = append(all, lane.Findings...)
	}
	extreme := map[bool]int{true: 1}
	slices.SortStableFunc(all, func(a, b Finding) int {
		return cmp.Or(
			slices.Index(report.Categories, a.Issue.Category)-slices.Index(report.Categories, b.Issue.Category),
			a.Issue.Severity.Cmp(b.Issue.Severity),
			extreme[a.Issue.Extreme]-extreme[b.Issue.Extreme],
			a.Size-b.Size,
			len(a.Issue.Call)-len(b.Issue.Call),
			strings.Compare(a.Issue.Cause, b.Issue.Cause),
		)
	})
	for _, finding := range all {
		alike, isKnown := 0, false
		for _, f := range distinct {
			isExcusedAlike := f.Issue.AcceptedWitness == finding.Issue.AcceptedWitness
			if f.Issue.Category == finding.Issue.Category && f.Issue.Cause == finding.Issue.Cause && isExcusedAlike {
				alike, isKnown = alike+1, isKnown || f.Issue.Signature == finding.Issue.Signature
			}
		}
		if !isKnown && alike < MostUnexplained {
			distinct = append(distinct, finding)
		}
	}
	return distinct
}
