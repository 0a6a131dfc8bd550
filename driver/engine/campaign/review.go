package campaign

import (
	"slices"

	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/check"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/policy"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/shrink"
	"xcheck/driver/engine/space"
	"xcheck/driver/engine/subject"
)

// sampledShare is the share of the failures that are still read once the policy lets some go unread.
const sampledShare = 32

// reviewer is the execute.Reviewer of a campaign. It counts the calls that come back, and sorts those
// that failed into buckets.
type reviewer struct {
	subject  *subject.Subject
	check    *check.Check
	gate     policy.Gate
	stopper  *policy.Stopper
	examiner Examiner
	tally    *tally
	progress func(cases int)
	isMixed  bool
	pace     *pace
	hunt     *hunt // nil unless the job is one

	buckets    buckets
	latestLoss *runner.Event
	opaque     *Witness
	harmless   int // calls from outside the model that have passed
}

func (r *reviewer) Review(finished *execute.Batch, events []runner.Event) (stop *runner.Event, err error) {
	before := r.tally.cases
	for i := range finished.Len() {
		hasEvent := len(events) > 0 && events[0].Index == i
		if role := finished.Role(i); !hasEvent && role != execute.Company && !r.readsSilence(role) {
			r.tally.count(role, check.Judged)
			continue
		}
		event := &runner.Event{Flags: runner.Returned}
		if hasEvent {
			event, events = &events[0], events[1:]
		}
		if finished.Role(i) == execute.Company {
			continue
		}
		err = r.reviewCall(finished.Call(i), event, finished.First+i)
		if err != nil {
			return nil, err
		}
		if stop == nil && r.stopper.HasEnough() {
			stop = event
		}
	}
	if r.tally.cases > before {
		r.progress(r.tally.cases - before)
	}
	if stop == nil && r.stopper.SparesLosses() {
		stop = r.latestLoss // as the worker would have, had the wrong answer come first
	}
	return stop, nil
}

// readsSilence reports whether a call that has passed is read all the same. One from outside the model shows a
// gap in the proof. Where that is only a note, the first few hundred and a sample of the rest are witnesses enough.
func (r *reviewer) readsSilence(role execute.Role) bool {
	if role != execute.Outside {
		return false
	}
	r.harmless++
	return r.harmless <= policy.ReadInFull || r.harmless%sampledShare == 0 || !r.gate.IsNote(report.ProofDomainGap)
}

func (r *reviewer) reviewCall(call *execute.Call, event *runner.Event, position int) error {
	if event.IsLoss() {
		r.latestLoss = event
	}
	if call.Rounded != nil && !event.Has(runner.Returned) {
		// The rounded input is a verified one too, and this failure is its own.
		own, ok := r.check.Prepare(call.Rounded, check.BoundaryFuel)
		if ok {
			call = &own
		}
	}
	if position%sampledShare != 0 && r.maySkip(call, event) {
		r.noteUnevaluated(call, event.Unmet)
		r.tally.count(call.Role, check.Judged)
		return nil
	}
	orders := check.Quick
	if r.pace.share.IsWorkSpent() {
		orders = 0 // a call that only other choices could excuse is then skipped
	}
	judgement, err := r.check.Judge(execute.Alone(call, event), orders)
	if err != nil {
		return err
	}
	r.noteUnevaluated(call, judgement.Event.Unmet)
	if judgement.Status == check.Opaque && call.Role != execute.Outside {
		r.noteOpaque(call, event)
	}
	for i := range judgement.Failures {
		r.file(&judgement.Failures[i], position)
	}
	couldNotTell := len(event.Unmet) > 0 && !event.Unmet[0].False
	if judgement.Status != check.Rejected || r.subject.Target.ModelJudgesInputs() || couldNotTell {
		r.tally.count(call.Role, judgement.Status)
	} else if call.Role == execute.Counted {
		r.tally.offered-- // an ordinary rejection, which only JavaScript could make
	}
	return nil
}

// noteUnevaluated counts the clauses that had no value on a call.
func (r *reviewer) noteUnevaluated(call *execute.Call, clauses []runner.UnmetClause) {
	calls := &r.tally.calls
	for _, unmet := range clauses {
		if unmet.False {
			continue
		}
		calls.Unevaluated[unmet.Clause]++
		if !unmet.FilledStack || call.Role != execute.Outside && r.subject.Space.IsSmall(call.Args) {
			calls.Mendable[unmet.Clause] = true
		}
	}
}

