package schedule

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strconv"
	"sync"

	"xcheck/driver/data/job"
	"xcheck/driver/host/cache"
	"xcheck/driver/host/parallel"
)

// share is some lanes of one task, which one process searches.
type share struct {
	task  *Task
	lanes []int
}

// search runs the tasks, and leaves the results of each in its lanes.
func search(ctx context.Context, tasks []*Task, jobs int, progress Progress) {
	waiting := &queue{shares: divide(tasks, jobs)}
	var mu sync.Mutex
	searchShare := func(p *process, s share) {
		t := s.task
		j := t.Job
		j.Lanes = s.lanes
		end := progress.Begin(t.Target.Name + " in " + t.Source.Name)
		results := t.runIn(ctx, p, j, progress.Cases)
		end()
		mu.Lock()
		t.lanes = append(t.lanes, results...)
		finished := len(t.lanes) == j.LaneCount()
		mu.Unlock()
		if finished {
			slices.SortFunc(t.lanes, byLane)
			t.rememberCost()
			t.remember()
			progress.Done()
		}
	}
	parallel.Each(make([]struct{}, max(jobs, 1)), jobs, func(struct{}) {
		var p process
		defer p.stop()
		for s := range waiting.forOneProcess() {
			searchShare(&p, s)
		}
	})
}

// queue hands out shares. A new process costs more than most targets, so each stays with one source
// while that has shares left. It then prefers a source that no other has begun, and first one of its own binary.
type queue struct {
	mutex  sync.Mutex
	shares []share
	begun  []*Source
}

func (q *queue) forOneProcess() iter.Seq[share] {
	return func(yield func(share) bool) {
		next, ok := q.take(nil)
		for ok && yield(next) {
			next, ok = q.take(next.task)
		}
	}
}

func (q *queue) take(last *Task) (share, bool) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if len(q.shares) == 0 {
		return share{}, false
	}
	isNew := func(s share) bool { return !slices.Contains(q.begun, s.task.Source) }
	at := slices.IndexFunc(q.shares, func(s share) bool { return last != nil && s.task.Source == last.Source })
	if at < 0 {
		at = slices.IndexFunc(q.shares, func(s share) bool { return last != nil && s.task.binary.Path == last.binary.Path && isNew(s) })
	}
	if at < 0 {
		at = max(slices.IndexFunc(q.shares, isNew), 0)
	}
	q.begun = append(q.begun, q.shares[at].task.Source)
	taken := q.shares[at]
	q.shares = slices.Delete(q.shares, at, at+1)
	return taken, true
}

// divide puts the slowest tasks first, and spreads the lanes of the last few over
// several processes, which keeps every core busy to the end.
func divide(tasks []*Task, jobs int) []share {
	ready := slices.Clone(tasks)
	cost := make(map[*Task]float64, len(ready))
	for _, t := range ready {
		cost[t] = t.expectedCost()
	}
	slices.SortStableFunc(ready, func(a, b *Task) int { return cmp.Compare(cost[b], cost[a]) })

	var shares []share
	for i, t := range ready {
		lanes := allLanes(&t.Job)
		size := len(lanes)
		if jobs > 1 && i >= len(ready)-jobs {
			size = (len(lanes) + jobs - 1) / jobs
		}
		for part := range slices.Chunk(lanes, size) {
			shares = append(shares, share{t, part})
		}
	}
	return shares
}

// secondsPerBranch stands in for a measurement, for a target that has never run here.
const secondsPerBranch = 0.01

func (t *Task) costKey() string { return cache.Key(t.Source.Path, t.Target.Name) }

func (t *Task) expectedCost() float64 {
	text, ok := cache.Get("seconds", t.costKey())
	if ok {
		seconds, err := strconv.ParseFloat(string(text), 64)
		if err == nil {
			return seconds
		}
	}
	return secondsPerBranch * float64(len(t.Target.Branches)+len(t.Target.Requires))
}

func (t *Task) rememberCost() {
	if t.Job.Replay != nil || slices.ContainsFunc(t.lanes, func(l job.LaneResult) bool { return l.Obstacle != nil }) {
		return
	}
	var seconds float64
	for _, lane := range t.lanes {
		seconds += lane.Seconds
	}
	// Only the order of the next run depends on it, so a rough figure is worth no further write.
	if expected := t.expectedCost(); seconds > 2*expected || seconds < expected/2 {
		_ = cache.Put("seconds", t.costKey(), strconv.AppendFloat(nil, seconds, 'g', 3, 64))
	}
}
