package loop

import (
	"cmp"
	"slices"
	"strings"

	"xcheck/driver/cause"
	"xcheck/driver/job"
	"xcheck/driver/jsvalue"
	"xcheck/driver/model"
	"xcheck/driver/report"
	"xcheck/driver/rt"
	"xcheck/driver/runner"
	"xcheck/driver/shrink"
	"xcheck/driver/space"
	"xcheck/driver/value"
)

const (
	// chanceRepeats is how often a call that uses the clock or chance is repeated to see it fail.
	chanceRepeats = 300
	// A shrinking ends after this many calls that hang, or this many new processes.
	maxShrinkHangs  = 4
	maxShrinkStarts = 30
)

// finding is a confirmed failure with its cause.
type finding struct {
	sighting
	diagnosis cause.Diagnosis
	rank      shrink.Rank
}

// findings keeps the smallest witness of each category and cause.
type findings []finding

func (all findings) index(category report.Category, cause string) int {
	return slices.IndexFunc(all, func(f finding) bool { return f.Category == category && f.diagnosis.Cause == cause })
}

func (all *findings) add(f finding) {
	if at := all.index(f.Category, f.diagnosis.Cause); at < 0 {
		*all = append(*all, f)
	} else if cmp.Or(cmp.Compare(f.EarlierCalls, (*all)[at].EarlierCalls), f.rank.Cmp((*all)[at].rank)) < 0 {
		(*all)[at] = f
	}
}

// triage turns the buckets into findings of the lane.
func (p *pass) triage(b *lab) (obstacle error) {
	var found findings
	slices.SortStableFunc(p.buckets, func(a, b *bucket) int { return a.smallest[0].rank.Cmp(b.smallest[0].rank) })
	for _, bucket := range p.buckets {
		for i, w := range bucket.smallest {
			// A second witness is worth little when each look at it costs a timeout or a process.
			if costly(&w.event) && slices.ContainsFunc(found, func(f finding) bool { return costly(&f.event) && f.Category == w.category }) {
				break
			}
			if w.category == report.InputDomain {
				found.add(b.unrepresentable(w.args))
				break
			}
			if w.undecided {
				w, obstacle = b.decide(w, obstacle)
			}
			if !w.undecided && !b.pursue(w, &found) && i == 0 {
				b.pursueState(bucket.first, p.history.before(bucket.first.position), &found)
				break
			}
		}
	}
	for _, f := range found {
		p.result.Findings = append(p.result.Findings, job.Finding{Issue: p.issue(f), Size: f.rank.Parts})
	}
	return cmp.Or(b.err, obstacle)
}

func overflowed(event *runner.Event) bool {
	return strings.Contains(event.Error, "Maximum call stack size exceeded")
}

func costly(event *runner.Event) bool {
	return event.Has(runner.TimedOut|runner.Died) || overflowed(event)
}

// pursue confirms a witness in a fresh worker, shrinks it, confirms it again and explains it. It
// reports false when the witness does not fail alone.
func (b *lab) pursue(w witness, found *findings) bool {
	in := setting{}
	if w.event.Has(runner.UsedRandom | runner.UsedClock) {
		in.repeats = chanceRepeats
	}
	confirm := in
	confirm.fresh, confirm.patient = true, true
	// How deep the stack goes depends on what has been optimised, so only a new process repeats it.
	in.fresh = overflowed(&w.event)
	b.usual = in

	// Most witnesses end at a minimum that is already confirmed, so a new process comes last.
	start, ok := sighting{}, false
	if !costly(&w.event) {
		start, ok = b.observe(w.args, in)
	}
	confirmed := !ok || start.Category == ""
	if confirmed {
		if start, ok = b.observe(w.args, confirm); !ok || start.Category == "" || start.standing != compared {
			return false
		}
	}
	smallest := b.shrink(start, in)
	if slices.ContainsFunc(*found, func(f finding) bool {
		return f.Category == start.Category && f.rank.Cmp(shrink.RankOf(b.space, smallest)) == 0
	}) {
		return true
	}
	final := start
	for _, args := range [][]value.Value{smallest, w.args} {
		if confirmed && b.same(args, w.args) {
			final = start
			break
		}
		if final, ok = b.observe(args, confirm); ok && final.Category == start.Category && final.standing == compared {
			break
		}
		final.Category = ""
	}
	if final.Category == "" {
		return false
	}
	if in.repeats > 0 && !final.Varies {
		again, _ := b.observe(final.Args, confirm)
		final.Varies = !jsvalue.Equal(again.Result, final.Result)
	}
	found.add(b.explain(final))
	return true
}

