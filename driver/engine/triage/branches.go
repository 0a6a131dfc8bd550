// A cause tells findings apart. Those without one are told apart by the branches that their witnesses take,
// in the model and in the JavaScript:
//
//  1. The first finding of a category is shrunk freely, like any other.
//  2. Each further failure that the campaign kept is set against the findings so far (isApart).
//  3. One that stands apart is shrunk so that it still does, and becomes a finding of its own.

package triage

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"sync"

	"xcheck/driver/data/job"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/campaign"
	"xcheck/driver/engine/cause"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/subject"
	"xcheck/driver/rt"
)

const (
	// The inputs that show which branches are healthy are at most surveyCases, drawn within surveyWork.
	surveyCases = 120
	surveyWork  = 1_000_000
	// A branch is healthy once so many passing inputs have taken it, and no failing one.
	leastHealthy = 3
	// tracedAtOnce inputs go to the instrumented copy together.
	tracedAtOnce = 256
)

// branch is an arm of the model, or one outcome of a comparison of the JavaScript.
type branch struct {
	inJavaScript bool
	site         int
	holds        bool
}

// path is the branches that one input takes, in the order in which it first does.
type path []branch

func (p path) covers(other path) bool {
	return !slices.ContainsFunc(other, func(b branch) bool { return !slices.Contains(p, b) })
}

// pathsOf runs the model and the instrumented copy on some inputs.
func (l *Lab) pathsOf(inputs ...[]value.Value) []path {
	paths := make([]path, len(inputs))
	for i, args := range inputs {
		if l.subject.IsOutside(args) {
			continue
		}
		l.check.Prepare(args, model.MaxFuel)
		for _, arm := range l.subject.Target.Branches {
			if slices.Contains(rt.Touched(), arm.Probe) {
				paths[i] = append(paths[i], branch{site: arm.Probe})
			}
		}
	}
	for first := 0; first < len(inputs); first += tracedAtOnce {
		logs, _ := l.executor.Comparisons(inputs[first:min(first+tracedAtOnce, len(inputs))]...)
		for i, log := range logs {
			p := &paths[first+i]
			for _, c := range log {
				if taken := (branch{true, c.Site, c.Holds}); !slices.Contains(*p, taken) {
					*p = append(*p, taken)
				}
			}
		}
	}
	return paths
}

// signature names a path in a way that an edit to another function leaves alone: the arms by their
// function, and the comparisons by the order in which the input meets them.
func signature(s *subject.Subject, p path) string {
	hash, met := sha256.New(), map[int]int{}
	for _, arm := range s.Target.Branches {
		if slices.Contains(p, branch{site: arm.Probe}) {
			fmt.Fprintln(hash, arm.Function, arm.Arm)
		}
	}
	for _, b := range p {
		if _, isMet := met[b.site]; b.inJavaScript && !isMet {
			met[b.site] = len(met)
		}
		if b.inJavaScript {
			fmt.Fprintln(hash, met[b.site], b.holds)
		}
	}
	return fmt.Sprintf("%.5x", hash.Sum(nil))
}

// survey is what the paths of many inputs show about the failures of one category.
type survey struct {
	witnesses []campaign.Witness // the best first
	paths     []path             // of those
	failing   map[branch]bool    // taken by any of them
	// passing gives the paths of new inputs that do not fail in that way. It is seldom needed.
	passing func() []path
}

// newSurvey traces the failures that the campaign kept.
func (l *Lab) newSurvey(category report.Category, buckets []*campaign.Bucket) *survey {
	v := &survey{failing: map[branch]bool{}}
	v.passing = sync.OnceValue(func() []path { return l.passingPaths(category) })
	for _, b := range buckets {
		if b.First.Category == category {
			v.witnesses = append(v.witnesses, b.Samples...)
		}
	}
	slices.SortStableFunc(v.witnesses, campaign.Witness.Cmp)
	var inputs [][]value.Value
	for _, w := range v.witnesses {
		inputs = append(inputs, w.Args)
	}
	v.paths = l.pathsOf(inputs...)
	for _, b := range slices.Concat(v.paths...) {
		v.failing[b] = true
	}
	return v
}

