package search

import (
	"xcheck/driver/data/value"
	"xcheck/driver/target/space"
	"xcheck/numeric"
)

const (
	// callsPerElement stretches a profile's lengths, since a call does less than a function.
	callsPerElement = 4
	// One sequence in longShare is up to longestSequence calls, to cross a resize or fill a cache.
	longShare       = 200
	longestSequence = 600
	mostPhases      = 3
	// objectFuel is how many times the usual fuel a sequence of calls gets.
	objectFuel = 16
)

// drawCalls draws the calls on one object. With every method equally likely a collection would stay
// nearly empty. So the sequence has up to three phases, each with its own weights and without some
// methods: one phase fills a queue past its capacity, and the next drains it.
func (g *generator) drawCalls(n *space.Node, into *value.Value) {
	longest := callsPerElement * g.profile.length
	if g.OneIn(longShare) {
		longest = longestSequence
	}
	length, phases := g.Between(1, longest), g.Between(1, mostPhases)
	observes := g.OneIn(3)
	g.reuseOften = !g.OneIn(3)
	defer func() { g.reuseOften = false }()

	call := n.Parts[0][0]
	var observers []int
	for variant, member := range g.members {
		if member.Observer && len(call.Parts[variant]) == 0 {
			observers = append(observers, variant)
		}
	}
	calls := g.arena.Take(2*length + len(observers))[:0]
	add := func(variant int) {
		drawn := value.Value{Tag: variant, Items: g.arena.Take(len(call.Parts[variant]))}
		g.partsLeft = g.profile.parts / callsPerElement
		for i, param := range call.Parts[variant] {
			g.Fill(param, &drawn.Items[i])
		}
		calls = append(calls, drawn)
	}
	var turns []int
	for step := range length {
		if step%(length/phases+1) == 0 {
			turns = g.weighMembers(turns[:0])
		}
		add(numeric.Pick(g.Random, turns))
		// Looking at the object between calls shows damage before a later call can hide it.
		if observes && len(observers) > 0 {
			add(numeric.Pick(g.Random, observers))
		}
	}
	for _, observer := range observers {
		add(observer)
	}
	into.Items = calls
}

// weighMembers lists each member as often as its weight in one phase.
func (g *generator) weighMembers(turns []int) []int {
	for variant := range g.members {
		for range numeric.Pick(g.Random, []int{0, 0, 1, 1, 2, 8}) {
			turns = append(turns, variant)
		}
	}
	if len(turns) == 0 {
		return append(turns, g.Below(len(g.members)))
	}
	return turns
}
