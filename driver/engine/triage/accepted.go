package triage

import (
	"xcheck/driver/data/job"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/engine/cause"
	"xcheck/driver/engine/check"
	"xcheck/driver/engine/execute"
)

// mayBeAccepted reports whether xcheck.toml accepts a cause that the failure's own evidence allows, or a
// witness whose branches it takes.
func (l *Lab) mayBeAccepted(f *check.Failure) bool {
	switch {
	case !l.gate.MayAccept(f.Category):
		return false
	case l.forCauses(f).Allows(f.Symptoms, l.gate.AcceptedCauses(f.Category)):
		return true
	}
	return len(l.excuses(f.Category)) > 0 &&
		l.excuseFor(f.Category, f.Severity, l.pathsOf(f.Seen.Call.Sent())[0]) != "" &&
		l.diagnose(f).Cause == cause.Unexplained
}

// excuse is an accepted witness that still fails as it did, with the branches that it takes today.
type excuse struct {
	id      string
	failure check.Failure
	path    path
}

// excuses runs the accepted witnesses of a category, the first time that it is asked.
func (l *Lab) excuses(category report.Category) []excuse {
	if known, isKnown := l.excused[category]; isKnown {
		return known
	}
	if l.excused == nil {
		l.excused = map[report.Category][]excuse{}
	}
	l.excused[category] = nil
	for _, w := range l.gate.WitnessesOf(category) {
		calls, err := l.subject.Read(job.Case{Category: category, Args: w.Args, RuntimeArgs: w.RuntimeArgs})
		if err != nil {
			continue // the parameters have changed, and the host says that the table matches nothing
		}
		f, fails := l.failing(calls, execute.Isolation{}, category)
		if fails && f.Category == category && (w.Result == nil || f.Returned && jsvalue.Equal(f.Result, *w.Result)) {
			l.excused[category] = append(l.excused[category], excuse{w.ID, f, l.pathsOf(f.Seen.Call.Sent())[0]})
		}
	}
	return l.excused[category]
}

// reportAccepted makes a finding of each accepted witness that still fails, whether or not the search met it.
func (t *Triage) reportAccepted(category report.Category) {
	for _, e := range t.lab.excuses(category) {
		if t.found.has(func(f Finding) bool { return f.Category == category && f.AcceptedWitness == e.id }) {
			continue
		}
		if confirmed, ok := t.lab.confirm(e.failure, toRepeat(&e.failure)); ok {
			t.found.add(t.lab.explain(confirmed))
		}
	}
}

// excuseFor returns the ID of the accepted witness that excuses an unexplained failure on a path, or "".
// None excuses a failure that is graver than its own.
func (l *Lab) excuseFor(category report.Category, severity report.Severity, p path) string {
	for _, e := range l.excuses(category) {
		if e.failure.Severity.Reaches(severity) && p.covers(e.path) {
			return e.id
		}
	}
	return ""
}
