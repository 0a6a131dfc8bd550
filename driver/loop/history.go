package loop

import (
	"slices"

	"xcheck/driver/model"
	"xcheck/driver/runner"
	"xcheck/driver/value"
)

const (
	// The history holds the first calls only, so that memory does not grow with the cases.
	historyCalls = 20_000
	historyParts = 400_000
	// maxHistoryStarts bounds the processes spent on finding which earlier calls matter.
	maxHistoryStarts = 60
)

// history is the calls that the search's worker has made.
type history struct {
	calls [][]value.Value
	parts int
	arena value.Arena
}

func (h *history) add(args []value.Value) {
	if len(h.calls) < historyCalls && h.parts < historyParts {
		h.calls = append(h.calls, h.arena.Copy(args))
		h.parts += value.Parts(args)
	}
}

func (h *history) before(position int) [][]value.Value { return h.calls[:min(position, len(h.calls))] }

// pursueState follows a failure that does not occur alone. It may need earlier calls. If even those
// do not bring it back, it still happened, and is reported as it was seen.
func (b *lab) pursueState(w witness, earlier [][]value.Value, found *findings) {
	known := func(f finding) bool { return f.Category == w.category && (f.EarlierCalls > 0 || f.Varies) }
	if slices.ContainsFunc(*found, known) {
		return
	}
	in := setting{fresh: true, earlier: earlier, patient: true}
	b.usual = in
	if last, ok := b.observe(w.args, in); ok && last.Category != "" && last.standing == compared {
		last = b.fewestCalls(last)
		in.earlier, in.patient = last.earlier, false
		b.usual, in.patient = in, true
		if smaller, ok := b.observe(b.shrink(last, b.usual), in); ok && smaller.Category == last.Category {
			last = smaller
		}
		found.add(b.explain(last))
		return
	}
	// A hang or a death that does not come back was the machine's doing, and the case has now passed.
	if w.event.Has(runner.TimedOut|runner.Died) || overflowed(&w.event) {
		return
	}
	if t, ok := b.prepare(w.args, b.check, model.MaxFuel); ok {
		if seen, err := b.judge(b.check, &t, &w.event, thoroughOrders); err == nil && seen.Category != "" && seen.standing == compared {
			seen.Varies, b.usual = true, setting{}
			found.add(b.explain(seen))
		}
	}
}

// fewestCalls drops earlier calls, in ever shorter runs, while the failure stays.
func (b *lab) fewestCalls(failing sighting) sighting {
	starts, hangs := b.starts, b.hangs
	try := func(earlier [][]value.Value) bool {
		if b.starts-starts >= maxHistoryStarts || b.hangs-hangs >= maxShrinkHangs {
			return false
		}
		s, ok := b.observe(failing.Args, setting{fresh: true, earlier: earlier, patient: true})
		if ok = ok && s.Category == failing.Category; ok {
			failing = s
		}
		return ok
	}
	if len(failing.earlier) > 1 && try([][]value.Value{failing.trial.sent()}) {
		return failing
	}
	for run := (len(failing.earlier) + 1) / 2; run > 0 && len(failing.earlier) > 1; run = min(run/2+run%2, run-1) {
		for start := 0; start < len(failing.earlier) && len(failing.earlier) > 1; {
			if !try(slices.Delete(slices.Clone(failing.earlier), start, min(start+run, len(failing.earlier)))) {
				start += run
			}
		}
	}
	return failing
}
