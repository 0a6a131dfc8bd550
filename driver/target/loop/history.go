package loop

import (
	"slices"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/target/model"
	"xcheck/driver/target/runner"
	"xcheck/driver/target/shrink"
)

const (
	// The history holds the first calls only, so that memory does not grow with the cases.
	historyCalls = 20_000
	historyParts = 400_000
	// maxHistoryStarts bounds the processes spent on finding which earlier calls matter.
	maxHistoryStarts = 60
	// maxTrails bounds the reruns of the history that accidents can cause.
	maxTrails = 3
)

// history is the calls that the search's worker has made.
type history struct {
	calls    [][]value.Value
	parts    int
	arena    value.Arena
	restarts []int // the positions at which a new process took over from one that hung or died
	trails   []trail
}

// trail is a hang, a death or output, with calls among which its origin lies.
type trail struct {
	event runner.Event
	calls [][]value.Value
}

func (h *history) add(args []value.Value) {
	if len(h.calls) < historyCalls && h.parts < historyParts {
		h.calls = append(h.calls, h.arena.Copy(args))
		h.parts += value.Parts(args)
	}
}

// before returns the calls that the process had made when it came to a position.
func (h *history) before(position int) [][]value.Value {
	first := 0
	for _, restart := range h.restarts {
		if restart <= position {
			first = restart
		}
	}
	return slices.Clip(h.calls[min(first, len(h.calls)):min(position, len(h.calls))])
}

// note records what a load did to the process.
func (h *history) note(landed *load, outcome runner.Outcome) {
	for _, event := range outcome.Untraced {
		if len(h.trails) < maxTrails || isOwnDoing(&event) && !slices.ContainsFunc(h.trails, func(t trail) bool { return isOwnDoing(&t.event) }) {
			calls := h.before(landed.first)
			for i := range landed.trials {
				calls = append(calls, value.CloneAll(landed.trials[i].sent()))
			}
			h.trails = append(h.trails, trail{event, calls})
		}
	}
	for i := range outcome.Events {
		if event := &outcome.Events[i]; event.Has(runner.TimedOut | runner.Died) {
			h.restarts = append(h.restarts, landed.first+event.Index+1)
		}
	}
}

// isOwnDoing reports whether only the checked code can have caused the event of a trail.
func isOwnDoing(event *runner.Event) bool {
	if costly(event) {
		return event.Has(runner.Died) && !event.Has(runner.Killed|runner.OutOfMemory)
	}
	return true
}

// follow makes the calls of a trail again, to find the one that hangs, ends the process or prints.
func (b *lab) follow(t trail, found *findings) error {
	alike := func(event *runner.Event) bool { return len(event.Console) > 0 }
	if costly(&t.event) {
		alike = costly
	}
	if found.has(func(f finding) bool { return alike(&f.event) }) {
		return nil
	}
	in := setting{}.confirming()
	for i, event := range b.runCalls(t.calls, trial{result: &value.Value{}, role: outside}, in) {
		if !alike(&event) {
			continue
		}
		if in.earlier = t.calls[:i]; b.pursue(witness{args: t.calls[i], event: event}, found) || b.pursueSequence(t.calls[i], in, found) {
			return nil
		}
		break
	}
	if t.event.Has(runner.OutOfMemory) {
		b.warn("Node ran out of memory after many calls, and was started again. The code may keep what it is given.")
	}
	if !isOwnDoing(&t.event) {
		return nil // the machine's doing, and the cases have since passed
	}
	what := t.event.Error
	if what == "" {
		what = "The code printed " + jsvalue.Quote(t.event.Console[0])
	}
	return &report.Obstacle{
		ReasonCode: report.WorkerFailed,
		Reason:     what + ", but not when the same calls were made again.",
		NextStep:   "Look for code that depends on chance, the clock or a timer.",
	}
}

// pursueState follows a failure that does not occur alone. It may need earlier calls. If even those
// do not bring it back, it still happened, and is reported as it was seen.
func (b *lab) pursueState(w witness, earlier [][]value.Value, found *findings) error {
	if costly(&w.event) {
		return b.follow(trail{w.event, append(earlier, w.args)}, found)
	}
	if found.has(func(f finding) bool { return f.Category == w.category && (f.EarlierCalls > 0 || f.Varies) }) ||
		b.pursueSequence(w.args, setting{earlier: earlier}.confirming(), found) {
		return nil
	}
	if s, ok := b.observe(w.args, setting{}); !ok || s.standing != compared {
		return nil // a closer look shows that the input says nothing
	}
	t, _ := b.prepare(w.args, b.check, model.MaxFuel)
	seen, err := b.judge(b.check, &t, &w.event, thoroughOrders)
	if err == nil && seen.Category != "" && seen.standing == compared {
		seen.Varies, b.usual = true, setting{}
		found.add(b.explain(seen))
	}
	return err
}

// pursueSequence reports whether a call fails after the earlier ones, and then makes a finding of
// the shortest and simplest such sequence.
func (b *lab) pursueSequence(args []value.Value, in setting, found *findings) bool {
	last, ok := b.failing(args, in)
	if !ok {
		return false
	}
	last = b.simplestCalls(b.fewestCalls(last))
	b.usual = setting{fresh: true, earlier: last.earlier}
	if smaller, ok := b.confirm(b.shrink(last, b.usual)); ok && smaller.Category == last.Category {
		last = smaller
	}
	// The earlier calls are blamed only if this very input passes without them.
	if alone, fails := b.failing(last.Args, setting{}.confirming()); fails {
		last, b.usual = alone, settingFor(&alone.event)
	}
	found.add(b.explain(last))
	return true
}

// failsAfter reports whether the failure stays after other earlier calls, and then takes those.
func (b *lab) failsAfter(earlier [][]value.Value, s *sighting) bool {
	again, ok := b.failing(s.Args, setting{earlier: earlier}.confirming())
	if ok = ok && again.Category == s.Category; ok {
		*s = again
	}
	return ok
}

// fewestCalls drops earlier calls, in ever shorter runs, while the failure stays.
func (b *lab) fewestCalls(s sighting) sighting {
	spent := b.budget(maxHistoryStarts)
	if len(s.earlier) > 1 && b.failsAfter([][]value.Value{s.trial.sent()}, &s) {
		return s
	}
	for run := len(s.earlier); run > 1; {
		run = (min(run, len(s.earlier)) + 1) / 2
		for start := 0; start < len(s.earlier) && len(s.earlier) > 1 && !spent(); {
			if !b.failsAfter(slices.Delete(slices.Clone(s.earlier), start, min(start+run, len(s.earlier))), &s) {
				start += run
			}
		}
	}
	return s
}

// simplestCalls shrinks the arguments of the earlier calls.
func (b *lab) simplestCalls(s sighting) sighting {
	spent := b.budget(maxShrinkStarts)
	for i := 0; i < len(s.earlier) && !spent(); i++ {
		shrink.Minimize(s.earlier[i], shrink.Options{Space: b.space, Stop: spent, Try: func(call []value.Value) shrink.Verdict {
			if t, ok := b.prepare(call, b.check, model.MaxFuel); !ok || t.rounded != nil {
				return shrink.Rejected
			}
			if b.failsAfter(slices.Replace(slices.Clone(s.earlier), i, i+1, call), &s) {
				return shrink.Fails
			}
			return shrink.Passes
		}})
	}
	return s
}