// passingPaths draws inputs, and returns the paths of those that do not fail in the way of a category.
func (l *Lab) passingPaths(category report.Category) []path {
	var inputs [][]value.Value
	drawn, isSpent := l.subject.NewSearch(!l.check.Compares), l.Allowance(MaxShrinkStarts)
	for count := 0; count < surveyCases && drawn.Work() < surveyWork && !isSpent(); {
		found := drawn.NextCheap(nil)
		if found == nil {
			continue
		}
		count++
		j, ok := l.Observe(subject.Alone(found.Args), execute.Isolation{})
		if f, failed := j.Failure(category); ok && (!failed || f.Category != category) {
			inputs = append(inputs, found.Args)
		}
	}
	return l.pathsOf(inputs...)
}

// isApart reports whether a failure on one path is likely to be another fault than that of a finding.
//
// It is not if it takes all the finding's branches. Nor is it where the two paths only differ in passing, on
// their way to one faulty place. That shows in the branches which they share. If those are none but what every
// input takes, or if inputs that take them all can go on to a healthy branch, they do not account for both.
func (v *survey) isApart(p, known path) bool {
	if p.covers(known) {
		return false
	}
	shared := slices.DeleteFunc(slices.Clone(known), func(b branch) bool { return !slices.Contains(p, b) })
	lacksShared := func(other path) bool { return !other.covers(shared) }
	if !slices.ContainsFunc(v.paths, lacksShared) && !slices.ContainsFunc(v.passing(), lacksShared) {
		return true
	}
	healthy := map[branch]int{}
	for _, other := range v.passing() {
		for _, b := range other {
			if !v.failing[b] && other.covers(shared) {
				healthy[b]++
			}
		}
	}
	counts := slices.Collect(maps.Values(healthy))
	return slices.ContainsFunc(counts, func(count int) bool { return count >= leastHealthy })
}

// mostSeparations bounds the failures that are shrunk in the hope of a further finding.
const mostSeparations = 6

// separate looks for further faults behind the unexplained finding of a category.
func (t *Triage) separate(category report.Category, buckets []*campaign.Bucket) {
	var known []path
	for _, f := range t.found {
		isOpen := f.Diagnosis.Cause == cause.Unexplained && f.AcceptedWitness == ""
		if f.Category == category && isOpen && !f.Seen.Event.IsCostly() {
			known = append(known, f.path)
		}
	}
	if known == nil || t.hasSpent() {
		return
	}
	v, tries := t.lab.newSurvey(category, buckets), 0
	// A witness that shrinks to one fault may show yet another, so each gets turns until it is accounted for.
	for i := 0; i < len(v.witnesses) && tries < mostSeparations && len(known) < job.MostUnexplained; {
		w := v.witnesses[i]
		isNew := func(p path) bool {
			isAlike := func(k path) bool { return !v.isApart(p, k) }
			return t.lab.excuseFor(category, w.Severity, p) == "" && !slices.ContainsFunc(known, isAlike)
		}
		if !isNew(v.paths[i]) {
			i++
			continue
		}
		if t.hasSpent() {
			return
		}
		tries++
		f, ok := t.pursueApart(w, isNew)
		if !ok {
			i++
			continue
		}
		t.found, known = append(t.found, f), append(known, f.path)
	}
}

// pursueApart makes an unexplained finding of a witness, with a path that is still new.
func (t *Triage) pursueApart(w campaign.Witness, isNew func(path) bool) (Finding, bool) {
	in := execute.ToRepeat(0, w.Event.Flags)
	start, ok := t.lab.failing(subject.Alone(w.Args), in, w.Category)
	if !ok || start.Category != w.Category || t.lab.diagnose(&start).Cause != cause.Unexplained {
		return Finding{}, false
	}
	like := t.lab.likeness(&start, in)
	like.isNew = isNew
	final, ok := t.lab.confirm(t.simplifier.shrinkLike(like, in), in)
	if !ok || final.Category != w.Category {
		return Finding{}, false
	}
	f := t.lab.explain(final)
	if f.Diagnosis.Cause != cause.Unexplained {
		t.found.add(f)
		return Finding{}, false
	}
	return f, true
}
