package relate

import (
	"reflect"
	"slices"

	"xcheck/codegen/proof/smt"
	"xcheck/js/tree"
)

// trace is what JavaScript has worked out on a path. Equal terms are one value, so the first that the model
// has not worked out too shows where the two sides part.
type trace struct {
	events []event
	forks  int // of the path, at the last event
}

type event struct {
	node *tree.Node
	term smt.Term
	// hasForked is set where the model's path had left a choice open.
	hasForked bool
}

func (t *trace) note(node *tree.Node, term smt.Term, forks int) {
	t.events, t.forks = append(t.events, event{node, term, forks > t.forks}), forks
}

// parting returns the offset at which JavaScript has most likely left the model, given what the model has
// computed, and where JavaScript has ended.
func (t *trace) parting(inModel map[smt.Term]bool, end int) int {
	isForeign := func(e event) bool { return !inModel[e.term] && !inModel[e.term.Not()] }
	isNewChoice := func(e event) bool { return isForeign(e) && e.hasForked }
	isNegated := func(e event) bool { return !inModel[e.term] }
	for _, isSign := range []func(event) bool{isNewChoice, isForeign, isNegated} {
		if at := slices.IndexFunc(t.events, isSign); at >= 0 {
			return t.events[at].node.Offset
		}
	}
	return end
}

func (w Witness) isLike(other Witness) bool { return reflect.DeepEqual(w.Args, other.Args) }
