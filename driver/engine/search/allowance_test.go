package search

import (
	"testing"

	"xcheck/driver/engine/model"
	"xcheck/driver/engine/space"
	"xcheck/driver/rt"
)

func TestACostlyRunLeavesLargeInputsTheirTurns(t *testing.T) {
	isFirst := true
	endlessOnce := func([]any) any {
		if isFirst {
			isFirst = rt.Fuel() <= usualFuel // the second run of that input is the last to fail
			rt.Charge(model.MaxFuel + 1)
		}
		return false
	}
	s := begin(0, function(model.Function{Call: endlessOnce}, boolean, space.Domain{}, list))
	collect(s, 100, func(Case) {})
	if isFirst || s.allowance.left <= 0 {
		t.Errorf("the allowance is %d", s.allowance.left)
	}
}
