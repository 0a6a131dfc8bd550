package schedule

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"xcheck/driver/data/job"
	"xcheck/driver/data/report"
	"xcheck/driver/host/toolchain"
)

const (
	// attempts allows for a binary that was killed from outside.
	attempts = 2
	// stderrKept is how many bytes of a dying binary's last words a reason can draw on.
	stderrKept = 4096
)

// Run has the task's binary do a job, which is usually a copy of t.Job with some changes. It
// returns one result for each of the job's lanes, or for all lanes if it names none. A lane that
// did not finish has an Obstacle. onCases, if set, is told of cases as they are done.
func (t *Task) Run(ctx context.Context, j job.Job, onCases func(int)) []job.LaneResult {
	if j.Lanes == nil {
		j.Lanes = allLanes(&j)
	}
	j.Lanes = slices.Clone(j.Lanes)
	var results []job.LaneResult
	obstacle := t.Obstacle
	for attempt := 0; t.Obstacle == nil && attempt < attempts && len(j.Lanes) > 0; attempt++ {
		obstacle = converse(ctx, t.binary.Path, j, func(event job.Event) (more bool) {
			if event.Progress > 0 && onCases != nil {
				onCases(event.Progress)
			}
			if event.Lane != nil {
				if i := slices.Index(j.Lanes, event.Lane.Lane); i >= 0 {
					j.Lanes = slices.Delete(j.Lanes, i, i+1)
					results = append(results, *event.Lane)
				}
			}
			return len(j.Lanes) > 0
		})
	}
	for _, lane := range j.Lanes {
		results = append(results, job.LaneResult{Lane: lane, Obstacle: obstacle})
	}
	slices.SortFunc(results, byLane)
	return results
}

func byLane(a, b job.LaneResult) int { return a.Lane - b.Lane }

func allLanes(j *job.Job) []int {
	lanes := make([]int, j.LaneCount())
	for i := range lanes {
		lanes[i] = i
	}
	return lanes
}

// converse sends the job and passes on events until handle wants no more, or says what ended them.
func converse(ctx context.Context, binary string, j job.Job, handle func(job.Event) bool) *report.Obstacle {
	var stderr head
	cmd := toolchain.Supervise(ctx, binary, j.Folder)
	cmd.Stderr = &stderr
	request, err := json.Marshal(j)
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err = errors.Join(err, inErr, outErr); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return died(ctx, err, "")
	}
	// A binary that has gone shows below, as the end of its output.
	_, _ = stdin.Write(append(request, '\n'))
	events := json.NewDecoder(stdout)
	for more := true; more && err == nil; {
		var event job.Event
		if err = events.Decode(&event); err == nil {
			more = handle(event)
		}
	}
	stdin.Close()
	stdout.Close()
	exit := cmd.Wait()
	switch {
	case err == nil:
		return nil
	case exit != nil:
		err = exit
	}
	return died(ctx, err, string(stderr))
}

func died(ctx context.Context, err error, stderr string) *report.Obstacle {
	if ctx.Err() != nil {
		return obstacleOf(ctx.Err())
	}
	// What follows a blank line is a Go stack dump, whose addresses differ from run to run.
	lastWords, _, _ := strings.Cut(strings.TrimSpace(stderr), "\n\n")
	return &report.Obstacle{
		ReasonCode: report.WorkerFailed,
		Reason:     strings.TrimSpace(fmt.Sprintf("The target's binary ended without a result, twice (%v). %s", err, lastWords)),
		NextStep:   "If the machine ran out of memory, try fewer --jobs. Otherwise it is a fault in xcheck.",
	}
}

// head keeps the start of what is written to it.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	*h = append(*h, p[:min(len(p), stderrKept-len(*h))]...)
	return len(p), nil
}