// noteOpaque keeps the simplest call that failed in a way which a stand-in may account for.
func (r *reviewer) noteOpaque(call *execute.Call, event *runner.Event) {
	rank := shrink.RankOf(r.subject.Space, call.Args)
	if r.opaque == nil || rank.Cmp(r.opaque.Rank) < 0 {
		r.opaque = &Witness{Args: value.CloneAll(call.Args), Rank: rank, Event: *event}
	}
}

func (r *reviewer) maySkip(call *execute.Call, event *runner.Event) bool {
	isDrawn := call.Role == execute.Counted || call.Role == execute.Uncounted && call.Rounded == nil
	magnitude := func() space.Magnitude { return r.subject.Space.Magnitude(call.Args) }
	showsNewEffect := event.Has(runner.Mutated) && !r.buckets.has(report.InputMutation) ||
		len(event.Console) > 0 && !r.buckets.has(report.ConsoleOutput)
	return isDrawn && event.Flags&^runner.Mutated == runner.Returned && !showsNewEffect && r.stopper.MaySkip(magnitude)
}

// file puts a failure into its bucket, and tells the policy of it.
func (r *reviewer) file(f *check.Failure, position int) {
	r.hunt.noteFailure(f, position)
	in, event := r.subject.Space, f.Seen.Event
	w := Witness{
		Category: f.Category, Args: f.Args, Rank: shrink.RankOf(in, f.Args), Position: position, Event: event,
		Severity: f.Severity, Undecided: f.Undecided,
	}
	magnitude := in.Magnitude(f.Args)
	hasUndefined := slices.ContainsFunc(in.Places(f.Args, nil), space.Place.IsExplicitUndefined)
	key := look{
		category: f.Category, undecided: f.Undecided, freedom: f.Freedom,
		isExtreme: magnitude == space.Extreme, hasUndefined: hasUndefined,
	}
	if f.Undecided {
		r.buckets.add(key, w)
		return
	}
	key.likelyCause = r.examiner.Sort(f)
	isInDomain := f.Seen.Call.Rounded == nil && f.Seen.Call.Role != execute.Outside
	w.isLarge = isInDomain && magnitude != space.Ordinary && !event.IsCostly()
	w.strain = strainOf(f.Trace.Bits, f.Trace.Inexact != nil)
	// An accepted failure must never stand for one that is not.
	switch {
	case !r.gate.MayAccept(f.Category):
	case event.IsLoss():
		// Asking would cost timeouts, and these are few, so each gets a bucket.
		key.mayBeAccepted, key.position = true, position
	default:
		key.mayBeAccepted = r.examiner.MayBeAccepted(f)
	}
	key.needsCompany = r.isMixed && (event.IsCostly() || !r.examiner.FailsAlone(f))
	if bucket := r.buckets.add(key, w); bucket != nil && !r.gate.IsNote(f.Category) {
		bucket.sample(w, f.ModelPath, f.Seen.Call.Role == execute.Proposed)
	}
	r.stopper.Note(policy.Sighting{
		Category: f.Category, Severity: f.Severity, Magnitude: magnitude, MayBeAccepted: key.mayBeAccepted,
		IsCostly: event.IsCostly(), IsEndlessRecursion: f.StackOverflow && in.IsSmall(f.Args),
	})
}

// fileUnrepresentable keeps an accepted input that JavaScript cannot hold.
func (r *reviewer) fileUnrepresentable(args []value.Value) {
	rank := shrink.RankOf(r.subject.Space, args)
	w := Witness{Category: report.InputDomain, Severity: report.Low, Args: args, Rank: rank}
	r.buckets.add(look{category: w.Category}, w)
}

func (r *reviewer) SparesLosses() bool { return r.stopper.SparesLosses() }

func (r *reviewer) GoesOn(inFlight *execute.Batch, events []runner.Event, losses int) bool {
	if losses >= r.stopper.MaxLosses() || inFlight.Role(events[len(events)-1].Index) == execute.Company {
		return false
	}
	if !r.stopper.OneLossDecides() {
		return true
	}
	// The batch has not been reviewed yet, so the policy does not know of its failures.
	isWrongAnswer := func(event runner.Event) bool {
		if event.IsCostly() || !r.stopper.TrustsSeverity() || inFlight.Role(event.Index) == execute.Company {
			return false
		}
		judgement, _ := r.check.Judge(execute.Alone(inFlight.Call(event.Index), &event), check.Quick)
		f, failed := judgement.Failure("")
		return failed && f.Severity == report.High
	}
	if r.stopper.SparesLosses() || slices.ContainsFunc(events, isWrongAnswer) {
		return false
	}
	lost := inFlight.Call(events[len(events)-1].Index)
	return lost.Role != execute.Counted || lost.Fuel > execute.LongRun || !r.subject.Space.IsSmall(lost.Args)
}
