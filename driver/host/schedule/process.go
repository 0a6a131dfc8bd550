package schedule

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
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
	var p process
	defer p.stop()
	return t.runIn(ctx, &p, j, onCases)
}

// Session runs jobs one after another, and keeps a source's processes for its next job.
type Session struct{ process process }

// Run is Task.Run in the session's processes.
func (s *Session) Run(ctx context.Context, t *Task, j job.Job) []job.LaneResult {
	return t.runIn(ctx, &s.process, j, nil)
}

// Close ends the processes.
func (s *Session) Close() { s.process.stop() }

func (t *Task) runIn(ctx context.Context, p *process, j job.Job, onCases func(int)) []job.LaneResult {
	if j.Lanes == nil {
		j.Lanes = allLanes(&j)
	}
	j.Lanes = slices.Clone(j.Lanes)
	var results []job.LaneResult
	obstacle := t.Obstacle
	for attempt := 0; t.Obstacle == nil && attempt < attempts && len(j.Lanes) > 0; attempt++ {
		obstacle = p.converse(ctx, t.binary.Path, j, func(event job.Event) (more bool) {
			if event.Progress > 0 && onCases != nil {
				onCases(event.Progress)
			}
			if event.Lane != nil {
				i := slices.Index(j.Lanes, event.Lane.Lane)
				if i >= 0 {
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

// process is a source's binary, which is kept running for as long as the jobs are for that binary.
type process struct {
	binary string // "" while none runs
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout io.ReadCloser
	events *json.Decoder
	stderr head
}

func (p *process) start(ctx context.Context, binary string) error {
	*p = process{cmd: toolchain.Supervise(ctx, binary)}
	p.cmd.Stderr = &p.stderr
	var inErr, outErr error
	p.stdin, inErr = p.cmd.StdinPipe()
	p.stdout, outErr = p.cmd.StdoutPipe()
	err := errors.Join(inErr, outErr)
	if err == nil {
		err = p.cmd.Start()
	}
	if err == nil {
		p.binary, p.events = binary, json.NewDecoder(p.stdout)
	}
	return err
}

// wait ends the process, and returns how it exited.
func (p *process) wait() error {
	p.binary = ""
	p.stdin.Close()
	p.stdout.Close()
	return p.cmd.Wait()
}

func (p *process) stop() {
	if p.binary != "" {
		_ = p.wait() // it has reported all that it was asked
	}
}

// converse sends the job and passes on events until handle wants no more, or says what ended them.
func (p *process) converse(ctx context.Context, binary string, j job.Job, handle func(job.Event) bool) *report.Obstacle {
	request, err := json.Marshal(j)
	if err == nil && p.binary != binary {
		p.stop()
		err = p.start(ctx, binary)
	}
	if err != nil {
		return died(ctx, err, "")
	}
	// A binary that has gone shows below, as the end of its output.
	_, _ = p.stdin.Write(append(request, '\n'))
	for {
		var event job.Event
		err := p.events.Decode(&event)
		if err != nil {
			err = cmp.Or(p.wait(), err)
			return died(ctx, err, string(p.stderr))
		}
		if !handle(event) {
			return nil
		}
	}
}

// ownFrame matches the first place in xcheck's own code that a Go stack dump names.
var ownFrame = regexp.MustCompile(`(driver/[\w/]+\.go:\d+)`)

func died(ctx context.Context, err error, stderr string) *report.Obstacle {
	if ctx.Err() != nil {
		return obstacleOf(ctx.Err())
	}
	// What follows a blank line is a Go stack dump, whose addresses differ from run to run.
	lastWords, dump, _ := strings.Cut(strings.TrimSpace(stderr), "\n\n")
	if frame := ownFrame.FindStringSubmatch(dump); frame != nil {
		lastWords += ", at " + frame[1]
	}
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