func (b *lab) same(args, other []value.Value) bool {
	return shrink.RankOf(b.space, args).Cmp(shrink.RankOf(b.space, other)) == 0
}

func (b *lab) explain(s sighting) finding {
	return finding{sighting: s, diagnosis: b.subject().Diagnose(s.Observation), rank: shrink.RankOf(b.space, s.Args)}
}

// shrink keeps the category, and the cause too once the witness itself shows one.
func (b *lab) shrink(start sighting, in setting) []value.Value {
	kept := cause.Diagnosis{}
	if !costly(&start.event) && !in.fresh && in.repeats == 0 {
		kept = b.subject().Diagnose(start.Observation)
	}
	hangs, starts := b.hangs, b.starts
	return shrink.Minimize(start.Args, shrink.Options{
		Space:     b.space,
		Precision: space.Precision(start.trial.rounded != nil),
		Coarse:    costly(&start.event),
		Stop: func() bool {
			return b.err != nil || b.hangs-hangs >= maxShrinkHangs || b.starts-starts >= maxShrinkStarts
		},
		Try: func(args []value.Value) shrink.Verdict {
			s, ok := b.observe(args, in)
			switch {
			case !ok:
				return shrink.Rejected
			case s.Category != start.Category || s.standing != compared || s.Returned != start.Returned ||
				kept.Firm && b.subject().Diagnose(s.Observation).Cause != kept.Cause:
				return shrink.Passes
			}
			return shrink.Fails
		},
	})
}

// unrepresentable shrinks an accepted input that JavaScript cannot hold. It needs no worker.
func (b *lab) unrepresentable(args []value.Value) finding {
	args = shrink.Minimize(args, shrink.Options{Space: b.space, Precision: space.Exact, Try: func(args []value.Value) shrink.Verdict {
		if b.machine.Accept(args, rt.Options{Fuel: probeFuel}).Status != model.Done {
			return shrink.Rejected
		}
		if _, changed := b.space.Rounded(args); changed {
			return shrink.Fails
		}
		return shrink.Passes
	}})
	return b.explain(sighting{Observation: cause.Observation{Args: args, Category: report.InputDomain}})
}

// decide looks for a smaller input on which every free choice of the model can be tried. If there
// is none, and no choice that was tried changes the result, the target cannot be called clean.
func (b *lab) decide(w witness, obstacle error) (witness, error) {
	last, _ := b.observe(w.args, setting{})
	tries := 0
	if last.standing == undecided {
		shrink.Minimize(w.args, shrink.Options{
			Space: b.space, Precision: space.Precision(last.trial.rounded != nil),
			Stop: func() bool { return last.standing == compared || tries > maxShrinkStarts },
			Try: func(args []value.Value) shrink.Verdict {
				s, ok := b.observe(args, setting{})
				if s.freedom != model.Forbidden {
					tries++
				}
				if !ok || s.Category != last.Category {
					return shrink.Passes
				}
				last = s
				return shrink.Fails
			},
		})
	}
	if last.Category != "" && last.standing == compared {
		w.args, w.undecided = last.Args, false
	} else if last.freedom == model.Steady && obstacle == nil {
		obstacle = &report.Obstacle{
			ReasonCode: report.UndecidedOrder,
			Reason:     "JavaScript and the model differ on " + b.call(last.Args) + ", but the model may go through it in too many orders to try them all.",
			NextStep:   "No order that was tried changed the model's result, so look at this input by hand.",
		}
	}
	return w, obstacle
}
