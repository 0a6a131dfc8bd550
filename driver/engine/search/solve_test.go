package search

import (
	"slices"
	"testing"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/space"
	"xcheck/driver/rt"
	"xcheck/numeric"
)

func TestSolvingLeavesItsInputAloneAndKeepsKeysDistinct(t *testing.T) {
	sets := append(slices.Clone(types), value.Type{Kind: value.Set, Elem: number})
	signature := manifest.Signature{Params: []manifest.Param{{Type: value.ID(len(types))}}, Result: boolean}
	sumsToTen := model.Function{Call: func(args []any) any { return is(sum(args[0].(rt.Set).Items()), 10) }}
	target := Function{Space: space.New(sets, signature, nil, space.Domain{}), Machine: model.NewMachine(sets, nil, sumsToTen, signature), Result: boolean}
	for seed := range uint64(20) {
		s := begin(seed, target)
		// Moving 4 to 5 would give the sum, were the two members not then one.
		args := []value.Value{{Items: []value.Value{value.OfInt(numeric.IntOf(4)), value.OfInt(numeric.IntOf(5))}}}
		attempt := s.newSolver(target, true, space.Doubles)
		solved, _ := attempt.solve(args, attempt.observe(args), 0, 0)
		result, _ := target.Machine.Run(solved, rt.Options{})
		shown := sets.Display(signature.Params[0].Type, solved[0])
		if target.Space.Conform(solved, space.Doubles) || attempt.solved() != (result.Tag == 1) {
			t.Errorf("seed %d: %s is solved: %v", seed, shown, attempt.solved())
		}
		if left := sets.Display(signature.Params[0].Type, args[0]); left != "new Set([4, 5])" {
			t.Errorf("seed %d: the input became %s", seed, left)
		}
	}
}

func TestAStepThatTheModelRejectsCostsASequenceNoCall(t *testing.T) {
	start, call, calls := value.ID(len(types)), value.ID(len(types)+1), value.ID(len(types)+2)
	objectTypes := append(slices.Clone(types),
		value.Type{Kind: value.Data, Form: value.Tagged, Variants: []value.Variant{{Name: "new"}}},
		value.Type{Kind: value.Data, Form: value.Tagged, Variants: []value.Variant{{Name: "pay", Fields: []value.Field{{Name: "n", Type: number}}}}},
		value.Type{Kind: value.Seq, Elem: call})
	object := &manifest.Object{Makers: []manifest.Operation{{Name: "new"}}, Members: []manifest.Operation{{Name: "pay"}}}
	signature := manifest.Signature{Params: []manifest.Param{{Type: start}, {Type: calls}}, Result: calls, Object: object}
	amount := func(args []any) rt.Int { return args[len(args)-1].(rt.Int) }
	account := model.Function{
		Makers: []model.Function{{Call: func([]any) any { return rt.TupleOf() }}},
		Members: []model.Function{{
			// The solver's first step, from 5 to 6, breaks this.
			Requires: []clause{func(args []any) bool { return amount(args).Cmp(rt.IntOf(5)) <= 0 }},
			Call:     func(args []any) any { _ = rt.Branch(1) && is(amount(args), -77); return amount(args) },
		}},
	}
	target := Function{Space: space.New(objectTypes, signature, nil, space.Domain{}), Machine: model.NewMachine(objectTypes, nil, account, signature), Result: calls}
	s := New(Config{Target: target, Object: object, Random: numeric.NewRandom(1, 0)})
	args := []value.Value{{}, {Items: []value.Value{{Items: []value.Value{value.OfInt(numeric.IntOf(5))}}}}}
	attempt := s.newSolver(target, true, space.Doubles)
	tests := attempt.observe(args)
	solved, _ := attempt.solve(args, tests, len(tests)-1, 0)
	if made := solved[model.CallsParam].Items; len(made) != 1 || made[0].Items[0].Int != numeric.IntOf(-77) {
		t.Errorf("the calls are %s", objectTypes.Display(calls, solved[model.CallsParam]))
	}
}
