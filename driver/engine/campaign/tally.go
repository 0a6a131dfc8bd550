package campaign

import (
	"fmt"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/engine/check"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/model"
)

// tally counts what a campaign has done.
type tally struct {
	offered                                            int // counted cases that were sent
	cases, uncountedCases, savedCases, skipped, opaque int
	inputSize                                          int
	distinct                                           distinctSet
	calls                                              check.Calls

	exhaustive bool // every input of the domain ran
	cutShort   bool // the counted cases were too costly to run them all

	// For a class or reducer: the operations that have been sent, and their calls in the counted cases.
	object        *manifest.Object
	performed     map[*manifest.Operation]bool
	sequenceCalls int
}

func newTally(target *manifest.Target) *tally {
	return &tally{
		calls:  check.Calls{Unevaluated: map[int]int{}, Mendable: map[int]bool{}},
		object: target.Object, performed: map[*manifest.Operation]bool{},
	}
}

// noteSent takes a call, with its encoded arguments.
func (t *tally) noteSent(call *execute.Call, slots []float64, units []uint16) {
	if t.object != nil {
		t.noteOperations(call)
	}
	if call.Role == execute.Counted {
		t.offered++
		t.inputSize += len(slots) + len(units)
		if !t.distinct.isFull() {
			t.distinct.add(slots, units)
		}
	}
}

func (t *tally) noteOperations(call *execute.Call) {
	args := call.Sent()
	if call.Role == execute.Counted {
		t.sequenceCalls += len(args[model.CallsParam].Items)
	}
	if len(t.performed) == len(t.object.Makers)+len(t.object.Members) {
		return
	}
	t.performed[&t.object.Makers[args[model.StartParam].Tag]] = true
	for _, member := range args[model.CallsParam].Items {
		t.performed[&t.object.Members[member.Tag]] = true
	}
}

// count takes a call that has come back.
func (t *tally) count(role execute.Role, status check.Status) {
	isJudged := status == check.Judged
	if isJudged {
		t.calls.Judged++
	}
	switch {
	case role == execute.Saved && isJudged:
		t.savedCases++
	case role != execute.Counted && isJudged:
		t.uncountedCases++
	case role != execute.Counted:
	case isJudged:
		t.cases++
	case status == check.Opaque:
		t.opaque++
		t.skipped++
	default:
		t.skipped++
	}
}

// different returns a lower bound on the different inputs among the cases.
func (t *tally) different() int { return min(t.distinct.count(), t.cases) }

// unperformedOperation keeps a class or reducer from being clean while a part of it has run in no check.
func (t *tally) unperformedOperation() *report.Obstacle {
	if t.object == nil || t.cases == 0 {
		return nil
	}
	for _, operations := range [][]manifest.Operation{t.object.Makers, t.object.Members} {
		for i, operation := range operations {
			if t.performed[&operations[i]] || operation.CheckedAlone {
				continue
			}
			const reason = "No sequence of calls that was tried meets the requires clauses of `%s`."
			return &report.Obstacle{
				ReasonCode: report.NoAcceptedInput,
				Reason:     fmt.Sprintf(reason, operation.Name),
				NextStep: "Check that a few hundred calls can meet them, or add a constructor or first state that " +
					"starts nearer.",
			}
		}
	}
	return nil
}
