package search

import (
	"testing"

	"xcheck/driver/rt"
	"xcheck/driver/target/model"
	"xcheck/driver/target/space"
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
	long := 0
	collect(begin(0, function(model.Function{Call: endlessOnce}, boolean, space.Domain{}, list)), 2000, func(c Case) {
		if len(c.Args[0].Items) > 6 {
			long++
		}
	})
	if isFirst || long < 100 {
		t.Errorf("%d lists were long", long)
	}
}
