package triage

import (
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/calltext"
	"xcheck/driver/engine/campaign"
	"xcheck/driver/engine/check"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/shrink"
	"xcheck/driver/engine/space"
	"xcheck/driver/engine/subject"
)

// maxUndecided ends the look for a smaller input, since each of these has cost thousands of runs.
const maxUndecided = 4

// decide looks for a smaller input on which every free choice of the model can be tried. If there
// is none, and no choice that was tried changes the result, the target cannot be called clean.
func (t *Triage) decide(w campaign.Witness) (campaign.Witness, error) {
	j, _ := t.lab.Observe(subject.Alone(w.Args), execute.Isolation{})
	if len(j.Failures) == 0 || j.Failures[0].IsEffect() {
		return w, nil
	}
	last := j.Failures[0]
	// Where the result varies, the difference is most likely one more order, so one look will do.
	if last.Undecided && (last.Freedom == model.Steady || !t.lookedForSmaller) {
		t.lookedForSmaller = true
		last = t.simplifier.untilDecided(last)
	}
	switch {
	case !last.Undecided:
		w.Args, w.Undecided = last.Args, false
	case last.Freedom == model.Steady:
		call := calltext.Brief(t.subject.Types, t.subject.Target, last.Args)
		return w, &report.Obstacle{
			ReasonCode: report.UndecidedOrder,
			Reason: "JavaScript and the model differ on " + call +
				", but the model may go through it in too many orders to try them all.",
			NextStep: "No order that was tried did more than rearrange the model's result, " +
				"so look at this input by hand.",
		}
	}
	return w, nil
}

// untilDecided shrinks an undecided failure, and stops at the first that is decided.
func (s *simplifier) untilDecided(start check.Failure) check.Failure {
	like, last, tries, isSpent := Like(&start), start, 0, s.lab.Allowance(MaxShrinkStarts)
	try := func(args []value.Value) shrink.Verdict {
		candidate, ok := s.lab.Observe(subject.Alone(args), execute.Isolation{})
		if candidate.Freedom != model.Forbidden {
			tries++
		}
		same, isSame := like.Find(&candidate)
		if !ok || !isSame {
			return shrink.Passes
		}
		last = same
		return shrink.Fails
	}
	shrink.Minimize(start.Args, shrink.Options{
		Space: s.subject.Space, Precision: space.Precision(start.Seen.Call.Rounded != nil), Try: try,
		Stop: func() bool { return !last.Undecided || tries > maxUndecided || isSpent() },
	})
	return last
}
