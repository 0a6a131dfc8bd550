// A module that keeps state can be right for each target alone, and wrong when calls meet. So a second
// campaign, on a new instance of the module, gives each call some company: calls of the other targets that
// reach the same state, async calls that are in flight with it, or a second object of its class.

package campaign

import (
	"cmp"
	"errors"
	"slices"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/policy"
	"xcheck/driver/engine/search"
	"xcheck/driver/engine/space"
	"xcheck/driver/engine/subject"
	"xcheck/numeric"
)

const (
	// One call gets company for every mixedShare cases of the budget, within these bounds. The history
	// of a stream must hold them all.
	mixedShare = 10
	leastMixed = 500
	mostMixed  = 4000
	// mostCompany is how many calls may go with one.
	mostCompany = 3
	// drawAttempts is how often an input is drawn before the call is left out.
	drawAttempts = 20
	// largestMixed is in parts. State goes wrong on small inputs as well as on large ones.
	largestMixed = 100
)

// mixer is the campaign whose calls have company.
type mixer struct {
	campaign *Campaign
	subject  *subject.Subject
	random   *numeric.Random
	// kinds are the steps that can keep the target company, without their arguments.
	kinds    []subject.Step
	searches map[int]*search.Search // by callee
}

// Mix follows Run, and returns the failures that are not like any of that.
func (c *Campaign) Mix() (Failures, error) {
	s, config := c.subject, c.config
	kinds := kindsOfCompany(s)
	if len(kinds) == 0 || c.tally.cases == 0 {
		return Failures{History: &execute.History{}}, nil
	}
	config.Heir.Release() // so that its process can serve
	config.Node.IsMixed, config.Attempt = true, policy.Attempt{IsPatient: true}
	mixed := New(config)
	m := &mixer{
		campaign: mixed, subject: s, kinds: kinds, searches: map[int]*search.Search{0: mixed.search},
		random: numeric.NewRandom(uint64(uint32(s.Job.Settings.Seed)), 0),
	}
	err := mixed.runPhases(phase{m.run, halfShare})
	mixed.stream.Close(config.Heir, err == nil)
	config.Heir.Release() // since a witness is first tried alone
	if errors.Is(err, execute.ErrStopped) {
		config.Result.Warn("The mixing of this target's calls with others stopped early, after a call that hung or " +
			"ended the process.")
		err = nil
	}
	config.Result.UncountedCases += mixed.tally.uncountedCases
	isKnown := func(b *Bucket) bool {
		at := c.reviewer.buckets.index(b.key)
		return at >= 0 && c.reviewer.buckets[at].First.Severity.Reaches(b.First.Severity)
	}
	return Failures{Buckets: slices.DeleteFunc(mixed.reviewer.buckets, isKnown), History: &mixed.stream.History}, err
}

func kindsOfCompany(s *subject.Subject) (kinds []subject.Step) {
	mayPromise := func(callee int) bool { return s.Callee(callee).Target.Returns != manifest.ReturnsValue }
	for callee := range len(s.Job.Siblings) + 1 {
		if !s.Callee(callee).Space.Inhabited() {
			continue
		}
		if callee > 0 {
			kinds = append(kinds, subject.Step{Callee: callee})
		}
		if s.MayOverlap(callee) && (s.Target.Object != nil || mayPromise(0) || mayPromise(callee)) {
			kinds = append(kinds, subject.Step{Callee: callee, Overlap: 1})
		}
	}
	return kinds
}

func (m *mixer) run() (err error) {
	var call *execute.Call
	for range min(max(m.campaign.wanted/mixedShare, leastMixed), mostMixed) {
		// The same input again shows whether the company has spoilt what the module kept of it.
		if call == nil || !m.random.OneIn(4) {
			call = m.draw(0)
		}
		if call != nil {
			m.addCompany(call.Args)
			err = m.campaign.submit(call)
		}
		if err = cmp.Or(err, m.campaign.pace.afterAttempt()); err != nil {
			return err
		}
	}
	return nil
}

// draw returns an ordinary call that the model accepts, or nil.
func (m *mixer) draw(callee int) *execute.Call {
	s := m.subject.Callee(callee)
	if m.searches[callee] == nil {
		s.LearnFloors()
		m.searches[callee] = s.NewSearch(true)
	}
	for range drawAttempts {
		found := m.searches[callee].Next(nil)
		if found != nil && found.Fuel <= execute.LongRun && isPlain(s, found.Args) {
			return &execute.Call{Args: found.Args, Result: found.Result, Fuel: found.Fuel, Role: execute.Uncounted}
		}
	}
	return nil
}

func isPlain(s *subject.Subject, args []value.Value) bool {
	return value.Parts(args) <= largestMixed && s.Space.Magnitude(args) == space.Ordinary
}

// addCompany sends the steps that go with a call of the target. At most one of them overlaps it.
func (m *mixer) addCompany(own []value.Value) {
	for range 1 + m.random.Below(mostCompany) {
		step := numeric.Pick(m.random, m.kinds)
		drawn := m.draw(step.Callee)
		if drawn == nil {
			continue
		}
		step.Args = drawn.Args
		if m.random.OneIn(2) {
			step.Args = m.related(m.subject.Callee(step.Callee), step.Args, own)
		}
		if step.Overlap == 0 {
			m.campaign.stream.AddCompany(step)
			continue
		}
		step.Overlap += m.random.Below(2)
		if m.subject.Target.Object != nil && m.random.OneIn(2) {
			step.Overlap = 1 + m.random.Below(1+len(own[model.CallsParam].Items))
		}
		m.campaign.stream.AddCompany(step)
		return
	}
}

// related gives the arguments of a callee values from the target's, where its model accepts them. Calls meet
// in a cache or a table when they have a key in common.
func (m *mixer) related(callee *subject.Subject, args, own []value.Value) []value.Value {
	related, lenders := value.CloneAll(args), m.subject.Space.Places(own, nil)
	var borrow func(p space.Place, counterpart *value.Value)
	borrow = func(p space.Place, counterpart *value.Value) {
		isUnlike := func(lender space.Place) bool { return !callee.Types.AreAlike(lender.ID, p.ID) }
		alike := slices.DeleteFunc(slices.Clone(lenders), isUnlike)
		switch {
		case slices.ContainsFunc(alike, func(lender space.Place) bool { return lender.Value == counterpart }):
			*p.Value = counterpart.Clone()
		case len(alike) > 0:
			*p.Value = numeric.Pick(m.random, alike).Value.Clone()
		case p.Kind == value.Data || p.Kind == value.Seq || p.Kind == value.Tuple || p.Kind == value.Optional:
			for i := range p.Value.Items {
				borrow(p.Item(i), nil)
			}
		}
	}
	for i := range related {
		var counterpart *value.Value
		if i < len(own) {
			counterpart = &own[i]
		}
		borrow(space.Place{Node: callee.Space.Root.Parts[0][i], Value: &related[i]}, counterpart)
	}
	callee.Space.Conform(related, space.Doubles)
	if isPlain(callee, related) && callee.Admits(related) {
		return related
	}
	return args
}
