package symbolic

import "xcheck/codegen/proof/smt"

// mostMerged limits the ways through the code of one Merge.
const mostMerged = 200

// merge is a search within a path, which tries both sides of each branch without asking the solver.
type merge struct {
	outer     *merge
	decisions []bool
	next      int
	guard     smt.Term // the decisions of this run and of the outer merges
	own       smt.Term // those of this run alone
	known     map[smt.Term]bool
}

// Merge turns code that branches and gives a truth value into one term, so that the path does not
// fork. The code must change no cell. Where it stops, the term has the value that otherwise gives.
func (p *Path) Merge(code func() smt.Term, otherwise func() smt.Term) smt.Term {
	m := &merge{outer: p.merging}
	outerGuard, forks, firstName, lastName := p.Guard(), p.forks, p.names, p.names
	p.merging = m
	defer func() { p.merging, p.forks, p.names = m.outer, forks, max(lastName, p.names) }()
	merged := smt.False
	for range mostMerged {
		m.next, m.guard, m.own, m.known = 0, outerGuard, smt.True, map[smt.Term]bool{}
		p.forks, p.names = forks, firstName // each run must repeat the one before, up to its last decision
		var result smt.Term
		if Try(func() { result = code() }) != nil {
			result = otherwise()
		}
		merged, lastName = merged.Or(m.own.And(result)), max(lastName, p.names)
		if !m.turn() {
			return merged
		}
	}
	p.names = lastName
	return otherwise()
}

// Claim is Merge for something to be proved, which is false where the code stops.
func (p *Path) Claim(code func() smt.Term) smt.Term {
	return p.Merge(code, func() smt.Term { return smt.False })
}

// Fact is Merge for something to be assumed, which is an unknown truth value where the code stops.
func (p *Path) Fact(code func() smt.Term) smt.Term { return p.Merge(code, p.FreshTruth) }

// FreshTruth returns a truth value of which nothing is known.
func (p *Path) FreshTruth() smt.Term { return p.Fresh().Equals(smt.One) }

// Given runs code that does not branch, and whose assumptions hold only under a condition. It returns
// "the condition implies the result".
func (p *Path) Given(condition smt.Term, code func() smt.Term) smt.Term {
	if p.knows(condition.Not()) {
		return smt.True
	}
	m := &merge{outer: p.merging, guard: p.Guard().And(condition), own: condition, known: map[smt.Term]bool{}}
	learn(m.known, condition)
	p.merging = m
	defer func() { p.merging = m.outer }()
	result := code()
	if m.decisions != nil {
		panic("the code under Given has branched")
	}
	return condition.Implies(result)
}

// Guard returns the conditions under which merged code is running.
func (p *Path) Guard() smt.Term {
	if p.merging == nil {
		return smt.True
	}
	return p.merging.guard
}

func (m *merge) decide(condition smt.Term) bool {
	if m.next == len(m.decisions) {
		m.decisions = append(m.decisions, true)
	}
	answer := m.decisions[m.next]
	m.next++
	if !answer {
		condition = condition.Not()
	}
	m.guard, m.own = m.guard.And(condition), m.own.And(condition)
	learn(m.known, condition)
	return answer
}

func (m *merge) turn() bool {
	for i := len(m.decisions) - 1; i >= 0; i-- {
		if m.decisions[i] {
			m.decisions = append(m.decisions[:i], false)
			return true
		}
	}
	return false
}

func (m *merge) knows(fact smt.Term) bool { return m != nil && (m.known[fact] || m.outer.knows(fact)) }
