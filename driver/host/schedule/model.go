package schedule

// Whether agreeing with a target's model shows anything. Every command that reads a harness asks here.

import (
	"cmp"
	"slices"

	"xcheck/driver/data/report"
)

// judgeModel notes in a task's job that its model is stale or unproved. The task still runs, and its
// findings count. Of two such gaps it takes one that no waiver excuses.
func (p *Plan) judgeModel(t *Task) {
	unproved := p.missingProof(t)
	stale := t.Target.Staleness()
	if t.Job.Settings.AllowStale {
		stale = nil
	}
	t.Obstacle = cmp.Or(t.Source.Obstacle, t.Target.ObstacleGiven(unproved))
	gaps := slices.DeleteFunc([]*report.Obstacle{unproved, stale}, func(gap *report.Obstacle) bool { return gap == nil })
	if len(gaps) > 0 {
		unwaived := slices.IndexFunc(gaps, func(gap *report.Obstacle) bool { return !p.waives(t, gap) })
		t.Job.ModelGap = t.Source.placed(gaps[max(unwaived, 0)], t.Target.Line)
	}
}

func (p *Plan) waives(t *Task, gap *report.Obstacle) bool {
	return p.Options.Config.Waiver(t.Source.Path, t.Target.Name, gap.ReasonCode) != ""
}

// missingProof is nil for a model that is proved, or that the settings say is verified elsewhere.
func (p *Plan) missingProof(t *Task) *report.Obstacle {
	if t.Job.Settings.NoVerify || p.Options.DraftOf != "" {
		return nil
	}
	return t.Source.Verification.Obstacle(t.Target.Name)
}

// Distrust says why nothing may be concluded from a task's model: its source is not in the harness as
// it now stands, or the model is stale or unproved. It is nil where there is no such reason.
func (t *Task) Distrust() *report.Obstacle {
	if t.Source.Obstacle != nil {
		return t.Source.placed(t.Source.Obstacle, t.Target.Line)
	}
	return t.Job.ModelGap
}

// Distrusts reports whether a task has a reason for Distrust that no waiver excuses. A command then exits with 2.
func (p *Plan) Distrusts(t *Task) bool { return t.Distrust() != nil && !p.waives(t, t.Distrust()) }
