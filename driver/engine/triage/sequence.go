package triage

import (
	"slices"

	"xcheck/driver/engine/campaign"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/subject"
)

// followsDecisiveFailure reports whether a beginning of a sequence already fails in the way of a
// decisive finding, which it adds if need be. The object is damaged from there on, so a later hang or
// crash is nothing new, and shrinking it would take a timeout for each try.
func (t *Triage) followsDecisiveFailure(w campaign.Witness) bool {
	if t.subject.Target.Object == nil {
		return false
	}
	calls := w.Args[model.CallsParam].Items
	for length := 1; length < len(calls); length += 1 + length/4 {
		beginning := slices.Clone(w.Args)
		beginning[model.CallsParam].Items = calls[:length]
		early, failed := t.lab.failing(subject.Alone(beginning), execute.Isolation{}, "")
		if !failed {
			continue
		}
		if early.Seen.Event.IsCostly() {
			return false
		}
		isAlike := func(f Finding) bool { return t.isDecisive(f) && f.Category == early.Category }
		if !t.found.has(isAlike) {
			t.pursue(campaign.Witness{Category: early.Category, Args: beginning, Event: early.Seen.Event})
		}
		return t.found.has(isAlike)
	}
	return false
}
