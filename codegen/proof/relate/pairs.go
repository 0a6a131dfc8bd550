package relate

import (
	"slices"
	"strings"

	"xcheck/codegen/proof/script"
	"xcheck/codegen/proof/symbolic"
)

// mostBans limits how often an attempt takes back a pair.
const mostBans = 6

// pair is a slot of the model and one of JavaScript that hold the same value at the head of a loop.
type pair struct {
	model, script string
	t             *symbolic.Type
	// isOwned is set where JavaScript's variable holds an object of its own, which it may change in place.
	isOwned bool
	// isGuess is set where another partner might have done as well.
	isGuess bool
}

type pairing struct{ site, model, script string }

// values is what the two slots of a pair hold at one moment.
type values struct{ model, script symbolic.Value }

func (s *step) agreeAs(t *symbolic.Type, all ...values) bool {
	return !slices.ContainsFunc(all, func(v values) bool {
		return !s.Proves(s.script.Agrees(v.model, v.script, t, script.Exactly))
	})
}

// typeFor returns a type in which the sides agree at some moments, and that the earlier type, if any, fits.
func (s *step) typeFor(earlier *symbolic.Type, all ...values) *symbolic.Type {
	for _, v := range slices.Backward(all) {
		for _, t := range symbolic.Guesses(v.model, s.prover.types) {
			if (earlier == nil || earlier.Fits(t) && !t.Fits(earlier)) && s.agreeAs(t, all...) {
				return t
			}
		}
	}
	return nil
}

// checkPairs proves that each pair agrees, or widens its type.
func (s *step) checkPairs(p *plan, inModel, inScript map[string]symbolic.Value) {
	for _, pair := range p.pairs {
		now := values{inModel[pair.model], inScript[pair.script]}
		if s.agreeAs(pair.t, now) {
			continue
		}
		wider := s.typeFor(pair.t, now)
		if wider == nil {
			panic(s.Differs("a loop whose variables do not keep step with the model's"))
		}
		pair.t = wider
		panic(s.learnt())
	}
}

func (p *plan) namesInModel(name string) bool {
	return slices.Contains(p.lostInModel, name) ||
		slices.ContainsFunc(p.pairs, func(p *pair) bool { return p.model == name })
}

func (p *plan) namesInScript(name string) bool {
	return slices.Contains(p.lostInScript, name) ||
		slices.ContainsFunc(p.pairs, func(p *pair) bool { return p.script == name })
}

// extend adds to a plan the slots that a round has changed, and reports whether there are any.
func (s *step) extend(h *head, own *side) bool {
	inScript := slices.DeleteFunc(slices.Clone(own.changed), h.plan.namesInScript)
	for _, name := range inScript { // a variable that is assigned to no longer holds the object that it did
		isInside := func(other string) bool { return strings.HasPrefix(other, name+".") }
		h.plan.pairs = slices.DeleteFunc(h.plan.pairs, func(p *pair) bool { return isInside(p.script) })
		inScript = slices.DeleteFunc(slices.Clone(inScript), isInside)
	}
	inModel := slices.DeleteFunc(slices.Clone(h.model.changed), h.plan.namesInModel)
	if len(inModel)+len(inScript) == 0 {
		return false
	}
	// Slots that both sides have changed come first, then those that one side happens to leave alone.
	s.pairUp(h, own, inModel, inScript, false)
	s.pairUp(h, own, names(h.model.slots), inScript, true)
	s.pairUp(h, own, inModel, names(own.slots), true)
	h.plan.lostInModel = append(h.plan.lostInModel, slices.DeleteFunc(inModel, h.plan.namesInModel)...)
	h.plan.lostInScript = append(h.plan.lostInScript, slices.DeleteFunc(inScript, h.plan.namesInScript)...)
	return true
}

func names(slots []symbolic.Slot) (all []string) {
	for _, slot := range slots {
		all = append(all, slot.Name)
	}
	return all
}

// pairUp pairs slots that agree before the loop and after a round: by name if that is possible, and else in order.
func (s *step) pairUp(h *head, own *side, inModel, inScript []string, isGuess bool) {
	for _, ours := range inScript {
		var fitting []*pair
		for _, theirs := range inModel {
			if h.plan.namesInScript(ours) || h.plan.namesInModel(theirs) ||
				s.attempt.banned[pairing{h.site, theirs, ours}] {
				continue
			}
			t := s.typeFor(nil, values{h.model.entry[theirs], own.entry[ours]},
				values{h.model.again[theirs], own.again[ours]})
			if t != nil {
				fitting = append(fitting, &pair{model: theirs, script: ours, t: t})
			}
		}
		if fitting == nil {
			continue
		}
		mine, _ := own.slot(ours)
		best := fitting[max(slices.IndexFunc(fitting, func(p *pair) bool {
			other, _ := h.model.slot(p.model)
			return other.Label == mine.Label
		}), 0)]
		best.isGuess, h.plan.pairs = isGuess || len(fitting) > 1, append(h.plan.pairs, best)
		if s.attempt.strategy.isThorough {
			h.plan.guessBounds(best)
		}
	}
}

// reconsiderPairs takes back the latest guess on a path that has failed, and reports whether there is one.
func (s *step) reconsiderPairs() bool {
	for _, h := range slices.Backward(s.heads) {
		for _, p := range slices.Backward(h.plan.pairs) {
			if p.isGuess && len(s.attempt.banned) < mostBans {
				s.attempt.banned[pairing{h.site, p.model, p.script}] = true
				delete(s.attempt.plans, h.site)
				return true
			}
		}
	}
	return false
}
