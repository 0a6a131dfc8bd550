package prove

import (
	"context"
	"encoding/json"
	"slices"

	"xcheck/codegen/analysis/obligations"
	"xcheck/driver/data/job"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/host/cache"
	"xcheck/driver/host/schedule"
)

// searchCases is the budget of the search for an overflow.
const searchCases = 20_000

// searchOverflow has the target's binary look for an input that overflows, and marks the target disproved if
// the model really computes one. With candidates it tries little else.
func (s *source) searchOverflow(ctx context.Context, t *target, candidates []obligations.Candidate) {
	j := t.task.Job
	j.Settings = job.Settings{
		Cases: searchCases, Seed: job.DefaultSeed, Timeout: j.Settings.Timeout, Checks: []report.Check{report.Differential}, SafeDomain: true,
	}
	j.OverflowSearch = &job.OverflowSearch{Differing: slices.ContainsFunc(t.unit.Reach(), s.analysis.CallsEagerly)}
	for _, candidate := range candidates {
		var args []jsvalue.Value
		for i, v := range candidate.Values(j.Target, j.Types) {
			args = append(args, j.Types.Formal(j.Target.Params[i].Type, v))
		}
		j.OverflowSearch.Candidates, j.Settings.Cases = append(j.OverflowSearch.Candidates, args), 1
	}
	lane := s.run(ctx, t.task, j)
	if lane.Overflow != nil {
		t.Status, t.Counterexample = Disproved, lane.Overflow
	} else if lane.Obstacle != nil {
		t.task.Obstacle = lane.Obstacle
		t.Warnings = append(t.Warnings, "There was no search for an overflow: "+lane.Obstacle.Reason)
	}
}

// run answers from the cache where it can, since the search is deterministic.
func (s *source) run(ctx context.Context, task *schedule.Task, j job.Job) (lane job.LaneResult) {
	key, ok := task.Key(ctx, j)
	stored, found := cache.Get("overflows", key)
	if ok && found && !s.options.Fresh && json.Unmarshal(stored, &lane) == nil {
		return lane
	}
	lane = task.Run(ctx, j, nil)[0]
	stored, err := json.Marshal(lane)
	if ok && err == nil && lane.Obstacle == nil {
		_ = cache.Put("overflows", key, stored) // the next run then only takes longer
	}
	return lane
}
