package relate

import (
	"maps"
	"slices"

	"xcheck/codegen/proof/script"
	"xcheck/codegen/proof/symbolic"
)

// The nth loop that the model comes to is paired with JavaScript's nth, by induction on this invariant: at
// the head, the two slots of each pair hold one value of the pair's type, and every cell that the plan does
// not name is as it was before the loop. It is checked on entry, and then both sides get the same unknown
// values and run one round. Both must leave the loop, and go on, or both come back with the invariant true.
//
// A plan starts empty, and grows by what the rounds are seen to change; see pairs.go. Any plan is sound.

// plan says what one loop changes.
type plan struct {
	pairs []*pair
	// These slots change and have no partner, so they cannot be read.
	lostInModel, lostInScript []string
	bounds                    []bound
	// sharesAll is set where a round makes a second name for an older object.
	sharesAll bool
}

// head is the model's visit to a loop.
type head struct {
	site     string
	plan     *plan
	model    side
	unknowns []symbolic.Unknown // for each pair; nil if the model's values do not have the pairs' types
}

// side is what one side has at a loop.
type side struct {
	slots []symbolic.Slot
	// The values of the slots before the loop, and after a round that has come back.
	entry, again map[string]symbolic.Value
	changed      []string
}

func (d *side) values() map[string]symbolic.Value {
	values := map[string]symbolic.Value{}
	for _, slot := range d.slots {
		if values[slot.Name] = slot.Holder; slot.Holder == nil {
			values[slot.Name] = slot.Cell.Value()
		}
	}
	return values
}

func (d *side) slot(name string) (slot symbolic.Slot, exists bool) {
	at := slices.IndexFunc(d.slots, func(slot symbolic.Slot) bool { return slot.Name == name })
	if at < 0 {
		return slot, false
	}
	return d.slots[at], true
}

// comeBack notes the state after a round, and returns the changed cells that are no slots.
func (d *side) comeBack(changed map[*symbolic.Cell]bool) map[*symbolic.Cell]bool {
	d.again, d.changed = d.values(), nil
	for _, slot := range d.slots {
		if changed[slot.Cell] {
			d.changed = append(d.changed, slot.Name)
			delete(changed, slot.Cell)
		}
	}
	return changed
}

func (s modelStep) Loop(loop symbolic.Loop) {
	if s.attempt.plans[loop.Site] == nil {
		s.attempt.plans[loop.Site] = &plan{}
	}
	h := &head{site: loop.Site, plan: s.attempt.plans[loop.Site], model: side{slots: loop.Slots()}}
	h.model.entry, s.heads = h.model.values(), append(s.heads, h)
	pause := func() *symbolic.Stop {
		s.paused = h
		return &symbolic.Stop{Kind: symbolic.Paused}
	}
	// What the types say is assumed below, so it must be true of the first round before JavaScript has run.
	if slices.ContainsFunc(h.plan.pairs, func(p *pair) bool {
		return !s.Proves(s.Inhabits(h.model.entry[p.model], p.t))
	}) {
		panic(pause())
	}
	h.unknowns = make([]symbolic.Unknown, len(h.plan.pairs))
	for i, p := range h.plan.pairs {
		slot, _ := h.model.slot(p.model)
		h.unknowns[i] = symbolic.Unknown{Term: s.Fresh(), Type: p.t}
		s.Write(slot.Cell, h.unknowns[i])
	}
	for _, name := range h.plan.lostInModel {
		if slot, exists := h.model.slot(name); exists {
			s.Write(slot.Cell, nil)
		}
	}
	for _, bound := range h.plan.bounds {
		s.Assume(s.holdsOf(bound, h, h.model.values()))
	}
	start := s.Now()
	if loop.Invariant(); !loop.Round() {
		return
	}
	if len(h.model.comeBack(s.Written(start))) > 0 {
		panic(s.Stuck("a loop that changes an object through another"))
	}
	panic(pause())
}

func (s scriptStep) Loop(loop symbolic.Loop) {
	if s.met == len(s.heads) {
		panic(s.Stuck("a loop that the model does not have"))
	}
	h, own, at := s.heads[s.met], &side{slots: loop.Slots()}, s.At
	s.met++
	own.entry = own.values()
	s.checkPairs(h.plan, h.model.entry, own.entry)
	if h.unknowns == nil {
		panic(s.Stuck("a loop whose variables have no type that is known"))
	}
	before := maps.Clone(own.entry)
	for _, slot := range own.slots { // for pairs that are found later, when the objects have changed
		own.entry[slot.Name] = s.script.Snapshot(before[slot.Name])
	}
	s.abstract(h.plan, own, before)
	if h.plan.sharesAll {
		s.shareAll(h.plan, own)
	}
	start := s.Now()
	s.generalise(h, own)
	again := loop.Round()
	if again != (h == s.paused) {
		s.At = at
		panic(s.Differs("a loop that does not go round with the model's"))
	}
	if !again {
		return
	}
	if own.comeBack(s.Written(start)); s.extend(h, own) {
		panic(s.learnt())
	}
	s.checkPairs(h.plan, h.model.again, own.again)
	s.checkBounds(h)
	s.abstract(h.plan, own, own.again)
	others := own.comeBack(s.Written(start))
	for cell := range others {
		if _, isAccess := cell.Value().(script.Access); !isAccess || h.plan.sharesAll {
			panic(s.Stuck("a loop that changes an object through another"))
		}
	}
	if len(others) > 0 {
		h.plan.sharesAll = true
		panic(s.learnt())
	}
	panic(&symbolic.Stop{Kind: symbolic.Paused})
}

// abstract gives up the objects in the pairs' values, for which unknown ones will stand. The object of a
// slot that may be changed in place must be one that nothing else in the pairs holds.
func (s *step) abstract(p *plan, own *side, values map[string]symbolic.Value) {
	for _, pair := range p.pairs {
		if slot, _ := own.slot(pair.script); slot.Holder != nil || pair.isOwned {
			s.script.ShareParts(values[pair.script])
		} else {
			s.script.Share(values[pair.script])
		}
	}
	for _, retires := range []bool{true, false} {
		for _, pair := range p.pairs {
			slot, _ := own.slot(pair.script)
			if retires && !pair.isOwned || !retires && slot.Holder == nil {
				continue
			}
			if !s.script.IsOwned(values[pair.script]) {
				panic(s.Stuck("a loop that changes an object that may have another name"))
			}
			if retires {
				s.script.Retire(values[pair.script])
			}
		}
	}
}

func (s *step) shareAll(p *plan, own *side) {
	var changing []symbolic.Value
	for _, pair := range p.pairs {
		slot, _ := own.slot(pair.script)
		changing = append(changing, slot.Holder)
	}
	s.script.ShareAll(changing)
}

// generalise gives JavaScript's slots the values that the model's have at the head of any round.
func (s *step) generalise(h *head, own *side) {
	for i, pair := range h.plan.pairs {
		switch slot, _ := own.slot(pair.script); {
		case slot.Holder != nil:
			s.script.Refill(slot.Holder, h.unknowns[i])
		case pair.isOwned:
			s.Write(slot.Cell, s.script.Spell(s.script.Own(h.unknowns[i], nil)))
		default:
			s.Write(slot.Cell, s.script.Borrow(h.unknowns[i], func() {
				pair.isOwned = true
				panic(s.learnt())
			}))
		}
	}
	for _, name := range h.plan.lostInScript {
		if slot, exists := own.slot(name); exists {
			s.script.Forget(slot)
		}
	}
}
