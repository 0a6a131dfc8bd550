package campaign

import (
	"errors"
	"math/bits"
	"time"

	"xcheck/driver/engine/budget"
	"xcheck/driver/engine/execute"
)

// The shares of the budget that the phases of a campaign get.
const (
	wholeShare = 1
	minorShare = 1.0 / 4
	// listingShare is more, since a whole domain is worth more than a sample.
	listingShare = 2
	// halfShare is for the further cases that often change the exit status.
	halfShare = 1.0 / 2
	noLimit   = 0
)

const (
	// The pace of the calls is measured after these numbers of them in a phase. Other batches are not waited for.
	firstLook, secondLook = execute.FirstBatch, 512
	// Until they are enough for a verdict, the counted cases may wait for so many times their share.
	fewCasesGrace = 4
)

// errSpent ends a phase that has used its share of the budget.
var errSpent = errors.New("the phase has spent its share")

// pace holds the phases of a campaign to their shares. It stops slow calls only where their number is a
// power of two, so that a little more or less load on the machine leaves the report as it is.
type pace struct {
	budget *budget.Budget
	stream *execute.Stream

	share budget.Share
	calls int // in this phase
}

// begin starts a phase that gets a share of some size.
func (p *pace) begin(size float64) {
	p.share, p.calls = budget.Share{}, 0
	if size != noLimit {
		p.share = p.budget.Share(size)
	}
}

// afterAttempt returns errSpent if the phase should not go on.
func (p *pace) afterAttempt() error {
	if p.share.IsWorkSpent() {
		return errSpent
	}
	return nil
}

// afterCall is afterAttempt for an attempt that has given a call.
func (p *pace) afterCall(role execute.Role) error {
	p.calls++
	if bits.OnesCount(uint(p.calls)) != 1 {
		return p.afterAttempt()
	}
	affordsTwice := func() bool {
		wait := 2 * time.Duration(p.calls) * p.stream.WaitPerCall()
		if role == execute.Counted && p.calls < fewCases {
			wait /= fewCasesGrace
		}
		return p.share.Affords(wait)
	}
	if p.calls == firstLook || p.calls == secondLook || !affordsTwice() {
		if err := p.stream.Drain(); err != nil {
			return err
		}
	}
	if !affordsTwice() {
		return errSpent
	}
	return p.afterAttempt()
}
