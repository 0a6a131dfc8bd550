package campaign

import (
	"xcheck/driver/data/job"
	"xcheck/driver/engine/check"
)

// hunt measures the work up to the first failure of a known fault, for `survey faults`. A nil one does nothing.
type hunt struct {
	job.Hunt
	start  int   // the lane's work before the campaign
	workAt []int // by the position of each call
	work   int   // up to the failure, or 0
}

func (h *hunt) noteSent(work int) {
	if h != nil {
		h.workAt = append(h.workAt, work-h.start)
	}
}

func (h *hunt) noteFailure(f *check.Failure, position int) {
	if h != nil && h.work == 0 && f.Category == h.Category && f.Severity.Reaches(h.Severity) {
		h.work = h.workAt[position]
	}
}

func (h *hunt) isOver() bool { return h != nil && h.work > 0 }

// WorkToFailure answers the job's Hunt, after Run.
func (c *Campaign) WorkToFailure() int { return c.reviewer.hunt.work }
